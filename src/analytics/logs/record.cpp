#include "logs/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "files/encoding.hpp"
#include "json/writer.hpp"
#include "logs/attributes.hpp"
#include "logs/common_fields.hpp"
#include "logs/key_index.hpp"
#include "logs/layouts.hpp"
#include "logs/messages.hpp"
#include "logs/traces.hpp"
#include "logs/unknown_layout.hpp"
#include "records/nan_cells.hpp"
#include "records/totals.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::logs {

namespace {

/// Excel cuts a longer cell to exactly this many characters.
constexpr std::size_t spreadsheet_cell_limit = 32'767;

/// Where promptfoo and the batch API of Gemini keep their results.
constexpr std::string_view known_lists[] = {
    "/results/results", "/results/outputs", "/response/inlinedResponses/inlinedResponses",
    "/metadata/output/inlinedResponses/inlinedResponses", "/dest/inlinedResponses"};

bool is_name_of_a_page(std::string_view key) {
  return key == "data" || key == "results" || key == "records" || key == "rows" || key == "runs";
}

bool is_count(std::string_view field) {
  return field == "attempt" || field == "step";
}

/// Whether `source` is where tracing tools put any step's output, which a parent may repeat.
bool is_common_to_steps(std::string_view source) {
  if (source.starts_with('/')) source.remove_prefix(1);
  return source.starts_with("output") || source.starts_with("body") ||
         text::holds_one_of(source, {"output.value", "output/value", "observation.output",
                                     "gen_ai.", "spanOutputs", "ai.response", "entity.output"});
}

/// Whether a row of a table has text in just one of several cells, or holds totals or units.
bool is_caption(json::Value row) {
  std::size_t filled = 0;
  for (const json::Member cell : row.members()) filled += cell.value.string().empty() ? 0 : 1;
  return (filled == 1 && row.size() > 2) || records::looks_like_totals(row) ||
         records::looks_like_units(row);
}

std::string describe_entry(json::SyntaxError error, const records::Entry& entry) {
  if (error.fault == json::Fault::bad_utf8) {
    return fmt::format("not UTF-8; {}", files::encoding_advice);
  }
  const Position position = position_in(entry.text, error.offset);
  return fmt::format(
      "not JSON: {} at {}column {}", json::describe(error.fault),
      position.line > 1 ? fmt::format("line {}, ", entry.line + position.line - 1) : "",
      position.column);
}

}  // namespace

class Record::State {
 public:
  explicit State(const records::FieldMap& fields) : fields_(fields) {
    if (const auto mapped = fields.find("request"); mapped != fields.end()) {
      call.request_path = mapped->second;
    }
  }

  void read(const records::Entry& new_entry) {
    entry = new_entry;
    line = entry.line;
    listed_.clear();
    lists_.clear();
    next_listed_ = counted_to_ = 0;
    if (entry.form == records::Entry::Form::broken) return refuse(std::string(entry.text));
    if (const auto error = document_.read(entry.text)) {
      mended_ = records::with_nan_as_null(entry.text);
      if (mended_ == entry.text || document_.read(mended_))
        return refuse(describe_entry(*error, entry));
      entry.text = mended_;
    }

    const Cursor root(document_.root(), entry.text);
    const Cursor plain = plain_response(root);
    if (plain.exists() || !list_known(root)) {
      if (open({root}, plain)) {
        pass_over_if_counted();
        return settle();
      }
      if (!list_others(root)) return explain();
    }
    link_steps(listed_,
               [&](const Listed& step) { return open(step) ? reading() : Reading::no_call; });
    if (!open_next_listed()) {
      call.open({});
      call.leave_out(Skip::Kind::not_a_call, {});
      settle();
    }
  }

  bool next() {
    if (++attempt_index_ >= call.attempts.size()) return open_next_listed();
    settle();
    return true;
  }

  [[gnu::always_inline]] Cursor field(std::string_view name) {
    const bool is_as_written = has_only_own_fields_ && (fields_.empty() || !fields_.contains(name));
    if (const auto known = is_as_written ? keys_.find(name) : std::nullopt) {
      if (known->is_null()) return in_request(name);
      const Cursor value = call.record.with(*known);
      if (value && entry.form != records::Entry::Form::row && !is_count(name)) return value;
    }
    return search(name);
  }

  Cursor label(std::string_view name) {
    const Cursor value = field(name);
    return value->is_number() ? as_count(value) : value;
  }

  Request request_of(const Call::Attempt& answer) {
    return call.request().request(answer.tool, answer.is_tool_call || answer.tools_offered > 0);
  }

  records::Entry entry;
  std::size_t line = 0;
  Call call;
  Call::Attempt attempt;
  std::optional<Skip> skip;
  CountedCalls counted_calls;

