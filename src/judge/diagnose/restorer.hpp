// A model that was given a compiled schema writes its value in another shape. A Restorer turns
// that back into the user's shape, after the text is read and before the value is judged.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/record.hpp"
#include "holdform/json.hpp"
#include "json/builder.hpp"

namespace holdform::diagnosis {

/// What a Restorer has to tell beside the value.
struct Restoration {
  /// A required field that is missing, and that the model knows by another name.
  struct Alias {
    Span object;
    std::string name;
    std::string written;
  };

  /// Reads the JSON inside the string `text`, placing every part of it at that string's span.
  /// False if it is not JSON. A repeated key or a lost backslash in it is recorded.
  [[nodiscard]] bool decode(json::Value text, json::Document& out);

  /// `node` is the size that the builder had before the value concerned. `words` are static.
  void note(Category category, bool recovered, Span span, std::size_t node,
            std::string_view words) {
    records.push_back({category, recovered, false, span, FixedMessage{words, std::uint32_t(node)}});
  }

  /// Whether no recovery is allowed.
  bool strict = false;
  std::vector<Record> records;
  std::vector<Alias> aliases;
};

/// One step from a container to a value in it.
struct Step {
  bool in_object = false;
  std::string key;
  /// How many values stand before this one.
  std::size_t index = 0;
};

/// What restoring does to one value, apart from what it does to the values inside it.
struct WrittenForm {
  /// Whether its type, its keys or the places of its items may change.
  bool rewritten = false;
  bool null_is_absent = false;
  /// For the root: the one key of the object that it is to be written in, if it is wrapped.
  std::string_view wrapper;
};

class Restorer {
 public:
  virtual ~Restorer() = default;

  /// Adds one value to `out`, each part with the span of the text that it came from. A part that
  /// is not in the compiled shape is added as it stands. Throws std::length_error past a limit.
  virtual void restore(json::Value written, json::Builder& out, Restoration& report) const = 0;
  /// Whether the compiled schema has a field of this name.
  [[nodiscard]] virtual bool declares(std::string_view name) const = 0;
  /// Of the value at `path`, which begins inside any wrapper, and leads through nothing rewritten.
  [[nodiscard]] virtual WrittenForm written_form(std::span<const Step> path) const = 0;
};

}  // namespace holdform::diagnosis
