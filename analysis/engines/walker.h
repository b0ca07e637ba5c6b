#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hone/analysis/engines/detail/loop_probe.h"
#include "hone/analysis/engines/detail/run_recorder.h"
#include "hone/analysis/engines/detail/sampler.h"
#include "hone/core/encoding.h"
#include "hone/core/specialise.h"
#include "hone/core/tape.h"

namespace hone::detail {

/// Walks through a program at random. What it does follows from the place and the seed that it starts with.
class Walker {
 public:
  struct Place {
    LocationId location = 0;
    std::vector<Value> values;  ///< For each variable.
  };
  enum class Outcome : std::uint8_t { Stepped, WentBack, Stuck };

  /// The program must outlive it. If it `leaps`, a step may take many more rounds of a loop with it.
  Walker(Context& ctx, const Program& program, const Budget& budget, bool leaps = false);

  void start(std::uint64_t seed);
  void resume(Place place, std::uint64_t seed);
  /// Takes a step. At a dead end it goes back to a recent choice, a few times.
  Outcome move(RunRecorder* recorder = nullptr);

  const Place& place() const { return place_; }
  bool is_at_error() const { return program_.locations[place_.location].error; }
  bool has_choice() const { return exits_[place_.location].has_choice; }
  /// The guards and the values of its steps.
  std::span<const Term> terms() const { return terms_; }
  EdgeId last_edge() const { return last_edge_; }

 private:
  /// A choice that the program makes again and again. In some walks it hardly ever changes, or a loop that
  /// may stop in each round would never go far.
  struct Habit {
    std::uint64_t walk = 0;
    std::uint64_t steadiness = 0;  // It changes once in so many uses.
    Value value;
  };
  /// Terms, and the variables that they read. Their first inputs are the locals.
  struct Code {
    std::vector<std::uint32_t> reads;
    Tape tape;
  };
  struct Step {
    EdgeId edge;
    Block block;
    Specialised simplified;
    std::vector<Habit> habits = {};  // For each local.
    std::vector<std::uint32_t> writes = {};
    std::optional<Code> guard = {};  // Made when they are first needed.
    std::optional<Code> updates = {};
    std::optional<Run::Step> always = {};  // What it is in every run, if it makes no choice.
  };
  struct Exits {
    std::vector<Step> steps;
    Habit first;
    bool has_choice = false;
  };
  struct ChoicePoint {
    LocationId location;
    std::size_t steps;
    std::size_t overwritten;
  };

  std::vector<Term> add_steps(const Budget& budget);
  Code compile(const Relation& relation, std::span<const Term> outputs) const;
  Tape& run(Code& code, const Step& step);
  bool is_due(Habit& habit, bool anew);
  bool is_enabled(Step& step, bool anew);
  bool take(Step& step, RunRecorder* recorder);
  Run::Step as_written(Step& step) const;
  void watch_for_loop(const Run::Step& taken, RunRecorder* recorder);
  bool go_back(RunRecorder* recorder);

  Context& ctx_;
  const Program& program_;
  TermMap<std::uint32_t> variables_;
  std::vector<Exits> exits_;  // For each location, the steps after which an error may still come.
  std::vector<Term> terms_;
  Sampler sampler_;
  std::vector<std::vector<Update>> beginnings_;  // For each first step, the values that its guard demands.
  bool leaps_;
  LoopProbe probe_;

  Place place_;
  Random random_{0};
  std::uint64_t walk_ = 0;
  std::size_t steps_ = 0;
  EdgeId last_edge_ = 0;
  std::vector<ChoicePoint> choice_points_;
  std::vector<std::pair<std::uint32_t, Value>> overwritten_;  // Since the first of those.
  std::size_t furthest_ = 0;
  int retreats_ = 0;
  bool went_back_ = false;
};

}  // namespace hone::detail
