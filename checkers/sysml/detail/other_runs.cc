#include "hone/checkers/sysml/detail/other_runs.h"

#include "hone/checkers/sysml/detail/machine_program.h"

namespace hone::sysml::detail {
namespace {

class OtherRuns {
 public:
  OtherRuns(Inquiry& inquiry, Runner& runner, const Machine& machine)
      : inquiry_(inquiry), ctx_(inquiry.ctx()), runner_(runner), machine_(machine) {
    for (const Check& check : inquiry.problem().checks) {
      if (!inquiry.is_violated(check) && mentions(ctx_, passes(ctx_, check), machine.variables))
        standing_.push_back(&check);
    }
  }

  std::set<std::string> find(Explored explored) {
    give_up_on_departures(false);
    while (!explored.is_exhausted && !departs().is_false()) {
      const Reachability found =
          explored.is_safe ? reach(inquiry_, machine_, departs(), false) : Reachability();
      if (found.answer == Answer::Unsat) break;
      if (found.answer == Answer::Sat) runner_.replay(found.inputs, found.events);
      if (!give_up_on_departures(false)) give_up_on_departures(true);
    }
    let_inputs_change(explored.is_safe);
    return std::move(open_);
  }

 private:
  bool bears_on_a_check(const Machine::Departure& departure) const {
    return std::ranges::any_of(standing_, [&](const Check* check) {
      return departure.check.empty() || departure.check == check->name;
    });
  }

  Term departs() const {
    std::vector<Term> cases;
    for (const Machine::Departure& departure : machine_.departures) {
      if (bears_on_a_check(departure)) cases.push_back(departure.variable);
    }
    return ctx_.any(cases);
  }

  /// An empty name stands for every check.
  void leave_open(const std::string& name) {
    std::erase_if(standing_, [&](const Check* check) {
      if (!name.empty() && name != check->name) return false;
      open_.insert(check->name);
      return true;
    });
  }

  /// Whether there was any.
  bool give_up_on_departures(bool also_unmet) {
    std::vector<const Machine::Departure*> found;
    for (std::size_t i = 0; i < machine_.departures.size(); ++i) {
      if ((also_unmet || runner_.has_met(i)) && bears_on_a_check(machine_.departures[i]))
        found.push_back(&machine_.departures[i]);
    }
    for (const Machine::Departure* departure : found) {
      inquiry_.give_up(departure->gap);
      leave_open(departure->check);
    }
    return !found.empty();
  }

  std::vector<Input> changing_inputs() const {
    std::vector<Term> roots = machine_.settle.next;
    roots.push_back(machine_.settle.fault);
    for (const Machine::Event& event : machine_.events) {
      roots.insert(roots.end(), event.step.next.begin(), event.step.next.end());
      roots.push_back(event.step.fault);
    }
    for (const Check* check : standing_) roots.push_back(passes(ctx_, *check));
    const std::vector<Term> read = hone::variables_of(ctx_, roots);
    std::vector<Input> changing;
    std::ranges::copy_if(inquiry_.problem().inputs, std::back_inserter(changing), [&](const Input& input) {
      return input.comes_in && std::ranges::count(read, input.variable) > 0;
    });
    return changing;
  }

  void let_inputs_change(bool is_safe) {
    const std::vector<Input> changing = changing_inputs();
    if (standing_.empty() || changing.empty()) return;
    std::vector<Term> goals{departs()};
    for (const Check* check : standing_) goals.push_back(ctx_.negate(passes(ctx_, *check)));
    const Term goal = ctx_.all({rules_hold(ctx_, inquiry_.problem()), ctx_.any(goals)});
    if (is_safe && reach(inquiry_, machine_, goal, true, changing).answer == Answer::Unsat) return;
    for (const Input& input : changing)
      inquiry_.give_up(input.place + ": '" + input.name +
                       "' comes in, and nothing is proven of runs in which it changes");
    leave_open("");
  }

  Inquiry& inquiry_;
  Context& ctx_;
  Runner& runner_;
  const Machine& machine_;
  std::vector<const Check*> standing_;  ///< They read the machine, and are neither violated nor open.
  std::set<std::string> open_;
};

}  // namespace

std::set<std::string> open_to_other_runs(Inquiry& inquiry, Runner& runner, const Machine& machine,
                                         Explored explored) {
  return OtherRuns(inquiry, runner, machine).find(explored);
}

}  // namespace hone::sysml::detail
