#include <absl/container/node_hash_set.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/detail/settings.h"
#include "hone/checkers/enumerator/search.h"
#include "hone/checkers/sysml/detail/machine_program.h"
#include "hone/checkers/sysml/detail/runner.h"
#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

constexpr std::size_t kMostStates = 200'000;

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

  Search(Inquiry& inquiry, Runner& runner, Catch caught)
      : inquiry_(inquiry), runner_(runner), caught_(std::move(caught)) {}

  void start(const Configuration& inputs) {
    if (auto state = runner_.start(inputs)) add({nullptr, 0, {}, 0}, std::move(*state));
  }

  void explore(std::size_t depth) {
    const auto is_wanted = [&] {
      return !std::ranges::all_of(inquiry_.problem().checks,
                                  [&](const Check& check) { return inquiry_.is_violated(check); });
    };
    for (; next_ < nodes_.size() && nodes_[next_].depth < depth && nodes_.size() < kMostStates && is_wanted();
         ++next_) {
      for (const Event& event : runner_.alphabet(*nodes_[next_].state)) {
        const Node node{nullptr, next_, event, nodes_[next_].depth + 1};
        if (auto state = runner_.after(*nodes_[next_].state, event, [&] { return history(node); }))
          add(node, std::move(*state));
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

  void add(Node node, Configuration state) {
    const auto [stored, is_new] = seen_.insert(std::move(state));
    if (!is_new) return;
    node.state = &*stored;
    nodes_.push_back(node);
    const std::vector<Outcome> outcomes = inquiry_.judge(*stored, [&] { return history(node); });
    // Simpler inputs may violate fewer of the checks.
    for (std::size_t left = outcomes.size(); left > 0 && breaks_anew(inquiry_, outcomes); --left)
      caught_(*stored, history(node));
  }

  Inquiry& inquiry_;
  Runner& runner_;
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
        search_(inquiry, runner_, [this](const Configuration& state, const std::vector<Event>& events) {
          record({state.begin(), state.begin() + std::ssize(problem_.inputs)}, events);
        }) {}

  bool run() {
    if (machine_.events.empty() && !machine_.pending)
      inquiry_.gap("no transition has an event or a time as its trigger");
    start_search();
    search_.explore(inquiry_.settings().max_steps);
    if (search_.depth() < inquiry_.settings().max_steps && !open_goal(false).is_false())
      inquiry_.gap(absl::StrCat("the search stopped at ", kMostStates, " states, after all sequences of ",
                                search_.depth(), " events"));
    const bool is_safe = decide_the_rest();
    for (const Check& check : problem_.checks) {
      const auto unviolated = is_safe && !problem_.machine_has_gaps &&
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

  /// The state after the events, which the interpreter judges.
  std::optional<Configuration> replay(const Configuration& inputs, std::span<const Event> events) {
    std::optional<Configuration> state = runner_.start(inputs);
    for (std::size_t done = 0; state && done < events.size(); ++done)
      state = runner_.after(*state, events[done], [&] {
        return std::vector(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(done) + 1);
      });
    if (state) inquiry_.judge(*state, [&] { return std::vector(events.begin(), events.end()); });
    return state;
  }

  bool breaks_an_open_check(const Configuration& inputs, std::span<const Event> events) {
    const std::optional<Configuration> state = replay(inputs, events);
    return state && breaks_anew(inquiry_, inquiry_.oracle().judge(*state));
  }

  /// Whether it has led to a new violation.
  bool confirm(Reachability found) {
    constexpr std::size_t longest_to_thin = 1000;
    if (!breaks_an_open_check(found.inputs, found.events)) return false;
    const std::size_t known = inquiry_.report().violations.size();
    search_.explore(found.events.size());
    if (inquiry_.report().violations.size() > known) return true;
    for (std::size_t i = found.events.size() <= longest_to_thin ? found.events.size() : 0; i-- > 0;) {
      std::vector<Event> fewer = found.events;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      if (breaks_an_open_check(found.inputs, fewer)) found.events = std::move(fewer);
    }
    return record(found.inputs, found.events);
  }

  bool record(const Configuration& inputs, const std::vector<Event>& events) {
    const Configuration simplest = shrunk(inquiry_, inputs, [&](const Configuration& simpler) {
      return breaks_an_open_check(simpler, events);
    });
    const std::optional<Configuration> state = replay(simplest, events);
    return state && inquiry_.record(*state, Tier::Sequences, events);
  }

  bool is_exhausted() const { return search_.is_closed() && problem_.inputs.empty() && !machine_.pending; }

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
      inquiry_.gap("longer sequences are undecided: " +
                   (found.answer == Answer::Sat ? "a function is not encodable" : found.reason));
      return false;
    }
    return is_sound;
  }

  bool can_apply(std::size_t requirement) {
    if (inquiry_.has_applied(requirement) || is_exhausted() || !asked_.insert(requirement).second)
      return inquiry_.has_applied(requirement);
    const Requirement& sought = problem_.requirements[requirement];
    const Reachability found = reach(inquiry_, machine_, ctx_.all({sought.applies, sought.assumed}), false);
    if (found.answer == Answer::Sat) replay(found.inputs, found.events);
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
