// A new domain, run under CEGAR: whether each tracked integer is even or odd.
#include <iostream>
#include <set>

#include <hone/checkers/testing/domain_laws.h>
#include <hone/checkers/verifier.h>

using namespace hone;

class Parity {
 public:
  using State = std::set<Term>;  // Facts such as x mod 2 = 1.
  using Prec = std::set<Term>;   // The tracked variables.

  explicit Parity(Backend& backend) : ctx_(backend.ctx()), solver_(backend.make_solver()) {}

  static void init(const Prec& /*tracked*/, Sink<State> out) { out({}); }
  void post(const State& state, const Relation& step, const Prec& tracked, Sink<State> out) {
    const Scope scope(*solver_);
    solver_->add(ctx_.all({formula(state), step.guard()}));
    if (solver_->check() == Answer::Unsat) return;
    State next;
    for (const Term variable : tracked) {
      for (const int remainder : {0, 1}) {
        const Term fact = ctx_.eq(ctx_.make(Op::Mod, {variable, ctx_.integer(2)}), ctx_.integer(remainder));
        if (solver_->check({ctx_.negate(step.after(ctx_)(fact))}) == Answer::Unsat) next.insert(fact);
      }
    }
    out(next);
  }
  static bool leq(const State& state, const State& other) { return std::ranges::includes(state, other); }
  Term formula(const State& state) { return ctx_.all(std::vector(state.begin(), state.end())); }
  Prec refine(Prec tracked, const Hint& hint) {
    for (const Term variable : hint.variables) {
      if (ctx_.sort(variable).is_int()) tracked.insert(variable);
    }
    return tracked;
  }

 private:
  Context& ctx_;
  std::unique_ptr<Solver> solver_;
};

int main() {
  Session session;
  const Form model = read_model(session.ctx, Source("even.cfa", R"(main process even {
    var x : int  init loc start  loc loop  error loc odd
    start -> loop { x := 0 }  loop -> loop { x := x + 2 }  loop -> odd { assume x = 1001 } })"));
  const Extensions parity{.domain = [](Backend& backend) { return AnyDomain(Parity(backend)); }};
  const Report report = Verifier(session, {}, parity).check(model);
  const auto broken = broken_law<Parity>({.precise = LawOptions::Precise::Never});
  std::cout << to_string(report.verdict) << '\n' << broken.value_or("no law is broken") << '\n';
  return report.verdict == Verdict::Safe && !broken ? 0 : 1;
}
