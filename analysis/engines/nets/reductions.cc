// A place of the reduced net stands for a sum of the first net's places, and a transition for a sequence of
// its transitions. Each rule keeps those two up to date, and notes the facts that it has relied on. An
// invariant is lifted by putting in the sums and adding the facts. The agglomerations are Berthelot's (1986).

#include "hone/analysis/engines/nets/reductions.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "hone/analysis/engines/nets/counter_system.h"
#include "hone/core/diagnostics.h"
#include "hone/core/linear.h"

namespace hone::nets {
namespace {

class NetReducer {
 public:
  NetReducer(Context& ctx, const TransitionSystem& system) : ctx_(ctx), net_(ctx, system), bad_(system.bad) {
    for (std::uint32_t id = 0; id < net_.places.size(); ++id)
      places_.emplace(id, Place{net_.initial[id], LinearSum::of(ctx, net_.places[id])});
    for (std::uint32_t id = 0; id < net_.transitions.size(); ++id) steps_.push_back(step_of(id));
  }

  void reduce(const Budget& budget) {
    for (std::size_t before = 0; std::exchange(before, size()) != size();) {
      budget.poll();
      drop_dead_transitions();
      merge_places();
      drop_irrelevant();
      drop_equal_transitions();
      agglomerate();
    }
  }

  Transformed<TransitionSystem, TransitionSystem> result() const {
    TransitionSystem reduced{.variables = {}, .transitions = {}, .bad = bad_};
    std::vector<Term> starts;
    TermMap<Term> meanings;
    for (const auto& [id, place] : places_) {
      reduced.variables.push_back({net_.places[id]});
      starts.push_back(ctx_.eq(net_.places[id], ctx_.integer(place.initial)));
      meanings.emplace(net_.places[id], meaning_of(id));
    }
    if (places_.empty()) {
      // A decision diagram needs a level.
      const Term spare =
          reduced.variables.emplace_back(Variable{ctx_.variable("@spare", Sort::integer())}).term;
      starts.push_back(ctx_.eq(spare, meanings[spare] = ctx_.integer(0)));
    }
    reduced.init = ctx_.all(starts);
    std::vector<Firings> sequences;
    for (const Step& step : steps_) {
      reduced.transitions.push_back({relation_of(step)});
      sequences.push_back(step.firings);
    }
    return {
        std::move(reduced),
        {[net = net_, prefix = prefix_, sequences](const Run& run) {
           Firings all = prefix;
           for (const Run::Step& step : run.steps)
             std::ranges::copy(sequences[step.edge], std::back_inserter(all));
           return net.run_of(all);
         },
         [&ctx = ctx_, meanings, facts = ctx_.all(facts_)](const TransitionSystem::Invariant& found,
                                                           const Interpolate& /*interpolate*/) {
           return TransitionSystem::Invariant{ctx.all({facts, Substitution(ctx, meanings)(found.formula)})};
         }}};
  }

 private:
  using Amounts = std::map<std::uint32_t, std::int64_t>;
  struct Place {
    std::int64_t initial;
    LinearSum meaning;
  };
  struct Step {
    Amounts needs;
    Amounts adds;
    Term test = kTrue;  ///< The rest of the guard, such as its inhibitor arcs.
    Firings firings = {};
  };
  /// The transitions around a place.
  struct Neighbours {
    std::vector<std::size_t> producers;
    std::vector<std::size_t> users;  ///< They need tokens there.
  };

  /// Larger weights, and longer sequences, are not worth the danger of their growing further.
  static constexpr std::int64_t kLargest = 1000;

  static std::int64_t amount(const Amounts& amounts, std::uint32_t place) {
    const auto found = amounts.find(place);
    return found == amounts.end() ? 0 : found->second;
  }
  static void add(Amounts& amounts, std::uint32_t place, std::int64_t more) {
    amounts[place] += more;
    if (amounts[place] == 0) amounts.erase(place);
  }
  static void repeat(const Firings& firings, std::int64_t times, Firings& into) {
    for (std::int64_t i = 0; i < times; ++i) into.insert(into.end(), firings.begin(), firings.end());
  }

