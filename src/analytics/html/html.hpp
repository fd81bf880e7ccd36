// Writes HTML in which text cannot become markup: names of elements and attributes, and the style
// sheet, are fixed at compile time, and all else is escaped.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace holdform::html {

/// Text that stands in the program, and so cannot have come from a log.
class Literal {
 public:
  consteval Literal(const char* text) : text_(text) {}

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  std::string_view text_;
};

struct Attribute {
  Literal name;
  std::string_view value;
};
using Attributes = std::initializer_list<Attribute>;

class Html {
 public:
  /// Closes its element when it dies.
  class [[nodiscard]] Element {
   public:
    Element(Html& html, Literal tag) : html_(html), tag_(tag) {}
    Element(const Element&) = delete;
    Element& operator=(const Element&) = delete;
    ~Element() { html_.out_.append("</").append(tag_.text()).append(">"); }

   private:
    Html& html_;
    Literal tag_;
  };

  Element open(Literal tag, std::string_view classes = {}, Attributes attributes = {});
  /// An element that holds only text.
  void leaf(Literal tag, std::string_view classes, std::string_view content,
            Attributes attributes = {});
  /// C0 controls are shown as their pictures, and C1 and bidirectional controls as JSON escapes.
  void text(std::string_view content);
  /// JSON text for the page's script, which finds it by `id`.
  void data(std::string_view id, std::string_view json);
  void markup(Literal literal) { out_ += literal.text(); }

  [[nodiscard]] std::string take() { return std::move(out_); }

 private:
  void attribute(const Attribute& attribute);

  std::string out_;
};

}  // namespace holdform::html
