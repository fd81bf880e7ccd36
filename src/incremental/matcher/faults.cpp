// Tells where a refusal happened, and chooses the words for it.
#include <algorithm>

#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "matcher/blame.hpp"
#include "matcher/machine.hpp"
#include "text/utf8.hpp"

namespace holdform::matcher {

std::string Machine::pointer() const {
  const bool has_child = read_state_.phase == Phase::value || read_state_.phase == Phase::colon ||
                         (read_state_.phase >= Phase::string && read_state_.phase <= Phase::word);
  std::vector<const Frame*> open;
  for (std::uint32_t index = has_child ? read_state_.frames - 1 : frame().parent; index != none;
       index = frames_[index].parent) {
    open.push_back(&frames_[index]);
  }
  std::string pointer;
  for (auto each = open.rbegin(); each != open.rend(); ++each) {
    const Frame& container = **each;
    if (container.of == Frame::Of::array)
      json::append_token(pointer, std::to_string(container.count - 1));
    if (container.of == Frame::Of::object)
      json::append_token(pointer, seen_.text(container.last_seen));
  }
  return pointer;
}

void Machine::explain_count(MatchFault& fault) {
  const std::span<const Thread> open = threads(frame());
  const Thread& thread = *std::ranges::min_element(open, {}, &Thread::missing);
  const Alternative& container = *thread.at;
  const bool is_array = container.kind == Kind::array;
  const std::string_view noun = is_array ? "item" : "field";
  const std::size_t count = frame().count;
  if (refusal_.why == Why::too_many) {
    if (count + thread.missing >= container.max_count)
      return blame(fault, is_array ? "maxItems" : "maxProperties",
                   "must have at most " + counted(container.max_count, noun));
    if (!is_array) return blame_key(fault, container, {});
    if (container.items.matching != nullptr)
      return blame(fault, "contains", "has no room for the items that \"contains\" asks for");
    return blame(fault, "maxItems", "must have at most " + counted(count, noun));
  }
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < container.members.known.size(); ++index) {
    const std::string_view name = container.strings.literals[index];
    if (container.members.known[index].required && !has_seen(true, name))
      missing.push_back(json::quoted(name));
  }
  if (!missing.empty())
    return blame(fault, "required",
                 "lacks the required " + std::string(missing.size() > 1 ? "fields " : "field ") +
                     listing(missing));
  if (count < container.min_count)
    return blame(fault, is_array ? "minItems" : "minProperties",
                 "must have at least " + counted(container.min_count, noun));
  const auto asks = [](const Node& node) {
    return node.arrays && node.arrays->contains.node != nullptr;
  };
  if (find_own(container, asks) == nullptr)
    return blame(fault, "not", "is an array that the schema rules out");
  blame(fault, "contains",
        "must have at least " + counted(container.items.min_matches, noun) +
            " that \"contains\" allows");
}

void Machine::explain_key(MatchFault& fault) {
  std::vector<std::string> offered;
  for (const Thread& thread : threads(frame())) {
    const std::vector<std::string_view>& names = thread.at->strings.literals;
    for (std::uint32_t index = 0; index < names.size() && offered.size() <= 64 * max_listed;
         ++index) {
      if (is_repeating(names[index])) return blame(fault, "duplicate_key", "has a key twice");
      std::string name = json::quoted(names[index]);
      if (offers_member(thread, index) && std::ranges::find(offered, name) == offered.end())
        offered.push_back(std::move(name));
    }
  }
  if (!has_room_for_optional(threads(frame()).front()))
    return blame(fault, "maxProperties",
                 "must have at most " + counted(threads(frame()).front().at->max_count, "field"));
  blame_key(fault, *refusal_.at, offered);
}

bool Machine::is_repeating(std::string_view literal) const {
  if (!literal.starts_with(content()) || !has_seen(true, literal)) return false;
  std::size_t offset = content().size();
  if (refusal_.is_closing) return offset == literal.size();
  if (!read_state_.lexer.is_pending()) return true;
  if (offset == literal.size()) return false;
  const char32_t next = text::next_code_point(literal, offset);
  const StringLexer::Prospects prospects = read_state_.lexer.prospects(surrogates_);
  return std::any_of(prospects.begin(), prospects.end(), [next](regex::Range codes) {
    return codes.first <= next && next <= codes.last;
  });
}

MatchFault Machine::fault() {
  MatchFault fault{.pointer = pointer()};
  const auto repeats = [this](std::string_view literal) { return is_repeating(literal); };
  if (refusal_.why == Why::string && frame().all_unique &&
      std::ranges::any_of(refusal_.at->strings.literals, repeats)) {
    refusal_.why = Why::duplicate_item;
  }
  if (refusal_.why == Why::too_long && read_state_.phase == Phase::key) refusal_.why = Why::key;
  const Why why = refusal_.why;
  const bool is_of_scalar = why == Why::string || why == Why::too_long || why == Why::number;
  const bool is_of_container = why == Why::key || why == Why::too_few || why == Why::too_many;
  if ((is_of_scalar && blame_lists(fault, threads(frame()))) ||
      (is_of_container && blame_lists(fault, threads(frames_[frame().parent])))) {
    return fault;
  }
  switch (why) {
    case Why::syntax: blame(fault, "syntax", "is not JSON"); break;
    case Why::limit: blame(fault, "limit", "is nested too deep, or too large"); break;
    case Why::type: blame_type(fault, threads(frame())); break;
    case Why::string:
    case Why::too_long:
      blame_string(fault, *refusal_.at, content(), refusal_.why == Why::too_long,
                   refusal_.is_closing && read_state_.length < refusal_.at->strings.window.min);
      break;
    case Why::number: blame_number(fault, *refusal_.at, text().substr(read_state_.offset)); break;
    case Why::key: explain_key(fault); break;
    case Why::duplicate_key: blame(fault, "duplicate_key", "has a key twice"); break;
    case Why::too_few:
    case Why::too_many: explain_count(fault); break;
    case Why::duplicate_item:
      blame(fault, "uniqueItems", "must differ from the earlier items");
      break;
    case Why::deferred: close_check_.explain(fault); break;
  }
  return fault;
}

}  // namespace holdform::matcher
