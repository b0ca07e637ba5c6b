#include "hone/core/features.h"

#include "hone/core/liveness.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/core/passes/place_invariants.h"
#include "hone/core/products.h"

namespace hone {
namespace {

using namespace feature;

/// Those of a sort, without its parts. `Finite` stands for its opposite here.
Features own_features(Sort sort) {
  switch (sort.kind()) {
    case Sort::Kind::Bool:
    case Sort::Kind::Enum: return 0;
    case Sort::Kind::Int:
    case Sort::Kind::Real: return Finite;
    case Sort::Kind::BitVector: return Bits;
    case Sort::Kind::Float: return Bits | Finite;
    case Sort::Kind::Array: return Arrays;
    case Sort::Kind::Datatype: break;
  }
  return Datatypes | (sort.is_recursive() ? Recursive | Finite : 0);
}

Features shape_of(const Context& /*ctx*/, const Program& program, Features /*features*/) {
  return has_accepting_edges(program) ? Live : 0;
}
Features shape_of(const Context& ctx, const TransitionSystem& system, Features features) {
  if ((features & Finite) == 0) return is_vector_addition_system(ctx, system) ? Counters : 0;
  const Relation* only =
      system.transitions.size() == 1 ? system.transitions[0].statement.as_relation() : nullptr;
  if (only == nullptr || !only->guard().is_true()) return 0;
  return (features & Bits) != 0 && !rival_products(ctx, system).empty() ? Circuit | Products : Circuit;
}

Features features_of(std::span<const Sort> sorts) {
  const auto small = std::ranges::count_if(sorts, [](Sort sort) { return sort.is_bool() || sort.is_enum(); });
  Features features = 2 * small > std::ssize(sorts) ? Discrete : 0;
  for (const Sort sort : absl::flat_hash_set<Sort>(sorts.begin(), sorts.end())) {
    for (const Sort part : sort.parts()) features |= own_features(part);
  }
  return features ^ Finite;
}

}  // namespace

Features features_of(const Context& ctx, const Form& form) {
  std::vector<Sort> sorts;
  return std::visit(Overloaded{[](const TimedNetwork& /*network*/) -> Features { return Clocks; },
                               [&](const HornSystem& system) -> Features {
                                 for (const HornSystem::Predicate& predicate : system.predicates) {
                                   for (const Term parameter : predicate.parameters)
                                     sorts.push_back(ctx.sort(parameter));
                                 }
                                 return features_of(sorts) | Clauses | (is_linear(system) ? 0 : NonLinear) |
                                        (has_accepting_clauses(system) ? Live : 0);
                               },
                               [&](const ConcurrentProgram& program) -> Features {
                                 for (const Variable& variable : program.code.variables)
                                   sorts.push_back(ctx.sort(variable.term));
                                 return features_of(sorts) | Threads |
                                        (program.memory_model ? WeakMemory : 0);
                               },
                               [&](const auto& model) -> Features {
                                 for (const Variable& variable : model.variables)
                                   sorts.push_back(ctx.sort(variable.term));
                                 const Features features = features_of(sorts);
                                 return features | shape_of(ctx, model, features);
                               }},
                    form);
}

}  // namespace hone
