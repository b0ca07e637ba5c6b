#include <absl/container/node_hash_set.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/enumerator/search.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/sysml/detail/machine_program.h"
#include "hone/checkers/sysml/detail/other_runs.h"
#include "hone/checkers/sysml/detail/runner.h"
#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

constexpr std::size_t kMostStates = 200'000;
/// A search with a few payloads proves nothing however long it goes on, so the engines take over early.
constexpr std::size_t kMostStatesWithPayloads = 2'000;

bool has_payloads(const Machine& machine) {
  return std::ranges::any_of(machine.events,
                             [](const Machine::Event& event) { return !event.payload.empty(); });
}

bool breaks_anew(const Inquiry& inquiry, const std::vector<Outcome>& outcomes) {
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i] == Outcome::Violated && !inquiry.is_violated(inquiry.problem().checks[i])) return true;
  }
  return false;
}

/// Breadth first, so the first sequence to violate a check is a shortest one.
class Search {
 public:
  /// Takes a state that violates a check for the first time, and the way there.
  using Catch = std::function<void(const Configuration&, const std::vector<Event>&)>;

  Search(Inquiry& inquiry, Runner& runner, std::size_t most_states, Catch caught)
      : inquiry_(inquiry), runner_(runner), most_states_(most_states), caught_(std::move(caught)) {}

  void start(const Configuration& inputs) { follow({nullptr, 0, {}, 0}, runner_.start(inputs)); }

  void explore(std::size_t depth) {
    const auto is_wanted = [&] {
      return !std::ranges::all_of(inquiry_.problem().checks,
                                  [&](const Check& check) { return inquiry_.is_violated(check); });
    };
    for (;
         next_ < nodes_.size() && nodes_[next_].depth < depth && nodes_.size() < most_states_ && is_wanted();
         ++next_) {
      for (const Event& event : runner_.alphabet(*nodes_[next_].state)) {
        const Node node{nullptr, next_, event, nodes_[next_].depth + 1};
        follow(node, runner_.after(*nodes_[next_].state, event, [&] { return history(node); }));
      }
    }
  }

  bool is_closed() const { return next_ == nodes_.size(); }
  /// Every sequence up to this length has been tried.
  std::size_t depth() const {
    return is_closed() ? std::numeric_limits<std::size_t>::max() : nodes_[next_].depth;
  }

 private:
  struct Node {
    const Configuration* state;
    std::size_t parent;
    Event event;
    std::size_t depth;
  };

  std::vector<Event> history(const Node& last) const {
    std::vector<Event> events;
    for (const Node* node = &last; node->depth > 0; node = &nodes_[node->parent])
      events.push_back(node->event);
    std::ranges::reverse(events);
    return events;
  }

  void judge(const Node& node, const Configuration& state) {
    const std::vector<Outcome> outcomes = inquiry_.judge(state, [&] { return history(node); });
    // Simpler inputs may violate fewer of the checks.
    for (std::size_t left = outcomes.size(); left > 0 && breaks_anew(inquiry_, outcomes); --left)
      caught_(state, history(node));
  }

  void follow(Node node, Passage passage) {
    for (std::size_t i = 0; i + (passage.has_come_to_rest ? 1 : 0) < passage.states.size(); ++i)
      judge(node, passage.states[i]);
    if (!passage.has_come_to_rest) return;
    const auto [stored, is_new] = seen_.insert(std::move(passage.states.back()));
    if (!is_new) return;
    node.state = &*stored;
    nodes_.push_back(node);
    judge(node, *stored);
  }

  Inquiry& inquiry_;
  Runner& runner_;
  std::size_t most_states_;
  Catch caught_;
  absl::node_hash_set<Configuration> seen_;
  std::deque<Node> nodes_;
  std::size_t next_ = 0;
};

class Sequences {
 public:
  Sequences(Inquiry& inquiry, const Machine& machine)
      : inquiry_(inquiry),
        ctx_(inquiry.ctx()),
        problem_(inquiry.problem()),
        machine_(machine),
        runner_(inquiry, machine),
        search_(inquiry, runner_, has_payloads(machine) ? kMostStatesWithPayloads : kMostStates,
                [this](const Configuration& state, const std::vector<Event>& events) {
                  record({state.begin(), state.begin() + std::ssize(problem_.inputs)}, events);
                }) {}

  bool run() {
    if (machine_.events.empty() && !machine_.pending)
      inquiry_.gap("no transition has an event or a time as its trigger");
    start_search();
    search_.explore(inquiry_.settings().max_steps);
    if (search_.depth() < inquiry_.settings().max_steps && !open_goal(false).is_false() &&
        !has_payloads(machine_))
      inquiry_.gap(absl::StrCat("the search stopped at ", kMostStates, " states, after all sequences of ",
                                search_.depth(), " events"));
    const bool is_safe = decide_the_rest();
    const std::set<std::string> unproven =
        open_to_other_runs(inquiry_, runner_, machine_, {is_safe, is_exhausted()});
    for (const Check& check : problem_.checks) {
      const auto unviolated = is_safe && !problem_.machine_has_gaps && !unproven.contains(check.name) &&
                                      !mentions(ctx_, check.fault, problem_.caveats) &&
                                      (!check.requirement || can_apply(*check.requirement))
                                  ? Proof::Outcome::ProvenSafe
                                  : Proof::Outcome::Unknown;
      add_proof(inquiry_.report(),
                {check.name, inquiry_.is_violated(check) ? Proof::Outcome::Violation : unviolated, false,
                 Tier::Sequences});
    }
    for (const std::string& name : problem_.unchecked)
      add_proof(inquiry_.report(), {name, Proof::Outcome::Unknown, false, Tier::Sequences});
    return is_safe;
  }

