// One conversation, from the first request to a result. Events go in and actions come out; the
// caller owns the sockets and the clock. docs/extract/retries.md describes the decisions. Drivers
// reach it through a Task (task.hpp).
//
//   const Plan plan({{schema}}, {.model = "openai/MODEL"}, environment);
//   Run run(plan);
//   Exchange exchange(run, {.messages = {text_message(Role::user, "...")}}, seed);
//   for (Action action = exchange.start(now()); !std::holds_alternative<Finished>(action);) {
//     action = exchange.advance(perform(action), now());
//     for (const Attempt& attempt : exchange.take_attempts()) log(journal_line(attempt));
//   }
//   print(result_json(exchange.result()));
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "diagnose/options.hpp"
#include "exchange/changes.hpp"
#include "exchange/plan.hpp"
#include "exchange/run.hpp"
#include "provider/authorisation.hpp"

namespace holdform::exchange {

// Events. A Send is answered by Head, any number of Body and End; or, at any point, by Fault.

/// The final status line and headers. A redirect must not be followed.
struct Head {
  int status = 0;
  std::vector<provider::Header> headers;
  /// Seconds since 1970, for a `Retry-After` that is a date.
  std::int64_t unix_time = 0;
};
struct Body {
  std::string_view bytes;
};
struct End {};
/// No connection, a dropped one, a time-out, or a reply past the size limit.
struct Fault {
  std::string message;
  /// False where trying again cannot help, as with a certificate that does not verify.
  bool transient = true;
};
/// Answers a WaitUntil.
struct Timer {};
struct Cancel {};
using Event = std::variant<Head, Body, End, Fault, Timer, Cancel>;

// Actions. Head gives Listen, and Body gives Listen or CloseStream.

struct Send {
  provider::Request request;
  /// Unless it is null, apply it to the request just before sending. If that fails, answer with any
  /// Fault.
  std::shared_ptr<provider::Authorisation> authorisation;
};
struct Listen {};
/// The rest of the stream is not wanted. Close its connection, and answer with End.
struct CloseStream {};
struct WaitUntil {
  Instant when;
};
struct Finished {};
using Action = std::variant<Send, Listen, CloseStream, WaitUntil, Finished>;

/// An arbiter throws this if its host must wait for a review, as for an asynchronous validator. The
/// answer is then held, and the action is a WaitUntil that is due at once. The host sends Timer
/// when it has the review, and the same answer is judged again.
struct ReviewPending {};

/// Which part of a longer source a prompt is about.
struct PartOfSource {
  /// From 1.
  std::size_t number = 0;
  std::size_t count = 0;
  /// In code points of the whole source.
  std::size_t start = 0;
  std::size_t end = 0;
};

/// Such as "part 2 of 5 (characters 900 to 1900)".
[[nodiscard]] std::string describe(const PartOfSource& part);

struct Prompt {
  std::vector<provider::Message> messages;
  /// The input's id as JSON text, or empty.
  std::string id;
  /// The journal's `run_id`, which ties the attempts together. If empty, it is made from the seed.
  std::string run_id;
  /// A JSON object of further fields for each journal line, or empty.
  std::string labels;
  /// See diagnosis::Options. Its document must outlive the exchange.
  json::Value rule_variables;
  /// See diagnosis::Options. Empty, or one for each answer type, which may be null. They must
  /// outlive the exchange. What they throw, but for ReviewPending, leaves `advance`, and the answer
  /// is then among the attempts as `unjudged`. Only Cancel may follow.
  std::vector<diagnosis::Arbiter*> arbiters;
  /// It sees each value that has passed all else, and can only reject it, as one that the host
  /// could not represent. Otherwise it is like the others.
  diagnosis::Arbiter* final_arbiter = nullptr;
  /// The journal's lines for this prompt from a run that ended before it did. The exchange goes on
  /// from them, under their `run_id`, unless the plan has no attempt left after them.
  std::vector<std::string> earlier_lines;
  /// The text that the answer is drawn from. It is sent after `messages`, which may then be empty,
  /// and the model may write null for what it does not state.
  std::optional<Source> source;

  // A task sets these for each of its exchanges.

  /// Which second opinion this is, from 1; 0 for the main answer.
  std::size_t opinion = 0;
  std::optional<PartOfSource> part;
};

/// One answer that was received.
struct Attempt {
  /// From 1, across all models. 0 for the reasoning of `think_first`, which is not judged.
  unsigned number = 0;
  const Plan* plan = nullptr;
  const Prompt* prompt = nullptr;
  const Model* model = nullptr;
  const Stage* stage = nullptr;
  std::size_t answer_type = 0;
  /// For a call in an agent's step, its place among Result::calls.
  std::size_t place = 0;

  /// The text, or the input of each tool call on a line of its own.
  std::string response;
  /// The answer held a real key. It cannot be given out as it is, and with the key removed it would
  /// be another answer, so it counts as refused. `response` is without the key.
  bool withheld = false;
  std::string finish_reason;
  /// See provider::Response.
  bool discarded = false;
  /// An arbiter threw, or the second opinions never came, so `verdict` means nothing.
  bool unjudged = false;
  /// How `response` was judged. With an `early_fault`, the stream was cancelled, and `response` is
  /// as far as it came.
  diagnosis::Options options;
  Verdict verdict;
  /// What was sent back; empty if nothing was.
  std::string feedback;

  provider::Usage usage;
  /// What the provider's support asks for, and its own name of the model that answered. Either may
  /// be empty.
  std::string request_id;
  std::string served_model;
  /// From the request to the end of the reply.
  Duration latency{};
  /// Seconds since 1970 at which the reply began.
  std::int64_t unix_time = 0;

