#include "diagnose/edits.hpp"

#include <algorithm>

namespace holdform::diagnosis {
namespace {

using json::Value;

std::size_t nesting(Value value) {
  std::size_t inner = 0;
  for (const Value item : value.items()) inner = std::max(inner, nesting(item));
  for (const json::Member member : value.members()) inner = std::max(inner, nesting(member.value));
  return value.is_container() ? inner + 1 : 0;
}

class Editor {
 public:
  Editor(std::span<const Edit> edits, json::Builder& out) : edits_(edits), out_(out) {}

  void add(Value value, std::size_t depth) {
    const Edit* const edit = next_edit_within(value);
    if (edit == nullptr) return out_.borrow(value);
    if (edit->target.node() == value.node()) {
      fits_ &= depth + nesting(*edit->replacement) <= json::max_depth;
      return out_.borrow(*edit->replacement, value.span());
    }
    value.is_object() ? out_.begin_object(value.span().begin)
                      : out_.begin_array(value.span().begin);
    for (const Value item : value.items()) add(item, depth + 1);
    for (const json::Member member : value.members()) {
      if (next_edit_within(member.key) != nullptr) continue;
      out_.borrow(member.key);
      add(member.value, depth + 1);
    }
    out_.end(value.span().end);
  }

  [[nodiscard]] bool fits() const { return fits_; }

 private:
  const Edit* next_edit_within(Value value) {
    while (!edits_.empty() && edits_.front().target.node() < value.node())
      edits_ = edits_.subspan(1);
    const bool within =
        !edits_.empty() && edits_.front().target.node() < value.node() + value.node()->extent();
    return within ? &edits_.front() : nullptr;
  }

  std::span<const Edit> edits_;
  json::Builder& out_;
  bool fits_ = true;
};

}  // namespace

bool add_edited(Value root, std::span<const Edit> edits, json::Builder& out) {
  Editor editor(edits, out);
  editor.add(root, 0);
  return editor.fits();
}

}  // namespace holdform::diagnosis
