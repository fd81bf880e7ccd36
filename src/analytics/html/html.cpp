#include "html/html.hpp"

namespace holdform::html {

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
  for (const char c : content) {
    switch (c) {
      case '&': out_ += "&amp;"; break;
      case '<': out_ += "&lt;"; break;
      case '>': out_ += "&gt;"; break;
      case '"': out_ += "&quot;"; break;
      case '\n':
      case '\r':
      case '\t': out_ += c; break;
      default:
        if (static_cast<unsigned char>(c) < 0x20) {
          out_.append("\xE2\x90") += char(0x80 + c);  // U+2400 and on.
        } else {
          out_ += c;
        }
    }
  }
}

void Html::attribute(const Attribute& attribute) {
  out_.append(" ").append(attribute.name.text()).append("=\"");
  text(attribute.value);
  out_ += '"';
}

}  // namespace holdform::html
