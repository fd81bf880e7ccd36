#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/options.hpp"
#include "logs/request.hpp"
#include "records/entry.hpp"

namespace holdform::logs {

/// Why a record holds nothing to judge. None of these is the model's fault.
struct Skip {
  enum class Kind : std::uint8_t {
    unreadable,
    clipped,         // The logger cut the text short.
    not_recorded,    // The logger left the text out.
    provider_error,  // The call got no answer.
    unknown_schema,  // Only found once the record is judged.
    no_request,      // No schema was given, and the log does not say which the call asked for.
    bad_schema,      // The one in its request does not load.
    unstructured,    // It asked for none.
    not_a_call,      // A span of another kind: pass over it in silence, and do not count it.
  };

  Kind kind;
  std::string reason;
};

/// LangSmith's SDK sends the start of a model call ahead of its end, which may never come.
struct Run {
  std::string_view id;
  bool has_ended = false;
};

/// One attempt in a log. Reading another reuses the memory, so keep one for each thread.
///
/// An entry can hold several: a reply with two tool calls, or an export that wraps a list.
///
///   record.read(entry);
///   do {
///     if (!record.skip()) use(record.response(), record.field("model"));
///   } while (record.next());
class Record {
 public:
  /// `fields` must outlive the record.
  explicit Record(const records::FieldMap& fields);
  Record(Record&&) noexcept;
  Record& operator=(Record&&) noexcept;
  ~Record();

  /// A call that two nearby entries both trace is counted once. This forgets those seen so far but
  /// for the `earlier` entries, so that memory stays flat and no count depends on which thread had
  /// the batch before.
  void begin_batch(const std::vector<std::string>& earlier);
  /// Goes to the first attempt of `entry`, whose batch must outlive its use.
  void read(const records::Entry& entry);
  /// Goes to the entry's next attempt, if it has one. Earlier texts and values die.
  [[nodiscard]] bool next();

  [[nodiscard]] const std::optional<Skip>& skip() const;
  [[nodiscard]] const std::optional<Run>& run() const;
  [[nodiscard]] std::string_view file() const;
  [[nodiscard]] std::size_t line() const;

  [[nodiscard]] std::string_view response() const;
  [[nodiscard]] Finish finish() const;
  /// Whether the provider gave the response up, so that a value in it does not count.
  [[nodiscard]] bool is_discarded() const;
  /// Whether holdform wrote the record, so that fields such as `dialect` mean what it means.
  [[nodiscard]] bool is_journal() const;
  /// Whether it is a line of `extract --output`. Its response is its value, or empty.
  [[nodiscard]] bool is_result() const;
  /// Whether it is a result without even its value, as a span without content is. Its outcome can
  /// be counted, but it cannot be judged again.
  [[nodiscard]] bool is_outcome_only() const;
  /// Sets what the record knows of how the response ended and was judged. Only a journal's record
  /// sets options that the next record would not overwrite.
  void fill_in(diagnosis::Options& options) const;

  /// What the logged request asked of this attempt. It is looked for only now.
  [[nodiscard]] Request request() const;

  /// By name in any letter case, or by JSON Pointer. Null and "" count as absent, as an empty
  /// cell does.
  ///
  /// Every layout supplies `time` (as the log writes it), `prompt` (the last user message), and the
  /// numbers `input_tokens`, `output_tokens` and `cost`. The attempts of one call share those three
  /// out, so that their sum is the call's. Asking for one that the log lacks costs next to nothing.
  [[nodiscard]] std::optional<json::Value> field(std::string_view name) const;
  /// A field to group by, in which 2 and 2.0 are alike. Null if it is absent.
  [[nodiscard]] json::Value label(std::string_view name) const;
  /// A string or number as text, so that 2 and "2" are alike; empty for anything else.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  /// The objects whose members `field` finds by name, the record itself first.
  void list_scopes(std::vector<json::Value>& scopes) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace holdform::logs
