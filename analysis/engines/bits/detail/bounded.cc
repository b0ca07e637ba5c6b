#include "hone/analysis/engines/bits/detail/unrolling.h"
#include "hone/analysis/engines/bits/engines.h"
#include "hone/core/induction.h"

namespace hone::bits {
namespace {

class BoundedEngine final : public Engine<Netlist> {
 public:
  BoundedEngine(Session& session, Netlist netlist, bool inducts, std::size_t max_depth,
                const MakeSatSolver& make_solver)
      : session_(session),
        netlist_(std::move(netlist)),
        cnf_(netlist_, netlist_.aig, true, session.budget),
        max_depth_(max_depth == 0 ? SIZE_MAX : max_depth),
        base_(session, netlist_, cnf_, true, make_solver()) {
    if (inducts) step_.emplace(session, netlist_, cnf_, false, make_solver());
  }

  Result<Netlist> check() override {
    while (true) {
      session_.budget.poll();
      if (is_inductive_ && safe_states_ >= depth_) return Safe<Proof>{{{}, std::max(depth_, 1U)}};
      if (safe_states_ > 0 && safe_states_ <= Induction::kMaxDepth && base_.has_ended_at(safe_states_))
        return Safe<Proof>{{.depth = static_cast<std::uint32_t>(safe_states_), .runs_end = true}};
      // The base lags behind, since most systems that come here are safe.
      if (step_ && !is_inductive_ && depth_ <= max_depth_ && depth_ <= 2 * safe_states_) {
        is_inductive_ = !step_->bad_at(depth_);
        depth_ += is_inductive_ ? 0 : 1;
        continue;
      }
      if (safe_states_ > max_depth_)
        return Unknown{"no verdict within " + std::to_string(max_depth_) + " steps"};
      if (auto run = base_.bad_at(safe_states_)) return Unsafe<Counterexample>{std::move(*run)};
      session_.stats.counts["bits.depth"] = ++safe_states_;
    }
  }

 private:
  Session& session_;
  Netlist netlist_;
  Cnf cnf_;
  std::size_t max_depth_;
  Unrolling base_;
  std::optional<Unrolling> step_;
  std::size_t safe_states_ = 0;
  std::uint32_t depth_ = 0;
  bool is_inductive_ = false;
};

}  // namespace

std::unique_ptr<Engine<Netlist>> make_bounded(Session& session, Netlist netlist, bool inducts,
                                              std::size_t max_depth, const MakeSatSolver& make_solver) {
  return std::make_unique<BoundedEngine>(session, std::move(netlist), inducts, max_depth, make_solver);
}

}  // namespace hone::bits
