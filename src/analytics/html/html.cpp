#include "html/html.hpp"

#include "text/controls.hpp"
#include "text/strings.hpp"

namespace holdform::html {

namespace {

std::string spelt_out(char32_t control) {
  if (control < 0x20) return std::string("\xE2\x90") + char(0x80 + control);  // U+2400 and on.
  std::string escape = "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U})
    escape += "0123456789abcdef"[(control >> shift) % 16];
  return escape;
}

}  // namespace

Html::Element Html::open(Literal tag, std::string_view classes, Attributes attributes) {
  out_.append("<").append(tag.text());
  if (!classes.empty()) attribute({"class", classes});
  for (const Attribute& each : attributes) attribute(each);
  out_ += '>';
  return {*this, tag};
}

void Html::leaf(Literal tag, std::string_view classes, std::string_view content,
                Attributes attributes) {
  const auto element = open(tag, classes, attributes);
  text(content);
}

void Html::text(std::string_view content) {
  for (std::size_t at = 0; at < content.size();) {
    const std::size_t begin = at;
    const bool is_utf8 =
        text::is_ascii(content[at]) || text::sequence_length(content.substr(at)) > 0;
    if (!is_utf8) {
      out_ += "\xEF\xBF\xBD";  // U+FFFD
      ++at;
      continue;
    }
    switch (const char32_t code_point = text::next_code_point(content, at)) {
      case '&': out_ += "&amp;"; break;
      case '<': out_ += "&lt;"; break;
      case '>': out_ += "&gt;"; break;
      case '"': out_ += "&quot;"; break;
      case '\n':
      case '\r':
      case '\t': out_ += content[begin]; break;
      default:
        if (text::steers_display(code_point)) {
          out_ += spelt_out(code_point);
        } else {
          out_ += content.substr(begin, at - begin);
        }
    }
  }
}

void Html::data(std::string_view id, std::string_view json) {
  const auto element = open("script", "", {{"type", "application/json"}, {"id", id}});
  // Only "<" can end such an element or open a comment in it, and JSON has it only in strings.
  for (const char byte : json) {
    if (byte == '<') {
      out_ += "\\u003c";
    } else {
      out_ += byte;
    }
  }
}

void Html::attribute(const Attribute& attribute) {
  out_.append(" ").append(attribute.name.text()).append("=\"");
  text(attribute.value);
  out_ += '"';
}

}  // namespace holdform::html
