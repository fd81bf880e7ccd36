// The two ways between a value and what a model writes for it, both read from an adapted plan.
#pragma once

#include "compile/plan.hpp"
#include "diagnose/restorer.hpp"

namespace holdform::compile {

/// Throws Refusal if the plan cannot hold `value`.
void write_value(const Plan& plan, json::Value value, json::Builder& out);

class PlanRestorer final : public diagnosis::Restorer {
 public:
  /// `plan` must outlive it.
  explicit PlanRestorer(const Plan& plan);

  void restore(json::Value written, json::Builder& out,
               diagnosis::Restoration& report) const override;
  [[nodiscard]] bool declares(std::string_view name) const override {
    return names_.contains(name);
  }
  [[nodiscard]] diagnosis::WrittenForm written_form(
      std::span<const diagnosis::Step> path) const override;

 private:
  const Plan& plan_;
  schema::NameTable names_;
};

}  // namespace holdform::compile
