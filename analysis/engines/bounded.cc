// Bounded model checking (Biere et al., TACAS 1999) and k-induction (Sheeran et al., FMCAD 2000). `runs_`
// unfolds the program from its start, for counterexamples and for the base case. `paths_` unfolds it from
// everywhere, for the inductive step. States are made to differ only where a model repeats one, as in Eén and
// Sörensson's temporal induction.

#include "hone/analysis/engines/bounded.h"

#include <set>

#include "hone/analysis/engines/detail/closure.h"
#include "hone/analysis/engines/detail/decide.h"
#include "hone/core/passes/blocks.h"
#include "hone/core/unfolding.h"

namespace hone {
namespace {

using detail::is_satisfiable;

std::vector<Unfolding::Step> steps_of(const Program& blocks) {
  std::vector<Unfolding::Step> steps;
  for (const Program::Edge& edge : blocks.edges)
    steps.push_back({edge.source, edge.target, relation_of(edge)});
  return steps;
}

std::vector<LocationId> sources_of(const Program& blocks) {
  std::set<LocationId> sources;
  for (const Program::Edge& edge : blocks.edges) sources.insert(edge.source);
  return {sources.begin(), sources.end()};
}

/// An unfolding, and a solver that knows its definitions.
struct Unrolled {
  Unrolled(Backend& backend, const Program& blocks, std::span<const LocationId> starts)
      : unfolding(backend.ctx(), blocks.variables, steps_of(blocks), starts, Unfolding::Rewriting::Simplify),
        solver(backend.make_solver()) {}

  void extend_to(std::size_t depth, const Budget& budget) {
    while (unfolding.depth() < depth) {
      budget.poll();
      solver->add(unfolding.extend());
    }
  }

  bool admits(Term formula) const { return !formula.is_false() && is_satisfiable(*solver, {&formula, 1}); }

  Unfolding unfolding;
  std::unique_ptr<Solver> solver;
};

class BoundedEngine final : public Engine<Program> {
 public:
  BoundedEngine(Backend& backend, const Program& blocks, BoundedOptions options)
      : backend_(backend),
        ctx_(backend.ctx()),
        blocks_(blocks),
        options_(options),
        runs_(backend, blocks, {&blocks.initial, 1}),
        paths_(backend, blocks, sources_of(blocks)),
        nowhere_(blocks.locations.size(), kFalse) {
    for (const Program::Location& location : blocks.locations)
      no_error_.push_back(Term::truth(!location.error));
    claims_ = no_error_;
    for (const Program::Edge& edge : blocks.edges) {
      if (const Relation& step = relation_of(edge); blocks.locations[edge.target].error && is_test(step))
        claims_[edge.source] = ctx_.all({claims_[edge.source], ctx_.negate(step.guard())});
    }
  }

  Result<Program> check() override {
    const auto deepest = static_cast<std::uint32_t>(
        options_.max_depth == 0 ? Induction::kMaxDepth
                                : std::min<std::size_t>(options_.max_depth, Induction::kMaxDepth));
    while (!proof_) {
      if (auto run = find_counterexample()) return Unsafe<Run>{std::move(*run)};
      proof_ = find_proof();
      if (proof_) break;
      if (depth_ == deepest) return detail::too_deep(depth_);
      // Depths are taken in growing batches, since one query for many costs little more than for one.
      constexpr std::uint32_t batch_divisor = 6;
      depth_ = std::min(deepest, depth_ + 1 + (depth_ / batch_divisor));
      backend_.stats().counts["bounded.depth"] = depth_;
    }
    return Safe<Program::Invariant>{invariant(*proof_)};
  }

 private:
  bool is_test(const Relation& step) const {
    const std::vector<Term> read = variables_of(ctx_, step.guard());
    return std::ranges::find_first_of(read, step.locals()) == read.end();
  }