  std::size_t size() const { return places_.size() + steps_.size(); }
  Term meaning_of(std::uint32_t place) const {
    return places_.at(place).meaning.to_term(ctx_, Sort::integer());
  }
  void note_not_negative(std::uint32_t place) {
    facts_.push_back(ctx_.le(ctx_.integer(0), meaning_of(place)));
  }

  Step step_of(std::uint32_t id) const {
    Step step{.needs = {}, .adds = {}, .firings = {id}};
    std::vector<Term> tests;
    for (const Term part : conjuncts(ctx_, net_.transitions[id].guard)) {
      const std::optional<LinearConstraint> bound = LinearConstraint::of(ctx_, part);
      const Term place =
          bound && bound->sum.coefficients.size() == 1 ? bound->sum.coefficients.begin()->first : kTrue;
      if (bound && net_.numbers.contains(place) && bound->kind == LinearConstraint::Kind::AtMost &&
          bound->sum.coefficient(place) == -1 && bound->sum.constant > 0) {
        std::int64_t& need = step.needs[net_.numbers.at(place)];
        need = std::max(need, token_count(bound->sum.constant));
      } else {
        tests.push_back(part);
      }
    }
    step.test = ctx_.all(tests);
    for (const auto [place, change, resets] : net_.transitions[id].changes) {
      if (resets || net_.initial[place] < 0 || amount(step.needs, place) < -change)
        throw Unsupported("a reset arc, or a place that can be negative, for structural reductions");
      add(step.adds, place, change);
    }
    return step;
  }

  Relation relation_of(const Step& step) const {
    std::vector<Term> guard{step.test};
    for (const auto& [place, need] : step.needs)
      guard.push_back(ctx_.le(ctx_.integer(need), net_.places[place]));
    std::vector<Update> updates;
    for (const auto& [place, change] : step.adds)
      updates.push_back({net_.places[place], ctx_.add(net_.places[place], ctx_.integer(change))});
    return Relation(ctx_.all(guard), std::move(updates));
  }

  std::vector<std::uint32_t> places_in(std::span<const Term> formulas) const {
    std::vector<std::uint32_t> found;
    for (const Term variable : variables_of(ctx_, formulas)) found.push_back(net_.numbers.at(variable));
    return found;
  }

  std::vector<Neighbours> neighbours() const {
    std::vector<Neighbours> around(net_.places.size());
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      for (const auto& [place, need] : steps_[id].needs) around[place].users.push_back(id);
      for (const auto& [place, change] : steps_[id].adds) {
        if (change > 0) around[place].producers.push_back(id);
      }
    }
    return around;
  }

  void keep_steps(const std::vector<bool>& is_kept) {
    std::vector<Step> kept;
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      if (is_kept[id]) kept.push_back(std::move(steps_[id]));
    }
    steps_ = std::move(kept);
  }

  /// One that needs more than a place starts with is dead, unless a live one gives to that place.
  void drop_dead_transitions() {
    const std::vector<Neighbours> around = neighbours();
    std::vector<bool> can_grow(around.size());
    std::vector<bool> is_live(steps_.size());
    const auto lacks = [&](const auto& need) {
      return !can_grow[need.first] && places_.at(need.first).initial < need.second;
    };
    std::vector<std::size_t> open(steps_.size());
    std::iota(open.begin(), open.end(), 0);
    while (!open.empty()) {
      const std::size_t id = open.back();
      open.pop_back();
      if (is_live[id] || std::ranges::any_of(steps_[id].needs, lacks)) continue;
      is_live[id] = true;
      for (const auto& [place, change] : steps_[id].adds) {
        if (change < 0 || can_grow[place]) continue;
        can_grow[place] = true;
        std::ranges::copy(around[place].users, std::back_inserter(open));
      }
    }
    for (const auto& [id, place] : places_) {
      if (!can_grow[id] &&
          std::ranges::any_of(around[id].users, [&](std::size_t user) { return !is_live[user]; }))
        facts_.push_back(ctx_.le(meaning_of(id), ctx_.integer(place.initial)));
    }
    keep_steps(is_live);
  }

