#include "changes/traits.hpp"

#include <algorithm>

#include "changes/moment.hpp"
#include "json/cursor.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::changes {

namespace {

constexpr std::size_t longest_value = 100;
constexpr std::size_t longest_path = 120;
constexpr std::size_t deepest = 4;
constexpr std::size_t most_tags = 16;
constexpr std::size_t most_known = 10'000;

// Lists of words, each with a space on both sides.
constexpr std::string_view secret_words =
    " apikey auth authorization bearer cookie cookies credential credentials email header headers"
    " key keys password secret secrets ";
/// Nothing in or under a field of such a name is a cause.
constexpr std::string_view effect_words =
    " accepted answer arguments attempt attempts body category cause choices completion content"
    " contents correct cost duration elapsed err error errors exception expected fail failed"
    " failure failures feedback findings finish gold latency level message messages ok outcome"
    " output outputs parse parsed passed primary properties reason reasoning recovered refusal"
    " refused reply response result results retries retry score scores severity status stop"
    " success succeeded token tokens truncated truth usage valid validated validation verdict ";
/// A field whose name ends so is no cause, though one inside it may be.
constexpr std::string_view label_words =
    " at created date datetime day document hour id idx ids index input inputs line minute month"
    " ms nano ns prompt query question seq source text time timestamp ts uuid value week weekday ";
constexpr std::string_view version_words = " revision rev ver version ";
constexpr std::string_view model_words = " deployment engine fingerprint model ";
constexpr std::string_view build_words = " build commit deploy release sha template variant ";
constexpr std::string_view setting_words =
    " arm cluster effort env environment host max mode provider region schema service task"
    " temperature zone ";

/// "llm.promptVersion" is llm, prompt and version.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : name) {
    if (text::is_alnum(c)) {
      if (!text::is_alnum(last) || (text::is_lower(last) && c != text::to_lower(c))) {
        words.emplace_back();
      }
      words.back() += text::to_lower(c);
    }
    last = c;
  }
  return words;
}

bool has_word(std::span<const std::string> words, std::string_view list) {
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
    return list.find(" " + word + " ") != std::string_view::npos;
  });
}

Role role_of_words(std::span<const std::string> words) {
  if (words.empty()) return Role::unknown;
  if (has_word(words, secret_words)) return Role::barred;
  const auto last = words.last(1);
  const auto last_two = words.last(std::min<std::size_t>(2, words.size()));
  const auto named = has_word(last, " id name hash label tag ") ? last_two : last;
  // "response_model" and "parser_version" are causes, whatever else they say.
  if (has_word(named, version_words)) return Role::version;
  if (has_word(named, model_words)) return Role::model;
  if (has_word(named, build_words)) return Role::build;
  if (named.size() == 2 && named.front() == "prompt") return Role::version;
  if (has_word(last, " tokens ") && has_word(words, " max ")) return Role::setting;
  if (has_word(named, setting_words)) return Role::setting;
  return has_word(words, effect_words) || has_word(last, label_words) ? Role::barred
                                                                      : Role::unknown;
}

/// The texts of a call may be objects, whose own fields then say nothing of its set-up.
bool may_hold_traits(std::span<const std::string> words) {
  if (words.empty()) return true;
  return !has_word(words, secret_words) && !has_word(words.last(1), effect_words) &&
         !has_word(words.last(1), " document format input inputs schema source tools value ");
}

bool is_date(json::Value value) {
  const std::string_view text = value.is_number() ? value.digits() : value.string();
  if (text.size() < 8 || !text::is_digit(text.front())) return false;
  return read_moment(text).kind != Moment::Kind::unreadable;
}

}  // namespace

Role role_of(std::string_view field) {
  return role_of_words(words_of(field));
}

void TraitReader::begin() {
  if (known_.size() > most_known) known_.clear();
  ++record_;
  size_ = 0;
}

void TraitReader::add(std::string_view name, json::Value value) {
  if (path_ != name) path_ = name;
  visit(value, 0);
}

void TraitReader::visit(json::Value value, std::size_t depth) {
  if (value.is_null() || path_.size() > longest_path) return;
  const auto [entry, is_new] = known_.try_emplace(path_);
  Known& known = entry->second;
  if (is_new && std::none_of(barred_.begin(), barred_.end(), [&](const std::string& field) {
        return json::same_name(field, path_) || field == "/" + path_;
      })) {
    const std::vector<std::string> words = words_of(path_);
    const Role role = role_of_words(words);
    known.role = redact_ && role == Role::unknown ? Role::barred : role;
    known.may_hold_traits = may_hold_traits(words);
  }
  if (std::exchange(known.last_record, record_) == record_) return;

  if (value.is_object() || value.string().starts_with('{')) {
    if (known.may_hold_traits && depth < deepest) descend(value, depth);
  } else if (known.role != Role::barred && !value.is_array()) {
    keep(entry->first, known.role, value);
  } else if (known.role != Role::barred && value.size() <= most_tags) {
    for (const json::Value tag : value.items()) {
      if (tag.is_string()) keep(entry->first, known.role, tag);
    }
  }
}

void TraitReader::descend(json::Value object, std::size_t depth) {
  // Tables and spans keep an object as a string.
  json::Document inner;
  if (object.is_string() && !inner.read(object.string())) object = inner.root();
  if (depth == 0) json::append_token(path_, std::exchange(path_, {}));
  const std::size_t size = path_.size();
  for (const json::Member member : object.members()) {
    json::append_token(path_, member.name());
    visit(member.value, depth + 1);
    path_.resize(size);
  }
}

void TraitReader::keep(std::string_view field, Role role, json::Value value) {
  const std::size_t size = value.string().size() + value.digits().size();
  if (size > longest_value || (value.is_string() && size == 0)) return;
  // A version may well be named after its day.
  if (role < Role::build && is_date(value)) return;
  if (size_ == traits_.size()) traits_.emplace_back();
  Trait& trait = traits_[size_];
  trait.field = field;
  trait.role = role;
  trait.value.clear();
  json::Writer(trait.value).value(value);
  for (std::size_t at = size_; at > 0 && traits_[at - 1].field.data() == field.data(); --at) {
    if (traits_[at - 1].value == trait.value) return;
  }
  ++size_;
}

}  // namespace holdform::changes