  std::optional<Run> find_counterexample() {
    runs_.extend_to(depth_, backend_.budget());
    std::vector<Term> errors;
    for (std::size_t layer = checked_; layer <= depth_; ++layer)
      errors.push_back(runs_.unfolding.violates(layer, no_error_));
    if (runs_.admits(ctx_.any(errors))) {
      Evaluator model = model_of(ctx_, *runs_.solver);
      const auto first = std::ranges::find_if(errors, [&](Term error) { return model.holds(error); });
      return runs_.unfolding.run_to(checked_ + (first - errors.begin()), model);
    }
    runs_.solver->add(ctx_.negate(ctx_.any(errors)));
    checked_ = depth_ + 1;
    return std::nullopt;
  }

  std::optional<Induction> find_proof() {
    const Term goes_on = runs_.unfolding.violates(depth_, nowhere_);
    // Finding a long run is about as hard as finding a counterexample, so it is not asked for each time.
    if (goes_on.is_false() || depth_ >= next_end_check_ || depth_ == options_.max_depth) {
      if (!runs_.admits(goes_on)) return Induction{depth_, Induction::Step::NoLongerRun};
      next_end_check_ = 2 * depth_;
    }
    if (!options_.induction || !step_holds()) return std::nullopt;
    return Induction{depth_, simple_paths_ ? Induction::Step::SimplePaths : Induction::Step::AllPaths};
  }

  bool step_holds() {
    paths_.extend_to(depth_, backend_.budget());
    for (; assumed_ < depth_; ++assumed_)
      paths_.solver->add(ctx_.negate(paths_.unfolding.violates(assumed_, claims_)));
    const Term broken = paths_.unfolding.violates(depth_, claims_);
    while (paths_.admits(broken)) {
      const std::vector<Term> repeats = repeated_states();
      if (repeats.empty()) return false;
      paths_.solver->add(ctx_.negate(ctx_.any(repeats)));
      simple_paths_ = true;
    }
    return true;
  }

  std::vector<Term> repeated_states() {
    Evaluator model = model_of(ctx_, *paths_.solver);
    std::map<std::vector<Value>, std::size_t> last_seen;
    std::vector<Term> repeats;
    for (std::size_t layer = 0; layer < depth_; ++layer) {
      for (const auto& [location, frame] : paths_.unfolding.layer(layer)) {
        if (!model.holds(frame.reached)) continue;
        std::vector<Value> state{Value(location)};
        for (const Term value : frame.values) state.push_back(model(value));
        const auto [seen, added] = last_seen.try_emplace(std::move(state), layer);
        if (!added) repeats.push_back(paths_.unfolding.repeats(std::exchange(seen->second, layer), layer));
      }
    }
    return repeats;
  }

  Program::Invariant invariant(Induction induction) {
    const bool bounded = induction.step == Induction::Step::NoLongerRun;
    if (options_.plain_invariant && !induction.is_plain()) {
      if (!closure_) closure_.emplace(backend_, blocks_, bounded);
      return closure_->invariant();
    }
    Program::Invariant result{.induction = induction};
    for (LocationId location = 0; location < claims_.size(); ++location)
      result.at[location] = (bounded ? no_error_ : claims_)[location];
    return result;
  }

  Backend& backend_;
  Context& ctx_;
  Program blocks_;
  BoundedOptions options_;
  Unrolled runs_;
  Unrolled paths_;
  std::vector<Term> nowhere_;  // These three have a formula for each location.
  std::vector<Term> no_error_;
  std::vector<Term> claims_;
  std::uint32_t depth_ = 1;
  std::uint32_t next_end_check_ = 2;
  std::size_t checked_ = 0;
  std::size_t assumed_ = 0;
  bool simple_paths_ = false;
  std::optional<Induction> proof_;
  std::optional<detail::Closure> closure_;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_bounded_engine(Backend& backend, const Program& blocks,
                                                     BoundedOptions options) {
  return std::make_unique<BoundedEngine>(backend, blocks, options);
}

}  // namespace hone
