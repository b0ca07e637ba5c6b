#include "hone/solver/backends/cadical.h"

#include <cadical.hpp>

namespace hone::bits {
namespace {

int to_dimacs(Lit lit) { return static_cast<int>(var_of(lit) + 1) * (is_negated(lit) ? -1 : 1); }

class Cadical final : public SatSolver, CaDiCaL::Terminator {
 public:
  explicit Cadical(Session& session)
      : budget_(session.budget),
        calls_(session.stats.counts["solver.cadical.calls"]),
        seconds_(session.stats.seconds["solver.cadical"]) {
    solver_.set("quiet", 1);
    // Its timers would cost two system calls in each of many small checks.
    solver_.set("profile", 0);
    solver_.connect_terminator(this);
    add({kOne});
  }

  void add_clause(std::span<const Lit> clause) override {
    for (const Lit lit : clause) solver_.add(to_dimacs(lit));
    solver_.add(0);
  }

  bool solve(std::span<const Lit> assumptions, std::span<const Lit> clause) override {
    constexpr int satisfiable = 10;
    ++calls_;
    const Stopwatch stopwatch(seconds_);
    int answer = 0;
    while (answer == 0) {
      budget_.poll();
      for (const Lit lit : assumptions) solver_.assume(to_dimacs(lit));
      for (const Lit lit : clause) solver_.constrain(to_dimacs(lit));
      if (!clause.empty()) solver_.constrain(0);
      answer = solver_.solve();
      // The next call may have no clause to replace this one.
      if (answer == 0) solver_.reset_constraint();
    }
    return answer == satisfiable;
  }

  // The sign of `val` for a negative argument differs between releases.
  bool holds(Lit lit) override {
    return (solver_.val(to_dimacs(lit_of(var_of(lit)))) > 0) != is_negated(lit);
  }
  bool is_in_core(Lit lit) override { return solver_.failed(to_dimacs(lit)); }

 private:
  bool terminate() override { return budget_.exhausted().has_value(); }

  const Budget& budget_;
  std::uint64_t& calls_;
  double& seconds_;
  CaDiCaL::Solver solver_;
};

}  // namespace

std::unique_ptr<SatSolver> make_cadical(Session& session) { return std::make_unique<Cadical>(session); }

std::string cadical_version() { return CaDiCaL::Solver::version(); }

}  // namespace hone::bits
