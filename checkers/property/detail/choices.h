#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hone::property::detail {

/// The stream of numbers from which a generator makes an input. A smaller number stands for a simpler value.
///
/// Each draw proposes a number. A trial takes the proposal; a replay takes the next number of its script. The
/// shrinker edits only scripts, so each input that it tries is one that the generator itself has made.
class Choices {
 public:
  struct Choice {
    std::uint64_t value;
    std::uint64_t bound;  ///< The greatest value allowed, or 0 if there was no freedom.
  };
  /// The choices of one element of a collection.
  struct Span {
    std::size_t begin;
    std::size_t end;
  };

  explicit Choices(std::uint64_t seed) : state_(seed) {}

  void start_trial();
  /// Zeros follow the script. Past `limit` choices the replay turns random, to end a generator's retry loop.
  void start_replay(std::vector<std::uint64_t> script, std::size_t limit);

  std::uint64_t choose(std::uint64_t bound, std::uint64_t proposal);
  /// Holds the place of a choice that has one outcome, so that later choices keep theirs.
  void fix(std::uint64_t value) { taken_.push_back({value, 0}); }

  /// For proposals: from 0 to `bound`. The standard distributions differ between libraries.
  std::uint64_t random(std::uint64_t bound);
  bool one_in(std::uint64_t count) { return random(count - 1) == 0; }
  /// Whether to propose an edge value, and which of `count`.
  bool wants_edge() { return takes_edges() || one_in(8); }
  std::size_t pick_edge(std::size_t count);
  std::size_t propose_length(std::size_t min, std::size_t max);
  /// The integer drawn last. Proposing it again makes equal elements likely.
  std::uint64_t& recent() { return recent_; }

  /// Whether a collection of `size` elements gets another. If so, `end_element` must follow it.
  bool begin_element(std::size_t size, std::size_t min, std::size_t max, std::size_t proposed_length);
  void end_element();

  const std::vector<Choice>& taken() const { return taken_; }
  /// Ordered by where they begin.
  const std::vector<Span>& spans() const { return spans_; }

 private:
  /// The first trials walk through the edge values. In round 0, every draw takes its edge number `step`.
  /// Later rounds set each draw `round` edges further than the one before it, which pairs unlike edges.
  struct Walk {
    bool active = true;
    std::size_t round = 0;
    std::size_t step = 0;
    std::size_t steps = 1;    ///< In a round: the most edges that a draw has had.
    bool has_pairs = false;   ///< Some trial made several draws.
    std::size_t draws = 0;    ///< In this trial.
    std::size_t emptied = 0;  ///< The steps that this trial's collections spent on being empty.
  };

  void clear();
  void advance_walk();
  bool takes_edges() const;

  std::uint64_t state_;
  std::uint64_t trials_ = 0;
  std::uint64_t recent_ = 0;
  Walk walk_;
  std::vector<std::uint64_t> script_;
  std::size_t scripted_ = 0;
  std::vector<Choice> taken_;
  std::vector<Span> spans_;
  std::vector<std::size_t> open_spans_;
};

}  // namespace hone::property::detail