 private:
  /// Returns whether the record's layout is understood.
  bool open(const Listed& listed) { return open(listed, plain_response(listed.record)); }

  bool open(const Listed& listed, const Cursor& plain) {
    call.open(listed.record);
    attempt_index_ = 0;
    if (!call.record->is_object()) return false;
    call.is_otlp = listed.is_otlp;
    call.parent = listed.parent;
    call.shared = listed.is_otlp ? attributes_of(listed.shared, call.unpacker) : listed.shared;
    bool understood = read_layout(call, plain);
    if (const auto mapped = fields_.find("response"); mapped != fields_.end()) {
      understood = take_mapped_response(mapped->second);
    } else if (call.attempts.empty() && fields_.contains("finish_reason") &&
               call.record["response"].exists() && call.record["response"]->is_null()) {
      understood = take_mapped_response("response");
    }
    if (!understood && provider::is_error(call.record)) call.take_error(call.record["error"]);
    return understood || call.skip;
  }

  void pass_over_if_counted() {
    if (call.step == Call::Step::model_call && !counted_calls.add(call.record, reading())) {
      call.leave_out(Skip::Kind::not_a_call, {});
    }
  }

  [[nodiscard]] Reading reading() {
    if (is_no_call()) return Reading::no_call;
    if (call.skip) {
      return call.skip->kind == Skip::Kind::provider_error ? Reading::call
                                                           : Reading::call_without_text;
    }
    return request_of(call.attempts.front()).schema ? Reading::call_with_schema : Reading::call;
  }

  [[nodiscard]] bool is_no_call() const {
    return call.skip && call.skip->kind == Skip::Kind::not_a_call;
  }

  /// The layout still gives the other fields, and says what is no model call.
  bool take_mapped_response(std::string_view source) {
    Cursor response = call.at(source);
    if (!response) response = call.find_elsewhere(source).otherwise(response);
    if (is_no_call()) {
      // A program's own attribute makes a step a call, unless steps of every kind have it.
      const bool is_claimed =
          call.step == Call::Step::of_no_kind ||
          (call.step == Call::Step::of_other_kind && !is_common_to_steps(source));
      if (!is_claimed || !response) return true;
    }
    const Call::Attempt first = call.attempts.empty() ? Call::Attempt() : call.attempts.front();
    call.attempts.clear();
    if (!response.exists()) {
      if (call.skip && call.skip->kind == Skip::Kind::unreadable) call.skip.reset();
      return false;
    }
    if (!first.finish_reason.empty()) call.finish_reason = as_value(first.finish_reason);
    if (const auto mapped = fields_.find("finish_reason"); mapped != fields_.end()) {
      call.finish_reason = call.at(mapped->second);
    }
    call.skip.reset();
    read_response(call, response);
    if (first.finish == Finish::refusal && call.attempts.size() == 1) {
      call.attempts.front().finish = Finish::refusal;
    }
    return true;
  }

  bool list_known(const Cursor& root) {
    if (root->is_array()) return list(root, {});
    if (list_steps(root, lists_, listed_)) return true;
    return std::any_of(std::begin(known_lists), std::end(known_lists), [&](std::string_view path) {
      const auto items = root->at(path);
      return items && items->is_array() && list(root.with(*items), {});
    });
  }

  /// Takes the lists of records in an object that is no record itself, such as {"data": [...]}.
  bool list_others(const Cursor& root) {
    for (const json::Member member : root->members()) {
      const auto items = root.with(member.value).items();
      const auto is_record = [&](const Cursor& item) {
        std::vector<Listed> steps;
        return list_steps(item, lists_, steps) || open({item});
      };
      // A mapped name such as "content" would also fit the messages of a prompt.
      const bool is_page =
          is_name_of_a_page(member.name()) && !items.empty() && items[0]->is_object();
      if (is_page ||
          (!fields_.contains("response") && std::any_of(items.begin(), items.end(), is_record))) {
        list(root.with(member.value), root);
      }
    }
    if (listed_.empty()) call.open(root);
    return !listed_.empty();
  }

  bool list(const Cursor& items, const Cursor& shared) {
    for (const Cursor& item : items.items()) {
      if (!list_steps(item, lists_, listed_)) listed_.push_back({item, shared});
    }
    return true;
  }

  bool open_next_listed() {
    if (next_listed_ == listed_.size()) return false;
    const Listed& listed = listed_[next_listed_++];
    count_lines_to(listed.record);
    if (open(listed)) {
      if (!listed.parent) pass_over_if_counted();
      settle();
    } else {
      explain();
    }
    return true;
  }

  /// A record that had to be unpacked has no place of its own in the entry.
  void count_lines_to(const Cursor& record) {
    const std::size_t begin = record->span().begin;
    if (begin < counted_to_ || begin >= entry.text.size() ||
        (record->is_container() && record.written().data() != entry.text.data() + begin)) {
      return;
    }
    line +=
        std::size_t(std::ranges::count(entry.text.substr(counted_to_, begin - counted_to_), '\n'));
    counted_to_ = begin;
  }

