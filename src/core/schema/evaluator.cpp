#include "schema/evaluator.hpp"

#include <algorithm>

namespace holdform::schema {

namespace {

/// Cheaper results are worked out again, so that small instances never touch the table.
constexpr std::int64_t steps_worth_remembering = 128;
constexpr std::size_t steps_per_violation = 100;
/// One takes a hundred times the memory of the two bytes that can cause it.
constexpr std::size_t max_violations = 250'000;

template <json::Type type>
constexpr Types bit_of = 1U << static_cast<unsigned>(type);
static_assert(bit_of<json::Type::null> == types::null &&
                  bit_of<json::Type::boolean> == types::boolean &&
                  bit_of<json::Type::string> == types::string &&
                  bit_of<json::Type::array> == types::array &&
                  bit_of<json::Type::object> == types::object,
              "type_of_non_number relies on this");

}  // namespace

bool Evaluator::explain(const Program& program, const Node& node, json::Value instance,
                        std::vector<Violation>& out) {
  out_ = &out;
  undecided_at_.reset();
  probes_ = 0;
  nesting_ = 0;
  entered_ = absent;
  links_.clear();
  marks_.clear();
  rule_errors_.clear();
  // Clearing would keep the buckets of one huge instance, and wipe them for every later one.
  if (!results_.empty()) results_ = decltype(results_)();

  const std::size_t first = out.size();
  if (apply(node, instance) && !undecided_at_) return true;
  tidier_.tidy(out, first);
  drop_doubtful_rules(first);
  if (undecided_at_) {
    out.push_back(
        {.check = Check::work_limit, .instance = *undecided_at_, .schema = program.source()});
  }
  return false;
}

bool Evaluator::apply_checks(const Node& node, Subject subject) {
  if (steps_ < 0) return give_up(subject.value);
  if ((node.types & subject.type) == 0 && (probing() || !check_type(node, subject))) return false;
  if (node.in_place || subject.value.is_container()) {
    const bool repeatable = node.shared && subject.marks == absent;
    return repeatable ? apply_shared(node, subject) : apply_nested(node, subject);
  }
  return check_leaf(node, subject);
}

bool Evaluator::apply_shared(const Node& node, Subject subject) {
  const Visit visit{&node, subject.value.node(), entered_};
  if (!results_.empty()) {
    const auto known = results_.find(visit);
    if (known != results_.end() && (probing() || known->second != Result::failed)) {
      return known->second == Result::passed;
    }
  }
  const std::int64_t before = steps_;
  const std::size_t errors = rule_errors_.size();
  const bool valid = apply_nested(node, subject);
  if (before - steps_ >= steps_worth_remembering && rule_errors_.size() == errors)
    remember(visit, valid);
  return valid;
}

void Evaluator::remember(const Visit& visit, bool valid) {
  const Result failure = probing() ? Result::failed : Result::explained;
  results_[visit] = valid ? Result::passed : failure;
}

bool Evaluator::apply_nested(const Node& node, Subject subject) {
  if (nesting_ == max_nesting) return give_up(subject.value);
  ++nesting_;
  const std::uint32_t entered = entered_;
  if (node.scope != nullptr) enter(*node.scope);
  const std::uint32_t outer_marks = subject.marks;
  const bool tracks = node.unevaluated && tracks_children(*node.unevaluated, subject.type);
  if (tracks) subject.marks = push_marks(subject.value);

  bool valid = check_leaf(node, subject);
  if (subject.type == types::object && node.objects && (valid || !probing())) {
    valid &= check_object(node, subject);
  } else if (subject.type == types::array && node.arrays && (valid || !probing())) {
    valid &= check_array(node, subject);
  }
  if (node.in_place && (valid || !probing())) valid &= check_in_place(node, subject);

  if (tracks) {
    if (valid || !probing()) {
      valid &= subject.type == types::array ? check_unevaluated_items(node, subject)
                                            : check_unevaluated_properties(node, subject);
    }
    marks_.resize(subject.marks);
    subject.marks = outer_marks;
    mark_all(subject);
  }
  entered_ = entered;
  --nesting_;
  return valid;
}

bool Evaluator::probe(const Node& node, json::Value value) {
  ++probes_;
  const bool valid = apply(node, value);
  --probes_;
  return valid;
}

/// What a subschema evaluated counts only if it passes, so it gets marks of its own.
bool Evaluator::probe(const Node& node, Subject subject) {
  const std::uint32_t outer_marks = subject.marks;
  if (outer_marks != absent) subject.marks = push_marks(subject.value);
  ++probes_;
  const bool valid = apply(node, subject);
  --probes_;
  if (outer_marks != absent) {
    for (std::size_t child = 0; valid && child < subject.value.size(); ++child) {
      marks_[outer_marks + child] |= marks_[subject.marks + child];
    }
    marks_.resize(subject.marks);
  }
  return valid;
}

void Evaluator::enter(const Scope& scope) {
  steps_ -= static_cast<std::int64_t>(links_.size() / 4);
  // The outermost anchor wins, so entering a resource again changes nothing.
  for (std::uint32_t link = entered_; link != absent; link = links_[link].outer) {
    if (links_[link].scope == &scope) return;
  }
  const auto known = std::find_if(links_.begin(), links_.end(), [&](const Entered& link) {
    return link.scope == &scope && link.outer == entered_;
  });
  const auto index = static_cast<std::uint32_t>(known - links_.begin());
  if (known == links_.end()) links_.push_back({&scope, entered_});
  entered_ = index;
}

const Node& Evaluator::dynamic_target(const InPlace& in_place) {
  const Node* target = in_place.dynamic_default;
  for (std::uint32_t link = entered_; link != absent; link = links_[link].outer) {
    --steps_;
    const Scope& scope = *links_[link].scope;
    const std::uint32_t anchor = scope.names.find(in_place.dynamic_anchor);
    if (anchor != absent) target = scope.targets[anchor];
  }
  return *target;
}

bool Evaluator::give_up(json::Value at) {
  if (!undecided_at_) {
    undecided_at_ = at;
    // No later result means anything: a probe that never ends records none, and stops early.
    ++probes_;
  }
  steps_ = -1;
  return false;
}

bool Evaluator::fail(Check check, const Node& node, Subject subject, const Origin& origin,
                     std::size_t count) {
  if (probing() || !spend(steps_per_violation, subject.value)) return false;
  if (out_->size() >= max_violations) return give_up(subject.value);
  out_->push_back({.check = check,
                   .wanted = subject.wanted,
                   .count = static_cast<std::uint32_t>(count),
                   .instance = subject.value,
                   .keyword = origin.keyword,
                   .limit = origin.value,
                   .schema = node.source});
  return false;
}

bool Evaluator::fail_key(Check check, const Node& node, json::Value key, std::string_view keyword,
                         json::Value limit) {
  return fail(check, node, {key, absent, types::string, types::all}, {keyword, limit});
}

std::uint32_t Evaluator::push_marks(json::Value container) {
  const std::size_t offset = marks_.size();
  if (!spend(container.size() / 4, container) || offset + container.size() >= absent) {
    give_up(container);
  }
  marks_.resize(offset + container.size());
  return static_cast<std::uint32_t>(offset);
}

void Evaluator::mark_all(Subject subject) {
  if (subject.marks != absent) std::fill_n(marks_.data() + subject.marks, subject.value.size(), 1);
}

std::size_t Evaluator::VisitHash::operator()(const Visit& visit) const {
  return std::hash<const void*>()(visit.value) +
         (visit.node->index + (std::uint64_t{visit.entered} << 32)) * 0x9E3779B97F4A7C15U;
}

}  // namespace holdform::schema
