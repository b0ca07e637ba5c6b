// Bounded model checking that learns shortcuts, after Frohn and Giesl, "Integrating loop acceleration into
// bounded model checking" (FM 2024). At each depth it looks for an error, and then for a run that ends in a
// way through an edge that it has not seen yet. The cycles at the end of that run are accelerated, and become
// further steps.

#include "hone/analysis/engines/acceleration.h"

#include <algorithm>

#include "hone/analysis/engines/detail/decide.h"
#include "hone/analysis/engines/detail/moves.h"
#include "hone/core/unfolding.h"

namespace hone {
namespace {

using detail::Move;
using Cycle = std::vector<const Move*>;

class AccelerationEngine final : public Engine<Program> {
 public:
  AccelerationEngine(Backend& backend, const Program& program, std::size_t max_depth)
      : backend_(backend),
        ctx_(backend.ctx()),
        program_(program),
        max_depth_(max_depth),
        moves_(backend, program),
        ways_(program.edges.size()) {}

  Result<Program> check() override {
    constexpr std::size_t most_idle_depths = 8;
    constexpr std::size_t most_lessons_at_a_depth = 6;
    while (depth_ <= last_lesson_ + most_idle_depths) {
      unfold();
      if (auto run = find(1, [&](LocationId at) { return at < novel() && program_.locations[at].error; }))
        return Unsafe<Run>{expanded(*run)};
      const auto run = lessons_ < most_lessons_at_a_depth
                           ? find(
                                 depth_, [&](LocationId at) { return at == novel(); })
                           : std::nullopt;
      if (run) {
        learn(*run);
        ++lessons_;
        continue;
      }
      if (depth_ == max_depth_) return detail::too_deep(depth_);
      if (const auto any = find(depth_, [&](LocationId at) { return at != novel(); })) learn(*any);
      lessons_ = 0;
      ++depth_;
    }
    return Unknown{"no progress: there are no more loops to accelerate"};
  }

 private:
  /// Where a step leads that takes an edge in a new way.
  LocationId novel() const { return static_cast<LocationId>(program_.locations.size()); }

  void note_lesson() {
    unfolding_.reset();
    last_lesson_ = depth_;
  }

  void unfold() {
    if (!unfolding_) {
      std::vector<Unfolding::Step> steps;
      step_moves_.clear();
      const auto offer = [&](const Move& move, LocationId target, Term guard) {
        Move guarded = move;
        guarded.guard = guard;
        steps.push_back({move.source, target, moves_.relation(guarded)});
        step_moves_.push_back(&move);
      };
      for (EdgeId id = 0; id < program_.edges.size(); ++id) {
        const Move& edge = moves_.of_edge(id);
        if (program_.locations[edge.source].error) continue;
        std::vector<Term> unseen{edge.guard};
        for (const auto& [guard, way] : ways_[id]) unseen.push_back(ctx_.negate(guard));
        offer(edge, edge.target, edge.guard);
        offer(edge, novel(), ctx_.all(unseen));
      }
      for (const Move* loop : loops_) offer(*loop, loop->target, loop->guard);
      unfolding_.emplace(ctx_, program_.variables, std::move(steps), std::span(&program_.initial, 1),
                         Unfolding::Rewriting::Simplify);
      solver_ = backend_.make_solver();
    }
    while (unfolding_->depth() < depth_) solver_->add(unfolding_->extend());
  }

  /// The rounds of a loop can multiply variables, and a solver may then never answer.
  Answer check_in_time(Term formula) {
    constexpr double patience = 4;
    std::optional<Answer> answer;
    // A worker that waits for its turn uses up the slice, but none of the patience.
    for (double spent = 0; !answer;) {
      if (spent > patience) throw Unsupported("accelerated loops that the solver takes too long over");
      const Stopwatch stopwatch(spent);
      backend_.budget().within(loops_.empty() ? Seconds::max() : Seconds(patience + 1),
                               [&] { answer = solver_->check({formula}); });
    }
    return *answer;
  }

