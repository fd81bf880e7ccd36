// The strict RFC 8259 reader. It works on a copy of the text with zero bytes around it: no
// token may hold one, so no loop needs to test for the end, and a chunk may be loaded anywhere.
#include <array>
#include <cstring>

#include "holdform/json.hpp"
#include "json/compare.hpp"
#include "json/lexical.hpp"
#include "json/scan.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::json {

using detail::Node;

class Parser {
 public:
  Parser(Document& document, std::string_view text) : document_(document) {
    // Strings with escapes are decoded into the second half, and never grow by it.
    const std::size_t half = text.size() + 2 * chunk_bytes;
    char* const block = document.allocate_text(chunk_bytes + 2 * half);
    std::memset(block, 0, chunk_bytes);
    char* const copy = block + chunk_bytes;
    if (!text.empty()) std::memcpy(copy, text.data(), text.size());
    std::memset(copy + text.size(), 0, 2 * chunk_bytes);
    begin_ = copy;
    end_ = copy + text.size();
    decoded_ = copy + half;
    document.reserve_nodes(64);
  }

  std::optional<SyntaxError> run() {
    if (read_document()) return std::nullopt;
    document_.clear();
    return error_;
  }

 private:
  struct Frame {
    std::uint32_t node;
    std::uint32_t children;
    std::uint64_t key_bits;  // One bit of a hash of each key: most objects need no closer look.
    bool is_object;
    bool keys_collide;
  };

  static constexpr std::uint32_t leaf = 1U << Node::extent_shift;

  // The cursors are locals of one function, so that they stay in registers.
  bool read_document() {
    Frame* frame = frames_.data();  // The first frame stands for the top level.
    frame->is_object = false;
    frame->children = 0;
    Node* nodes = document_.nodes_.data.get();
    Node* node = nodes;
    Node* last_pair = nodes + document_.nodes_.capacity() - 2;
    const char* at = skip_space(begin_);

    for (;;) {
      if (node > last_pair) [[unlikely]] {
        const auto used = std::size_t(node - nodes);
        if (used + 2 > max_values) return fail(Fault::too_large, at);
        document_.size_ = used;
        document_.reserve_nodes(used + 2);
        nodes = document_.nodes_.data.get();
        node = nodes + used;
        last_pair = nodes + document_.nodes_.capacity() - 2;
      }
      ++frame->children;
      if (frame->is_object) {
        at = read_key(at, *node++, *frame);
        if (at == nullptr) return false;
      }

      if (*at == '{' || *at == '[') {
        if (frame == &frames_.back()) return fail(Fault::too_deep, at);
        *++frame = {std::uint32_t(node - nodes), 0, 0, *at == '{', false};
        (node++)->span.begin = offset(at);
        at = skip_space(at + 1);
        if (*at != closer(*frame)) continue;
      } else {
        at = read_scalar(at, *node++);
        if (at == nullptr) return false;
        at = skip_space(at);
      }

      for (; frame != frames_.data() && *at == closer(*frame); --frame) {
        close(*frame, nodes[frame->node], node, ++at);
        at = skip_space(at);
      }
      if (frame == frames_.data()) break;
      if (*at != ',') return fail(Fault::expected_comma, at);
      at = skip_space(at + 1);
    }
    document_.size_ = std::size_t(node - nodes);
    return at == end_ || fail(Fault::trailing_text, at);
  }

  static char closer(const Frame& frame) { return frame.is_object ? '}' : ']'; }

  void close(const Frame& frame, Node& container, const Node* next, const char* after) {
    container.text = nullptr;
    container.size = frame.children;
    container.bits = std::uint32_t(next - &container) << Node::extent_shift |
                     std::uint32_t(frame.is_object ? Type::object : Type::array);
    container.span.end = offset(after);
    if (frame.keys_collide && !document_.has_duplicate_keys_) {
      document_.has_duplicate_keys_ = has_repeated_key(Value(&container));
    }
  }

  [[gnu::always_inline]] static const char* skip_space(const char* at) {
    if (static_cast<unsigned char>(*at) > ' ') return at;
    if (*at == ' ' && static_cast<unsigned char>(at[1]) > ' ') return at + 1;
    for (;; at += chunk_bytes) {
      const Chunk c = load_chunk(at);
      const std::size_t lane = first_lane(~((c == ' ') | (c == '\n') | (c == '\r') | (c == '\t')));
      if (lane != chunk_bytes) return at + lane;
    }
  }

  // Each read_ function returns the place after what it read, or null for a fault.

  [[gnu::always_inline]] const char* read_key(const char* at, Node& key, Frame& frame) {
    if (*at != '"') return stop(Fault::expected_key, at);
    at = read_string(at, key);
    if (at == nullptr) return nullptr;
    const std::uint32_t mix = key.size == 0 ? 0
                                            : key.size * 11 + std::uint8_t(key.text[0]) * 5U +
                                                  std::uint8_t(key.text[key.size - 1]);
    const std::uint64_t bit = std::uint64_t{1} << (mix & 63U);
    frame.keys_collide |= (frame.key_bits & bit) != 0;
    frame.key_bits |= bit;
    at = skip_space(at);
    return *at == ':' ? skip_space(at + 1) : stop(Fault::expected_colon, at);
  }

  [[gnu::always_inline]] const char* read_scalar(const char* at, Node& node) {
    if (*at == '"') return read_string(at, node);
    if (text::is_digit(*at) || *at == '-') return read_number(at, node);
    if (*at == 't') return read_word(at, "true", Type::boolean, 1, node);
    if (*at == 'f') return read_word(at, "false", Type::boolean, 0, node);
    if (*at == 'n') return read_word(at, "null", Type::null, 0, node);
    return stop(Fault::expected_value, at);
  }

