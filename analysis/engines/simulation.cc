// Concrete execution, steered as a fuzzer is. A walk that takes an edge for the first time, or more often
// than any before, leaves a waypoint from which later walks start. Nothing is recorded on the way: a walk
// follows from its seed, so the one that reaches an error is simply walked again.

#include "hone/analysis/engines/simulation.h"

#include <bit>

#include <absl/strings/str_cat.h>

#include "hone/analysis/engines/detail/run_recorder.h"
#include "hone/analysis/engines/walker.h"

namespace hone {
namespace {

using detail::Walker;

constexpr std::size_t kShortWalk = 2000;
constexpr std::size_t kMostWaypoints = 1000;

/// A walk so far: `moves` calls of `Walker::move` under `seed`, after the legs before it.
struct Leg {
  std::shared_ptr<const Leg> before;
  std::uint64_t seed = 0;
  std::size_t moves = 0;
  std::size_t moves_before = 0;
};

struct Waypoint {
  std::shared_ptr<const Leg> way;
  Walker::Place place;
};

class SimulationEngine final : public Engine<Program> {
 public:
  SimulationEngine(Session& session, Program program, const SimulationOptions& options)
      : session_(session),
        program_(std::move(program)),
        options_(options),
        deepest_(options.max_depth > 0 ? options.max_depth : (options.repetitions ? 50'000'000 : 200'000)),
        walker_(session.ctx, program_, session.budget, options.repetitions),
        random_(options.seed),
        uses_(program_.edges.size()) {}

  Result<Program> check() override {
    const std::size_t patience = options_.max_depth > 0 ? 1000 : 200'000;
    while (!found_) {
      if (!walking_ && idle_walks_++ > patience)
        return Unknown{absl::StrCat("no progress: ", patience, " walks found nothing new")};
      if (!walking_) set_out();
      walk();
    }
    return Unsafe<Run>{record()};
  }

 private:
  struct Uses {
    std::uint64_t walk = 0;
    std::uint32_t now = 0;
    std::uint32_t most = 0;
  };

  /// Short walks and ever longer ones get the same number of moves, as long as the short ones find anything.
  void set_out() {
    ++session_.stats.counts["simulate.walks"];
    ++walks_;
    is_long_ = long_moves_ <= short_moves_;
    leg_ = {nullptr, random_()};
    if (is_long_ && unfinished_ && random_() % 4 != 0) {
      set_out_from(*std::exchange(unfinished_, std::nullopt));
    } else if (waypoints_.empty() || random_() % (is_long_ ? 2 : 4) == 0) {
      walker_.start(leg_.seed);
    } else {
      set_out_from(waypoints_[random_() % waypoints_.size()]);
    }
    limit_ = std::min(is_long_ ? long_limit_ : kShortWalk, deepest_ - leg_.moves_before);
    has_news_ = false;
    walking_ = true;
  }

  void set_out_from(const Waypoint& from) {
    leg_.before = from.way;
    leg_.moves_before = from.way->moves_before + from.way->moves;
    walker_.resume(from.place, leg_.seed);
  }

  void walk() {
    constexpr std::size_t between_polls = 256;
    while (!walker_.is_at_error() && leg_.moves < limit_) {
      if (leg_.moves % between_polls == 0) session_.budget.poll();
      if (has_news_ && walker_.has_choice()) leave_waypoint();
      const Walker::Outcome outcome = walker_.move();
      ++leg_.moves;
      if (outcome == Walker::Outcome::Stuck) break;
      if (outcome == Walker::Outcome::Stepped) count(walker_.last_edge());
    }
    found_ = walker_.is_at_error();
    walking_ = false;
    (is_long_ ? long_moves_ : short_moves_) += leg_.moves * (is_long_ || has_short_news() ? 1 : 8);
    if (!is_long_ && idle_walks_ == 0) last_short_news_ = short_moves_;
    session_.stats.counts["simulate.steps"] += leg_.moves;
    if (!is_long_ || leg_.moves < long_limit_) return;
    long_limit_ *= 4;
    unfinished_ = {std::make_shared<const Leg>(leg_), walker_.place()};
  }

  bool has_short_news() const { return short_moves_ < (4 * last_short_news_) + (20 * kShortWalk); }

  void count(EdgeId edge) {
    Uses& uses = uses_[edge];
    if (std::exchange(uses.walk, walks_) != walks_) uses.now = 0;
    ++uses.now;
    if (!std::has_single_bit(uses.now) || uses.now <= uses.most) return;
    uses.most = uses.now;
    has_news_ = true;
    idle_walks_ = 0;
  }

  void leave_waypoint() {
    has_news_ = false;
    // Each walk from a waypoint would have to be walked again from the start.
    if (leg_.moves_before + leg_.moves > 100 * kShortWalk) return;
    Waypoint here{std::make_shared<const Leg>(leg_), walker_.place()};
    if (waypoints_.size() < kMostWaypoints) {
      waypoints_.push_back(std::move(here));
    } else {
      waypoints_[random_() % kMostWaypoints] = std::move(here);
    }
  }

  Run record() {
    std::vector<const Leg*> legs;
    for (const Leg* leg = &leg_; leg != nullptr; leg = leg->before.get()) legs.push_back(leg);
    walker_.start(legs.back()->seed);
    detail::RunRecorder recorder(walker_.place().values);
    for (auto leg = legs.rbegin(); leg != legs.rend(); ++leg) {
      if (leg != legs.rbegin()) walker_.resume(walker_.place(), (*leg)->seed);
      for (std::size_t i = 0; i < (*leg)->moves; ++i) {
        if (i % kShortWalk == 0) session_.budget.poll();
        walker_.move(&recorder);
      }
    }
    return recorder.finish(options_.repetitions);
  }

  Session& session_;
  Program program_;
  SimulationOptions options_;
  std::size_t deepest_;
  Walker walker_;
  detail::Random random_;
  std::vector<Uses> uses_;
  std::vector<Waypoint> waypoints_;
  std::optional<Waypoint> unfinished_;  // Where the last long walk met its limit.

  Leg leg_;
  std::size_t limit_ = 0;
  bool walking_ = false;
  bool is_long_ = false;
  bool has_news_ = false;
  bool found_ = false;
  std::uint64_t walks_ = 0;
  std::size_t idle_walks_ = 0;
  std::size_t short_moves_ = 0;
  std::size_t last_short_news_ = 0;
  std::size_t long_moves_ = 0;
  std::size_t long_limit_ = 8 * kShortWalk;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_simulation_engine(Session& session, const Program& program,
                                                        const SimulationOptions& options) {
  return std::make_unique<SimulationEngine>(session, program, options);
}

}  // namespace hone
