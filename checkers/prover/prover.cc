#include "hone/checkers/prover.h"

#include "hone/analysis/engines/walker.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/core/interpreter.h"

namespace hone {
namespace {

using Status = Finding::Status;

constexpr std::size_t kCombinations = 256;

/// A program that fails at once if the formula holds.
Program failing_if(const Context& ctx, Term formula, std::span<const Term> mentioned) {
  Program program;
  for (const Term variable : variables_of(ctx, mentioned)) program.variables.push_back({variable});
  program.initial = program.add_location("start");
  program.add_edge(program.initial, program.add_error_location("violation"), Stmt::assume(formula));
  return program;
}

std::string unused_name(const Program& program, std::string name) {
  while (std::ranges::count(program.locations, name, &Program::Location::name) > 0) name += "'";
  return name;
}

std::vector<witness::Input> inputs_of(const Program& program) {
  std::vector<witness::Input> inputs;
  inputs.reserve(program.variables.size());
  for (const Variable& variable : program.variables) inputs.push_back({variable.term});
  return inputs;
}

Finding violated_by(const Program& program, Run run) {
  Finding finding{Status::Violated};
  for (std::size_t i = 0; i < program.variables.size(); ++i)
    finding.witness[program.variables[i].term] = run.initial[i];
  finding.run = std::move(run);
  return finding;
}

/// Runs a program from given values for a while. The choices on the way are drawn, the same in every run.
class ShortRuns {
 public:
  ShortRuns(Session& session, const Program& program)
      : program_(program), walker_(session.ctx, program, session.budget) {}

  bool fails(const std::vector<Value>& initial, detail::RunRecorder* recorder = nullptr) {
    constexpr int most_moves = 400;
    walker_.resume({program_.initial, initial}, 0);
    for (int moves = 0; moves < most_moves && !walker_.is_at_error(); ++moves) {
      if (walker_.move(recorder) == detail::Walker::Outcome::Stuck) break;
    }
    return walker_.is_at_error();
  }

  std::span<const Term> terms() const { return walker_.terms(); }

 private:
  const Program& program_;
  detail::Walker walker_;
};

}  // namespace

Finding Prover::attack(const Program& program, std::span<const witness::Input> inputs, Term assumptions,
                       std::size_t bound) {
  Context& ctx = session_.ctx;
  const Stopwatch stopwatch(session_.stats.seconds["enumerator"]);
  ShortRuns runs(session_, program);
  std::vector<witness::Candidates<Value>> among;
  std::vector<std::size_t> sizes;
  for (const witness::Input& input : inputs)
    sizes.push_back(among.emplace_back(witness::candidates(ctx, input, assumptions, runs.terms())).size());
  Valuation values;
  for (const Variable& variable : program.variables)
    values[variable.term] = Value::zero(ctx.sort(variable.term));
  std::vector<Value> initial(program.variables.size());
  const auto places = witness::find_combination(sizes, bound, [&](std::span<const std::size_t> tried) {
    session_.budget.poll();
    for (std::size_t i = 0; i < inputs.size(); ++i) values[inputs[i].variable] = among[i][tried[i]].value;
    if (Evaluator(ctx, values).try_evaluate(assumptions) != Value::boolean(true)) return false;
    for (std::size_t i = 0; i < initial.size(); ++i) initial[i] = values.at(program.variables[i].term);
    return runs.fails(initial);
  });
  if (!places) return {.reason = "the enumerator has no witness"};
  detail::RunRecorder recorder(initial);
  runs.fails(initial, &recorder);
  const Run run = recorder.finish(false);
  if (const Fault fault = replay(ctx, program, run))
    return {.reason = "evidence rejected", .rejections = {"the enumerator's run: " + *fault}};
  Finding finding = violated_by(program, run);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    finding.classes[inputs[i].variable] = among[i][(*places)[i]].value_class;
  return finding;
}

Finding Prover::decide(const Program& program, Term assumptions, bool has_loops) {
  Program guarded = program;
  guarded.initial = guarded.add_location(unused_name(program, "assumed"));
  guarded.add_edge(guarded.initial, program.initial, Stmt::assume(assumptions));
  Options options = options_;
  options.set("no-certify", "false");
  if (!has_loops && !options.is_set("engine") && !options.is_set("portfolio"))
    options.set("portfolio", "engine=bmc");
  const Report report = Verifier(session_, options).check(guarded);
  Finding finding{report.verdict == Verdict::Safe ? Status::Proven : Status::Unknown};
  if (report.verdict == Verdict::Unsafe) {
    Run run = std::get<Run>(report.evidence.value_or(Run()));
    run.steps.erase(run.steps.begin());
    for (Repetition& loop : run.repetitions) --loop.first;
    finding = violated_by(program, std::move(run));
  }
  finding.reason = report.reason;
  finding.rejections = report.rejections;
  return finding;
}

bool Prover::is_contradictory(Term assumptions) {
  if (assumptions.is_true()) return false;
  const Program program = failing_if(session_.ctx, assumptions, {&assumptions, 1});
  return !witness::first_witness(session_.ctx, inputs_of(program), assumptions, kFalse, kCombinations) &&
         decide(program, kTrue, false).status == Status::Proven;
}

Finding Prover::prove(const Program& program, Term assumptions) {
  const Settings& settings = options_.settings();
  const Budget::Narrowed limits(session_.budget, settings.timeout, settings.memory_bytes);
  try {
    Finding attacked = attack(program, inputs_of(program), assumptions, kCombinations);
    if (attacked.status == Status::Violated) return attacked;
    Finding finding = decide(program, assumptions, !topological_order(control_flow(program)));
    std::ranges::move(attacked.rejections, std::back_inserter(finding.rejections));
    finding.vacuous = finding.status == Status::Proven && is_contradictory(assumptions);
    return finding;
  } catch (const Interrupted& limit) {
    return {.reason = limit.what()};
  } catch (const Unsupported& unsupported) {
    return {.reason = unsupported.what()};
  }
}

Finding Prover::prove(Term assumptions, Term obligation) {
  Context& ctx = session_.ctx;
  Finding finding =
      prove(failing_if(ctx, ctx.negate(obligation), std::array{assumptions, obligation}), assumptions);
  finding.run.reset();
  return finding;
}

Finding Prover::prove(const Program& program, Term assumptions, LocationId location, Term obligation) {
  Program checked = program;
  const EdgeId check =
      checked.add_edge(location, checked.add_error_location(unused_name(program, "violation")),
                       Stmt::assume(session_.ctx.negate(obligation)));
  Finding finding = prove(checked, assumptions);
  if (finding.run && !finding.run->steps.empty() && finding.run->steps.back().edge == check)
    finding.run->steps.pop_back();
  return finding;
}

}  // namespace hone
