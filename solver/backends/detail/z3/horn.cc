#include "hone/solver/backends/detail/z3/horn.h"

#include "hone/solver/backends/detail/theories.h"
#include "hone/solver/backends/detail/z3/spacer.h"

namespace hone::detail::z3 {
namespace {

HornSystem path_clauses(const Context& ctx, std::span<const Term> parts,
                        std::span<const std::vector<Term>> shared) {
  HornSystem system;
  for (PredicateId i = 0; i < parts.size(); ++i) {
    HornSystem::Clause& clause = system.clauses.emplace_back(HornSystem::Clause{.constraint = parts[i]});
    std::vector<Term> roots{parts[i]};
    if (i > 0) {
      clause.body.push_back({i - 1, shared[i - 1]});
      roots.insert(roots.end(), shared[i - 1].begin(), shared[i - 1].end());
    }
    if (i + 1 < parts.size()) {
      system.predicates.push_back({"cut" + std::to_string(i), shared[i]});
      clause.head = {i, shared[i]};
      roots.insert(roots.end(), shared[i].begin(), shared[i].end());
    }
    clause.variables = variables_of(ctx, roots);
  }
  return system;
}

}  // namespace

std::optional<std::vector<Term>> solve_path(Library& library, std::span<const Term> parts,
                                            std::span<const std::vector<Term>> shared) {
  const HornSystem system = path_clauses(library.ctx, parts, shared);
  Spacer spacer(library, system);
  if (!spacer.is_safe()) return std::nullopt;
  TheoryScanner theories(library.ctx);
  std::vector<Term> interpolants;
  for (const std::optional<Term>& definition : spacer.definitions()) {
    if (has_any(theories(definition.value_or(kFalse)), kQuantifiers)) return std::nullopt;
    interpolants.push_back(definition.value_or(kFalse));
  }
  return interpolants;
}

}  // namespace hone::detail::z3
