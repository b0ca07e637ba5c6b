#include "hone/formalisms/evidence/detail/timed_story.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/timed/replay.h"
#include "hone/formalisms/detail/messages.h"

namespace hone::detail::evidence {
namespace {

using Network = TimedNetwork;
using Texts = std::vector<std::string>;

constexpr std::size_t kMostZonesShown = 4;
/// A state can have thousands of cells, and a zone as many constraints.
constexpr std::size_t kItemsShown = 40;

Texts shortened(Texts items) {
  if (items.size() <= kItemsShown) return items;
  const std::size_t more = items.size() - kItemsShown;
  items.resize(kItemsShown);
  items.push_back(absl::StrCat("and ", more, " more"));
  return items;
}

std::string query_text(const Network& network) {
  return network.query.text.empty() ? "" : " " + in_quotes(network.query.text);
}

/// Spells the parts of a discrete state, such as `P.idle` and `n = 3`.
class StateSpeller {
 public:
  explicit StateSpeller(const Network& network) : network_(&network), names_(network.state_names()) {}

  std::string operator()(std::size_t index, const Number& value) const {
    if (index >= network_->processes.size()) return names_.at(index) + " = " + value.to_string();
    const auto location = static_cast<std::size_t>(*value.to_int64());
    return names_[index] + "." + network_->processes[index].locations.at(location).name;
  }

  template <class Values>
  Texts all(const Values& values) const {
    Texts texts;
    for (std::size_t i = 0; i < values.size(); ++i) texts.push_back((*this)(i, values[i]));
    return shortened(std::move(texts));
  }

