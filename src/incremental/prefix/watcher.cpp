#include "prefix/watcher.hpp"

#include <algorithm>

#include "prefix/answer_detector.hpp"
#include "prefix/extra_wrapper.hpp"
#include "prefix/matcher_feed.hpp"
#include "prefix/partial_value.hpp"
#include "recover/templates.hpp"
#include "recover/text.hpp"
#include "text/strings.hpp"

namespace holdform::prefix {

/// Something that has begun like a value.
struct Candidate {
  Candidate(const Schema& schema, const MatchSettings& settings, const Opening& opening,
            Scope scope)
      : begin(opening.at),
        tokens(opening.at, settings.strict),
        detector(schema.program(), opening,
                 settings.restorer != nullptr ? settings.restorer->written_form({}).wrapper : ""),
        matcher_feed(settings, tokens, scope == Scope::response, 0),
        partial(opening.at, settings.may_be_parsed) {
    if (scope == Scope::response && !settings.strict)
      wrapper.emplace(schema.program(), settings, tokens);
    if (!settings.strict && (scope == Scope::response || opening.in_call))
      envelope.emplace(schema.program());
  }

  [[nodiscard]] bool is_call() const { return envelope && envelope->has_arguments(); }
  [[nodiscard]] bool may_be_call() const { return envelope && envelope->is_possible(); }

  std::size_t begin;
  Tokenizer tokens;
  AnswerDetector detector;
  MatcherFeed matcher_feed;
  PartialValue partial;
  std::optional<ExtraWrapper> wrapper;
  std::optional<CallEnvelope> envelope;
  recover::TemplateDetector form;
  /// How much of the response `form` has had.
  std::size_t form_end = begin;
  /// Whether it has had a key or an item, so that what is inside it is no value of its own.
  bool has_entries = false;
  bool is_broken = false;
  /// Once it has ended: how far the white space after it was read.
  std::optional<std::size_t> after;
};

class Watcher::State {
 public:
  State(const Schema& schema, const diagnosis::Options& options, Scope scope)
      : schema_(schema), options_(options), settings_(schema, options), scope_(scope) {}

  void feed(std::string_view bytes) {
    if (text.size() <= max_response_bytes) text += bytes;
    if (text.size() > max_response_bytes) {
      if (!early_fault) early_fault = {.category = Category::limit_exceeded, .message = too_long};
      return;
    }
    while (!is_settled_ && (candidate_ || find()) && read() && !weigh()) pass_over();
    if (candidate_) {
      candidate_->form.feed(std::string_view(text).substr(candidate_->form_end));
      candidate_->form_end = text.size();
    }
    if (!early_fault && is_the_value() && !candidate_->may_be_call() &&
        (scope_ == Scope::first_value || is_final())) {
      early_fault = candidate_->matcher_feed.early_fault();
    }
  }

  /// An envelope names all that its class would coerce, which is no advice for a model. The schema
  /// that the model was given says it better, unless it has stopped at something else.
  void reword(EarlyFault& fault) const {
    if (options_.arbiter == nullptr || fault.keyword.empty()) return;
    diagnosis::Options options = options_;
    options.arbiter = nullptr;
    State plain(schema_, options, scope_);
    plain.feed(text);
    if (plain.early_fault && plain.early_fault->path == fault.path) {
      fault = *plain.early_fault;
    } else if (text::is_one_of(fault.keyword, {"type", "pattern"})) {
      fault.message = "does not have the type and form that the schema asks for";
    }
  }

  [[nodiscard]] const PartialValue* partial_value() const {
    return is_the_value() && !candidate_->is_call() ? &candidate_->partial : nullptr;
  }
  [[nodiscard]] std::string to_json(const PartialValue& partial) const {
    return partial.to_json(text, schema_.program().root().types, settings_.restorer);
  }

  std::string text;
  std::optional<EarlyFault> early_fault;

 private:
  static constexpr const char* too_long = "the response is longer than 64 MiB";

  [[nodiscard]] bool is_the_value() const {
    return candidate_ && (settings_.strict || candidate_->detector.is_first_value());
  }

  bool find() {
    const auto opening = settings_.strict ? Opening() : finder_.next(text);
    if (opening) candidate_.emplace(schema_, settings_, *opening, scope_);
    return opening.has_value();
  }

