#include "hone/core/features.h"

#include "hone/core/liveness.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/core/passes/place_invariants.h"

namespace hone {
namespace {

using namespace feature;

bool has_bits(Sort sort) {
  return sort.is_array() ? has_bits(sort.index()) || has_bits(sort.element())
                         : sort.is_bit_vector() || sort.is_float();
}

bool is_finite(Sort sort) {
  return sort.is_array() ? is_finite(sort.index()) && is_finite(sort.element())
                         : !sort.is_numeric() && !sort.is_float();
}

Features shape_of(const Context& /*ctx*/, const Program& program, Features /*features*/) {
  return has_accepting_edges(program) ? Live : 0;
}
Features shape_of(const Context& ctx, const TransitionSystem& system, Features features) {
  if ((features & Finite) == 0) return is_vector_addition_system(ctx, system) ? Counters : 0;
  const Relation* only =
      system.transitions.size() == 1 ? system.transitions[0].statement.as_relation() : nullptr;
  return only != nullptr && only->guard().is_true() ? Circuit : 0;
}

Features features_of(std::span<const Sort> sorts) {
  const auto small = std::ranges::count_if(sorts, [](Sort sort) { return sort.is_bool() || sort.is_enum(); });
  return (std::ranges::any_of(sorts, has_bits) ? Bits : 0) | (2 * small > std::ssize(sorts) ? Discrete : 0) |
         (std::ranges::any_of(sorts, &Sort::is_array) ? Arrays : 0) |
         (std::ranges::all_of(sorts, is_finite) ? Finite : 0);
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
                                 return features_of(sorts) | Clauses | (is_linear(system) ? 0 : NonLinear);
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
