// A breadth-first search of boxes at the loop heads. At first, boxes that lie in the same part of a
// `Partition` are joined, which keeps few of them when numbers only steer control by thresholds. If that
// reaches an error that no run does, the search starts again without joins, which ends if the program has few
// states.

#include <algorithm>
#include <deque>

#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/analysis/guessed/detail/partition.h"
#include "hone/analysis/guessed/detail/path_run.h"
#include "hone/analysis/guessed/engines.h"
#include "hone/core/encoding.h"
#include "hone/solver/box_paths.h"

namespace hone {
namespace {

/// With one relation for each edge, and without those after which no error can come.
Program relevant_steps(Context& ctx, const Program& program, const Budget& budget) {
  const std::vector<std::uint32_t> distances = distances_to_error(program);
  Program steps{program.variables, program.locations, {}, program.initial};
  for (const Program::Edge& edge : program.edges) {
    if (distances[edge.target] != kUnreachable)
      steps.add_edge(edge.source, edge.target, to_relation(ctx, edge.statement, budget));
  }
  return steps;
}

std::vector<bool> heads_and_errors(const Program& program) {
  std::vector<bool> ends = loop_heads(control_flow(program), program.initial);
  for (LocationId location = 0; location < ends.size(); ++location)
    ends[location] = ends[location] || program.locations[location].error;
  return ends;
}

class BoxEngine final : public Engine<Program> {
 public:
  BoxEngine(Backend& backend, const Program& program)
      : backend_(backend),
        ctx_(backend.ctx()),
        program_(program),
        ends_(heads_and_errors(program)),
        paths_(ctx_, program, ends_, backend.budget()) {}

  Result<Program> check() override {
    constexpr std::size_t most_cells = 200'000'000;
    if (program_.locations.size() * program_.variables.size() > most_cells)
      return Unknown{"too large a program for boxes"};
    if (program_.locations[program_.initial].error) return Unknown{"the start is an error"};
    if (!partition_) prepare();
    for (;;) {
      if (search()) return Safe<Proof>{invariant()};
      if (!failing_path_.empty()) {
        if (auto run = detail::run_along(backend_, program_, failing_path_))
          return Unsafe<Run>{std::move(*run)};
      }
      if (!joins_ || failing_path_.empty())
        return Unknown{failing_path_.empty() ? "too many boxes or paths" : "boxes do not exclude the errors"};
      joins_ = false;
      start();
    }
  }

 private:
  using Box = std::vector<Range>;  // For the live variables of a location.
  struct Node {
    LocationId location;
    Box box;
    std::size_t parent;
    std::vector<EdgeId> path;  // By which it was first reached from that.
    std::size_t growths = 0;
    bool is_waiting = true;
  };

  void prepare() {
    const Program steps = relevant_steps(ctx_, program_, backend_.budget());
    live_ = detail::live_variables(ctx_, steps);
    for (std::vector<Term>& variables : live_)
      std::erase_if(variables, [&](Term variable) { return !Range::suits(ctx_.sort(variable)); });
    distances_ = distances_to_error(program_);
    partition_.emplace(ctx_, steps);
    joins_ = partition_->has_numbers();
    start();
  }

  void start() {
    nodes_.assign(1, {program_.initial, {}, 0, {}});
    for (const Term variable : live_[program_.initial])
      nodes_[0].box.push_back(Range::all(ctx_.sort(variable)));
    waiting_.assign(1, 0);
    known_.clear();
    failing_path_.clear();
    size_ = 0;
    has_stopped_ = false;
  }

  /// Whether it came to a fixed point.
  bool search() {
    while (!waiting_.empty() && !has_stopped_) {
      const std::size_t id = waiting_.front();
      Node& node = nodes_[id];
      node.is_waiting = false;
      BoxPaths::Box states = paths_.all_states();
      for (std::size_t i = 0; i < node.box.size(); ++i)
        states[paths_.place_of(live_[node.location][i])] = node.box[i];
      has_stopped_ = !paths_.follow(node.location, std::move(states),
                                    [&](const auto&... end) { return arrive(id, end...); });
      waiting_.pop_front();
      ++backend_.stats().counts["boxes.followed"];
    }
    return !has_stopped_;
  }

