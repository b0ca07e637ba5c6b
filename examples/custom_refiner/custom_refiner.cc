// A custom refiner: it offers a hunch of its own, and leaves the rest to a built-in one.
#include <iostream>

#include <hone/analysis/refinement/refuters.h>
#include <hone/checkers/verifier.h>

using namespace hone;

namespace {

/// Explains a spurious path by `hunch`, if the path keeps it true and then contradicts it.
Refuter by_hunch(Backend& backend, Term hunch, int& uses) {
  return [&backend, hunch, &uses](const UnrolledPath& path) -> std::optional<std::vector<Hint>> {
    Context& ctx = backend.ctx();
    const auto solver = backend.make_solver();
    const auto hunch_at = [&](std::size_t position) {
      if (position == 0 || position == path.steps.size()) return Term::truth(position == 0);
      return path.unroller.timed_at(hunch, position);
    };
    std::vector<Hint> hints(1);
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
      if (solver->check({hunch_at(i), path.steps[i], ctx.negate(hunch_at(i + 1))}) != Answer::Unsat)
        return std::nullopt;
      hints.push_back(path.hint(ctx, hunch_at(i + 1)));
    }
    ++uses;
    return hints;
  };
}

}  // namespace

int main() {
  Session session;
  Context& ctx = session.ctx;
  const Form model = read_model(ctx, Source("squares.cfa", R"(main process squares {
    var n : int  var sum : int  init loc start  loc loop  error loc wrong
    start -> loop { n := 0  sum := 0 }
    loop -> loop { sum := sum + 2 * n + 1  n := n + 1 }
    loop -> wrong { assume n = 1000 and sum /= 1000000 } })"));
  const Term n = std::get<Program>(model).variables[0].term;
  const Term sum = std::get<Program>(model).variables[1].term;

  int uses = 0;
  const Extensions extensions{.refuter = [&](Backend& backend) {
    return refuters::first_of(
        {by_hunch(backend, ctx.eq(sum, ctx.mul(n, n)), uses), refuters::core_of_preconditions(backend)});
  }};
  const Report report =
      Verifier(session, {{"domain", "pred-cart"}, {"timeout", "60"}}, extensions).check(model);
  std::cout << to_string(report.verdict) << ", by " << uses << " use of the hunch\n";
  return report.verdict == Verdict::Safe && uses > 0 ? 0 : 1;
}
