// Finds a logged request's schemas, tools and messages.
//
// Loggers spread a request over several fields, and each provider and framework has its own names
// for the same few things. So the reader knows names and not layouts: it goes down through those
// that hold settings, and takes what it recognises wherever that stands.
#pragma once

#include <string_view>
#include <vector>

#include "logs/request.hpp"
#include "logs/unpacker.hpp"
#include "provider/request_facts.hpp"

namespace holdform::logs {

class RequestReader {
 public:
  explicit RequestReader(Unpacker& unpacker) : unpacker_(unpacker) {}

  void clear();
  /// Takes a request, a part of one or its list of messages, also from inside a string. What is
  /// read first counts.
  void read(const Cursor& request);
  /// Takes an object that is mostly something else, such as a record or a reply.
  void search(const Cursor& owner) { read_members(owner, 0); }

  [[nodiscard]] provider::Expected expected() const { return facts_.expected(); }
  /// `tool` is the one that was called or forced, if the log names it. `may_be_call` says whether
  /// the answer is, or should have been, a tool's input.
  [[nodiscard]] Request request(std::string_view tool, bool may_be_call);
  /// A list of messages, a message or a text; absent if none was found.
  [[nodiscard]] const Cursor& input() const { return input_; }
  /// The name of the model that was asked; absent if none was found.
  [[nodiscard]] const Cursor& model() const { return model_; }

 private:
  struct Asked {
    Cursor schema, name;
    bool is_strict = false;
  };

  /// For an attempt that names none, as when a log holds the bare input.
  [[nodiscard]] std::string_view unnamed_tool(bool may_be_call) const;
  void read_members(const Cursor& object, int depth);
  void read_settings(const Cursor& stored, int depth);
  void read_input(const Cursor& stored, int depth);
  void read_format(const Cursor& stored, bool is_enforced);
  void read_tool(const Cursor& stored, int depth);
  void read_tool_choice(const Cursor& choice);

  Unpacker& unpacker_;
  provider::RequestFacts facts_;
  Asked format_;
  std::vector<Asked> tools_;
  Cursor input_;
  Cursor model_;
  bool is_logged_ = false;
  bool wants_json_ = false;
};

}  // namespace holdform::logs
