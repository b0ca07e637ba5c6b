// Bradley's IC3, with the queue of obligations of Eén, Mishchenko and Brayton's PDR. `block_all` works the
// queue off, and `propagate` moves lemmas up until two frames are equal. `Frames` asks the solvers and lifts
// their models; `Generaliser` makes the lemmas, and blocks the counterexamples to generalisation of Hassan,
// Bradley and Somenzi. As in rIC3, its effort grows with how often an obligation has come back.

#include <cmath>
#include <deque>
#include <set>

#include <absl/container/flat_hash_set.h>

#include "hone/analysis/engines/bits/detail/ic3_generaliser.h"
#include "hone/analysis/engines/bits/detail/internal_signals.h"
#include "hone/analysis/engines/bits/detail/simulator.h"
#include "hone/analysis/engines/bits/engines.h"

namespace hone::bits {
namespace {

struct Obligation {
  Step step;
  Obligation* successor;  ///< None if the step is bad.
  std::size_t depth;      ///< The steps from it to the bad one.
  std::size_t number;
  std::size_t frame;
  double visits = 0;  ///< They fade as it moves up.
};

struct ByUrgency {
  bool operator()(const Obligation* a, const Obligation* b) const {
    return std::tuple(a->frame, b->depth, a->step.cube.size(), b->number) <
           std::tuple(b->frame, a->depth, b->step.cube.size(), a->number);
  }
};

class Ic3 final : public Engine<Netlist> {
 public:
  Ic3(Session& session, Netlist netlist, const BitOptions& options, MakeSatSolver general_solver,
      Lemmas lemmas)
      : session_(session),
        lemmas_(std::move(lemmas)),
        netlist_(std::move(netlist)),
        options_(options),
        cnf_(netlist_, netlist_.aig, true, session.budget,
             options.uses_signals ? add_internal_signals(netlist_, session.budget) : std::vector<Latch>()),
        frames_(session, cnf_, options.ic3_uses_cadical ? std::move(general_solver) : nullptr,
                options.localises && !options.uses_signals) {}

  Result<Netlist> check() override {
    while (true) {
      if (is_propagating_) {
        if (const std::optional<std::size_t> closed = propagate()) return Safe<Proof>{invariant(*closed)};
      } else if (!offered_.empty()) {
        try_offer();
      } else if (const Obligation* start = block_all()) {
        if (std::optional<Result<Netlist>> result = follow(*start)) return std::move(*result);
      } else if (std::optional<Step> bad = frames_.find_bad()) {
        enqueue(std::move(*bad), nullptr, frames_.top());
      } else {
        propagated_ = std::max<std::size_t>(frames_.take_lowest_changed(), 1);
        frames_.add_frame();
        is_propagating_ = true;
        session_.stats.counts["bits.frames"] = frames_.top();
      }
    }
  }

 private:
  void enqueue(Step step, Obligation* successor, std::size_t frame) {
    const std::size_t depth = successor == nullptr ? 0 : successor->depth + 1;
    queue_.insert(&obligations_.emplace_back(
        Obligation{std::move(step), successor, depth, obligations_.size(), frame}));
  }

  void move_up(Obligation& obligation, std::size_t frame) {
    queue_.erase(&obligation);
    obligation.visits *= std::pow(0.6, static_cast<double>(frame - obligation.frame));
    obligation.frame = frame;
    queue_.insert(&obligation);
  }

  Generaliser::Effort effort_for(const Obligation& obligation) const {
    using Kind = BitOptions::Generalisation;
    if (options_.generalisation != Kind::Adaptive) return {options_.generalisation == Kind::Blocking ? 3 : 0};
    double visits = 0;
    const Obligation* above = obligation.successor;
    for (int i = 0; i < 3 && above != nullptr; ++i, above = above->successor)
      visits = std::max(visits, above->visits);
    if (visits < 10) return {};
    if (visits < 40) return {1 + static_cast<int>(visits / 10)};
    return {5, 5 + static_cast<int>(2 * std::cbrt(visits - 40))};
  }

  /// Returns an obligation that has initial states, if it meets one.
  const Obligation* block_all() {
    while (!queue_.empty() && (*queue_.begin())->frame <= frames_.top()) {
      Obligation& obligation = **queue_.begin();
      const Cube& cube = obligation.step.cube;
      if (obligation.frame == 0 || frames_.is_initial(cube)) return &obligation;
      if (const std::optional<std::size_t> frame = frames_.excluding(obligation.frame, cube)) {
        move_up(obligation, *frame + 1);
        continue;
      }
      ++obligation.visits;
      if (options_.generalisation != BitOptions::Generalisation::Adaptive && obligation.visits > 20) {
        queue_.erase(&obligation);
      } else if (frames_.is_blocked(obligation.frame, cube, true)) {
        move_up(obligation, generaliser_.learn(obligation.frame, cube, effort_for(obligation)) + 1);
        ++session_.stats.counts["bits.lemmas"];
      } else {
        enqueue(frames_.predecessor(cube), &obligation, obligation.frame - 1);
      }
    }
    return nullptr;
  }

