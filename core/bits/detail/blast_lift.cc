#include "hone/core/bits/detail/blast_lift.h"

#include "hone/core/bits/words.h"
#include "hone/core/evaluator.h"

namespace hone::bits {
namespace {

Bits part_of(const Bits& bits, std::size_t first, std::size_t width) {
  const auto start = bits.begin() + static_cast<std::ptrdiff_t>(first);
  return {start, start + static_cast<std::ptrdiff_t>(width)};
}

void set_memories(const Context& ctx, const BlastRecord& record, std::span<const Contents> contents,
                  Valuation& start) {
  for (std::size_t i = 0; i < record.memories.size(); ++i) {
    const auto defined = record.definitions.find(record.memories[i]);
    const Term open =
        defined == record.definitions.end() ? record.memories[i] : base_of(ctx, defined->second);
    for (const auto& [index, value] : contents[i])
      start[open] = start[open].store(ctx.sort(open), number_of(index), number_of(value));
  }
  for (const auto& [variable, definition] : record.definitions) {
    Value value = Evaluator(ctx, start)(definition);
    start[variable] = std::move(value);
  }
}

}  // namespace

Term base_of(const Context& ctx, Term array) {
  while (ctx.op(array) == Op::Store) array = ctx.argument(array, 0);
  return array;
}

Run lift(const Context& ctx, const BlastRecord& record, const Netlist::Counterexample& found) {
  const auto value_of = [&](Term variable, std::size_t time) {
    const auto [is_input, first] = record.places.at(variable);
    const Sort sort = ctx.sort(variable);
    return record.layout.decode(
        sort, part_of(is_input ? found.inputs[time] : found.start, first, record.layout.width(sort)));
  };
  Valuation start;
  for (const Variable& variable : record.system.variables) start[variable.term] = value_of(variable.term, 0);
  set_memories(ctx, record, found.contents, start);
  Run run;
  for (const Variable& variable : record.system.variables) run.initial.push_back(start.at(variable.term));
  for (std::size_t time = 0; time + 1 < found.inputs.size(); ++time) {
    const Number chosen = number_of(part_of(found.inputs[time], record.selector, record.selector_width()));
    Run::Step& step =
        run.steps.emplace_back(Run::Step{static_cast<std::uint32_t>(chosen.to_int64().value()), {}});
    for (const Term local : record.locals.at(step.edge)) {
      const auto fed = record.fed_variables.find(local);
      step.choices.push_back(fed == record.fed_variables.end() ? value_of(local, time)
                                                               : value_of(fed->second, time + 1));
    }
  }
  return run;
}

// Each state of the system is alive, and is either a first state or one for which the cubes speak.
TransitionSystem::Invariant lift(Context& ctx, const BlastRecord& record, const Netlist::Invariant& found) {
  std::vector<Term> gates;
  const auto formula_of = [&](Lit lit) {
    const Var var = var_of(lit);
    const Term signal =
        var >= Netlist::Invariant::kFirstGate ? gates[var - Netlist::Invariant::kFirstGate]
        : var >= record.latch_bits.size()
            ? Term::truth(var == record.alive)
            : record.layout.bit(ctx, record.latch_bits[var].first, record.latch_bits[var].second);
    return is_negated(lit) ? ctx.negate(signal) : signal;
  };
  for (const auto& [left, right] : found.gates)
    gates.push_back(ctx.all({formula_of(left), formula_of(right)}));
  std::vector<Term> clauses;
  for (const Lits& cube : found.cubes) {
    std::vector<Term> literals;
    for (const Lit lit : cube) literals.push_back(formula_of(negation(lit)));
    clauses.push_back(ctx.any(literals));
  }
  const Term formula = ctx.any({ctx.all(clauses), record.first ? record.system.init : kFalse});
  if (found.depth == 0) return {formula};
  return {ctx.all({formula, ctx.negate(record.system.bad)}),
          {found.depth, found.runs_end ? Induction::Step::NoLongerRun : Induction::Step::AllPaths}};
}

}  // namespace hone::bits
