#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/c/detail/lowered.h"

namespace hone::c::detail {

/// What one instruction does, as it is being put together. All terms are over the state before it.
struct Effect {
  /// What has to hold for the instruction to mean anything.
  struct Condition {
    enum class Kind : std::uint8_t {
      Given,      ///< True of every real state, or part of what the instruction says.
      Defined,    ///< Or else the behaviour is undefined.
      Supported,  ///< Or else hone cannot model it.
    };
    Kind kind;
    Term holds;
    const char* text = "";
    std::optional<Check> check = {};
  };

  std::vector<Condition> conditions;  ///< In the order of evaluation.
  std::map<Term, Term> updates;
  std::vector<Term> choices;
  Term path = kTrue;  ///< Under which the operand at hand is evaluated.

  void given(Term holds) { add({Condition::Kind::Given, holds}); }
  void defined_if(Context& ctx, Term holds, const char* what, std::optional<Check> check) {
    add({Condition::Kind::Defined, ctx.implies(path, holds), what, check});
  }
  void supported_if(Context& ctx, Term holds, const char* what) {
    add({Condition::Kind::Supported, ctx.implies(path, holds), what});
  }
  Term choose(Context& ctx, const std::string& name, Sort sort) {
    return choices.emplace_back(ctx.variable(name, sort));
  }
  /// The value that a variable has been given so far.
  Term latest(Term variable) const { return updates.contains(variable) ? updates.at(variable) : variable; }

 private:
  void add(Condition condition) {
    if (!condition.holds.is_true()) conditions.push_back(condition);
  }
};

}  // namespace hone::c::detail
