#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hone/core/interpreter.h"
#include "hone/core/tape.h"

namespace hone::detail {

/// Executes the statements of a model's steps. A relation that comes up again is laid out as a tape.
class Stepper {
 public:
  Stepper(const Context& ctx, std::size_t statements) : ctx_(ctx), seen_(statements), laid_out_(statements) {}

  Fault take(std::uint32_t id, const Stmt& statement, std::span<const Value> choices, Valuation& state) {
    const Relation* relation =
        statement.visit(Overloaded{[](const Relation& it) { return &it; },
                                   [](const auto& /*other*/) -> const Relation* { return nullptr; }});
    if (relation == nullptr || !seen_[id] || choices.size() != relation->locals().size()) {
      seen_[id] = true;
      return execute(ctx_, statement, choices, state);
    }
    if (!laid_out_[id]) laid_out_[id] = lay_out(*relation);
    auto& [inputs, tape] = *laid_out_[id];
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Sort sort = ctx_.sort(inputs[i]);
      if (!choices[i].has_sort(sort)) return "a choice is not of sort " + sort.to_string();
      tape.input(i) = choices[i];
    }
    for (std::size_t i = choices.size(); i < inputs.size(); ++i) tape.input(i) = state.at(inputs[i]);
    tape.run();
    if (!tape.output(0).is_true()) return "its guard does not hold";
    std::size_t output = 1;
    for (const Update& update : relation->updates()) state[update.variable] = tape.output(output++);
    return {};
  }

 private:
  struct LaidOut {
    std::vector<Term> inputs;  // The locals, and then the variables that are read.
    Tape tape;
  };

  std::unique_ptr<LaidOut> lay_out(const Relation& relation) const {
    const std::vector<Term> outputs = relation.terms();
    std::vector<Term> inputs(relation.locals().begin(), relation.locals().end());
    const TermSet locals(inputs.begin(), inputs.end());
    for (const Term variable : variables_of(ctx_, outputs)) {
      if (!locals.contains(variable)) inputs.push_back(variable);
    }
    return std::make_unique<LaidOut>(inputs, Tape(ctx_, inputs, outputs));
  }

  const Context& ctx_;
  std::vector<bool> seen_;
  std::vector<std::unique_ptr<LaidOut>> laid_out_;
};

}  // namespace hone::detail
