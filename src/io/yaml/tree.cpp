#include "yaml/tree.hpp"

#include <yaml.h>

#include <map>
#include <memory>
#include <new>
#include <utility>

#include "holdform/schema.hpp"
#include "schema/sources.hpp"
#include "text/strings.hpp"

namespace holdform::yaml {

namespace {

/// A node takes a hundred times the memory of its text.
constexpr std::size_t most_bytes = std::size_t{32} << 20;

std::string text_of(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

}  // namespace

class TreeBuilder {
 public:
  explicit TreeBuilder(Tree& tree) : tree_(tree) {}

  void build() {
    yaml_parser_t parser;
    if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
    const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> held(&parser,
                                                                        yaml_parser_delete);
    yaml_parser_set_input_string(
        &parser, reinterpret_cast<const unsigned char*>(tree_.text_.data()), tree_.text_.size());
    while (true) {
      yaml_event_t event;
      if (yaml_parser_parse(&parser, &event) == 0) refuse_syntax(parser);
      const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owned(&event, yaml_event_delete);
      if (event.type == YAML_STREAM_END_EVENT) return;
      take(event);
    }
  }

 private:
  struct Open {
    Node* node;
    std::string anchor;
  };

  [[noreturn]] void refuse_syntax(const yaml_parser_t& parser) {
    if (parser.problem == nullptr) throw std::bad_alloc();
    const auto at = parser.error == YAML_READER_ERROR ? std::uint32_t(parser.problem_offset)
                                                      : offset_of(parser.problem_mark);
    tree_.refuse({at, at}, std::string("the schema is not YAML: ") + parser.problem);
  }

  /// A mark counts characters. Marks come nearly in order, so each is reached from the last.
  std::uint32_t offset_of(yaml_mark_t mark) {
    const std::string_view text = tree_.text_;
    const auto is_inside_character = [&] {
      return offset_ > 0 && offset_ < text.size() && (std::uint8_t(text[offset_]) & 0xC0U) == 0x80;
    };
    for (; characters_ < mark.index && offset_ < text.size(); ++characters_) {
      for (++offset_; is_inside_character();) ++offset_;
    }
    for (; characters_ > mark.index; --characters_) {
      for (--offset_; is_inside_character();) --offset_;
    }
    return offset_;
  }

  void take(const yaml_event_t& event) {
    const Span span{offset_of(event.start_mark), offset_of(event.end_mark)};
    if (event.type == YAML_SCALAR_EVENT) {
      const auto& scalar = event.data.scalar;
      const std::string tag = checked_tag(scalar.tag, span);
      const bool is_string =
          tag.empty() ? scalar.style != YAML_PLAIN_SCALAR_STYLE : tag == "!" || tag == YAML_STR_TAG;
      Node& node = tree_.nodes_.emplace_back(
          Node{is_string ? Node::Kind::string : Node::Kind::plain,
               std::string(reinterpret_cast<const char*>(scalar.value), scalar.length), span});
      finish(node, text_of(scalar.anchor));
    } else if (event.type == YAML_ALIAS_EVENT) {
      const std::string name = text_of(event.data.alias.anchor);
      const auto anchored = anchors_.find(name);
      if (anchored == anchors_.end()) {
        tree_.refuse(span, "no finished value has the anchor " + schema::cite(name) +
                               "; a schema that holds itself needs \"$ref\"");
      }
      finish(*anchored->second, "");
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
      const auto& start = event.data.sequence_start;
      open(Node::Kind::sequence, start.anchor, start.tag, span);
    } else if (event.type == YAML_MAPPING_START_EVENT) {
      const auto& start = event.data.mapping_start;
      open(Node::Kind::mapping, start.anchor, start.tag, span);
    } else if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) {
      const Open closed = std::move(open_.back());
      open_.pop_back();
      closed.node->span.end = span.end;
      finish(*closed.node, closed.anchor);
    }
  }

  /// A tag of a program's own, such as !include, stands for a value that is not in the file.
  std::string checked_tag(const yaml_char_t* written, Span span) const {
    std::string tag = text_of(written);
    if (!text::is_one_of(tag, {"", "!", YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG,
                               YAML_NULL_TAG, YAML_SEQ_TAG, YAML_MAP_TAG})) {
      tree_.refuse(span, "JSON has no value for the tag " + schema::cite(tag));
    }
    return tag;
  }

  void open(Node::Kind kind, const yaml_char_t* anchor, const yaml_char_t* tag, Span span) {
    checked_tag(tag, span);
    if (open_.size() == json::max_depth) {
      tree_.refuse(span, std::string(json::describe(json::Fault::too_deep)));
    }
    anchors_.erase(text_of(anchor));
    open_.push_back({&tree_.nodes_.emplace_back(Node{kind, "", span}), text_of(anchor)});
  }

  void finish(const Node& node, const std::string& anchor) {
    if (!anchor.empty()) anchors_[anchor] = &node;
    if (!open_.empty()) return open_.back().node->children.push_back(&node);
    const bool is_empty_document = node.kind == Node::Kind::plain && node.text.empty();
    if (is_empty_document) return;
    if (tree_.root_ != nullptr) {
      tree_.refuse(node.span, "a second YAML document starts here; give a file with one");
    }
    tree_.root_ = &node;
  }

  Tree& tree_;
  std::vector<Open> open_;
  std::map<std::string, const Node*> anchors_;
  std::size_t characters_ = 0;
  std::uint32_t offset_ = 0;
};

Tree::Tree(std::string name, std::string_view text) : name_(std::move(name)), text_(text) {
  if (text.size() > most_bytes) refuse({}, "the YAML is over 32 MiB; give it as JSON");
  TreeBuilder(*this).build();
  if (root_ == nullptr) refuse({}, "the file holds no schema");
}

void Tree::refuse(Span where, const std::string& problem) const {
  throw SchemaError(name_, position_in(text_, where.begin), "", problem);
}

}  // namespace holdform::yaml
