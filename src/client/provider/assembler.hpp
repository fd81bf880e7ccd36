// The parts of stream.hpp that differ between APIs, each in a file of its own.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "json/cursor.hpp"
#include "json/writer.hpp"

namespace holdform::provider {

using json::Cursor;

/// The members of a JSON object that arrives in pieces. Members that no code here knows of are
/// kept too, because a replay must hand them back.
class Patchwork {
 public:
  /// Replaces a member, though never by null or "", which events send for "no news".
  void set(std::string_view name, const Cursor& value);
  /// Sets every member of `object` but one.
  void merge(const Cursor& object, std::string_view except = {});
  void set_json(std::string_view name, std::string json);
  /// These two extend a string and an array. They replace a member that is anything else.
  void append_text(std::string_view name, std::string_view text);
  void append_item(std::string_view name, std::string_view json);

  [[nodiscard]] std::string to_json() const;

 private:
  enum class Form : std::uint8_t { json, text, items };
  struct Piece {
    Form form = Form::json;
    std::string content;
  };

  std::string& growing(std::string_view name, Form form);

  std::map<std::string, Piece, std::less<>> members_;
};

/// Puts one API's events together.
class Assembler {
 public:
  virtual ~Assembler() = default;

  /// False if the event shows that an earlier one was lost.
  [[nodiscard]] virtual bool add(std::string_view type, const Cursor& event) = 0;
  /// "[DONE]" ends only Chat: gateways add it to any stream, even one that broke off.
  virtual void mark_done() {}
  [[nodiscard]] virtual bool is_whole() const = 0;
  [[nodiscard]] virtual std::string body() const = 0;

  std::string text;
  std::string tool;
  std::string arguments;
  bool has_signed_reasoning = false;
  bool is_over = false;
};

[[nodiscard]] std::unique_ptr<Assembler> assemble_openai_chat();
[[nodiscard]] std::unique_ptr<Assembler> assemble_openai_responses();
[[nodiscard]] std::unique_ptr<Assembler> assemble_anthropic();
[[nodiscard]] std::unique_ptr<Assembler> assemble_gemini();

/// An index that is left out is 0.
[[nodiscard]] inline std::int64_t index_of(const Cursor& index) {
  return index->to_integer().value_or(0);
}

}  // namespace holdform::provider