  void explain() {
    const json::Value record = call.record.value();
    if (entry.is_from_a_program && !may_tell_of_a_call(record)) {
      call.leave_out(Skip::Kind::not_a_call, {});
      return settle();
    }
    const auto mapped = fields_.find("response");
    refuse(record.is_object()
               ? explain_unknown_layout(record, mapped == fields_.end()
                                                    ? "response"
                                                    : std::string_view(mapped->second))
               : fmt::format("expected an object, found {}", json::name(record.type())));
  }

  void refuse(std::string reason) {
    call.open({});
    call.leave_out(Skip::Kind::unreadable, std::move(reason));
    settle();
  }

  /// Makes the attempt at `attempt_index_` the present one.
  void settle() {
    if (call.skip) {
      call.attempts.clear();
      attempt = {};
      skip = call.skip;
      return index_keys();
    }
    attempt = call.attempts[attempt_index_];
    index_keys();
    skip = call.is_journal || call.is_result ? std::nullopt : mark_of_logger(attempt.text);
    if (entry.form == records::Entry::Form::row && attempt.text.size() >= spreadsheet_cell_limit &&
        text::count_code_points(attempt.text) == spreadsheet_cell_limit) {
      skip = {Skip::Kind::clipped, "a spreadsheet clipped the cell at 32,767 characters"};
    }
    // A logger may have moved the reason out of the reply, which then only seems to be aborted.
    const bool lacks_reason = attempt.finish == Finish::aborted && attempt.finish_reason.empty();
    if (attempt.finish == Finish::unknown || lacks_reason || fields_.contains("finish_reason")) {
      const std::string_view word = field("finish_reason").text();
      if (!word.empty()) attempt.finish = parse_finish_reason(word);
    }
    if (attempt.text.empty() && !call.is_journal && !call.is_result) doubt_empty_text();
  }

  void index_keys() {
    is_flat_ =
        call.scopes.empty() && call.requests.empty() && call.request_path.empty() && !call.shared;
    if (is_flat_) keys_.read(call.record);
    has_only_own_fields_ = is_flat_ && !call.id && !call.model && !call.finish_reason &&
                           !call.attributes && call.reply_id.empty() && call.reply_model.empty() &&
                           attempt.tool.empty() && attempt.finish_reason.empty();
  }

  /// Tables and many programs have "" for null, so it is an empty response unless its record says
  /// otherwise.
  void doubt_empty_text() {
    if (attempt.finish == Finish::unknown && call.record["error"]) {
      call.fail(call.record["error"]);
    } else if (entry.form == records::Entry::Form::row && is_caption(call.record.value())) {
      call.leave_out(Skip::Kind::not_recorded, "the row holds only totals, units or a note");
    }
    if (call.skip) settle();
  }

  Cursor search(std::string_view name) {
    const bool counts = is_count(name);
    const auto mapped = fields_.find(name);
    const CommonField common = common_field_called(name);
    if (mapped != fields_.end()) name = mapped->second;
    const bool is_supplied = common != CommonField::none && mapped == fields_.end();
    const Cursor value = is_supplied ? look_up(common) : look_up(name);
    if (!value) return value;
    if (common >= CommonField::input_tokens) return share_of(value);
    if (common == CommonField::prompt) return value;
    if (counts) return as_count(value);
    return entry.form == records::Entry::Form::row && value->is_string() ? typed(value) : value;
  }

  Cursor look_up(std::string_view name) {
    if (name == "finish_reason") {
      if (!attempt.finish_reason.empty()) return as_value(attempt.finish_reason);
      return call.finish_reason ? call.finish_reason : finish_reason_of(call.record);
    }
    if (name == "id" && call.id) return call.id;
    if (name == "model" && call.model) return call.model;
    if (const Cursor own = call.at(name)) return own;
    if (name == "id" && !call.reply_id.empty()) return as_value(call.reply_id);
    if (name == "model" && !call.reply_model.empty()) return as_value(call.reply_model);
    if (name == "tool" && !attempt.tool.empty()) return as_value(attempt.tool);
    const Cursor elsewhere = call.find_elsewhere(name);
    return elsewhere ? elsewhere : in_request(name);
  }

  /// What the logged request supplies where a record and its reply say nothing.
  Cursor in_request(std::string_view name) {
    return name == "model" ? call.request().model() : Cursor();
  }

  Cursor look_up(CommonField field) {
    if (is_flat_ && (keys_.common_fields() & bit_of(field)) == 0) return {};
    return find_common_field(field, call);
  }