  /// Returns whether the candidate is over.
  bool read() {
    Candidate& one = *candidate_;
    while (const auto token = one.tokens.next(text)) {
      const std::span<const Step> path = one.tokens.path();
      one.detector.take(*token, path);
      one.matcher_feed.take(*token, text);
      one.partial.take(*token, one.tokens);
      if (one.wrapper) one.wrapper->take(*token, text);
      if (one.envelope) one.envelope->take(*token, path);
      one.has_entries |= token->kind == Token::Kind::colon || token->kind == Token::Kind::comma;
      one.is_broken = token->is_fault();
      if (token->ends_value() && path.empty()) one.after = one.tokens.position();
      if (token->kind == Token::Kind::literal_ahead) break;
    }
    return one.is_broken || (one.after && look_past_value());
  }

  /// Returns whether what follows the value has come.
  bool look_past_value() {
    Candidate& one = *candidate_;
    const bool whole_text_counts = is_the_value();
    std::size_t& at = *one.after;
    at = whole_text_counts ? recover::skip_space(text, at)
                           : recover::skip(text, at, recover::is_blank);
    if (at == text.size()) return false;
    if (std::string_view("\n`~</").find(text[at]) != recover::npos) one.detector.note_alone();
    const bool goes_on = settings_.strict || (is_the_value() && recover::is_closer(text[at]));
    if (goes_on && !one.matcher_feed.early_fault() && scope_ == Scope::first_value) {
      early_fault = {.offset = at, .message = std::string(describe(json::Fault::trailing_text))};
    }
    return true;
  }

  [[nodiscard]] bool is_final() const {
    const Candidate& one = *candidate_;
    return !one.after && (!one.wrapper || (one.detector.is_certainly_the_answer() &&
                                           !one.wrapper->is_possible() && !one.form.is_possible()));
  }

  /// Returns whether the candidate settles it. One that is valid does, wherever it stands.
  bool weigh() {
    const Candidate& one = *candidate_;
    // One that has closed without a field of the schema does not compete with a later one.
    const bool gives_way = one.wrapper && !one.wrapper->is_possible() && !one.may_be_call() &&
                           one.after && !one.detector.names_field();
    is_settled_ = one.matcher_feed.early_fault() ? is_the_value() && !gives_way
                                                 : is_the_value() || !one.detector.is_passed_over();
    return is_settled_;
  }

  void pass_over() {
    const Candidate& one = *candidate_;
    const std::size_t end = std::max(one.tokens.position(), one.begin + 1);
    const bool rereads = !one.has_entries && !(one.after && recover::is_opener(text[one.begin]));
    if (rereads) reread_ += end - one.begin;
    finder_.resume(rereads ? one.begin + 1 : end);
    candidate_.reset();
    // As in recover::Scanner, this keeps the walk linear. Nothing after it is judged.
    is_settled_ = reread_ > 4 * end + 100'000;
  }

  Schema schema_;
  diagnosis::Options options_;
  MatchSettings settings_;
  Scope scope_;
  ValueFinder finder_;
  std::optional<Candidate> candidate_;
  std::size_t reread_ = 0;
  bool is_settled_ = false;
};

Watcher::Watcher(const Schema& schema, const diagnosis::Options& options, Scope scope)
    : state_(std::make_unique<State>(schema, options, scope)) {}

Watcher::~Watcher() = default;

void Watcher::feed(std::string_view bytes) {
  const bool had_early_fault = state_->early_fault.has_value();
  state_->feed(bytes);
  if (auto& early_fault = state_->early_fault; early_fault && !had_early_fault)
    state_->reword(*early_fault);
}

const std::string& Watcher::text() const {
  return state_->text;
}

const std::optional<EarlyFault>& Watcher::early_fault() const {
  return state_->early_fault;
}

std::size_t Watcher::partial_bytes() const {
  const PartialValue* const partial = state_->partial_value();
  return partial != nullptr ? partial->size() : 0;
}

std::string Watcher::partial_value() const {
  return partial_bytes() > 0 ? state_->to_json(*state_->partial_value()) : "";
}

}  // namespace holdform::prefix