  [[nodiscard]] Outcome outcome() const { return verdict.outcome(); }
  [[nodiscard]] bool has_value() const {
    return number > 0 && (outcome() == Outcome::valid || outcome() == Outcome::recovered);
  }
  /// Whether it ends the exchange, however many attempts and models are left.
  [[nodiscard]] bool is_final() const {
    return has_value() || outcome() == Outcome::refused || outcome() == Outcome::not_found;
  }
};

using Attempts = std::vector<std::reference_wrapper<const Attempt>>;

/// Something that the user should hear of. What concerns the whole run is told by one exchange.
struct Notice {
  enum class Kind : std::uint8_t {
    stepped_down,
    waiting,
    fallback,
    withheld,
    opinion,
    changed,
    left_out
  };

  Kind kind;
  std::string message;
};

/// A second opinion that gave no value, and so disputes nothing.
struct LeftOutOpinion {
  std::string model;
  /// From 1, or 0 if the source was not cut.
  std::size_t part = 0;
  /// An outcome, or the kind of an error.
  std::string_view reason;
};

/// A tool call of an agent's step, as it stands after the retries.
struct StepCall {
  /// Which call of which reply it began as, both from 0.
  struct Origin {
    std::size_t reply = 0;
    std::size_t index = 0;
  };

  Origin origin;
  std::string tool;
  /// As the model last wrote it.
  std::string input;
  /// Null for a tool whose schema is not known.
  const Attempt* attempt = nullptr;

  [[nodiscard]] bool holds() const { return attempt == nullptr || attempt->has_value(); }
};

struct Result {
  const Plan* plan = nullptr;
  const Prompt* prompt = nullptr;
  /// The last answer that was judged; null if there was none.
  const Attempt* last = nullptr;
  /// Set if the last call got no answer. The outcome is then `error`, whatever `last` holds.
  std::optional<Error> error;
  /// Answers judged.
  unsigned attempts = 0;
  /// Over all calls.
  provider::Usage usage;
  /// Where the value, if there is one, differs from earlier answers.
  std::vector<Change> changed;

  /// Only an agent's step has these. Its `last` is null if it ended in calls that all hold, or in
  /// text that is not judged.
  std::vector<StepCall> calls;

  // Only a task has these.

  std::vector<LeftOutOpinion> left_out;
  /// How many parts the source was cut into, or 0.
  std::size_t parts = 0;
  /// The part that gave no value. `last` and `error` are then about that part alone.
  std::optional<PartOfSource> failed_part;
};

/// The answer in a stream, as far as it has come. It lives until the next event.
struct OpenAnswer {
  /// From 1. Each request begins the answer anew.
  std::size_t request = 0;
  /// The text, or the input of the first tool call. It may hold a key.
  std::string_view text;
  /// How it will be judged, but for how it ends.
  const diagnosis::Options& options;
};

/// Not thread-safe. The same seed, events and state of the run always give the same actions.
class Exchange {
 public:
  /// `run` must outlive the exchange. Throws ConfigError for a prompt that cannot be sent.
  Exchange(Run& run, Prompt prompt, std::uint64_t seed);
  Exchange(Exchange&&) noexcept;
  Exchange& operator=(Exchange&&) noexcept;
  ~Exchange();

  /// Before `start`. The first answer is then held, unjudged, until `take_opinions`. The action is
  /// Finished meanwhile, and `holds_answer` tells the difference.
  void expect_opinions();
  [[nodiscard]] bool holds_answer() const;
  /// Their documents must outlive the exchange. If it holds an answer, `start` judges that.
  void take_opinions(std::vector<json::Value> opinions);
  /// Whether `earlier_lines` end in an answer that finished the exchange.
  [[nodiscard]] bool was_finished_earlier() const;

  [[nodiscard]] Action start(Instant now);
  /// Throws std::logic_error for an event that does not answer the last action.
  [[nodiscard]] Action advance(const Event& event, Instant now);

  /// Those since the last call. They are complete, and live as long as the exchange.
  [[nodiscard]] Attempts take_attempts();
  [[nodiscard]] std::vector<Notice> take_notices();
  /// The value in the stream that is being received, as JSON that is closed up and not judged.
  /// Empty unless it has grown enough since the last call to keep the total time linear.
  [[nodiscard]] std::string take_partial();
  /// For ItemStream. Nothing once the answer is whole or cannot become valid, nor where its text
  /// does not show whether it can be trusted.
  [[nodiscard]] std::optional<OpenAnswer> open_answer() const;
  /// Whether End would now bring an answer. A caller that stops sends it, so as not to lose that.
  [[nodiscard]] bool has_whole_reply() const;
  /// Whether the last Send asks for the rest of an answer that the provider paused.
  [[nodiscard]] bool continues_answer() const;
  /// Final once an action was Finished.
  [[nodiscard]] const Result& result() const;

  [[nodiscard]] const Plan& plan() const;
  [[nodiscard]] const Prompt& prompt() const;
  /// Whom the request that is under way asks, and how.
  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Stage& stage() const;

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

// What leaves the program. None of these holds a key or ends in a line break.

/// One line of the journal, format version 1.
[[nodiscard]] std::string journal_line(const Attempt& attempt);
/// The last verdict, or outcome `error`, with `id`, `model`, `attempts` and `usage`.
[[nodiscard]] std::string result_json(const Result& result, int indent = 0);
/// The value alone; empty if there is none.
[[nodiscard]] std::string value_json(const Result& result, int indent = 0);
/// For a dry run: `method`, `url`, `headers` and `body`.
[[nodiscard]] std::string request_json(const Plan& plan, const provider::Request& request,
                                       int indent = 0);

}  // namespace holdform::exchange
