#include "hone/formalisms/sysml/detail/departures.h"

#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/core/walk.h"
#include "hone/formalisms/sysml/oracle.h"

namespace hone::sysml::detail {
namespace {

std::vector<Machine::Step*> all_steps(Machine& machine) {
  std::vector<Machine::Step*> steps{&machine.start, &machine.settle};
  for (Machine::Event& event : machine.events) steps.push_back(&event.step);
  return steps;
}

class Departures {
 public:
  Departures(Algebra& algebra, Machine& machine)
      : algebra_(algebra), ctx_(algebra.ctx()), machine_(machine), steps_(all_steps(machine)) {
    for (std::size_t i = 0; i < machine.variables.size(); ++i) places_[machine.variables[i]] = i;
    for (const Check& check : algebra.problem().checks) add_views(check);
    for (const Machine::Step* step : steps_) touched_.cover(step->leeway.touched);
  }

  void add() {
    for (std::size_t i = 0; i < steps_.size() && !views_.empty(); ++i) {
      const Leeway& leeway = steps_[i]->leeway;
      for (const Leeway::Choice& choice : leeway.choices) note(i, choice, kTrue);
      for (const Leeway::Race& race : leeway.races) note(i, race.choice, matters(race));
      for (const Leeway::Delay& delay : leeway.delays) note(i, delay.choice, matters(delay));
      for (const Check& check : algebra_.problem().checks) {
        const std::string gap = check.place + ": '" + check.name +
                                "' may be false of the first values, or between the assignments of one step";
        note(i, {fails_midway(check, leeway), gap}, kTrue, check.name);
      }
    }
    for (const auto& [key, conditions] : found_) {
      const Term variable = machine_.variables.emplace_back(
          ctx_.variable("departure#" + std::to_string(machine_.departures.size()), Sort::boolean()));
      machine_.departures.push_back({variable, key.first, key.second});
      for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i]->next.push_back(conditions[i]);
    }
    for (Machine::Step* step : steps_) step->leeway = {};
  }

 private:
  /// Variables that are looked at together.
  using View = std::vector<Term>;

  View view_of(const std::vector<Term>& roots) const {
    View view = hone::variables_of(ctx_, roots);
    std::erase_if(view, [&](Term variable) { return !places_.contains(variable); });
    return view;
  }

  void add_views(const Check& check) {
    std::vector<Term> conjuncts{check.holds};
    if (ctx_.op(check.holds) == Op::And) {
      const auto arguments = ctx_.arguments(check.holds);
      conjuncts.assign(arguments.begin(), arguments.end());
    }
    for (const Term conjunct : conjuncts) {
      View view = view_of({check.applies, check.assumed, check.fault, conjunct});
      if (!view.empty()) views_.insert(std::move(view));
    }
  }

  void note(std::size_t step, const Leeway::Choice& choice, Term does_matter, const std::string& check = "") {
    const Term when = Simplifier(ctx_, TermMap<Term>())(algebra_.all({choice.when, does_matter}));
    if (when.is_false()) return;
    Term& known = found_.try_emplace({choice.gap, check}, steps_.size(), kFalse).first->second[step];
    known = algebra_.any({known, when});
  }

  Term writes_any(const Footprint& work, const View& view) const {
    std::vector<Term> cases;
    for (const Term variable : view) {
      if (work.writes.contains(variable)) cases.push_back(work.writes.at(variable));
    }
    return ctx_.any(cases);
  }

  Term disturbs(const Footprint& writer, const Footprint& other) const {
    std::vector<Term> cases;
    for (const auto& [variable, when] : writer.writes) {
      for (const auto* accesses : {&other.reads, &other.writes}) {
        if (accesses->contains(variable)) cases.push_back(algebra_.all({when, accesses->at(variable)}));
      }
    }
    return ctx_.any(cases);
  }

  Term matters(const Leeway::Race& race) const {
    const auto is_between = [&](const Footprint& work) {
      return algebra_.any({disturbs(work, race.bystanders), disturbs(race.bystanders, work)});
    };
    View watched;
    for (const View& view : views_) {
      if (!writes_any(race.bystanders, view).is_false())
        watched.insert(watched.end(), view.begin(), view.end());
    }
    const auto is_seen = [&](const Footprint& work) {
      return algebra_.any({is_between(work), writes_any(work, watched)});
    };
    std::vector<Term> cases{disturbs(race.first, race.second), disturbs(race.second, race.first),
                            algebra_.all({is_seen(race.first), is_seen(race.second)})};
    for (const View& view : views_)
      cases.push_back(algebra_.all({writes_any(race.first, view), writes_any(race.second, view)}));
    return ctx_.any(cases);
  }

  /// A fixed value may come at any time, if no step reads it and each check sees it alone.
  Term matters(const Leeway::Delay& delay) const {
    std::vector<Term> cases{disturbs(delay.work, {.reads = touched_.reads})};
    for (const View& view : views_) {
      if (view.size() > 1 || !delay.work.reads.empty()) cases.push_back(writes_any(delay.work, view));
    }
    return ctx_.any(cases);
  }

  Term fails_midway(const Check& check, const Leeway& leeway) const {
    if (leeway.moments.empty()) return kFalse;
    const Term failure = fails(ctx_, check);
    const View view = view_of({failure});
    std::vector<Term> cases;
    for (const Leeway::Moment& moment : leeway.moments) {
      TermMap<Term> changed;
      for (const Term variable : view) {
        const Term value = moment.values[places_.at(variable)];
        if (value != variable) changed[variable] = value;
      }
      if (!changed.empty())
        cases.push_back(algebra_.all({moment.when, Substitution(ctx_, std::move(changed))(failure)}));
    }
    return ctx_.any(cases);
  }

  Algebra& algebra_;
  Context& ctx_;
  Machine& machine_;
  std::vector<Machine::Step*> steps_;
  std::map<Term, std::size_t> places_;
  std::set<View> views_;
  Footprint touched_;
  /// For each gap and check: when each step comes to it.
  std::map<std::pair<std::string, std::string>, std::vector<Term>> found_;
};

/// Each event gets the payloads that its step reads. In no other step do they have a meaning.
void share_out_payloads(Context& ctx, const std::vector<Input>& payloads, Machine& machine) {
  TermMap<Term> zeros;
  for (const Input& payload : payloads) zeros[payload.variable] = ctx.constant(ctx.sort(payload.variable), 0);
  if (zeros.empty()) return;
  Substitution cleared(ctx, std::move(zeros));
  for (Machine::Step* step : {&machine.start, &machine.settle}) {
    step->fault = cleared(step->fault);
    for (Term& next : step->next) next = cleared(next);
  }
  for (Machine::Event& event : machine.events) {
    std::vector<Term> roots = event.step.next;
    roots.push_back(event.step.fault);
    const std::vector<Term> read = hone::variables_of(ctx, roots);
    std::ranges::copy_if(payloads, std::back_inserter(event.payload), [&](const Input& payload) {
      return std::ranges::count(read, payload.variable) > 0;
    });
  }
}

}  // namespace

void finish_machine(Elaborator& elaborator) {
  Algebra& algebra = elaborator.algebra();
  std::optional<Machine>& machine = algebra.problem().machine;
  if (!machine) return;
  Departures(algebra, *machine).add();
  share_out_payloads(algebra.ctx(), elaborator.payloads(), *machine);
}

}  // namespace hone::sysml::detail
