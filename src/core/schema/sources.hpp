#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "holdform/json.hpp"
#include "holdform/schema.hpp"

namespace holdform::schema {

/// The texts of the documents being compiled, so that any of their values can be blamed.
class Sources {
 public:
  /// Parsed documents go into `documents`.
  explicit Sources(std::deque<json::Document>& documents) : documents_(documents) {}

  /// The root of a text, in which no key stands twice. Throws SchemaError.
  json::Value read(std::string name, std::string_view text);

  /// `where` is a value or key under one of the roots.
  [[nodiscard]] SchemaError error_at(json::Value where, std::string problem) const;
  /// Throws that error.
  [[noreturn]] void refuse(json::Value where, std::string problem) const;

 private:
  struct Source {
    std::string name;
    std::string text;
    json::Value root;
  };

  void refuse_conflicting_keys(json::Value root) const;

  std::deque<json::Document>& documents_;
  std::vector<Source> sources_;
};

/// Schema text for a message: quoted, and cut if it is long.
[[nodiscard]] std::string cite(std::string_view text);
/// A scalar as it was written, or the kind of a container.
[[nodiscard]] std::string cite(json::Value value);

}  // namespace holdform::schema
