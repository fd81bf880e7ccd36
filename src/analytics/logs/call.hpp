#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "logs/record.hpp"
#include "logs/request_reader.hpp"
#include "logs/unpacker.hpp"
#include "provider/response.hpp"

namespace holdform::logs {

/// What one logged call holds, whatever the layout.
class Call {
 public:
  /// A text to judge. Each choice has one, or one for each call that stands alone.
  struct Attempt {
    std::string_view text;
    bool is_tool_call = false;
    std::string_view tool;
    Finish finish = Finish::unknown;
    std::string_view finish_reason;
    /// See provider::Response.
    std::size_t tools_offered = 0;
    bool discarded = false;
    bool reasoning_loops = false;
  };

  /// What the record is, if it is a step of a trace.
  enum class Step : std::uint8_t { none, model_call, of_no_kind, of_other_kind };

  void open(const Cursor& new_record);
  /// Follows a key or a pointer from the record.
  [[nodiscard]] Cursor at(std::string_view path) { return unpacker.follow(record, path); }
  /// For a field that is not there: looks in the attributes, the scopes and what is shared.
  [[nodiscard]] Cursor find_elsewhere(std::string_view path);

  /// Takes text, a tool's input or an envelope, the last also from inside a string.
  void take_response(const Cursor& response);
  /// The same, for a place where a logger puts envelopes.
  void take_output(const Cursor& output);
  /// False, and nothing taken, unless `body` is a provider's reply.
  [[nodiscard]] bool take_reply(const Cursor& body);
  /// Call it once for a record: the attempts point into what it keeps. `reply` is the body that
  /// held the answers, if there is one.
  void take_answers(std::vector<provider::Answer> answers, const Cursor& reply = {});

  /// What the record tells of the request. A layout must have filled `requests` by then.
  [[nodiscard]] RequestReader& request();

  void leave_out(Skip::Kind kind, std::string reason) { skip = {kind, std::move(reason)}; }
  /// For an envelope in which no answer was found.
  void miss_text_in_reply();
  void fail(const Cursor& error);
  /// As `fail`, unless the error is an answer: see provider/error_answer.hpp.
  void take_error(const Cursor& error);
  void lack_text();
  /// One of those two, as the record has an "error" or not.
  void miss_answer() { record["error"] ? take_error(record["error"]) : lack_text(); }

  Cursor record;
  Unpacker unpacker;
  /// These outrank the record's own fields of the same names.
  Cursor id, model, finish_reason;
  /// And these stand in where it has none.
  std::string reply_id, reply_model;
  /// Where else a field is looked for.
  std::vector<Cursor> scopes;
  /// The object that lists this call among others. Fields are looked for there last.
  Cursor shared;
  /// Of a step of a trace.
  Cursor attributes, parent;
  Step step = Step::none;
  bool is_otlp = false;
  std::optional<Run> run;
  /// The request or its parts, where a layout keeps them under names of its own.
  std::vector<Cursor> requests;
  /// Zero unless the record has a provider's whole reply.
  provider::Usage usage;
  std::vector<Attempt> attempts;
  std::optional<Skip> skip;
  bool is_journal = false;
  bool is_result = false;
  bool is_outcome_only = false;
  /// Where the user says that the request is; empty for the usual places. `open` keeps it.
  std::string_view request_path;

 private:
  [[nodiscard]] Cursor find_in(const Cursor& owner, std::string_view path);

  RequestReader request_{unpacker};
  bool is_request_read_ = false;
  Cursor reply_;
  std::vector<provider::Answer> answers_;
  std::vector<provider::Response> responses_;
};

/// What a logger's own words in `text` show that it did to the response.
[[nodiscard]] std::optional<Skip> mark_of_logger(std::string_view text);

}  // namespace holdform::logs
