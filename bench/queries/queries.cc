// usage: hone_queries FILE.smt2...
// Records what PDR asks of Z3 in its first two seconds on each file, and times the same calls on each solver.

#include <cmath>
#include <iostream>

#include "hone/analysis/engines/pdr.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/formalisms/formats.h"
#include "hone/solver/backends/backends.h"

namespace hone {
namespace {

struct Call {
  enum class Kind : std::uint8_t { Add, Push, Pop, Check, Value, Core };
  Kind kind;
  std::size_t solver;
  std::vector<Term> terms = {};
  Answer answer = Answer::Unknown;
};

class RecordingSolver final : public Solver {
 public:
  RecordingSolver(std::unique_ptr<Solver> inner, std::size_t id, std::vector<Call>& calls)
      : inner_(std::move(inner)), id_(id), calls_(calls) {}

  void add(Term formula) override { noted(Call::Kind::Add, {formula}).add(formula); }
  void push() override { noted(Call::Kind::Push).push(); }
  void pop() override { noted(Call::Kind::Pop).pop(); }
  Value value(Term term) override { return noted(Call::Kind::Value, {term}).value(term); }
  std::vector<Term> core() override { return noted(Call::Kind::Core).core(); }

 private:
  Solver& noted(Call::Kind kind, std::vector<Term> terms = {}) {
    calls_.push_back({kind, id_, std::move(terms)});
    return *inner_;
  }
  Answer solve(std::span<const Term> assumptions) override {
    const Answer answer = inner_->check(assumptions);
    calls_.push_back({Call::Kind::Check, id_, {assumptions.begin(), assumptions.end()}, answer});
    return answer;
  }

  std::unique_ptr<Solver> inner_;
  std::size_t id_;
  std::vector<Call>& calls_;
};

class Recorder final : public Backend {
 public:
  explicit Recorder(Session& session) : Backend(session), z3_(make_backend("z3", session)) {}

  std::string_view name() const override { return "recorder"; }
  std::unique_ptr<Solver> make_solver() override {
    return std::make_unique<RecordingSolver>(z3_->make_solver(), solvers++, calls);
  }

  std::vector<Call> calls;
  std::size_t solvers = 0;

 private:
  std::unique_ptr<Backend> z3_;
};

double seconds_to_repeat(const Recorder& record, std::string_view name) {
  const auto backend = make_backend(name, record.session());
  // Starting a library is no part of a call.
  backend->make_solver()->check();
  std::vector<std::unique_ptr<Solver>> solvers;
  while (solvers.size() < record.solvers) solvers.push_back(backend->make_solver());
  double seconds = 0;
  {
    const Stopwatch stopwatch(seconds);
    for (const Call& call : record.calls) {
      Solver& solver = *solvers[call.solver];
      switch (call.kind) {
        case Call::Kind::Add: solver.add(call.terms[0]); break;
        case Call::Kind::Push: solver.push(); break;
        case Call::Kind::Pop: solver.pop(); break;
        case Call::Kind::Value: solver.value(call.terms[0]); break;
        case Call::Kind::Core: solver.core(); break;
        case Call::Kind::Check:
          if (solver.check(call.terms) != call.answer) throw std::logic_error("the solvers disagree");
      }
    }
  }
  return seconds;
}

/// How many times quicker hone's own solver is.
double compare_on(const std::string& file) {
  Session session;
  const Form form = read_model(session.ctx, Source::from_file(file));
  const HornPass simplified =
      simplify(session.ctx, std::get<HornSystem>(form), Simplification::Inlining, session.budget);
  Recorder record(session);
  session.budget.within(Seconds(2), [&] { make_pdr_engine(record, simplified.form)->check(); });
  const auto checks = static_cast<double>(std::ranges::count(record.calls, Call::Kind::Check, &Call::kind));
  const double z3 = seconds_to_repeat(record, "z3");
  const double own = seconds_to_repeat(record, "simplex");
  std::cout << file << ": " << checks << " checks, in microseconds each: z3 "
            << std::lround(1e6 * z3 / checks) << ", simplex " << std::lround(1e6 * own / checks) << "\n";
  return z3 / own;
}

}  // namespace
}  // namespace hone

int main(int count, char** arguments) {
  double logarithms = 0;
  for (const char* file : std::span(arguments, count).subspan(1))
    logarithms += std::log(hone::compare_on(file));
  std::cout << "geometric mean of the speed-ups: " << std::exp(logarithms / std::max(count - 1, 1)) << "\n";
}