 private:
  void start_search() {
    constexpr std::size_t most_starts = 32;
    search_.start(inquiry_.usual());
    const std::vector<std::vector<Number>> edges = edge_values(inquiry_);
    std::vector<std::size_t> sizes;
    sizes.reserve(edges.size());
    for (const std::vector<Number>& values : edges) sizes.push_back(values.size());
    witness::find_combination(sizes, most_starts, [&](std::span<const std::size_t> places) {
      Configuration inputs;
      for (std::size_t at = 0; at < places.size(); ++at) inputs.push_back(edges[at][places[at]]);
      search_.start(inputs);
      return false;
    });
  }

  /// When a check that has not been violated so far is.
  Term open_goal(bool with_faults) const {
    std::vector<Term> goals;
    for (const Check& check : problem_.checks) {
      if (!inquiry_.is_violated(check))
        goals.push_back(with_faults ? ctx_.negate(passes(ctx_, check)) : fails(ctx_, check));
    }
    return ctx_.all({rules_hold(ctx_, problem_), ctx_.any(goals)});
  }

  /// Has the interpreter judge each state that the last event leads through, up to one that breaks an open
  /// check.
  std::optional<Configuration> breaking_state(const Configuration& inputs, std::span<const Event> events) {
    Passage passage = runner_.replay(inputs, events);
    for (Configuration& state : passage.states) {
      if (breaks_anew(inquiry_,
                      inquiry_.judge(state, [&] { return std::vector(events.begin(), events.end()); })))
        return std::move(state);
    }
    return std::nullopt;
  }

  /// Whether it has led to a new violation.
  bool confirm(Reachability found) {
    constexpr std::size_t longest_to_thin = 1000;
    if (!breaking_state(found.inputs, found.events)) return false;
    const std::size_t known = inquiry_.report().violations.size();
    search_.explore(found.events.size());
    if (inquiry_.report().violations.size() > known) return true;
    for (std::size_t i = found.events.size() <= longest_to_thin ? found.events.size() : 0; i-- > 0;) {
      std::vector<Event> fewer = found.events;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      if (breaking_state(found.inputs, fewer)) found.events = std::move(fewer);
    }
    return record(found.inputs, found.events);
  }

  bool record(const Configuration& inputs, const std::vector<Event>& events) {
    const Configuration simplest = shrunk(inquiry_, inputs, [&](const Configuration& simpler) {
      return breaking_state(simpler, events).has_value();
    });
    const std::optional<Configuration> state = breaking_state(simplest, events);
    return state && inquiry_.record(*state, Tier::Sequences, events);
  }

  bool is_exhausted() const {
    return search_.is_closed() && problem_.inputs.empty() && !machine_.pending && !has_payloads(machine_);
  }

  /// Whether no sequence breaks any of the other checks.
  bool decide_the_rest() {
    bool is_sound = !runner_.has_failed() && inquiry_.report().errors.empty();
    while (!open_goal(true).is_false() ||
           (is_sound && inquiry_.report().violations.empty() && !problem_.checks.empty())) {
      const Reachability found = reach(inquiry_, machine_, open_goal(is_sound), is_sound);
      if (found.answer == Answer::Unsat) return is_sound;
      if (found.answer == Answer::Sat && confirm(found)) continue;
      if (found.answer == Answer::Sat && std::exchange(is_sound, false)) continue;
      if (is_sound && is_exhausted() && problem_.gaps.empty()) return true;
      const std::string undecided = "longer sequences are undecided: ";
      if (found.answer == Answer::Sat) inquiry_.gap(undecided + "a function is not encodable");
      if (found.answer != Answer::Sat) inquiry_.give_up(undecided + found.reason);
      return false;
    }
    return is_sound;
  }

  bool can_apply(std::size_t requirement) {
    if (inquiry_.has_applied(requirement) || is_exhausted() || !asked_.insert(requirement).second)
      return inquiry_.has_applied(requirement);
    const Requirement& sought = problem_.requirements[requirement];
    const Reachability found = reach(inquiry_, machine_, ctx_.all({sought.applies, sought.assumed}), false);
    if (found.answer == Answer::Sat) breaking_state(found.inputs, found.events);
    return inquiry_.has_applied(requirement);
  }

  Inquiry& inquiry_;
  Context& ctx_;
  const Problem& problem_;
  const Machine& machine_;
  Runner runner_;
  Search search_;
  std::set<std::size_t> asked_;
};

}  // namespace

bool search_sequences(Inquiry& inquiry) {
  const std::optional<Machine>& machine = inquiry.problem().machine;
  return machine && Sequences(inquiry, *machine).run();
}

}  // namespace hone::sysml::detail