  /// Places that all transitions change alike differ by a constant, and one that none changes is a constant.
  void merge_places() {
    std::vector<std::vector<std::pair<std::size_t, std::int64_t>>> columns(net_.places.size());
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      for (const auto& [place, change] : steps_[id].adds) columns[place].emplace_back(id, change);
    }
    std::map<decltype(columns)::value_type, std::uint32_t> emptiest;
    for (const auto& [id, place] : places_) {
      std::uint32_t& best = emptiest.try_emplace(columns[id], id).first->second;
      if (place.initial < places_.at(best).initial) best = id;
    }
    const std::vector<Neighbours> around = neighbours();
    TermMap<Term> replacements;
    for (const auto& [id, place] : places_) {
      const std::uint32_t kept = emptiest.at(columns[id]);
      if (columns[id].empty() || kept != id)
        replacements[net_.places[id]] =
            replace_place(id, columns[id].empty() ? std::nullopt : std::optional(kept), around[id]);
    }
    std::erase_if(places_,
                  [&](const auto& place) { return replacements.contains(net_.places[place.first]); });
    Substitution replace(ctx_, std::move(replacements));
    bad_ = replace(bad_);
    for (Step& step : steps_) step.test = replace(step.test);
  }

  /// Returns what stands for it. The transitions that a constant place disables are gone by now.
  Term replace_place(std::uint32_t id, std::optional<std::uint32_t> kept, const Neighbours& around) {
    const std::int64_t surplus = places_.at(id).initial - (kept ? places_.at(*kept).initial : 0);
    for (const std::size_t user : around.users) {
      Amounts& needs = steps_[user].needs;
      const std::int64_t rest = needs.extract(id).mapped() - surplus;
      if (kept && rest > amount(needs, *kept)) needs[*kept] = rest;
    }
    const auto plus_surplus = [&](Term tokens) { return ctx_.add(tokens, ctx_.integer(surplus)); };
    facts_.push_back(ctx_.eq(meaning_of(id), kept ? plus_surplus(meaning_of(*kept)) : ctx_.integer(surplus)));
    if (kept) note_not_negative(*kept);
    return kept ? plus_surplus(net_.places[*kept]) : ctx_.integer(surplus);
  }

  /// The property's places matter, and the transitions that change what matters, and what their guards read.
  void drop_irrelevant() {
    std::vector<std::vector<std::size_t>> changers(net_.places.size());
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      for (const auto& [place, change] : steps_[id].adds) changers[place].push_back(id);
    }
    std::vector<bool> matters(net_.places.size());
    std::vector<bool> is_kept(steps_.size());
    for (std::vector<std::uint32_t> open = places_in({&bad_, 1}); !open.empty();) {
      const std::uint32_t place = open.back();
      open.pop_back();
      matters[place] = true;
      for (const std::size_t id : std::exchange(changers[place], {})) {
        if (is_kept[id]) continue;
        is_kept[id] = true;
        for (const auto& [read, need] : steps_[id].needs) open.push_back(read);
        std::ranges::copy(places_in({&steps_[id].test, 1}), std::back_inserter(open));
      }
    }
    keep_steps(is_kept);
    const auto is_dropped = [&](const auto& entry) { return !matters[entry.first]; };
    std::erase_if(places_, is_dropped);
    for (Step& step : steps_) std::erase_if(step.adds, is_dropped);
  }

  void drop_equal_transitions() {
    std::set<std::tuple<Amounts, Amounts, Term>> seen;
    std::vector<bool> is_first;
    for (const Step& step : steps_) is_first.push_back(seen.emplace(step.needs, step.adds, step.test).second);
    keep_steps(is_first);
  }

  /// A rule changes the transitions around a place, so the places of those wait for the next round.
  void agglomerate() {
    std::vector<Term> tests{bad_};
    for (const Step& step : steps_) tests.push_back(step.test);
    std::vector<bool> is_barred(net_.places.size());
    for (const std::uint32_t place : places_in(tests)) is_barred[place] = true;
    const std::vector<Neighbours> around = neighbours();
    std::vector<bool> is_kept(steps_.size(), true);
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      const Step& step = steps_[id];
      const auto is_free = [&](const auto& arc) {
        return !is_barred[arc.first] && std::abs(arc.second) <= kLargest;
      };
      if (!step.test.is_true() || std::ssize(step.firings) > kLargest ||
          !std::ranges::all_of(step.adds, is_free) || !std::ranges::all_of(step.needs, [&](const auto& need) {
            return amount(step.adds, need.first) == -need.second;
          }))
        continue;
      is_kept[id] = !join_producers(step, around) && !join_consumers(step, around);
      for (const auto& [place, change] : step.adds) is_barred[place] = is_barred[place] || !is_kept[id];
    }
    keep_steps(is_kept);
  }

  bool are_small(std::span<const std::size_t> ids, std::uint32_t place, const Step& joined) const {
    return std::ranges::all_of(ids, [&](std::size_t id) {
      return std::abs(amount(steps_[id].adds, place)) * std::ssize(joined.firings) <= kLargest;
    });
  }

  /// Post-agglomeration: the only user of its only input fires as soon as it can.
  bool join_producers(const Step& step, std::span<const Neighbours> around) {
    if (step.needs.size() != 1 || step.needs.begin()->second != 1) return false;
    const std::uint32_t middle = step.needs.begin()->first;
    const Place own = places_.at(middle);
    if (around[middle].users.size() != 1 || own.initial > kLargest ||
        !are_small(around[middle].producers, middle, step))
      return false;
    note_not_negative(middle);
    repeat(step.firings, own.initial, prefix_);
    for (const auto& [place, weight] : step.adds) {
      places_.at(place).initial += weight * own.initial;
      places_.at(place).meaning.add(own.meaning, weight);
    }
    for (const std::size_t id : around[middle].producers) {
      const std::int64_t times = steps_[id].adds.at(middle);
      for (const auto& [place, weight] : step.adds) add(steps_[id].adds, place, times * weight);
      repeat(step.firings, times, steps_[id].firings);
    }
    places_.erase(middle);
    return true;
  }

  /// Pre-agglomeration: the only producer of its only output fires as late as it can.
  bool join_consumers(const Step& step, std::span<const Neighbours> around) {
    const auto output = std::ranges::find(step.adds, 1, &Amounts::value_type::second);
    if (output == step.adds.end() || step.adds.size() != step.needs.size() + 1) return false;
    const std::uint32_t middle = output->first;
    const std::vector<std::size_t>& users = around[middle].users;
    const auto takes_all = [&](std::size_t id) {
      return amount(steps_[id].adds, middle) == -steps_[id].needs.at(middle);
    };
    if (around[middle].producers.size() != 1 || places_.at(middle).initial != 0 ||
        !std::ranges::all_of(users, takes_all) || !are_small(users, middle, step))
      return false;
    note_not_negative(middle);
    for (const auto& [place, weight] : step.needs) {
      note_not_negative(place);
      places_.at(place).meaning.add(places_.at(middle).meaning, weight);
    }
    for (const std::size_t id : users) {
      Step& user = steps_[id];
      const std::int64_t times = user.needs.extract(middle).mapped();
      for (const auto& [place, weight] : step.needs) add(user.needs, place, times * weight);
      for (const auto& [place, weight] : step.adds) add(user.adds, place, times * weight);
      const Firings own = std::exchange(user.firings, {});
      repeat(step.firings, times, user.firings);
      repeat(own, 1, user.firings);
    }
    places_.erase(middle);
    return true;
  }

  Context& ctx_;
  CounterSystem net_;
  Term bad_;
  std::map<std::uint32_t, Place> places_;
  std::vector<Step> steps_;
  Firings prefix_;  ///< From the first net's start to what this one's stands for.
  std::vector<Term> facts_;
};

}  // namespace

Transformed<TransitionSystem, TransitionSystem> reduce_net(Context& ctx, const TransitionSystem& system,
                                                           const Budget& budget) {
  NetReducer reducer(ctx, system);
  reducer.reduce(budget);
  return reducer.result();
}

}  // namespace hone::nets
