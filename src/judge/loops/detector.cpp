#include "loops/detector.hpp"

#include <algorithm>
#include <utility>

#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::loops {
namespace {

/// A stream is examined at each multiple of this many bytes.
constexpr std::size_t examination_step = 512;
/// Brackets that opened less far back may be part of a sentence.
constexpr std::size_t long_value = 400;
constexpr std::size_t likely_white_space = 200;
constexpr std::size_t certain_white_space = 4096;
constexpr std::size_t deepest_nesting = 1024;
constexpr std::size_t forced_ending_steps = 32;
constexpr std::size_t forced_step_bytes = 8;

}  // namespace

void Detector::read(std::string_view text) {
  while (read_ < text.size()) {
    if (quote_ != 0) {
      read_string(text);
    } else {
      read_outside_strings(text[read_]);
      ++read_;
    }
  }
}

std::optional<std::size_t> Detector::read_until_certain(std::string_view text) {
  while (!is_certain_) {
    std::size_t next = read_ - read_ % examination_step + examination_step;
    while (next < text.size() && text::is_continuation(text[next])) ++next;
    if (next >= text.size()) return std::nullopt;
    read(text.substr(0, next));
    is_certain_ = is_certain(text.substr(0, next));
  }
  return read_;
}

void Detector::read_string(std::string_view text) {
  const std::size_t end = std::min(text.find(quote_, read_), text.size());
  // Only the backslashes just before a quote, or before the end, decide anything.
  std::size_t first = end;
  while (first > read_ && text[first - 1] == '\\') --first;
  is_escaped_ = (first == read_ && is_escaped_) != ((end - first) % 2 == 1);
  read_ = std::min(end + 1, text.size());
  if (end == text.size() || std::exchange(is_escaped_, false)) return;
  quote_ = 0;
  Container& holder = containers_.back();
  holder.open.add_string(text.substr(string_begin_, end - string_begin_), string_begin_,
                         holder.awaits_key);
}

void Detector::read_outside_strings(char c) {
  if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
    ++white_space_;
    return;
  }
  if (c == '[' || c == '{') {
    if (containers_.size() == deepest_nesting) containers_.clear();
    containers_.push_back({read_, Items(c == '{')});
  } else if (!containers_.empty()) {
    read_in_container(c);
  }
  follows_word_ = text::is_letter(c);
  white_space_ = 0;
}

void Detector::read_in_container(char c) {
  Container& holder = containers_.back();
  const bool is_second_word = follows_word_ && white_space_ > 0 && text::is_letter(c);
  if (is_second_word || c == '\\' || c == '=' || (c == '\'' && follows_word_)) {
    lost_track_ = true;
    containers_.clear();
  } else if (c == '"' || c == '\'') {
    quote_ = c;
    string_begin_ = read_ + 1;
  } else if (c == ',') {
    end_item();
  } else if (c == ']' || c == '}') {
    close_container();
  } else {
    if (c == ':') holder.awaits_key = false;
    holder.open.add_byte(c);
  }
}

void Detector::end_item() {
  Container& holder = containers_.back();
  holder.items.add(holder.open);
  holder.whole.add_item(holder.open);
  holder.last = std::exchange(holder.open, {});
  holder.longest_item = std::max(holder.longest_item, read_ - holder.open_begin);
  holder.open_begin = read_;
  holder.awaits_key = holder.items.are_members();
}

void Detector::close_container() {
  Item whole = containers_.back().whole;
  whole.add_item(containers_.back().open);
  const bool had_key = containers_.back().items.are_members() && !containers_.back().awaits_key;
  containers_.pop_back();
  if (!containers_.empty()) {
    containers_.back().open.add_item(whole);
  } else if (had_key) {
    ++whole_values_;
  }
}

std::optional<Detector::RunningText> Detector::running_text(std::string_view text) const {
  if (containers_.empty() || text.size() - containers_.front().begin < long_value) {
    const bool many = whole_values_ > 2 && !lost_track_;
    return RunningText{text, many ? Surroundings::many_values : Surroundings::no_value};
  }
  if (quote_ == 0) return std::nullopt;
  return RunningText{text.substr(string_begin_), Surroundings::string};
}

std::optional<Loop> Detector::likely_loop(std::string_view text) const {
  if (white_space_ >= likely_white_space) {
    return Loop{Loop::Kind::white_space, text.size() - white_space_};
  }
  for (const Container& each : containers_) {
    const bool has_moved_on = text.size() - each.open_begin > 2 * each.longest_item;
    if (has_moved_on || !each.items.likely_loop()) continue;
    return Loop{each.items.are_members() ? Loop::Kind::members : Loop::Kind::items, each.begin,
                each.items.count(), text.substr(each.last.wordiest_begin, each.last.wordiest_size)};
  }
  const auto running = running_text(text);
  if (!running) return std::nullopt;
  const auto bytes = likely_text_loop(running->text, running->surroundings);
  return bytes ? std::optional(Loop{Loop::Kind::text, text.size() - *bytes}) : std::nullopt;
}

bool Detector::is_certain(std::string_view text) const {
  const auto running = running_text(text);
  // White space after a whole value does it no harm.
  const bool awaits_more = !containers_.empty() || white_space_ == text.size();
  const bool looks_certain =
      (awaits_more && white_space_ >= certain_white_space) ||
      std::ranges::any_of(containers_, &Items::certain_loop, &Container::items) ||
      (running && certain_text_loop(running->text, running->surroundings));
  // The verdict on a cancelled stream is made from its text alone.
  return looks_certain && likely_loop(text);
}

std::optional<Loop> find_loop(std::string_view response, bool was_closed) {
  Detector detector;
  // Where the forced ending begins is not known, and it may start with any token.
  for (std::size_t step = was_closed ? forced_ending_steps : 1; step-- > 0;) {
    const std::string_view written =
        response.substr(0, response.size() - std::min(response.size(), step * forced_step_bytes));
    detector.read(written);
    if (const auto loop = detector.likely_loop(written)) return loop;
  }
  return std::nullopt;
}

}  // namespace holdform::loops