 private:
  const Network* network_;
  Texts names_;
};

std::string move_text(const Network& network, Network::Move move) {
  const Network::Process& process = network.processes[move.process];
  const Network::Edge& edge = process.edges[move.edge];
  Texts notes;
  if (!edge.label.empty()) notes.push_back(edge.label);
  if (edge.origin.line > 0) notes.push_back(absl::StrCat("line ", edge.origin.line));
  return absl::StrCat(process.name, ".", process.locations[edge.source].name, " -> ",
                      process.locations[edge.target].name,
                      notes.empty() ? "" : " (" + absl::StrJoin(notes, ", ") + ")");
}

std::string action_text(const Network& network, const Network::Counterexample& run, std::size_t index) {
  if (index == run.steps.size()) return "wait " + run.last_delay.to_string();
  const auto& [delay, moves] = run.steps[index];
  const auto append = [&](std::string* out, Network::Move move) { *out += move_text(network, move); };
  return (delay == 0 ? "" : "wait " + delay.to_string() + ", then ") + absl::StrJoin(moves, " with ", append);
}

std::string conclusion_of_run(const Network& network, const Network::Counterexample& run,
                              const Valuation& last) {
  if (const std::int64_t code = *last.at(network.fault).number().to_int64(); code != 0) {
    const auto& [message, origin, is_open] = network.faults.at(static_cast<std::size_t>(code - 1));
    return absl::StrCat(
        "the run ends in a fault",
        origin.line == 0 ? "" : absl::StrCat(" at line ", origin.line, ", column ", origin.column), ": ",
        message);
  }
  if (network.query.stays) {
    return absl::StrCat(
        run.loop_from ? absl::StrCat("the steps from step ", *run.loop_from + 1, " on repeat for ever")
                      : "the run can stay here for ever",
        network.query.asks_for_witness ? ", which satisfies the query" : ", which violates the property",
        query_text(network));
  }
  return network.query.asks_for_witness
             ? "the query" + query_text(network) + " is satisfied: this run reaches such a state"
             : "the last state violates the property" + query_text(network);
}

std::string constraint_text(const Context& ctx, const Network& network, const ClockConstraint& constraint,
                            bool is_exact) {
  const auto name = [&](Clock clock) { return ctx.name(network.clocks.at(static_cast<std::size_t>(clock))); };
  const auto& [left, right, bound, strict] = constraint;
  if (!left && right) return absl::StrCat(name(*right), strict ? " > " : " >= ", -bound);
  const char* relation = strict ? " < " : " <= ";
  return absl::StrCat(left ? name(*left) : "0", right ? " - " + name(*right) : "",
                      is_exact ? " = " : relation, bound);
}

/// Leaves out that clocks are not negative, and joins two opposite bounds into an equation.
std::string zone_text(const Context& ctx, const Network& network, std::span<const ClockConstraint> zone) {
  std::vector<ClockConstraint> sorted(zone.begin(), zone.end());
  std::ranges::sort(sorted, {}, [](const ClockConstraint& a) { return std::pair(a.left && a.right, a); });
  Texts texts;
  for (const ClockConstraint& constraint : sorted) {
    if (texts.size() == kItemsShown) return absl::StrJoin(texts, ", ") + ", ...";
    const auto& [left, right, bound, strict] = constraint;
    const bool is_exact = !strict && std::ranges::count(zone, ClockConstraint{right, left, -bound}) > 0;
    if (is_exact ? left < right : !left && bound == 0 && !strict) continue;
    texts.push_back(constraint_text(ctx, network, constraint, is_exact));
  }
  return texts.empty() ? "any clock values" : absl::StrJoin(texts, ", ");
}

}  // namespace

Story tell_timed_run(const Context& ctx, const Network& network, const Network::Counterexample& run) {
  const StateSpeller spell(network);
  const std::size_t processes = network.processes.size();
  const std::size_t total = run.steps.size() + (run.last_delay == 0 ? 0 : 1);
  Story story;
  std::vector<Number> before;
  const auto tell_step = [&](std::size_t number, const Valuation& state, std::span<const Number> after) {
    Texts changes;
    for (std::size_t i = processes; i < after.size(); ++i) {
      if (before[i] != after[i]) changes.push_back(spell(i, after[i]));
    }
    changes = shortened(std::move(changes));
    Texts clocks;
    for (const Term clock : network.clocks)
      clocks.push_back(ctx.name(clock) + " = " + state.at(clock).number().to_string());
    if (!clocks.empty()) changes.push_back("clocks " + absl::StrJoin(clocks, ", "));
    story.steps.push_back({number, 0, action_text(network, run, number - 1),
                           absl::StrJoin(spell.all(after.first(processes)), ", "), std::move(changes)});
    if (number > run.steps.size()) return;
    for (const Network::Move move : run.steps[number - 1].moves)
      story.steps.back().lines_of_moves.push_back(
          network.processes[move.process].edges[move.edge].origin.line);
  };
  story.fault = replay(ctx, network, run, [&](std::size_t done, const Valuation& state) {
    if (done > run.steps.size()) story.conclusion = conclusion_of_run(network, run, state);
    if (done > total || (!Story::is_told(done, total) && !Story::is_told(done + 1, total))) return;
    std::vector<Number> after = discrete_part(network, state);
    if (done == 0) {
      story.initial = spell.all(after);
    } else if (Story::is_told(done, total)) {
      tell_step(done, state, after);
    }
    before = std::move(after);
  });
  if (story.fault) story.conclusion.clear();
  return story;
}

std::string explain_zones(const Context& ctx, const Network& network, const Network::Invariant& zones) {
  const StateSpeller spell(network);
  std::string text =
      absl::StrCat(zones.size, zones.size == 1 ? " zone covers" : " zones cover", " the runs of the model",
                   zones.swaps.empty() ? "" : ", up to symmetry", "\n");
  if (zones.size > kMostZonesShown) return text;
  std::size_t shown = 0;
  zones.for_each([&](std::span<const std::int32_t> state, std::span<const ClockConstraint> zone) {
    absl::StrAppend(&text, "zone ", ++shown, ": ", absl::StrJoin(spell.all(state), ", "), ": ",
                    zone_text(ctx, network, zone), "\n");
  });
  return text;
}

std::string conclusion_of_proof(const Network& network) {
  if (!network.query.asks_for_witness) return "";
  return "the query" + query_text(network) + " is not satisfied: no run " +
         (network.query.stays ? "keeps to such states\n" : "reaches such a state\n");
}

}  // namespace hone::detail::evidence
