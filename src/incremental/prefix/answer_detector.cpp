#include "prefix/answer_detector.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace holdform::prefix {

using json::Value;
using Kind = Token::Kind;
using Placement = Opening::Placement;

namespace {

schema::Types type_begun_by(const Token& token) {
  namespace types = schema::types;
  if (token.kind == Kind::open) return token.text == "{" ? types::object : types::array;
  if (token.kind == Kind::literal) return token.text == "null" ? types::null : types::boolean;
  return token.kind == Kind::string_begin ? types::string : types::number;
}

}  // namespace

void CopyDetector::take(const Token& token, std::span<const Step> path) {
  holds_ = holds_ && follows(token, path);
}

bool CopyDetector::follows(const Token& token, std::span<const Step> path) {
  if (token.begins_value()) {
    if (!path.empty() && !path.back().in_object) {
      if (path.back().index >= open_.back().size()) return false;
      expected_ = *std::next(open_.back().items().begin(), std::ptrdiff_t(path.back().index));
    }
    if (token.kind == Kind::open) open_.push_back(expected_);
    matched_ = 0;
    return (type_begun_by(token) & schema::type_of(expected_)) != 0;
  }
  switch (token.kind) {
    case Kind::close: open_.pop_back(); return has_key_;
    case Kind::key_part:
      return std::ranges::any_of(open_.back().members(), [&](const json::Member& member) {
        return member.name().starts_with(path.back().key);
      });
    case Kind::key_end: {
      const auto member = open_.back().find(path.back().key);
      expected_ = member.value_or(Value());
      has_key_ = true;
      return member.has_value();
    }
    case Kind::string_part:
      return expected_.string()
          .substr(std::exchange(matched_, matched_ + token.text.size()))
          .starts_with(token.text);
    default: return !token.is_fault();
  }
}

AnswerDetector::AnswerDetector(const schema::Program& program, const Opening& opening,
                               std::string_view wrapper)
    : program_(program),
      opening_(opening),
      wrapper_(wrapper),
      like_schema_(program.source()),
      like_properties_(program.source().find("properties").value_or(Value())) {}

void AnswerDetector::take(const Token& token, std::span<const Step> path) {
  like_schema_.take(token, path);
  like_properties_.take(token, path);
  if (token.begins_value() && path.empty()) {
    const schema::Types type = type_begun_by(token);
    is_object_ = type == schema::types::object;
    is_array_ = type == schema::types::array;
    fits_ = (type & program_.root().types) != 0;
    is_meant_ =
        stands(Placement::declared) || (stands(Placement::expected) && fits_ && token.text == "\"");
  } else if (is_object_) {
    take_in_object(token, path);
  } else if (is_array_) {
    take_in_array(token, path);
  }
  // Where only a scalar will do, one that opens the response is not taken for the start of prose.
  const bool wants_scalar =
      (program_.root().types & (schema::types::object | schema::types::array)) == 0;
  is_meant_ |= wants_scalar && path.empty() && token.ends_value() && stands(Placement::expected);
}

void AnswerDetector::take_in_object(const Token& token, std::span<const Step> path) {
  if (path.size() > 1) return;
  if (token.kind == Kind::key_begin && !token.text.empty()) {
    is_meant_ |= stands(fits_ ? Placement::offered : Placement::expected);
  }
  if (token.kind == Kind::close || token.kind == Kind::colon)
    is_meant_ |= stands(Placement::expected);
  if (token.kind != Kind::colon) return;
  const std::string& key = path[0].key;
  names_field_ |=
      (fits_ && program_.declares_at_root(key)) || (!wrapper_.empty() && key == wrapper_);
}

void AnswerDetector::take_in_array(const Token& token, std::span<const Step> path) {
  const bool was_empty = path.empty() && token.begin == opening_.at + 1;
  const bool has_two = token.kind == Kind::comma;
  is_bare_ &= !(token.begins_value() && token.kind != Kind::number_begin) &&
              !(token.kind == Kind::number_part &&
                !std::ranges::all_of(token.text, [](char c) { return text::is_digit(c); }));
  // A number or a word may yet go on as prose: [1.5 million], [None of these].
  const bool is_no_prose = has_two || token.kind == Kind::open || token.kind == Kind::close ||
                           token.kind == Kind::string_begin;
  const bool is_no_citation = !is_bare_ || has_two || was_empty;
  is_meant_ |=
      (is_no_prose && is_no_citation && stands(fits_ ? Placement::offered : Placement::expected)) ||
      (fits_ && token.begins_value() && stands(Placement::expected));
  names_field_ |= fits_ && token.kind == Kind::colon && path.size() == 2 &&
                  program_.declares(path[1].key) && !program_.declares_fields_at_root();
}

void AnswerDetector::note_alone() {
  is_alone_ = true;
  is_meant_ |= !is_object_ && stands(fits_ ? Placement::offered : Placement::expected);
}

bool AnswerDetector::is_passed_over() const {
  if (is_array_) return is_bare_ && !stands(Placement::offered);
  return !is_object_ && !is_alone_;
}

}  // namespace holdform::prefix
