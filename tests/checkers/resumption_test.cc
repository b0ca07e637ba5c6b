// Configurations take turns, so an engine is interrupted at any solver call and has to go on from there.

#include <gtest/gtest.h>

#include "hone/checkers/portfolio/attempt.h"
#include "hone/formalisms/horn_writer.h"
#include "hone/solver/interpolation.h"
#include "hone/tests/support/random_horn.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

/// Z3, with a turn that ends after a number of calls.
class Rationed final : public Backend {
 public:
  explicit Rationed(Backend& inner) : Backend(inner.session()), inner_(inner) {}

  std::string_view name() const override { return inner_.name(); }
  std::unique_ptr<Solver> make_solver() override {
    return std::make_unique<Counting>(inner_.make_solver(), left_);
  }
  void allow(int calls) { left_ = calls; }

 private:
  class Counting final : public Solver {
   public:
    Counting(std::unique_ptr<Solver> inner, int& left) : inner_(std::move(inner)), left_(left) {}
    void add(Term formula) override { inner_->add(formula); }
    void push() override { inner_->push(); }
    void pop() override { inner_->pop(); }
    Value value(Term term) override { return inner_->value(term); }
    std::vector<Term> core() override { return inner_->core(); }

   private:
    Answer solve(std::span<const Term> assumptions) override {
      if (left_-- <= 0) throw Interrupted(Limit::Cancelled);
      return inner_->check(assumptions);
    }

    std::unique_ptr<Solver> inner_;
    int& left_;
  };

  Backend& inner_;
  int left_ = 0;
};

class Resumption : public testing::TestWithParam<const char*>, public Workbench {
 public:
  /// Each turn is one call longer than the last. Certifies what the engine comes to.
  Verdict in_turns(const Form& form, const char* guessing) {
    const Options options{
        {"engine", GetParam()}, {"guess-invariants", guessing}, {"simplify", "none"}, {"max-depth", "16"}};
    const Budget::Narrowed limit(session.budget, Seconds(20));
    Rationed backend(*z3);
    detail::Routes routes(form, backend);
    std::optional<detail::Attempt> attempt;
    std::optional<detail::Proposal> proposal;
    for (int calls = 0; !proposal; ++calls) {
      backend.allow(calls);
      try {
        if (!attempt) attempt = detail::make_attempt(form, routes, {options, backend, backend});
        proposal = attempt->run();
      } catch (const Interrupted&) {
        session.budget.poll();
        ++interruptions;
      }
    }
    Interpolator interpolator(*z3, {InterpolationMethod::Projection});
    if (proposal->verdict != Verdict::Unknown) {
      EXPECT_EQ(judge(form, proposal->evidence([&](Term a, Term b) { return interpolator.binary(a, b); })),
                "accepted");
    }
    return proposal->verdict;
  }

  static bool is(std::string_view engine) { return engine == GetParam(); }

  int interruptions = 0;
};

TEST_P(Resumption, FindsACounterexampleAcrossTurns) {
  const Program program = cfa(R"(var x : int  var y : int  init loc a  loc l  error loc e
      a -> l { x := 0  y := 0 }  l -> l { havoc y  assume y > x  x := x + 1 }  l -> e { assume x = 5 and y > 7 })");
  EXPECT_EQ(in_turns(program, "off"), Verdict::Unsafe);
  EXPECT_GT(interruptions, 0);
}

TEST_P(Resumption, ComesToTheVerdictOfTheLeastModel) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(9) && !HasFailure(); ++round) {
    const bool takes_trees = is("cegar") || is("pdr") || is("ic3ia");
    const HornSystem system = random_horn(ctx, random(), {.linear = !takes_trees || round % 2 == 0});
    SCOPED_TRACE(write_horn(ctx, system, session.budget));
    const Verdict verdict = in_turns(system, round % 3 == 0 ? "cases" : "off");
    const bool excused = verdict == Verdict::Unknown && (is("bmc") || is("accel"));
    EXPECT_EQ(excused ? Verdict::Safe : verdict,
              derives_false(ctx, system) ? Verdict::Unsafe : Verdict::Safe);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Resumption,
                         testing::Values("cegar", "pdr", "ic3ia", "bmc", "kind", "imc", "accel"),
                         [](const auto& of) { return of.param; });

}  // namespace
}  // namespace hone::test
