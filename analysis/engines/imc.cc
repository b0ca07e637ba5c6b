// McMillan, "Interpolation and SAT-based model checking" (CAV 2003). An interpolant between one step from the
// frontier and the ways to fail within `depth_` more is the next frontier. Once that adds nothing, what has
// been reached is inductive. If the frontier can fail and is not the initial one, the depth was too small.

#include "hone/analysis/engines/imc.h"

#include "hone/analysis/engines/detail/decide.h"
#include "hone/core/encoding.h"
#include "hone/core/specialise.h"
#include "hone/core/unroller.h"
#include "hone/solver/interpolation.h"

namespace hone {
namespace {

using detail::is_satisfiable;

/// Its first choice is the transition.
Block any_transition(Context& ctx, const TransitionSystem& system, const Budget& budget) {
  std::vector<Stmt> branches;
  for (const TransitionSystem::Transition& transition : system.transitions)
    branches.push_back(transition.statement);
  Program loop{system.variables, {{"running"}}, {}};
  loop.add_edge(0, 0, Stmt::sequence({Stmt::choice(std::move(branches)), Stmt::assume(system.constraint)}));
  return {ctx, loop, 0, budget};
}

class ImcEngine final : public Engine<TransitionSystem> {
 public:
  ImcEngine(Backend& backend, const TransitionSystem& system, std::size_t max_depth)
      : backend_(backend),
        ctx_(backend.ctx()),
        max_depth_(max_depth),
        variables_(system.variables),
        init_(ctx_.all({system.init, system.constraint})),
        bad_(system.bad),
        block_(any_transition(ctx_, system, backend.budget())),
        step_(specialise(ctx_, block_.relation())),
        unroller_(ctx_),
        interpolator_(backend),
        solver_(backend.make_solver()),
        reached_{init_} {}

  Result<TransitionSystem> check() override {
    while (steps_.empty()) {
      if (admits(unroller_.timed(ctx_.all({init_, bad_})))) return Unsafe<Run>{read_run()};
      deepen();
    }
    for (;;) {
      const Term image = ctx_.all({unroller_.timed_at(reached_.back(), 0), steps_[0]});
      if (admits(ctx_.all({image, failure_}))) {
        if (reached_.size() == 1) return Unsafe<Run>{read_run()};
        if (steps_.size() == max_depth_) return detail::too_deep(max_depth_);
        deepen();
        continue;
      }
      const auto interpolant = interpolator_.binary(image, failure_);
      if (!interpolant) return Unknown{"no progress: an image has no interpolant that can be found"};
      const Term frontier = unroller_.untimed(*interpolant);
      if (!admits(ctx_.all({frontier, ctx_.negate(ctx_.any(reached_))})))
        return Safe<TransitionSystem::Invariant>{{ctx_.any(reached_)}};
      reached_.push_back(frontier);
    }
  }

 private:
  bool admits(Term formula) { return is_satisfiable(*solver_, {&formula, 1}); }

  void deepen() {
    steps_.push_back(unroller_.append(step_.relation));
    failure_ = kFalse;
    for (std::size_t position = steps_.size(); position > 0; --position) {
      failure_ = ctx_.any({unroller_.timed_at(bad_, position), failure_});
      if (position > 1) failure_ = ctx_.all({steps_[position - 1], failure_});
    }
    reached_.resize(1);
    backend_.stats().counts["imc.depth"] = steps_.size();
  }

  Run read_run() {
    Evaluator model = model_of(ctx_, *solver_);
    Run run;
    for (const Variable& variable : variables_)
      run.initial.push_back(model(unroller_.timed_at(variable.term, 0)));
    for (std::size_t position = 0; !model.holds(unroller_.timed_at(bad_, position)); ++position) {
      Valuation values;
      for (const Variable& variable : variables_)
        values[variable.term] = model(unroller_.timed_at(variable.term, position));
      for (const Term local : step_.relation.locals()) values[local] = model(unroller_.copy(local, position));
      step_.restore(ctx_, values);
      const std::vector<Value> choices = block_.steps(ctx_, values).at(0).choices;
      run.steps.push_back({static_cast<std::uint32_t>(choices.at(0).number().to_int64().value_or(0)),
                           {choices.begin() + 1, choices.end()}});
    }
    return run;
  }

  Backend& backend_;
  Context& ctx_;
  std::size_t max_depth_;
  std::vector<Variable> variables_;
  Term init_;
  Term bad_;
  Block block_;
  Specialised step_;
  Unroller unroller_;
  Interpolator interpolator_;
  std::unique_ptr<Solver> solver_;
  std::vector<Term> steps_;
  Term failure_;  // From position 1, a bad state is reached within the steps.
  std::vector<Term> reached_;
};

}  // namespace

std::unique_ptr<Engine<TransitionSystem>> make_imc_engine(Backend& backend, const TransitionSystem& system,
                                                          std::size_t max_depth) {
  return std::make_unique<ImcEngine>(backend, system, max_depth);
}

}  // namespace hone
