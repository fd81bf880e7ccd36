#include "diagnose/marked_scalars.hpp"

#include <cstddef>
#include <utility>

#include "diagnose/applied_schemas.hpp"

namespace holdform::diagnosis {
namespace {

class MarkWalker {
 public:
  using Nodes = SchemaNodes;

  MarkWalker(const schema::Program& program, json::Value root) : applied_(program, root) {}

  /// `nodes` are the subschemas that its parent gives `here`, which has its parent's marks.
  void walk(Nodes nodes, MarkedScalar here) {
    take_marks(nodes, here);
    if (!here.value.is_container()) return scalars.push_back(here);
    std::size_t index = 0;
    for (const json::Value item : here.value.items()) {
      MarkedScalar inner = here;
      inner.value = item;
      if (index < tuple_size(nodes))
        inner.tuple_place = here.tuple_place * 251 + std::uint32_t(index) + 1;
      walk(item_schemas(nodes, index++), inner);
    }
    for (const json::Member member : here.value.members()) {
      MarkedScalar inner = here;
      inner.value = member.value;
      walk(applied_.of_member(nodes, member.name()), inner);
    }
  }

  std::vector<MarkedScalar> scalars;

 private:
  void take_marks(Nodes& nodes, MarkedScalar& here) {
    std::optional<std::size_t> nearest;
    applied_.add_in_place(nodes, here.value, [&](const schema::Node& node, std::size_t distance) {
      if (node.grounded && nearest.value_or(distance) == distance) {
        // Of two equally near marks, the one that asks for a check is the safe one.
        here.grounded = *node.grounded || (nearest && here.grounded == true);
        nearest = distance;
      }
      // A class may take "yes" for a boolean.
      const bool is_flag =
          (node.types | schema::types::null) == (schema::types::boolean | schema::types::null);
      here.is_choice = here.is_choice || !node.enumerations.empty() || is_flag;
    });
  }

  AppliedSchemas applied_;
};

}  // namespace

std::vector<MarkedScalar> marked_scalars(const schema::Program& program, json::Value root) {
  MarkWalker walker(program, root);
  walker.walk({&program.root()}, {root});
  return std::move(walker.scalars);
}

}  // namespace holdform::diagnosis