  /// A run of `steps` or more moves that ends at a wanted location.
  std::optional<Run> find(std::size_t steps, absl::FunctionRef<bool(LocationId)> wanted) {
    std::vector<Term> elsewhere;
    for (LocationId at = 0; at <= novel(); ++at) elsewhere.push_back(Term::truth(!wanted(at)));
    std::vector<Term> ends;
    for (std::size_t layer = steps; layer <= depth_; ++layer)
      ends.push_back(unfolding_.value().violates(layer, elsewhere));
    if (check_in_time(ctx_.any(ends)) != Answer::Sat) return std::nullopt;
    Evaluator model = model_of(ctx_, *solver_);
    const auto first = std::ranges::find_if(ends, [&](Term end) { return model.holds(end); });
    return unfolding_.value().run_to(steps + (first - ends.begin()), model);
  }

  const Move* way_of(const Move& move, std::span<const Value> state, std::span<const Value> locals) {
    if (!move.round.empty()) return &move;
    Valuation values;
    for (std::size_t i = 0; i < state.size(); ++i) values.emplace(program_.variables[i].term, state[i]);
    for (std::size_t i = 0; i < locals.size(); ++i) values.emplace(move.locals[i], locals[i]);
    const Term guard = moves_.way_through(move, values);
    const Move*& way = ways_[move.edge][guard];
    if (way == nullptr) {
      way = &moves_.restricted(move, guard);
      note_lesson();
    }
    return way;
  }

  void learn(const Run& run) {
    Cycle taken;
    std::vector<std::span<const Value>> states;
    std::span<const Value> state = run.initial;
    for (const Run::Step& step : run.steps) {
      taken.push_back(way_of(*step_moves_[step.edge], state, step.choices));
      states.push_back(std::exchange(state, std::span(step.choices).first(state.size())));
    }
    accelerate_endings(taken, states);
    // With each loop as one move, what is around it can repeat too.
    Cycle folded;
    std::vector<std::span<const Value>> folded_states;
    for (std::size_t i = 0; i < taken.size(); ++i) {
      const auto loop = tried_.find({taken[i]});
      const Move* move = loop != tried_.end() && loop->second != nullptr ? loop->second : taken[i];
      if (!folded.empty() && folded.back() == move) continue;
      folded.push_back(move);
      folded_states.push_back(states[i]);
    }
    accelerate_endings(folded, folded_states);
  }

  void accelerate_endings(const Cycle& path, std::span<const std::span<const Value>> states) {
    constexpr std::size_t longest_cycle = 12;
    for (std::size_t length = 1; length <= std::min(longest_cycle, path.size()); ++length) {
      const Cycle cycle(path.end() - static_cast<std::ptrdiff_t>(length), path.end());
      if (std::ranges::count(cycle, cycle[0]) > 1) return;
      const bool is_loop = length == 1 && !cycle[0]->round.empty();
      if (is_loop || cycle[0]->source != cycle.back()->target || tried_.contains(cycle)) continue;
      const Move* loop = moves_.accelerated(cycle, states[path.size() - length]);
      tried_.emplace(cycle, loop);
      if (loop == nullptr) continue;
      loops_.push_back(loop);
      note_lesson();
    }
  }

  Run expanded(const Run& of_moves) const {
    Run run{of_moves.initial, {}};
    std::vector<Value> state = run.initial;
    for (const Run::Step& step : of_moves.steps)
      moves_.write(*step_moves_[step.edge], state, step.choices, run);
    return run;
  }

  Backend& backend_;
  Context& ctx_;
  Program program_;
  std::size_t max_depth_;
  detail::Moves moves_;
  std::vector<std::map<Term, const Move*>> ways_;  // For each edge, by their guards.
  std::map<Cycle, const Move*> tried_;
  std::vector<const Move*> loops_;
  std::optional<Unfolding> unfolding_;
  std::vector<const Move*> step_moves_;
  std::unique_ptr<Solver> solver_;
  std::size_t depth_ = 1;
  std::size_t last_lesson_ = 0;
  std::size_t lessons_ = 0;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_acceleration_engine(Backend& backend, const Program& program,
                                                          std::size_t max_depth) {
  return std::make_unique<AccelerationEngine>(backend, program, max_depth);
}

}  // namespace hone
