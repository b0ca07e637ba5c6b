#include "hone/solver/backends/detail/z3/horn.h"

#include <array>
#include <string>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/detail/z3/term_reader.h"

namespace hone::detail::z3 {
namespace {

/// Through a solver, since the fixedpoint API can be stopped only by `Z3_interrupt`.
SolverHandle make_spacer(Z3_context z3) {
  const Tactic horn(z3, Z3_mk_tactic(z3, "horn"));
  SolverHandle spacer(z3, Z3_mk_solver_from_tactic(z3, horn));
  Settings settings(z3);
  settings.word("engine", "spacer");
  // These would remove predicates, and restore them as quantified formulas.
  for (const char* pass : {"xform.inline_linear", "xform.inline_eager", "xform.slice"})
    settings.flag(pass, false);
  settings.apply_to(spacer);
  return spacer;
}

Ast cut_predicate(Library& library, std::size_t cut, std::span<const Term> variables) {
  Z3_context z3 = library.z3;
  std::vector<Z3_sort> domain;
  std::vector<Z3_ast> arguments;
  for (const Term variable : variables) {
    domain.push_back(library.builder.sort(library.ctx.sort(variable)));
    arguments.push_back(library.translate(variable));
  }
  const auto arity = static_cast<unsigned>(variables.size());
  Z3_symbol name = Z3_mk_string_symbol(z3, ("cut" + std::to_string(cut)).c_str());
  const Function predicate(
      z3, Z3_mk_func_decl(z3, name, arity, domain.data(), library.builder.sort(Sort::boolean())));
  return {z3, Z3_mk_app(z3, predicate, arity, arguments.data())};
}

Ast clause(Library& library, const Ast& before, Term part, const Ast& after,
           std::span<const Term> variables) {
  const Ast body =
      library.builder.apply(Op::And, std::array{before, library.translate(part)}, Sort::boolean(), {});
  const Ast implication(library.z3, Z3_mk_implies(library.z3, body, after));
  std::vector<Ast> binders;
  for (const Term variable : variables) binders.push_back(library.translate(variable));
  return quantified(library.z3, true, binders, implication);
}

Ast definition(Z3_context z3, Z3_model solution, Z3_ast predicate) {
  Z3_ast result = nullptr;
  // Completing the model would give a value to a variable that has leaked into it.
  if (!Z3_model_eval(z3, solution, predicate, false, &result))
    throw Unsupported("a predicate without a solution");
  return {z3, result};
}

}  // namespace

std::optional<std::vector<Term>> solve_path(Library& library, std::span<const Term> parts,
                                            std::span<const std::vector<Term>> shared) {
  Z3_context z3 = library.z3;
  const std::size_t cuts = parts.size() - 1;
  const SolverHandle spacer = make_spacer(z3);
  std::vector<Ast> predicates{library.translate(kTrue)};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    predicates.push_back(i < cuts ? cut_predicate(library, i, shared[i]) : library.translate(kFalse));
    std::vector<Term> roots{parts[i]};
    if (i > 0) roots.insert(roots.end(), shared[i - 1].begin(), shared[i - 1].end());
    if (i < cuts) roots.insert(roots.end(), shared[i].begin(), shared[i].end());
    Z3_solver_assert(
        z3, spacer,
        clause(library, predicates[i], parts[i], predicates[i + 1], variables_of(library.ctx, roots)));
  }
  if (library.watchdog.check(spacer, {}) != Z3_L_TRUE) return std::nullopt;
  const Model solution(z3, Z3_solver_get_model(z3, spacer));
  std::vector<Term> interpolants;
  for (std::size_t i = 0; i < cuts; ++i) {
    interpolants.push_back(read_term(library, definition(z3, solution, predicates[i + 1]), shared[i]));
  }
  return interpolants;
}

}  // namespace hone::detail::z3
