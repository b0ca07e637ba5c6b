#include "hone/checkers/portfolio/attempt.h"
#include "hone/core/passes/liveness_to_safety.h"

namespace hone::detail {
namespace {

/// An attempt on the result of a pass, which it owns.
class Reduced {
 public:
  Reduced(Transformed<Program, Program> pass, Backend& backend)
      : form_(std::move(pass.form)), lift_(std::move(pass.lift)), routes_(form_, backend) {}

  Proposal run(const EngineContext& context) {
    if (!attempt_) attempt_ = make_attempt(form_, routes_, context);
    Proposal proposal = attempt_->run();
    proposal.evidence = [inner = proposal.evidence,
                         lift = lift_](const Interpolate& interpolate) -> Evidence {
      const Evidence found = inner(interpolate);
      if (const auto* run = std::get_if<Run>(&found)) return lift.counterexample(*run);
      return lift.invariant(std::get<Program::Invariant>(found), interpolate);
    };
    return proposal;
  }

 private:
  Form form_;
  Lift<Program, Program> lift_;
  Routes routes_;
  std::optional<Attempt> attempt_;
};

}  // namespace

Attempt make_reduced_attempt(const Program& program, const EngineContext& context) {
  struct State {
    std::optional<Reduced> reduced;
    std::uint32_t most = 0;
  };
  const auto run = [&program, context, state = std::make_shared<State>()] {
    const Settings& settings = context.options.settings();
    const bool counts = settings.liveness.reduction != LivenessOptions::Reduction::ToSafety;
    for (;; state->reduced.reset(), state->most += 1 + state->most / 2) {
      if (!state->reduced)
        state->reduced.emplace(
            counts ? k_liveness(program, state->most) : liveness_to_safety(context.backend.ctx(), program),
            context.backend);
      Proposal proposal = state->reduced->run(context);
      if (!counts && proposal.verdict == Verdict::Safe)
        return Proposal{Verdict::Unknown,
                        "no progress: no state repeats on an accepting cycle, which is no proof"};
      if (!counts || proposal.verdict != Verdict::Unsafe) return proposal;
      if (settings.max_depth != 0 && state->most >= settings.max_depth)
        return Proposal{Verdict::Unknown,
                        "no verdict within " + std::to_string(state->most) + " accepting steps"};
    }
  };
  return {run, [] { return std::string(); }};
}

}  // namespace hone::detail
