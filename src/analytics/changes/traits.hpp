// The fields of a record that might be a cause, such as its model or its prompt's version.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::changes {

/// What a field's name says of it, the likeliest cause last.
enum class Role : std::uint8_t { barred, unknown, setting, build, model, version };

/// `barred` is for ids, times, secrets, the texts of a call, and all that follows from its answer.
[[nodiscard]] Role role_of(std::string_view field);

struct Trait {
  /// A name, or the JSON Pointer of a nested field.
  std::string_view field;
  /// JSON text.
  std::string value;
  Role role = Role::unknown;
};

/// Gathers the traits of one record after another. Keep one for each thread.
class TraitReader {
 public:
  /// `barred` are further fields to leave out. With `redact`, only a field that is named like a
  /// setting is taken, as any other might hold a short prompt or answer.
  TraitReader(std::vector<std::string> barred, bool redact)
      : barred_(std::move(barred)), redact_(redact) {}

  /// Forgets the last record.
  void begin();
  /// Adds a field and those inside it. Of two with one name, the first counts.
  void add(std::string_view name, json::Value value);
  [[nodiscard]] std::span<const Trait> traits() const { return {traits_.data(), size_}; }

 private:
  struct Known {
    Role role = Role::barred;
    bool may_hold_traits = false;
    std::uint64_t last_record = 0;
  };

  void visit(json::Value value, std::size_t depth);
  void descend(json::Value object, std::size_t depth);
  void keep(std::string_view field, Role role, json::Value value);

  std::vector<std::string> barred_;
  bool redact_;
  std::map<std::string, Known, std::less<>> known_;
  std::uint64_t record_ = 0;
  std::string path_;
  /// The first `size_` are the record's. The others keep their memory.
  std::vector<Trait> traits_;
  std::size_t size_ = 0;
};

}  // namespace holdform::changes
