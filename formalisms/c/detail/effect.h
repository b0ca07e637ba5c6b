#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// What one instruction does, as it is being put together. All terms are over the state before it.
struct Effect {
  /// What has to hold for the instruction to mean anything.
  struct Condition {
    enum class Kind : std::uint8_t {
      Given,      ///< True of every real state, or part of what the instruction says.
      Defined,    ///< Or else there is the fault.
      Supported,  ///< Or else hone cannot model it.
    };
    Kind kind;
    Term holds;
    std::string text = {};
    ir::Fault fault = {};
    std::optional<Lowered::Culprit> culprit = {};
  };

  explicit Effect(Context& context) : ctx(&context) {}

  Context* ctx;
  std::vector<Condition> conditions;  ///< In the order of evaluation.
  std::map<Term, Term> updates;
  std::vector<Term> choices;
  std::vector<Lowered::Write> writes;
  Term path = kTrue;        ///< Under which the operand at hand is evaluated.
  const char* excess = "";  ///< What that is.
  Term is_real = kTrue;     ///< Where this is false, the step may do what the program cannot.

  void given(Term holds) { add({Condition::Kind::Given, holds}); }
  /// Leaves out the runs that evaluate the operand at hand where this is false.
  void take_for_granted(Term holds) { given(ctx->implies(path, holds)); }
  void defined_if(Term holds, ir::Fault fault, std::optional<Lowered::Culprit> culprit = {},
                  std::string more = {}) {
    add({Condition::Kind::Defined, ctx->implies(path, holds), std::move(more), fault, culprit});
  }
  void supported_if(Term holds, std::string what) {
    add({Condition::Kind::Supported, ctx->implies(path, holds), std::move(what)});
  }
  /// The result of `evaluate`, which matters only where the condition holds.
  auto under(Term condition, auto evaluate) {
    const Term outer = std::exchange(path, ctx->all({path, condition}));
    auto result = evaluate();
    path = outer;
    return result;
  }
  Term choose(const std::string& name, Sort sort) { return choices.emplace_back(ctx->variable(name, sort)); }
  /// The value that a variable has been given so far.
  Term latest(Term variable) const { return updates.contains(variable) ? updates.at(variable) : variable; }
  void set_if(Term condition, Term variable, Term value) {
    if (!condition.is_false()) updates[variable] = ctx->ite(condition, value, latest(variable));
  }

 private:
  void add(Condition condition) {
    if (!condition.holds.is_true()) conditions.push_back(std::move(condition));
  }
};

}  // namespace hone::c::detail
