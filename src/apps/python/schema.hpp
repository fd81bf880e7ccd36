// What a Python `Schema` holds: `schema._compiled` is a holdform::Schema, bound as `_core.Schema`,
// and `schema._judge` is the user's class as a `Judge`, or None for a plain JSON Schema.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "diagnose/arbiter.hpp"
#include "diagnose/options.hpp"
#include "files/schema_loader.hpp"
#include "provider/response.hpp"

namespace holdform::python {

/// A shorter text is judged in less time than it takes to hand the GIL over and get it back.
inline constexpr std::size_t long_text_bytes = 16 << 10;

/// Gives a class the last word, as diagnosis::Options::arbiter. It serves any number of responses,
/// one at a time, and takes the GIL when it needs it. An exception from the user's code leaves
/// `diagnose` as nanobind::python_error.
class ClassArbiter final : public diagnosis::Arbiter {
 public:
  /// `judge` is a `schema._judge`, and `context` goes to the validators. The caller keeps both
  /// alive.
  ClassArbiter(nanobind::handle judge, nanobind::handle context)
      : judge_(judge), context_(context) {}
  ClassArbiter(const ClassArbiter&) = delete;
  ClassArbiter& operator=(const ClassArbiter&) = delete;
  ~ClassArbiter() override;

  void begin() override;
  [[nodiscard]] std::span<const diagnosis::Objection> review(json::Value value,
                                                             std::string_view json) override;
  [[nodiscard]] std::optional<Schema> envelope() const override;

  /// What the class made of the last verdict's value; None if it has none. Needs the GIL.
  [[nodiscard]] nanobind::object instance(const Verdict& verdict) const;

 private:
  struct Review {
    std::string json;
    nanobind::object instance;
    std::vector<diagnosis::Objection> objections;
  };

  void ask(json::Value value, std::string_view json, Review& review) const;

  nanobind::handle judge_;
  nanobind::handle context_;
  /// Validators may be costly or have effects, so none sees a value twice. Most responses offer
  /// one value, which needs no table.
  Review first_;
  std::unordered_map<std::string, Review> others_;
  const Review* last_ = nullptr;
};

/// The outcome, the class's instance and the verdict's JSON. Few callers read the last, so with
/// `may_defer` it is None where a class that accepts anything would lead to the same. `from_reply`
/// is set if `response` is its text.
[[nodiscard]] nanobind::tuple judge_text(const Schema& schema, std::string_view response,
                                         diagnosis::Options options, nanobind::handle judge,
                                         nanobind::handle context, bool may_defer,
                                         const provider::Response* from_reply = nullptr);

/// A lone surrogate keeps its three-byte form, for the engine to report.
[[nodiscard]] std::string utf8_of(nanobind::handle text);

/// URI prefixes, each with the folder that serves it.
using Folders = std::vector<std::pair<std::string, std::string>>;

/// Throws std::invalid_argument for an unknown draft.
[[nodiscard]] files::SchemaLoader loader_of(bool formats, std::string_view draft,
                                            const Folders& ref_dirs);

/// `flags` come from `holdform._options.accept_flags`.
[[nodiscard]] inline Accept accept_from(unsigned flags) {
  return {(flags & 1U) != 0, (flags & 2U) != 0, (flags & 4U) != 0};
}

}  // namespace holdform::python
