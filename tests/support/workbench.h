#pragma once

#include <memory>
#include <string>

#include "hone/checkers/verifier.h"
#include "hone/core/program.h"

namespace hone::test {

/// A session with Z3, and short ways to write models and formulas in it.
struct Workbench {
  Workbench();

  /// The program of a CFA process with this body. Later formulas may use its variables.
  Program cfa(const std::string& body);
  /// The same, with one relation for each edge.
  Program single_blocks(const std::string& body);
  /// Later formulas may use the parameters of its first predicate: x1, x2 and so on.
  HornSystem horn(const std::string& text);
  /// The system of an STS property with this body.
  TransitionSystem sts(const std::string& body, const std::string& always);
  Form example(const std::string& name);
  /// Random program number `index` of the test seed.
  Program random_program(int index);
  Term variable(const std::string& name, Sort sort = Sort::integer());
  /// An SMT-LIB formula over the variables so far.
  Term formula(const std::string& text);
  Term term(const std::string& text) { return ctx.argument(formula("(= " + text + " " + text + ")"), 0); }

  /// Asks the solver; a question that it cannot decide fails the test.
  bool satisfiable(Term formula) const;
  bool entails(Term premise, Term conclusion);
  bool equivalent(Term a, const std::string& b);

  Report verify(const Form& form, Options options = {}, Extensions extensions = {});
  Certification validate(const Form& form, const Evidence& evidence);
  /// What the certifier says: `accepted`, or why not. If it cannot decide, the test fails.
  std::string judge(const Form& form, const Evidence& evidence);

  Session session;
  Context& ctx = session.ctx;
  std::unique_ptr<Backend> z3;
  std::vector<Variable> known;
};

}  // namespace hone::test
