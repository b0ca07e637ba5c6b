#include <algorithm>
#include <memory>

#include <absl/strings/str_cat.h>

#include "hone/core/encoding.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/passes/detail/complete_invariant.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/core/simplifier.h"

namespace hone {
namespace {

using Derivation = HornSystem::Counterexample;

/// The program of a linear system. Location i is predicate i, and edge i is clause i.
///
/// Predicates share variables: the k-th argument of each sort lives in the same one, so that passing an
/// argument on changes nothing. Those that a predicate does not use hold zero.
class HornProgram {
 public:
  HornProgram(Context& ctx, const HornSystem& system)
      : ctx_(ctx), predicates_(system.predicates), constant_count_(system.constants.size()) {
    program_.variables = system.constants;
    absl::flat_hash_map<Sort, std::vector<Term>> pool;
    for (const HornSystem::Predicate& predicate : predicates_) {
      program_.add_location(absl::StrCat(predicate.name, "/", predicate.parameters.size()), predicate.origin);
      absl::flat_hash_map<Sort, std::size_t> used;
      std::vector<Term>& slots = slots_.emplace_back();
      for (const Term parameter : predicate.parameters) {
        const Sort sort = ctx.sort(parameter);
        if (used[sort] == pool[sort].size()) {
          pool[sort].push_back(program_.add_variable(ctx, absl::StrCat("v", all_slots_.size()), sort));
          all_slots_.push_back(pool[sort].back());
        }
        slots.push_back(pool[sort][used[sort]++]);
      }
    }
    program_.initial = program_.add_location("start");
    error_ = program_.add_error_location("false");
    for (const HornSystem::Clause& clause : system.clauses) add(clause);
  }

  const Program& program() const { return program_; }

  Derivation lift(const Run& run) const {
    Derivation derivation{
        {run.initial.begin(), run.initial.begin() + static_cast<std::ptrdiff_t>(constant_count_)},
        {},
        run.repetitions};
    for (std::uint32_t i = 0; i < run.steps.size(); ++i) {
      derivation.steps.push_back({run.steps[i].edge, run.steps[i].choices,
                                  i == 0 ? std::vector<std::uint32_t>() : std::vector{i - 1}});
    }
    return derivation;
  }

  HornSystem::Invariant lift(const Program::Invariant& everywhere) const {
    HornSystem::Invariant model;
    for (PredicateId predicate = 0; predicate < predicates_.size(); ++predicate) {
      TermMap<Term> meaning;
      for (const Term slot : all_slots_) meaning[slot] = zero(slot);
      for (std::size_t i = 0; i < slots_[predicate].size(); ++i)
        meaning[slots_[predicate][i]] = predicates_[predicate].parameters[i];
      model.definitions.push_back(Simplifier(ctx_, std::move(meaning))(everywhere.at.at(predicate)));
    }
    return model;
  }

 private:
  Term zero(Term slot) const { return ctx_.constant(ctx_.sort(slot), Value::zero(ctx_.sort(slot))); }

  void add(const HornSystem::Clause& clause) {
    const LocationId source = clause.body.empty() ? program_.initial : clause.body[0].predicate;
    std::vector<Term> guard;
    if (!clause.body.empty()) {
      for (std::size_t i = 0; i < slots_[source].size(); ++i)
        guard.push_back(ctx_.eq(slots_[source][i], clause.body[0].arguments[i]));
    }
    guard.push_back(clause.constraint);
    std::vector<Update> updates;
    if (clause.head) {
      const std::vector<Term>& slots = slots_[clause.head->predicate];
      const TermSet written(slots.begin(), slots.end());
      for (std::size_t i = 0; i < slots.size(); ++i) updates.push_back({slots[i], clause.head->arguments[i]});
      for (const Term stale : clause.body.empty() ? all_slots_ : slots_[source]) {
        if (!written.contains(stale)) updates.push_back({stale, zero(stale)});
      }
    }
    program_.add_edge(source, clause.head ? clause.head->predicate : error_,
                      Relation(ctx_.all(guard), std::move(updates), clause.variables), clause.origin);
  }

  Context& ctx_;
  std::vector<HornSystem::Predicate> predicates_;
  std::size_t constant_count_;
  Program program_;
  std::vector<std::vector<Term>> slots_;
  std::vector<Term> all_slots_;
  LocationId error_ = 0;
};

/// Clause i is edge i. The clause after these starts the program, and the rest are its queries.
Run lift_derivation(const Context& ctx, const HornSystem& system, const std::vector<Block>& blocks,
                    const Derivation& derivation) {
  std::vector<const Derivation::Step*> chain;
  for (const auto* step = &derivation.steps.back(); !step->premises.empty();) {
    step = &derivation.steps.at(step->premises[0]);
    chain.push_back(step);
  }
  Run run{chain.back()->values, {}, derivation.repetitions};
  for (Repetition& loop : run.repetitions) --loop.first;
  for (auto step = chain.rbegin() + 1; step != chain.rend(); ++step) {
    const std::vector<Term>& variables = system.clauses.at((*step)->clause).variables;
    Valuation values;
    for (std::size_t i = 0; i < variables.size(); ++i) values[variables[i]] = (*step)->values.at(i);
    run.steps.push_back(blocks.at((*step)->clause).steps(ctx, values)[0]);
  }
  return run;
}

}  // namespace

Transformed<HornSystem, Program> to_program(Context& ctx, const HornSystem& system, const Budget& budget) {
  require_linear(system);
  const auto converted = std::make_shared<const HornProgram>(ctx, system);
  return {
      converted->program(),
      {[converted](const Run& run) { return converted->lift(run); },
       [converted, &ctx, &budget](const Program::Invariant& found, const Interpolate& interpolate) {
         return converted->lift(complete_invariant(ctx, converted->program(), found, interpolate, budget));
       }}};
}

Transformed<Program, HornSystem> to_horn_system(Context& ctx, const Program& program, const Budget& budget) {
  std::vector<Term> state;
  for (const Variable& variable : program.variables) state.push_back(variable.term);
  HornSystem system;
  for (const Program::Location& location : program.locations)
    system.predicates.push_back({location.name, state, location.origin});
  std::vector<Block> blocks;
  for (EdgeId edge = 0; edge < program.edges.size(); ++edge) {
    const Block& block = blocks.emplace_back(ctx, program, edge, budget);
    std::vector<Term> variables = state;
    variables.insert(variables.end(), block.relation().locals().begin(), block.relation().locals().end());
    std::vector<Term> next(state.size());
    std::ranges::transform(state, next.begin(), block.relation().after(ctx));
    system.clauses.push_back({variables,
                              {{block.source(), state}},
                              block.relation().guard(),
                              {{block.target(), next}},
                              program.edges[edge].origin});
  }
  system.clauses.push_back({state, {}, kTrue, {{program.initial, state}}});
  for (LocationId location = 0; location < program.locations.size(); ++location) {
    if (program.locations[location].error)
      system.clauses.push_back({state, {{location, state}}, kTrue, std::nullopt});
  }
  return {system,
          {[&ctx, system, blocks](const Derivation& derivation) {
             return lift_derivation(ctx, system, blocks, derivation);
           },
           [](const HornSystem::Invariant& model, const Interpolate& /*interpolate*/) {
             Program::Invariant invariant;
             for (LocationId location = 0; location < model.definitions.size(); ++location)
               invariant.at[location] = model.definitions[location];
             return invariant;
           }}};
}

}  // namespace hone
