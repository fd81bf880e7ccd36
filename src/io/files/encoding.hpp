// Turns the bytes of a text file into UTF-8. A byte order mark says what they are, else the user
// does, else they are UTF-8 already. Nothing is guessed.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace holdform::files {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// What to do about bytes that are not UTF-8.
inline constexpr std::string_view encoding_advice =
    "save the file as UTF-8, or name its encoding, as in --encoding windows-1252";

/// Every fault throws std::invalid_argument.
class Decoder {
 public:
  /// For the text that opens with `head`; null if that is UTF-8. `encoding` may be empty.
  [[nodiscard]] static std::unique_ptr<Decoder> open(std::string_view head,
                                                     std::string_view encoding);

  explicit Decoder(std::string_view encoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// The bytes may end inside a character, unless they are the `last`.
  void append(std::string& text, std::string_view bytes, bool last);

 private:
  std::string name_;
  iconv_t state_;
  std::string unfinished_;
  std::size_t line_ = 1;
};

[[nodiscard]] std::string_view without_byte_order_mark(std::string_view text);

/// The text of a whole file, without its mark. Throws std::invalid_argument.
[[nodiscard]] std::string decoded(std::string bytes, std::string_view encoding);

/// How many bytes at the start of `text` are UTF-8.
[[nodiscard]] std::size_t well_formed_bytes(std::string_view text);

}  // namespace holdform::files
