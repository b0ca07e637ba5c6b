#include "hone/tests/support/workbench.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/checkers/testing/detail/random_program.h"
#include "hone/core/passes/blocks.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/random_terms.h"

namespace hone::test {

Workbench::Workbench() : z3(make_backend("z3", session)) {}

Program Workbench::cfa(const std::string& body) {
  Program program = std::get<Program>(read_model(ctx, Source("test.cfa", "main process p {" + body + "}")));
  known = program.variables;
  return program;
}

Program Workbench::single_blocks(const std::string& body) {
  return to_blocks(ctx, cfa(body), Encoding::SingleBlock, session.budget).form;
}

HornSystem Workbench::horn(const std::string& text) {
  HornSystem system = std::get<HornSystem>(read_model(ctx, Source("test.smt2", text)));
  known.clear();
  for (const Term parameter : system.predicates.at(0).parameters) known.push_back({parameter});
  return system;
}

TransitionSystem Workbench::sts(const std::string& body, const std::string& always) {
  const std::string text = "specification s { property p : {" + body + "} models G(" + always + ") }";
  TransitionSystem system = std::get<TransitionSystem>(read_model(ctx, Source("test.system", text)));
  known = system.variables;
  return system;
}

Form Workbench::example(const std::string& name) {
  return read_model(ctx, Source::from_file(HONE_SOURCE_DIR "/examples/models/" + name));
}

Program Workbench::random_program(int index) {
  return detail::random_program(ctx, detail::random_decisions((test_seed() << 32) + index));
}

Term Workbench::variable(const std::string& name, Sort sort) {
  return known.emplace_back(Variable{ctx.variable(name, sort)}).term;
}

Term Workbench::formula(const std::string& text) {
  const nlohmann::json file{{"format", "hone-evidence"},
                            {"version", 1},
                            {"verdict", "safe"},
                            {"kind", "state-invariant"},
                            {"invariant", text}};
  const Evidence evidence = read_evidence(ctx, TransitionSystem{known}, Source("formula", file.dump()));
  return std::get<TransitionSystem::Invariant>(evidence).formula;
}

bool Workbench::satisfiable(Term formula) const {
  const auto solver = z3->make_solver();
  solver->add(formula);
  const Answer answer = solver->check();
  EXPECT_NE(answer, Answer::Unknown);
  return answer == Answer::Sat;
}

bool Workbench::entails(Term premise, Term conclusion) {
  return !satisfiable(ctx.all({premise, ctx.negate(conclusion)}));
}

bool Workbench::equivalent(Term a, const std::string& b) {
  return !satisfiable(ctx.negate(ctx.eq(a, formula(b))));
}

Report Workbench::verify(const Form& form, Options options, Extensions extensions) {
  // A search that diverges must fail its test, not hang it.
  if (!options.is_set("timeout")) options.set("timeout", "120");
  return Verifier(session, std::move(options), std::move(extensions)).check(form);
}

Certification Workbench::validate(const Form& form, const Evidence& evidence) {
  return Verifier(session).validate(form, evidence);
}

std::string Workbench::judge(const Form& form, const Evidence& evidence) {
  const Certification outcome = validate(form, evidence);
  EXPECT_NE(outcome.status, Certification::Status::Undecided) << outcome.detail;
  return outcome.status == Certification::Status::Accepted ? "accepted" : outcome.detail;
}

}  // namespace hone::test
