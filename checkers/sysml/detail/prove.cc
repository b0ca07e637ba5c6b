#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

using ProofOutcome = Proof::Outcome;

class Proving {
 public:
  explicit Proving(Inquiry& inquiry)
      : inquiry_(inquiry), ctx_(inquiry.ctx()), problem_(inquiry.problem()), queries_(inquiry.queries()) {}

  bool run() {
    inquiry_.judge(inquiry_.usual());
    for (std::size_t i = 0; i < problem_.requirements.size(); ++i) look_for_ground(i);
    for (std::size_t check = 0; check < problem_.checks.size(); ++check) add(prove(check));
    for (const std::string& name : problem_.unchecked) add({name});
    // Checks that only ever fail together are each safe on the condition that the others hold.
    if (inquiry_.report().violations.empty()) {
      for (const auto& [check, witness] : joint_witnesses_) confirm(check, witness, false);
    }
    const bool is_proven = inquiry_.report().violations.empty() && can_always_be_evaluated() && is_proven_;
    add_bounds(inquiry_);
    return is_proven;
  }

 private:
  void add(const Proof& proof) {
    is_proven_ &= proof.outcome == ProofOutcome::ProvenSafe && !proof.is_conditional;
    add_proof(inquiry_.report(), proof);
  }

  /// The solver's answer, unless there is nothing to solve for.
  Queries::Result ask(Term formula) {
    if (!problem_.inputs.empty()) return queries_.decide(formula);
    IntervalTape tape(ctx_, problem_, {}, std::array{ctx_.all({rules_hold(ctx_, problem_), formula})});
    tape.run({});
    const std::optional<bool> truth = tape.truth(0);
    return truth ? Queries::Result{*truth ? Answer::Sat : Answer::Unsat} : Queries::Result();
  }

  void look_for_ground(std::size_t requirement) {
    if (inquiry_.has_applied(requirement) || problem_.inputs.empty()) return;
    const Requirement& sought = problem_.requirements[requirement];
    const Queries::Result ground = queries_.solve(ctx_.all({sought.applies, sought.assumed}));
    if (ground.answer == Answer::Sat) inquiry_.judge(ground.model);
  }

  Term others_hold(std::size_t check) {
    std::vector<Term> others;
    for (const Check& other : problem_.checks) {
      if (other.name != problem_.checks[check].name) others.push_back(passes(ctx_, other));
    }
    return ctx_.all(others);
  }

  bool confirm(std::size_t check, const Configuration& witness, bool keeps_others) {
    const std::vector<Outcome> first = inquiry_.judge(witness);
    if (first[check] != Outcome::Violated) return false;
    const auto count = [](const std::vector<Outcome>& outcomes) {
      return std::ranges::count(outcomes, Outcome::Violated);
    };
    return inquiry_.record(shrunk(inquiry_, witness,
                                  [&](const Configuration& simpler) {
                                    const std::vector<Outcome>& outcomes = inquiry_.oracle().judge(simpler);
                                    return outcomes[check] == Outcome::Violated &&
                                           (!keeps_others || count(outcomes) <= count(first));
                                  }),
                           Tier::Prove);
  }

  Proof undecided(const Check& check, Term query) {
    if (inquiry_.is_violated(check)) return {check.name, ProofOutcome::Violation};
    const std::string subject = check.place + ": " + check.name;
    if (queries_.is_encodable(query)) {
      inquiry_.give_up(subject + " could not be decided by the solver");
    } else {
      inquiry_.gap(subject + " is not encodable: the solver knows no irrational function but sqrt");
    }
    return {check.name};
  }