  [[gnu::always_inline]] const char* read_word(const char* at, std::string_view word, Type type,
                                               std::uint32_t truth, Node& node) {
    if (std::memcmp(at, word.data(), word.size()) != 0) {
      const bool cut_short = word.starts_with(std::string_view(at, std::size_t(end_ - at)));
      return stop(Fault::expected_value, cut_short ? end_ : at);
    }
    node = {nullptr, truth, leaf | std::uint32_t(type), {offset(at), offset(at + word.size())}};
    return at + word.size();
  }

  [[gnu::always_inline]] const char* read_number(const char* at, Node& node) {
    const NumberToken token = scan_number(at, [](const char* byte) { return *byte; });
    if (token.fault) return stop(*token.fault, *token.fault == Fault::bad_number ? token.end : at);
    node = {at,
            std::uint32_t(token.end - at),
            leaf | std::uint32_t(Type::number) | token.flags,
            {offset(at), offset(token.end)}};
    return token.end;
  }

  [[gnu::always_inline]] const char* read_string(const char* quote, Node& node) {
    const char* at = skip_ordinary(quote + 1);
    if (*at != '"') return read_rare_string(quote, at, node);
    node = {quote + 1,
            std::uint32_t(at - quote - 1),
            leaf | std::uint32_t(Type::string) | Node::plain,
            {offset(quote), offset(at + 1)}};
    return at + 1;
  }

  [[gnu::always_inline]] static const char* skip_ordinary(const char* at) {
    for (;; at += chunk_bytes) {
      const std::size_t lane = first_special(load_chunk(at));
      if (lane != chunk_bytes) return at + lane;
    }
  }

  /// The rest of a string that holds an escape or non-ASCII text at `at`.
  [[gnu::noinline]] const char* read_rare_string(const char* quote, const char* at, Node& node) {
    char* const text = decoded_;
    const auto ordinary = std::size_t(at - quote - 1);
    std::memcpy(text, quote + 1, ordinary);
    char* out = text + ordinary;
    bool ascii = true;
    unsigned escape_before_letter = 0;
    while (*at != '"') {
      if (*at == '\\') {
        if (!decode_escape(at, out, ascii, escape_before_letter)) return nullptr;
      } else if (static_cast<unsigned char>(*at) < ' ') {
        return stop(Fault::control_character, at);
      } else {
        ascii = false;
        if (!copy_sequences(at, out)) return stop(Fault::bad_utf8, at);
      }
      for (std::size_t lane = chunk_bytes; lane == chunk_bytes; at += lane, out += lane) {
        std::memcpy(out, at, chunk_bytes);
        lane = first_special(load_chunk(at));
      }
    }
    decoded_ = out;
    document_.has_escape_before_letter_ |= escape_before_letter != 0;
    node = {text,
            std::uint32_t(out - text),
            leaf | std::uint32_t(Type::string) | (ascii ? Node::plain : 0),
            {offset(quote), offset(at + 1)}};
    return at + 1;
  }

  /// Copies text in any script, up to a quote, a backslash or a control character.
  [[gnu::always_inline]] static bool copy_sequences(const char*& at, char*& out) {
    for (;; at += chunk_bytes, out += chunk_bytes) {
      const Chunk c = load_chunk(at);
      const Chunk malformed = malformed_lanes(at);
      std::memcpy(out, at, chunk_bytes);
      const std::size_t lane = first_lane(malformed | (c == '"') | (c == '\\') | ((c & -32) == 0));
      if (lane == chunk_bytes) continue;
      at += lane;
      out += lane;
      return first_lane(malformed) != lane;
    }
  }

  [[gnu::always_inline]] bool decode_escape(const char*& at, char*& out, bool& ascii,
                                            unsigned& escape_before_letter) {
    if (const char meaning = simple_escape(at[1]); meaning != 0) {
      if (meaning < ' ' && (text::is_lower(at[2]) || meaning == '\b')) escape_before_letter = 1;
      *out++ = meaning;
      at += 2;
      return true;
    }
    const std::string_view rest(at, std::size_t(end_ - at));
    const auto escape = read_unicode_escape(rest);
    if (!escape) {
      const bool cut_short = rest.size() == 1 || (rest.size() < 6 && rest[1] == 'u' &&
                                                  rest.find('"') == std::string_view::npos);
      return fail(Fault::bad_escape, cut_short ? end_ : at);
    }
    ascii &= escape->code_point < 0x80;
    out = text::encode(escape->code_point, out);
    at += escape->length;
    return true;
  }

  [[nodiscard]] std::uint32_t offset(const char* at) const { return std::uint32_t(at - begin_); }

  [[gnu::cold]] bool fail(Fault fault, const char* at) {
    error_ = {at == end_ ? Fault::unexpected_end : fault, offset(at)};
    return false;
  }

  const char* stop(Fault fault, const char* at) {
    fail(fault, at);
    return nullptr;
  }

  Document& document_;
  const char* begin_;
  const char* end_;
  char* decoded_;
  SyntaxError error_{};
  std::array<Frame, max_depth + 1> frames_;
};

std::optional<SyntaxError> Document::read(std::string_view text) {
  clear();
  if (text.size() > max_bytes) return SyntaxError{Fault::too_large, 0};
  return Parser(*this, text).run();
}

}  // namespace holdform::json