  /// This attempt's part of an amount of the whole call.
  Cursor share_of(const Cursor& amount) {
    const Cursor total = amount->is_string() ? call.unpacker.parse(amount.text()) : amount;
    if (!total->is_number()) return amount;
    const auto count = std::int64_t(call.attempts.size());
    if (count <= 1) return total;
    if (const auto whole = total->to_integer()) {
      const bool gets_more = std::int64_t(attempt_index_) < *whole % count;
      return call.unpacker.parse(std::to_string(*whole / count + (gets_more ? 1 : 0)));
    }
    return call.unpacker.parse(fmt::format("{}", total->to_double().value_or(0) / double(count)));
  }

  Cursor as_value(std::string_view text) { return call.unpacker.parse(json::quoted(text)); }

  /// 2, "2" and 2.0 are one count, whatever wrote them.
  Cursor as_count(const Cursor& value) {
    if (!value) return value;
    const Cursor number = value->is_string() ? call.unpacker.parse(value.text()) : value;
    const auto whole = number->to_integer();
    if (!whole) return value;
    const std::string digits = std::to_string(*whole);
    return digits == number.text() ? number : call.unpacker.parse(digits);
  }

  /// A cell as the value that it would be in JSON.
  Cursor typed(const Cursor& cell) {
    const std::string_view text = cell.text();
    for (const auto* word : {"true", "false"}) {
      if (json::same_name(text, word)) return call.unpacker.parse(word);
    }
    const bool is_numeric = text.find_first_not_of("0123456789-.") == std::string_view::npos;
    // Version 1.10 is not the number 1.1.
    if (is_numeric && text.ends_with('0') && !text.ends_with(".0") &&
        text.find('.') != std::string_view::npos)
      return cell;
    return is_numeric ? call.unpacker.parse(text).otherwise(cell) : call.unpacker.open(cell);
  }

  const records::FieldMap& fields_;
  std::string mended_;
  json::Document document_;
  std::vector<Listed> listed_;
  Unpacker lists_;
  std::size_t next_listed_ = 0;
  std::size_t counted_to_ = 0;  // The line ends before this offset are in `line`.
  std::size_t attempt_index_ = 0;
  /// Whether no other object than the record holds its fields. Only then is `keys_` about it.
  bool is_flat_ = false;
  /// Whether, besides, its layout supplies none.
  bool has_only_own_fields_ = false;
  KeyIndex keys_;
};

Record::Record(const records::FieldMap& fields) : state_(std::make_unique<State>(fields)) {}
Record::Record(Record&&) noexcept = default;
Record& Record::operator=(Record&&) noexcept = default;
Record::~Record() = default;

void Record::begin_batch(const std::vector<std::string>& earlier) {
  state_->counted_calls.clear();
  for (const std::string& text : earlier) {
    read({.text = text});
    while (next()) continue;
  }
}

void Record::read(const records::Entry& entry) {
  state_->read(entry);
}

bool Record::next() {
  return state_->next();
}

const std::optional<Skip>& Record::skip() const {
  return state_->skip;
}

const std::optional<Run>& Record::run() const {
  return state_->call.run;
}

std::string_view Record::file() const {
  return state_->entry.file;
}

std::size_t Record::line() const {
  return state_->line;
}

std::string_view Record::response() const {
  return state_->attempt.text;
}

Finish Record::finish() const {
  return state_->attempt.finish;
}

bool Record::is_discarded() const {
  return state_->attempt.discarded;
}

bool Record::is_journal() const {
  return state_->call.is_journal;
}

bool Record::is_result() const {
  return state_->call.is_result;
}

bool Record::is_outcome_only() const {
  return state_->call.is_outcome_only;
}

void Record::fill_in(diagnosis::Options& options) const {
  options.finish = state_->attempt.finish;
  options.tool_call = state_->attempt.is_tool_call;
  options.tools_offered = state_->attempt.tools_offered;
  options.reasoning_loops = state_->attempt.reasoning_loops;
  if (is_journal()) add_journal_options(state_->call.record, options);
}

Request Record::request() const {
  return state_->request_of(state_->attempt);
}

std::optional<json::Value> Record::field(std::string_view name) const {
  const Cursor found = state_->field(name);
  return found ? std::optional(found.value()) : std::nullopt;
}

json::Value Record::label(std::string_view name) const {
  const Cursor found = state_->label(name);
  return found ? found.value() : json::Value();
}

std::string_view Record::text(std::string_view name) const {
  return state_->field(name).text();
}

void Record::list_scopes(std::vector<json::Value>& scopes) const {
  scopes.assign(1, state_->call.record.value());
  for (const Cursor& scope : state_->call.scopes) scopes.push_back(scope.value());
  if (state_->call.shared) scopes.push_back(state_->call.shared.value());
}

}  // namespace holdform::logs
