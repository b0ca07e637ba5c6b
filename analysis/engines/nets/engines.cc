#include "hone/analysis/engines/nets/engines.h"

#include "hone/analysis/engines/nets/state_equation.h"
#include "hone/analysis/engines/nets/stubborn_search.h"
#include "hone/analysis/engines/nets/walks.h"

namespace hone::nets {
namespace {

class WalkEngine : public Engine<TransitionSystem> {
 public:
  WalkEngine(Session& session, const TransitionSystem& system, std::uint64_t seed)
      : net_(session.ctx, system),
        bad_{system.bad},
        chooser_(net_.transitions.size(), seed),
        walks_(TokenGame(session.ctx, net_), std::array{&bad_}, chooser_, session.budget) {}

  Result<TransitionSystem> check() override {
    constexpr std::size_t most_walks = 2000;
    while (!walks_.is_done() && done_ < most_walks) walks_.walk(Walks::length_of(++done_));
    return outcome("no progress: no random walk violates the property");
  }

 protected:
  Result<TransitionSystem> outcome(const char* otherwise) const {
    if (bad_.run) return Unsafe<Run>{net_.run_of(*bad_.run)};
    return Unknown{otherwise};
  }
  const CounterSystem& net() const { return net_; }
  Walks& walks() { return walks_; }

 private:
  CounterSystem net_;
  Target bad_;
  Chooser chooser_;
  Walks walks_;
  std::size_t done_ = 0;
};

class StateEquationEngine final : public WalkEngine {
 public:
  StateEquationEngine(Backend& backend, const TransitionSystem& system, std::uint64_t seed)
      : WalkEngine(backend.session(), system, seed), equation_(backend, system, net()), bad_(system.bad) {}

  Result<TransitionSystem> check() override {
    const auto [invariant, counts] = equation_.examine(bad_);
    if (invariant) return Safe<TransitionSystem::Invariant>{{*invariant}};
    walks().follow(counts);
    return outcome("no progress: the state equation has a solution, which no run was found to follow");
  }

 private:
  StateEquation equation_;
  Term bad_;
};

class StubbornEngine final : public Engine<TransitionSystem> {
 public:
  StubbornEngine(Session& session, const TransitionSystem& system)
      : net_(session.ctx, system), search_(session.ctx, net_, system.bad, session.budget) {}

  Result<TransitionSystem> check() override { return search_.check(); }

 private:
  CounterSystem net_;
  StubbornSearch search_;
};

}  // namespace

std::unique_ptr<Engine<TransitionSystem>> make_stubborn_engine(Session& session,
                                                               const TransitionSystem& system) {
  return std::make_unique<StubbornEngine>(session, system);
}

std::unique_ptr<Engine<TransitionSystem>> make_walk_engine(Session& session, const TransitionSystem& system,
                                                           std::uint64_t seed) {
  return std::make_unique<WalkEngine>(session, system, seed);
}

std::unique_ptr<Engine<TransitionSystem>> make_state_equation_engine(Backend& backend,
                                                                     const TransitionSystem& system,
                                                                     std::uint64_t seed) {
  return std::make_unique<StateEquationEngine>(backend, system, seed);
}

}  // namespace hone::nets
