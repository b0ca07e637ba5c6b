// A new formalism with its own Action and Lts: threads over shared variables. Their interleavings are
// discovered as the search goes, and a counterexample comes back in the formalism's own terms. Unfolded into
// a program, the same Lts gets certified verdicts from all of hone's engines.
#include <iostream>

#include <hone/analysis/arg/refiner.h>
#include <hone/analysis/domains/predicate.h>
#include <hone/analysis/refinement/refuters.h>
#include <hone/analysis/unfolded_lts.h>
#include <hone/checkers/verifier.h>
#include <hone/solver/backends/backends.h>

using namespace hone;

namespace {

/// Being a `Relation` is all that the domains and refiners ask of an action.
struct Instruction : Relation {
  std::string text;
};

using Thread = std::vector<Instruction>;

/// Runs `set_up`, then the threads to their ends, and fails if `failure` can run after them.
class Interleavings {
 public:
  using Action = Instruction;

  Interleavings(Instruction set_up, std::vector<Thread> threads, Instruction failure)
      : set_up_(std::move(set_up)), threads_(std::move(threads)), failure_(std::move(failure)) {}

  static LocationId initial() { return kStart; }
  static bool is_error(LocationId location) { return location == kFailed; }

  /// Any other location holds the threads' program counters as the digits of one number.
  void moves(LocationId location, MoveSink<Action> out) const {
    if (location == kStart) {
      out(set_up_, 0);
      return;
    }
    bool finished = true;
    LocationId weight = 1;
    for (const Thread& thread : threads_) {
      const std::size_t counter = location / weight % (thread.size() + 1);
      if (counter < thread.size()) out(thread[counter], location + weight);
      finished = finished && counter == thread.size();
      weight *= thread.size() + 1;
    }
    if (finished) out(failure_, kFailed);
  }

 private:
  static constexpr LocationId kStart = UINT32_MAX;
  static constexpr LocationId kFailed = kStart - 1;

  Instruction set_up_;
  std::vector<Thread> threads_;
  Instruction failure_;
};

void print(const Execution<Instruction>& schedule) {
  for (const auto& step : schedule.steps) std::cout << "  " << step.action.text << '\n';
}

/// Runs CEGAR on the Lts itself, and has the certifier check the result on the unfolded program.
Verdict search_on_the_fly(Backend& z3, Interleavings& lts) {
  using Explorer = ArgAbstractor<Interleavings, PredicateDomain>;
  PredicateDomain domain(z3);
  Explorer abstractor(lts, domain, z3.session());
  ArgRefiner refiner(abstractor, TraceChecker(z3, refuters::core_of_preconditions(z3)));
  Explorer::Prec precision;
  const auto result = cegar(abstractor, refiner, precision, z3.session());
  if (const auto* unknown = std::get_if<Unknown>(&result)) throw std::runtime_error(unknown->reason);

  const auto unfolded = unfold(lts, z3.session());
  const auto* unsafe = std::get_if<Unsafe<Execution<Instruction>>>(&result);
  const auto meaning = [&](const PredicateDomain::State& state) { return domain.formula(state); };
  const Evidence evidence = unsafe != nullptr ? Evidence(unfolded.to_run(unsafe->counterexample).value())
                                              : unfolded.to_invariant(*abstractor.proof(), meaning);
  const Certification certification = Verifier(z3.session()).validate(unfolded.program(), evidence);
  if (certification.status != Certification::Status::Accepted) throw std::runtime_error(certification.detail);
  const Verdict verdict = unsafe != nullptr ? Verdict::Unsafe : Verdict::Safe;
  std::cout << "on the fly: " << to_string(verdict) << ", certified by " << certification.detail << '\n';
  if (unsafe != nullptr) print(unsafe->counterexample);
  return verdict;
}

/// Gives the unfolded program to the portfolio, and turns its run back into instructions.
Verdict search_unfolded(Session& session, Interleavings& lts) {
  const auto unfolded = unfold(lts, session);
  const Report report = Verifier(session, {{"timeout", "60"}}).check(unfolded.program());
  if (!report.certified) throw std::runtime_error(report.reason);
  std::cout << "unfolded: " << to_string(report.verdict) << ", certified by " << report.certified_by << '\n';
  if (report.verdict == Verdict::Unsafe) print(unfolded.to_execution(std::get<Run>(*report.evidence)));
  return report.verdict;
}

bool both_find(Verdict expected, Backend& z3, Interleavings lts) {
  return search_on_the_fly(z3, lts) == expected && search_unfolded(z3.session(), lts) == expected;
}

}  // namespace

int main() {
  Session session;
  Context& ctx = session.ctx;
  const auto z3 = make_backend("z3", session);
  const Term total = ctx.variable("total", Sort::integer());
  const auto assign = [](Term variable, Term value, const std::string& text) {
    return Instruction{Relation(kTrue, {{variable, value}}), text};
  };
  const auto racy = [&](const std::string& name) {
    const Term copy = ctx.variable(name, Sort::integer());
    return Thread{assign(copy, total, name + " := total"),
                  assign(total, ctx.add(copy, ctx.integer(1)), "total := " + name + " + 1")};
  };
  const Thread atomic{assign(total, ctx.add(total, ctx.integer(1)), "total := total + 1")};
  const Instruction set_up = assign(total, ctx.integer(0), "total := 0");
  const Instruction lost{Relation(ctx.lt(total, ctx.integer(2))), "an update is lost"};

  const bool atomic_holds = both_find(Verdict::Safe, *z3, {set_up, {atomic, atomic}, lost});
  const bool racy_fails = both_find(Verdict::Unsafe, *z3, {set_up, {racy("a"), racy("b")}, lost});
  return atomic_holds && racy_fails ? 0 : 1;
}