  /// Returns a frame that has become equal to the next.
  std::optional<std::size_t> propagate() {
    for (; propagated_ < frames_.top(); ++propagated_) {
      std::vector<Frames::Lemma> lemmas = frames_.lemmas(propagated_);
      std::ranges::sort(lemmas, {}, [](const Frames::Lemma& lemma) {
        return std::pair(lemma.cube.size(), lemma.signature);
      });
      for (const Frames::Lemma& lemma : lemmas) {
        if (!frames_.excluding(propagated_ + 1, lemma.cube) &&
            frames_.is_blocked(propagated_ + 1, lemma.cube, false))
          frames_.add(propagated_ + 1, frames_.core(lemma.cube));
      }
      if (frames_.lemmas(propagated_).empty()) return propagated_;
    }
    frames_.take_lowest_changed();
    is_propagating_ = false;
    trade_lemmas();
    return std::nullopt;
  }

  /// Those that have come up to the top are the likeliest to hold for ever. Each is sent with a zero after
  /// it.
  void trade_lemmas() {
    Lits numbers;
    for (const Frames::Lemma& lemma : frames_.lemmas(frames_.top())) {
      if (lemma.cube.empty() || !cnf_.is_latch(var_of(lemma.cube.back())) ||
          !traded_.insert(lemma.cube).second)
        continue;
      numbers.insert(numbers.end(), lemma.cube.begin(), lemma.cube.end());
      numbers.push_back(kZero);
    }
    if (!numbers.empty()) lemmas_.send_numbers(numbers);
    Cube cube;
    for (const Lit lit : lemmas_.receive_numbers()) {
      if (cnf_.is_latch(var_of(lit))) cube.push_back(lit);
      if (lit != kZero) continue;
      if (traded_.insert(cube).second) offered_.push_back(cube);
      cube.clear();
    }
  }

  void try_offer() {
    const Cube& cube = offered_.front();
    const std::size_t top = frames_.top();
    if (!frames_.is_initial(cube) && !frames_.excluding(top, cube) && frames_.is_blocked(top, cube, true)) {
      frames_.add(top, frames_.core(cube));
      ++session_.stats.counts["lemmas.received"];
    }
    offered_.pop_front();
  }

  Proof invariant(std::size_t frame) {
    std::vector<Cube> cubes;
    for (; frame <= frames_.top(); ++frame) {
      for (const Frames::Lemma& lemma : frames_.lemmas(frame)) cubes.push_back(lemma.cube);
    }
    session_.stats.counts["bits.invariant"] = cubes.size();
    return invariant_of(std::move(cubes), cnf_, netlist_);
  }

  /// Nothing if the run was spurious, and latches or constraints have been revealed.
  std::optional<Result<Netlist>> follow(const Obligation& start) {
    Counterexample run;
    for (const Latch& latch : cnf_.latches) run.start.push_back(latch.reset.value_or(false));
    std::vector<const Lits*> given;
    for (const Obligation* at = &start; at != nullptr; at = at->successor) {
      given.push_back(&at->step.given);
      Bits& inputs = run.inputs.emplace_back(cnf_.inputs.size());
      for (const Lit lit : at->step.given) {
        if (cnf_.is_input(var_of(lit))) inputs[var_of(lit) - var_of(cnf_.inputs[0])] = !is_negated(lit);
      }
    }
    for (const Lits* part : {&start.step.cube, given[0]}) {
      for (const Lit lit : *part) {
        if (cnf_.is_latch(var_of(lit)) && !cnf_.latch(lit).reset)
          run.start[var_of(lit) - 1] = !is_negated(lit);
      }
    }
    Lits wrong;
    Lits broken;
    const auto compare = [&](std::size_t time, const Simulator& simulator) {
      for (std::size_t i = 0; i < cnf_.constraints.size(); ++i) {
        if (!simulator.bit(netlist_.constraints[i])) broken.push_back(cnf_.constraints[i]);
      }
      std::ranges::copy_if(*given[time], std::back_inserter(wrong), [&](Lit lit) {
        return cnf_.is_latch(var_of(lit)) &&
               simulator.bit(netlist_.latches[var_of(lit) - 1].lit) == is_negated(lit);
      });
    };
    if (replay(
            netlist_, run, true, [](std::size_t /*time*/, std::size_t /*input*/) { return false; }, compare)
            .reaches_bad)
      return Unsafe<Counterexample>{std::move(run)};
    const auto revealed = std::ranges::count_if(wrong, [&](Lit lit) { return frames_.reveal(var_of(lit)); }) +
                          std::ranges::count_if(broken, [&](Lit lit) { return frames_.assume(lit); });
    if (revealed == 0) return Unknown{"no progress: the property depends on the contents of a large array"};
    session_.stats.counts["bits.revealed"] += revealed;
    queue_.clear();
    obligations_.clear();
    return std::nullopt;
  }

  Session& session_;
  Lemmas lemmas_;
  absl::flat_hash_set<Cube> traded_;
  std::deque<Cube> offered_;
  Netlist netlist_;
  BitOptions options_;
  Cnf cnf_;
  Frames frames_;
  Generaliser generaliser_{frames_};
  std::deque<Obligation> obligations_;
  std::set<Obligation*, ByUrgency> queue_;
  bool is_propagating_ = false;
  std::size_t propagated_ = 1;
};

}  // namespace

std::unique_ptr<Engine<Netlist>> make_ic3(Session& session, Netlist netlist, const BitOptions& options,
                                          MakeSatSolver general_solver, Lemmas lemmas) {
  return std::make_unique<Ic3>(session, std::move(netlist), options, std::move(general_solver),
                               std::move(lemmas));
}

}  // namespace hone::bits
