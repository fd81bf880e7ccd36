#include "prefix/matcher_feed.hpp"

#include <algorithm>
#include <utility>

#include "diagnose/categories.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "recover/latex.hpp"
#include "recover/tolerant_syntax.hpp"

namespace holdform::prefix {

using Kind = Token::Kind;

namespace {

/// Adds one step to the fault's path.
void add_step(EarlyFault& early_fault, const Step& step) {
  json::append_token(early_fault.path, step.in_object ? step.key : std::to_string(step.index));
  json::append_token(early_fault.field, step.in_object ? step.key : "*");
}

bool is_null(const Token& token) {
  return token.kind == Kind::literal && token.text == "null";
}

}  // namespace

void MatcherFeed::take(const Token& token, std::string_view text) {
  if (early_fault_) return;
  offset_ = token.begin;
  is_in_run_ = (token.kind == Kind::string_part || token.kind == Kind::key_part) &&
               text[token.begin] != '\\' && (text[token.begin] & 0x80) == 0;
  if (token.is_fault()) {
    const bool is_limit = token.kind == Kind::limit;
    fail(is_limit ? Category::limit_exceeded : Category::parse_error, token.text);
    return;
  }
  if (is_over_) return;
  if (!wrapper_.empty() && (token.begins_value() || token.kind == Kind::close)) unwrap(token);
  if (!hidden_) token.begins_value() ? begin_value(token) : take_inside(token);
  const std::size_t depth = own_path().size();
  if (!early_fault_ && token.ends_value() && hidden_.value_or(depth) == depth) end_value(text);
}

/// The first key has come. A model may write the wrapper that it was asked for, or the value
/// itself.
void MatcherFeed::unwrap(const Token& token) {
  const std::string_view wrapper = std::exchange(wrapper_, {});
  if (!token.begins_value() || tokens_.path().back().key != wrapper) return send("{");
  ++depth_;
  open_.clear();
  key_is_held_ = false;
  is_unwrapped_ = true;
}

void MatcherFeed::take_inside(const Token& token) {
  switch (token.kind) {
    case Kind::key_begin:
      key_is_held_ = true;
      if (tokens_.path().back().index == 0) take_key_part({Kind::key_part});
      return;
    case Kind::key_part: return take_key_part(token);
    case Kind::key_end:
      if (!key_is_held_) return send_key("\":");
      if (may_drop_members() || open_.back().members.has(tokens_.path().back().key)) return;
      return send_key("\":");
    case Kind::uncertain_escape:
      if (!settings_.may_be_parsed && token.text.starts_with('\\') &&
          recover::spelling_at(token.text, 0) == recover::Spelling::unmistakable) {
        return tokens_.is_in_key() ? take_key_part(token) : take_string_part(token);
      }
      if (!tokens_.is_in_key()) return trust_value();
      return matcher_.reset();
    case Kind::string_part: return take_string_part(token);
    case Kind::string_end: return end_string();
    case Kind::number_part: return send(token.text);
    // The comma is held back, as it may be a trailing one, so a space says that the number ended.
    case Kind::number_end: return send(" ");
    case Kind::comma:
      if (settings_.strict && !tokens_.path().back().in_object) send(entry_start());
      return;
    case Kind::literal_ahead:
      if (!whole_words_ && !may_drop_members() && !key_is_held_) foresee(token.text);
      return;
    case Kind::close: send(token.text); return open_.pop_back();
    default: return;
  }
}

void MatcherFeed::take_key_part(const Token& token) {
  if (!key_is_held_) {
    is_sending_key_ = true;
    send_content(token.text);
    is_sending_key_ = false;
  } else if (!whole_words_ && !may_drop_members() &&
             !open_.back().members.has_key_from(tokens_.path().back().key, token.text.size())) {
    send_key("");
  }
}

void MatcherFeed::take_string_part(const Token& token) {
  if (!matcher_) return;
  if (!held_) return send_content(token.text);
  if (held_->add(token.text, *matcher_)) return;
  const std::string content = held_->text();
  held_.reset();
  send("\"");
  send_content(content);
}

void MatcherFeed::begin_value(const Token& token) {
  const std::span<const Step> path = own_path();
  const diagnosis::WrittenForm written_form = settings_.restorer != nullptr
                                                  ? settings_.restorer->written_form(path)
                                                  : diagnosis::WrittenForm();
  // Only the whole value tells whether such a null is a value, an absence or the model's last word.
  if (settings_.null_is_unstated && is_null(token) && (path.empty() || path.back().in_object))
    matcher_.reset();
  if (!path.empty()) {
    open_.back().value_begin = token.begin;
    if (!path.back().in_object) {
      if (!settings_.strict) send(entry_start());
      open_.back().has_entries = true;
    } else if (!admit_member(token, written_form.null_is_absent)) {
      hidden_ = path.size();
      return;
    }
  }
  if (written_form.rewritten) return trust_value();
  if (token.kind == Kind::open) open_.emplace_back();
  if (!written_form.wrapper.empty() && !is_unwrapped_) {
    if (token.kind == Kind::string_begin) return trust_value();  // It may hold the wrapper.
    if (token.text == "{") {
      wrapper_ = written_form.wrapper;
      return;
    }
  }
  if (token.kind != Kind::string_begin) return send(token.text);
  if (settings_.strict) return send("\"");
  held_.emplace(settings_);
}

/// Sends the key, if it was held back and recovery will keep the member.
bool MatcherFeed::admit_member(const Token& token, bool null_is_absent) {
  if (!key_is_held_) return true;
  const auto path = tokens_.path();
  const std::string& key = path.back().key;
  if (open_.back().members.has(key)) {
    // A plain parser keeps the last value, and the matcher has had the first.
    if (settings_.strict) matcher_.reset();
    return false;
  }
  if (is_null(token) && null_is_absent) return false;
  const bool may_drop_null = is_null(token) && settings_.accept.null_as_absent;
  if (may_drop_null && settings_.has_branches) matcher_.reset();
  if (matcher_ && (may_drop_null || settings_.accept.extra_fields) &&
      !matcher_->allows(entry_start() + json::quoted(key) + (may_drop_null ? ":null" : ":"))) {
    return false;
  }
  send_key("\":");
  return true;
}

void MatcherFeed::end_string() {
  if (!held_ || !matcher_) return send("\"");
  const std::string stand_in = held_->stand_in(*matcher_);
  stand_in.empty() ? trust_value() : send(stand_in);
}

void MatcherFeed::end_value(std::string_view text) {
  hidden_.reset();
  held_.reset();
  key_is_held_ = false;
  const std::span<const Step> path = own_path();
  is_over_ = path.empty();
  if (is_over_ || !path.back().in_object) return;
  Container& object = open_.back();
  const Span written = recover::span_of(object.value_begin, tokens_.position());
  if (object.members.add(path.back().key, text, written) || settings_.strict) return;
  offset_ = written.begin;
  EarlyFault& early_fault = fail(Category::duplicate_key, recover::faults::conflicting_key);
  for (const Step& step : path) add_step(early_fault, step);
}

std::string MatcherFeed::entry_start() const {
  return open_.back().has_entries ? "," : "";
}

bool MatcherFeed::may_drop_members() const {
  return settings_.restorer != nullptr || settings_.accept.null_as_absent ||
         settings_.accept.extra_fields || settings_.null_is_unstated;
}

/// A literal that the matcher would refuse is wrong however it goes on.
void MatcherFeed::foresee(std::string_view literal) {
  const bool is_item = !open_.empty() && !tokens_.path().back().in_object && !settings_.strict;
  const std::string json = (is_item ? entry_start() : "").append(literal);
  if (matcher_ && !matcher_->allows(json)) send(json);
}

void MatcherFeed::send_key(std::string_view ending) {
  is_sending_key_ = true;
  if (std::exchange(key_is_held_, false)) {
    send(entry_start() + "\"");
    send_content(tokens_.path().back().key);
    open_.back().has_entries = true;
  }
  send(ending);
  is_sending_key_ = false;
}

void MatcherFeed::send(std::string_view json) {
  if (!matcher_ || early_fault_) return;
  sent_ += json.size();
  if (matcher_->feed(json) == Progress::dead) take_fault(*matcher_->fault());
}

void MatcherFeed::send_content(std::string_view content) {
  if (early_fault_) return;
  const std::string quoted = json::quoted(content);
  send(std::string_view(quoted).substr(1, quoted.size() - 2));
  if (!early_fault_ || !is_in_run_ || !matcher_ || !matcher_->fault()) return;
  // A run of plain characters is one token, and both it and `content` end where the tokenizer is.
  const std::size_t refused = sent_ - matcher_->fault()->offset;
  early_fault_->offset = tokens_.position() - std::min(refused, tokens_.position() - offset_);
}

void MatcherFeed::trust_value() {
  hidden_ = own_path().size();
  if (matcher_ && !early_fault_ && matcher_->skip_value() == Progress::dead) {
    take_fault(*matcher_->fault());
  }
}

void MatcherFeed::take_fault(const MatchFault& fault) {
  // The matcher's limits are not those of `diagnose`.
  if (fault.keyword == "limit") return matcher_.reset();
  // All else that is sent was made well-formed.
  if (fault.keyword == "syntax") {
    fail(Category::parse_error, describe(json::Fault::bad_number));
    return;
  }
  // No repeat is sent, so this is a key that begins like an earlier one and may be no other.
  const bool begins_as_repeat = fault.keyword == "duplicate_key";
  EarlyFault& early_fault =
      begins_as_repeat ? fail(Category::extra_field, "has a field that is not allowed")
                       : fail(diagnosis::category_of_keyword(fault.keyword), fault.message);
  if (!begins_as_repeat) early_fault.keyword = fault.keyword;
  const std::span<const Step> path = own_path();
  const auto depth = std::size_t(std::ranges::count(fault.pointer, '/'));
  for (const Step& step : path.first(std::min(depth, path.size()))) add_step(early_fault, step);
  // As in a whole response, an extra field has its own path, and not its object's.
  if (early_fault.category == Category::extra_field && is_sending_key_ && depth < path.size()) {
    add_step(early_fault, path.back());
    // The matcher speaks of the object, and after a semicolon of the fields that are left.
    early_fault.message.replace(0, early_fault.message.find(';'), "this field is not allowed");
  }
}

EarlyFault& MatcherFeed::fail(Category category, std::string_view message) {
  return early_fault_.emplace(
      EarlyFault{.category = category, .offset = offset_, .message = std::string(message)});
}

}  // namespace holdform::prefix
