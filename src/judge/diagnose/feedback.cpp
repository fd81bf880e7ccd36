// The message for a retry: every fault that is left, and nothing that was repaired. A model that is
// told only to fit a limit or to be brief obeys, and turns 150 boxes into 100 or leaves guests off
// the list. So each message ends by putting the facts first.
#include <algorithm>
#include <vector>

#include "diagnose/verdict_state.hpp"
#include "json/writer.hpp"
#include "text/utf8.hpp"

namespace holdform {
namespace {

/// Past this many findings, like ones share a line; past this many such lines, they are counted.
constexpr std::size_t most_lines = 50;
constexpr std::size_t longest_path = 200;

/// Keys are the model's own text, so a path may be long or hold line breaks.
std::string label(const std::string& path) {
  if (path.empty()) return "";
  const std::string_view start = text::first_code_points(path, longest_path);
  const std::string escaped = json::quoted(start);
  return escaped.substr(1, escaped.size() - 2) + (start.size() < path.size() ? "...: " : ": ");
}

/// The model knows the path that it wrote, and messages and rules speak of the original's.
std::string label(const Finding& finding) {
  const std::string path = finding.path();
  const std::string written = finding.written_path();
  if (written == path || written.empty() || path.empty()) {
    return label(written.empty() ? path : written);
  }
  return label(written + " (for " + path + ")");
}

std::string label(const diagnosis::SyntaxPlace& place) {
  return "line " + std::to_string(place.position.line) + ", column " +
         std::to_string(place.position.column) + ", near " + json::quoted(place.nearby) + ": ";
}

/// A small model repeats its invention unless it is shown the very member to write in its place.
std::string way_out(const diagnosis::VerdictState& state, const Finding& fault) {
  if (fault.category() == Category::disputed) return ". Check this again";
  if (fault.category() != Category::ungrounded || !state.recovery.null_is_unstated()) return "";
  const std::string opening = ". Copy it from there. If the source does not state it, ";
  const auto parent = state.locator(*state.judged).parent(*fault.instance());
  if (!parent) return opening + "write null";
  if (parent->is_array()) return opening + "leave it out";
  const std::string path = fault.written_path();
  const std::string key = json::unescape_token(path.substr(path.rfind('/') + 1));
  return opening + "write " + json::quoted(text::first_code_points(key, longest_path)) + ": null";
}

struct Alike {
  std::string field;
  const Finding* first;
  std::size_t count;
};

void append_folded(std::string& text, std::span<const Finding* const> faults) {
  std::vector<Alike> groups;
  std::size_t unlisted = 0;
  for (const Finding* fault : faults) {
    std::string field = fault->field();
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const Alike& alike) {
      return alike.first->category() == fault->category() &&
             alike.first->keyword() == fault->keyword() && alike.field == field;
    });
    if (group != groups.end()) {
      ++group->count;
    } else if (groups.size() < most_lines) {
      groups.push_back({std::move(field), fault, 1});
    } else {
      ++unlisted;
    }
  }
  for (const Alike& group : groups) {
    text += "- " + label(*group.first) + group.first->feedback() + "\n";
    if (group.count > 1) {
      text += "- " + label(group.field) + std::to_string(group.count - 1) +
              " more with the same fault\n";
    }
  }
  if (unlisted > 0) text += "- " + std::to_string(unlisted) + " more faults\n";
}

}  // namespace

std::string Verdict::feedback() const {
  std::vector<const Finding*> faults;
  for (const Finding& finding : findings()) {
    if (finding.withholds_value()) faults.push_back(&finding);
  }
  if (faults.empty()) return "";

  const auto is_early_fault = [](const diagnosis::Record& record) {
    return record.early_fault() != nullptr;
  };
  std::string text = std::ranges::any_of(state_->records, is_early_fault)
                         ? "Your answer was stopped at its first fault:\n"
                         : "Your answer could not be used:\n";
  const std::size_t in_full = std::min(faults.size(), most_lines);
  for (const Finding* fault : std::span(faults).first(in_full)) {
    const bool stopped_reading = state_->syntax_place && fault->category() == Category::parse_error;
    text += "- " + (stopped_reading ? label(*state_->syntax_place) : label(*fault)) +
            fault->feedback() + way_out(*state_, *fault) + "\n";
  }
  append_folded(text, std::span(faults).subspan(in_full));
  if (cause() == Category::repetition) {
    return text +
           "Stop repeating yourself. Send the whole JSON value again on one line, and nothing "
           "else. Keep every fact and item, and say each only once.";
  }
  // To ask for every fact to be kept would be to ask for the invention again.
  const auto is_ungrounded = [](const Finding* one) {
    return one->category() == Category::ungrounded;
  };
  if (std::ranges::all_of(faults, is_ungrounded)) {
    return text + "Send the whole corrected JSON value, and nothing else.";
  }
  text += (outcome() == Outcome::truncated
               ? "Send the whole JSON value again on one line, and nothing else. Keep every fact "
                 "and item."
               : "Send the whole corrected JSON value, and nothing else. Keep every fact and item, "
                 "even if that breaks a limit.");
  // Otherwise the easy way to mend a fault is to take any text from the page that fits.
  if (state_->recovery.null_is_unstated() && outcome() != Outcome::truncated) {
    text += " Where the source does not state a field, write null, and no other text in its place.";
  }
  return text;
}

}  // namespace holdform