  bool arrive(std::size_t from, LocationId location, const BoxPaths::Box& states,
              std::span<const EdgeId> path) {
    constexpr std::size_t most_parts = 1000;
    constexpr std::size_t largest_size = 4'000'000;
    constexpr std::size_t most_nodes = 30'000;
    if (program_.locations[location].error) {
      failing_path_.assign(path.begin(), path.end());
      for (std::size_t id = from; id != 0; id = nodes_[id].parent)
        failing_path_.insert(failing_path_.begin(), nodes_[id].path.begin(), nodes_[id].path.end());
      return false;
    }
    if (distances_[location] == kUnreachable || location == program_.initial) return true;
    Box box;
    std::vector<Box> parts(1);
    for (const Term variable : live_[location]) {
      const Range& range = states[paths_.place_of(variable)];
      box.push_back(range.nan ? Range::all(ctx_.sort(variable)) : range);
      extend(parts, joins_ ? partition_->parts_of(variable, box.back()) : std::vector{box.back()});
      if (parts.size() > most_parts) return false;
    }
    for (const Box& part : parts) add(from, location, box, part, path);
    return size_ <= largest_size && nodes_.size() <= most_nodes;
  }

  static void extend(std::vector<Box>& boxes, std::span<const Range> choices) {
    const std::size_t count = boxes.size();
    for (const Range& choice : choices.subspan(1)) {
      for (std::size_t i = 0; i < count; ++i) {
        Box longer = boxes[i];
        longer.push_back(choice);
        boxes.push_back(std::move(longer));
      }
    }
    for (std::size_t i = 0; i < count; ++i) boxes[i].push_back(choices[0]);
  }

  void add(std::size_t from, LocationId location, Box box, const Box& part, std::span<const EdgeId> path) {
    constexpr std::size_t growths_before_widening = 40;
    for (std::size_t i = 0; i < box.size(); ++i) box[i] = box[i].meet(part[i]);
    const auto [place, is_new] = known_.try_emplace({location, part}, nodes_.size());
    if (is_new) {
      size_ += (8 * box.size()) + path.size();
      nodes_.push_back({location, std::move(box), from, {path.begin(), path.end()}});
      waiting_.push_back(place->second);
      return;
    }
    Node& node = nodes_[place->second];
    if (std::ranges::equal(node.box, box, &Range::includes)) return;
    const bool widens = ++node.growths > growths_before_widening;
    for (std::size_t i = 0; i < box.size(); ++i) {
      const Range limits = part[i].meet(Range::all(ctx_.sort(live_[location][i])));
      if (widens && box[i].low < node.box[i].low) box[i].low = limits.low;
      if (widens && box[i].high > node.box[i].high) box[i].high = limits.high;
      node.box[i] = node.box[i].join(box[i]);
    }
    if (!std::exchange(node.is_waiting, true)) waiting_.push_back(place->second);
  }

  Program::Invariant invariant() const {
    std::map<LocationId, std::vector<Term>> cases;
    for (const Node& node : nodes_) {
      std::vector<Term> bounds;
      for (std::size_t i = 0; i < node.box.size(); ++i)
        bounds.push_back(is_within(ctx_, live_[node.location][i], node.box[i]));
      cases[node.location].push_back(ctx_.all(bounds));
    }
    Program::Invariant result;
    for (LocationId location = 0; location < ends_.size(); ++location) {
      if (ends_[location] && !program_.locations[location].error)
        result.at[location] = distances_[location] == kUnreachable ? kTrue : ctx_.any(cases[location]);
    }
    return result;
  }

  Backend& backend_;
  Context& ctx_;
  const Program& program_;
  std::vector<bool> ends_;
  BoxPaths paths_;
  std::vector<std::vector<Term>> live_;
  std::vector<std::uint32_t> distances_;
  std::optional<detail::Partition> partition_;
  bool joins_ = true;

  std::deque<Node> nodes_;
  std::deque<std::size_t> waiting_;
  absl::flat_hash_map<std::pair<LocationId, Box>, std::size_t> known_;  // By the part that a node lies in.
  std::size_t size_ = 0;
  bool has_stopped_ = false;
  std::vector<EdgeId> failing_path_;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_box_engine(Backend& backend, const Program& program) {
  return std::make_unique<BoxEngine>(backend, program);
}

}  // namespace hone