  /// A check that cannot be false is still not safe where it runs into a gap, or never has a value.
  bool is_fully_known(const Check& check) {
    if (!problem_.rules.empty() && ask(kTrue).answer == Answer::Unsat) return false;
    if (check.fault.is_false() && problem_.broken.is_false()) return true;
    const Term fault = ctx_.all({check.applies, ctx_.any({check.fault, problem_.broken})});
    if (mentions(ctx_, check.fault, problem_.caveats)) return false;
    if (mentions(ctx_, fault, problem_.gap_flags) &&
        ask(ctx_.all({fault, check.requirement ? kTrue : inquiry_.frame_of(check)})).answer != Answer::Unsat)
      return false;
    return ask(ctx_.all({check.applies, ctx_.negate(fault)})).answer != Answer::Unsat;
  }

  Proof prove(std::size_t index) {
    const Proof proof = where_it_has_a_value(index);
    return proof.outcome != ProofOutcome::ProvenSafe || is_fully_known(problem_.checks[index])
               ? proof
               : Proof{proof.check};
  }

  Proof where_it_has_a_value(std::size_t index) {
    const Check& check = problem_.checks[index];
    if (check.requirement && !inquiry_.has_applied(*check.requirement) &&
        ask(check.assumed).answer == Answer::Unsat)
      return {check.name};
    const Term can_fail =
        ctx_.all({inquiry_.frame_of(check), ctx_.negate(problem_.broken), fails(ctx_, check)});
    const Queries::Result alone = ask(can_fail);
    if (alone.answer == Answer::Unsat) return {check.name, ProofOutcome::ProvenSafe};
    const Term others = others_hold(index);
    const Queries::Result among = others.is_true() ? alone : ask(ctx_.all({can_fail, others}));
    if (among.answer == Answer::Sat && confirm(index, among.model, true))
      return {check.name, ProofOutcome::Violation};
    // If the others never hold, their holding is no condition.
    if (among.answer == Answer::Unsat &&
        ask(ctx_.all({inquiry_.frame_of(check), others})).answer != Answer::Unsat) {
      if (alone.answer == Answer::Sat) joint_witnesses_.emplace_back(index, alone.model);
      return {check.name, ProofOutcome::ProvenSafe, true};
    }
    if (alone.answer == Answer::Sat && confirm(index, alone.model, false))
      return {check.name, ProofOutcome::Violation};
    return undecided(check, can_fail);
  }

  bool can_always_be_evaluated() {
    std::vector<Term> faults;
    for (const Check& check : problem_.checks)
      faults.push_back(
          ctx_.all({check.applies, ctx_.any({check.fault, problem_.broken}),
                    check.requirement ? ctx_.any({check.fault, check.assumed}) : inquiry_.frame_of(check)}));
    const Term fault = ctx_.any(faults);
    const Queries::Result found = fault.is_false() ? Queries::Result{Answer::Unsat} : ask(fault);
    if (found.answer == Answer::Sat) inquiry_.judge(found.model);
    if (found.answer != Answer::Unsat && inquiry_.report().errors.empty() && problem_.gaps.empty())
      inquiry_.gap("the solver could not show that every configuration can be evaluated");
    return found.answer == Answer::Unsat;
  }

  Inquiry& inquiry_;
  Context& ctx_;
  const Problem& problem_;
  Queries& queries_;
  std::vector<std::pair<std::size_t, Configuration>> joint_witnesses_;
  bool is_proven_ = true;
};

}  // namespace

void add_proof(Report& report, const Proof& proof) {
  const auto known = std::ranges::find_if(report.proofs, [&](const Proof& other) {
    return other.check == proof.check && other.source == proof.source;
  });
  if (known == report.proofs.end()) {
    report.proofs.push_back(proof);
    return;
  }
  const bool is_conditional = known->is_conditional || proof.is_conditional;
  if (known->outcome == ProofOutcome::ProvenSafe || proof.outcome == ProofOutcome::Violation) *known = proof;
  known->is_conditional = is_conditional && known->outcome == ProofOutcome::ProvenSafe;
}

bool prove(Inquiry& inquiry) { return Proving(inquiry).run(); }

}  // namespace hone::sysml::detail
