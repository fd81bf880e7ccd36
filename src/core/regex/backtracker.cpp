#include "regex/backtracker.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <new>
#include <string>
#include <vector>

namespace holdform::regex {
namespace {

// An item that fails leaves no trace of how far it read. So a callout's number tells what the next
// item may read: up to two to that power, or the length of a capture.
constexpr unsigned before_back_reference = 255;
constexpr std::size_t bytes_per_step = 4;

// Address space: pages are touched only as a match needs them.
constexpr std::size_t jit_stack_bytes = std::size_t{256} << 20;
constexpr std::uint32_t heap_limit_kib = 1U << 20;

class Writer {
 public:
  explicit Writer(const Node& root) : captures_(has_kind(root, Kind::back_reference)) {
    branches(root);
    if (subroutines_.empty()) return;
    text_ += "(?(DEFINE)";
    // Writing one may add more.
    for (std::size_t done = 0; done < subroutines_.size();) group("(", *subroutines_[done++]);
    text_ += ')';
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void branches(const Node& node) {
    if (node.kind == Kind::alternation) {
      for (const Node& child : node.children) {
        branches(child);
        text_ += '|';
      }
      text_.pop_back();
      return;
    }
    if (node.kind == Kind::sequence) {
      for (const Node& child : node.children) with_callout(child);
    } else {
      with_callout(node);
    }
    text_ += "(?C)";
  }

  void with_callout(const Node& node) {
    const auto number = node.kind == Kind::back_reference
                            ? before_back_reference
                            : static_cast<unsigned>(std::bit_width(node.min));
    text_ += "(?C" + std::to_string(number) + ')';
    item(node);
  }

  void item(const Node& node) {
    switch (node.kind) {
      case Kind::set: return set(node.set);
      case Kind::sequence:
      case Kind::alternation: return group("(?:", node);
      case Kind::repeat: return repeat(node);
      case Kind::capture: return group(captures_ ? "(" : "(?:", node.children.front());
      case Kind::look_ahead: return group(node.negated ? "(?!" : "(?=", node.children.front());
      case Kind::look_behind: return group(node.negated ? "(?<!" : "(?<=", node.children.front());
      case Kind::text_start: text_ += "\\A"; return;
      case Kind::text_end: text_ += "\\z"; return;
      case Kind::word_boundary: text_ += node.negated ? "\\B" : "\\b"; return;
      case Kind::back_reference:
        text_ +=
            (node.set.ignore_case ? "(?i:\\g{" : "(?:\\g{") + std::to_string(node.group) + "})";
        return;
    }
  }

  void group(std::string_view opening, const Node& body) {
    text_ += opening;
    branches(body);
    text_ += ')';
  }

  void repeat(const Node& node) {
    std::string counts = '{' + std::to_string(node.min) + ',';
    if (node.max != unbounded) counts += std::to_string(node.max);
    counts += node.lazy ? "}?" : "}";
    const Node& child = node.children.front();
    if (child.kind == Kind::set) return set(child.set, counts);
    // PCRE2 copies a group for each count, within 64 KiB in all. A call is smaller, but forgets
    // captures.
    if (!captures_ && (node.max == unbounded ? node.min : node.max) > max_copies) {
      subroutines_.push_back(&child);
      text_ += "(?:(?" + std::to_string(subroutines_.size()) + "))";
    } else {
      group("(?:", child);
    }
    text_ += counts;
  }

  void set(const CodeSet& codes, std::string_view counts = "") {
    if (codes.ignore_case) text_ += "(?i)";
    if (codes.ranges.empty() && codes.properties.empty()) {
      text_ += codes.negated ? "[\\s\\S]" : "[^\\s\\S]";
    } else {
      text_ += codes.negated ? "[^" : "[";
      members(codes);
      text_ += ']';
    }
    text_ += counts;
    if (codes.ignore_case) text_ += "(?-i)";
  }

  void members(const CodeSet& codes) {
    for (const Range range : codes.ranges) {
      code_point(range.first);
      if (range.last == range.first) continue;
      text_ += '-';
      code_point(range.last);
    }
    for (const Property& property : codes.properties) {
      text_ += (property.negated ? "\\P{" : "\\p{") + property.name + '}';
    }
  }

  void code_point(std::uint32_t code) {
    std::array<char, 8> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    text_.append("\\x{").append(digits.data(), end) += '}';
  }

  static constexpr std::uint32_t max_copies = 32;

  bool captures_;
  std::vector<const Node*> subroutines_;
  std::string text_;
};

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <typename Object>
Owned<Object> own(Object* object, void (*release)(Object*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, release};
}

Owned<pcre2_code> compile(const Node& root) {
  const Writer writer(root);
  const auto context = own(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  // With CRLF as a newline, a scan would skip the position between its two characters.
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_LF);
  const std::uint32_t options = PCRE2_UTF | PCRE2_MATCH_UNSET_BACKREF | PCRE2_NO_START_OPTIMIZE |
                                PCRE2_NO_AUTO_POSSESS | PCRE2_NO_DOTSTAR_ANCHOR |
                                (is_anchored(root) ? PCRE2_ANCHORED : 0);
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* const code =
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(writer.text().data()), writer.text().size(),
                    options, &error, &offset, context.get());
  if (code != nullptr) return {code, pcre2_code_free};
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  throw PatternError(reinterpret_cast<const char*>(message.data()));
}

struct StepCounter {
  std::int64_t steps = 0;
  std::size_t position = 0;
};

std::size_t longest_capture(const pcre2_callout_block& block) {
  std::size_t longest = 0;
  for (std::size_t group = 1; group < block.capture_top; ++group) {
    longest =
        std::max(longest, block.offset_vector[2 * group + 1] - block.offset_vector[2 * group]);
  }
  return longest;
}

int charge(pcre2_callout_block* block, void* data) {
  StepCounter& counter = *static_cast<StepCounter*>(data);
  const std::size_t position = block->current_position;
  const std::size_t moved =
      std::max(position, counter.position) - std::min(position, counter.position);
  const std::size_t ahead = block->callout_number == before_back_reference
                                ? longest_capture(*block)
                                : std::size_t{1} << block->callout_number;
  const std::size_t bytes = moved + std::min(ahead, block->subject_length - position);
  counter.position = position;
  counter.steps -= static_cast<std::int64_t>(1 + bytes / bytes_per_step);
  return counter.steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

/// What one thread reuses from search to search.
struct Scratch {
  Scratch() {
    pcre2_set_callout(context.get(), charge, &counter);
    pcre2_set_match_limit(context.get(), unbounded);
    pcre2_set_depth_limit(context.get(), unbounded);
    pcre2_set_heap_limit(context.get(), heap_limit_kib);
    pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
  }

  StepCounter counter;
  Owned<pcre2_match_context> context =
      own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  // Null where there is no JIT.
  Owned<pcre2_jit_stack> stack{
      pcre2_jit_stack_create(std::size_t{32} << 10, jit_stack_bytes, nullptr),
      pcre2_jit_stack_free};
};

}  // namespace

Backtracker::Backtracker(const Node& root, Jit jit) : code_(compile(root)), jit_(jit) {}

Match Backtracker::search(std::string_view subject, Budget& budget) const {
  if (jit_ == Jit::on_first_search) {
    // Where this fails, PCRE2 interprets the pattern.
    std::call_once(jit_compiled_, [this] { pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE); });
  }
  thread_local Scratch scratch;
  // Under JIT a callout sees only the captures that the match data has room for.
  const auto data =
      own(pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const auto run = [&](std::uint32_t options) {
    scratch.counter = {budget.steps, 0};
    return pcre2_match(
        code_.get(), reinterpret_cast<PCRE2_SPTR>(subject.empty() ? "" : subject.data()),
        subject.size(), 0, options | PCRE2_NO_UTF_CHECK, data.get(), scratch.context.get());
  };
  int result = run(0);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = run(PCRE2_NO_JIT);
  budget.steps = scratch.counter.steps;
  if (result >= 0) return Match::yes;
  return result == PCRE2_ERROR_NOMATCH ? Match::no : Match::undecided;
}

}  // namespace holdform::regex
