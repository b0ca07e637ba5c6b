// Engines for sequential models, on threads.
#include <algorithm>
#include <ranges>

#include "hone/analysis/engines/threads/reduction.h"
#include "hone/checkers/portfolio/attempt.h"
#include "hone/core/diagnostics.h"
#include "hone/core/threads/control.h"
#include "hone/core/threads/modular_clauses.h"
#include "hone/core/threads/replay.h"

namespace hone::detail {
namespace {

class SequentialAttempt {
 public:
  SequentialAttempt(const ConcurrentProgram& program, EngineContext context)
      : program_(program),
        context_(std::move(context)),
        ctx_(context_.backend.ctx()),
        way_(context_.options.settings().threads) {
    if (way_ != Settings::Threads::Abstracted) return;
    const threads::Sharing sharing(ctx_, program);
    for (std::uint32_t i = 0; i < program.code.variables.size(); ++i) {
      if (sharing.is_shared(i)) ignored_.push_back(program.code.variables[i].term);
    }
  }

  Proposal run() {
    for (;; inner_.reset()) {
      if (!inner_) inner_ = std::make_unique<Inner>(sequential_form(), context_.backend);
      if (!inner_->attempt) inner_->attempt = make_attempt(inner_->form, inner_->routes, context_);
      Proposal proposal = inner_->attempt.value().run();
      if (proposal.verdict == Verdict::Unknown) return proposal;
      if (proposal.verdict == Verdict::Safe)
        return {Verdict::Safe, "", [this, proposal](const Interpolate& interpolate) {
                  return lifted(proposal.evidence(interpolate), interpolate);
                }};
      if (way_ == Settings::Threads::Modular)
        return {Verdict::Unknown,
                "no progress: the threads have no invariants that speak of one thread at a time"};
      Run run = lift_.counterexample(std::get<Run>(proposal.evidence(nullptr)));
      for (Run::Step& step : run.steps) step.choices.resize(program_.relation(step.edge).locals().size());
      if (!program_.fails(run.steps.back().edge)) return {Verdict::Unknown, threads::kTooManyThreads};
      if (!refines(run))
        return {Verdict::Unsafe, "", [run](const Interpolate& /*interpolate*/) { return run; }};
    }
  }

 private:
  struct Inner {
    Inner(Form sequential, Backend& backend) : form(std::move(sequential)), routes(form, backend) {}

    Form form;
    Routes routes;
    std::optional<Attempt> attempt;
  };

  Form sequential_form() {
    const Budget& budget = context_.backend.budget();
    if (way_ == Settings::Threads::Modular) return threads::modular_clauses(ctx_, program_, budget);
    auto [all, lift] =
        to_interleavings(ctx_, program_, way_ != Settings::Threads::Interleaved, budget, ignored_);
    lift_ = std::move(lift);
    context_.backend.stats().counts["threads.controls"] = all.locations.size();
    return std::move(all);
  }

  Evidence lifted(const Evidence& proof, const Interpolate& interpolate) const {
    if (const auto* clauses = std::get_if<HornSystem>(&inner_->form))
      return ConcurrentProgram::Invariant{ConcurrentProgram::Modular{
          clauses->predicates, std::get<HornSystem::Invariant>(proof).definitions}};
    return lift_.invariant(std::get<Program::Invariant>(proof), interpolate);
  }

  /// If the run needs other values of ignored variables than they have, those that it gets stuck on are
  /// ignored no more.
  bool refines(const Run& run) {
    std::size_t reached = 0;
    if (!replay(ctx_, program_, run, [&](std::size_t done, const Valuation& /*state*/) { reached = done; }))
      return false;
    TermSet relevant;
    const auto add = [&](Term term) {
      std::ranges::copy(variables_of(ctx_, term), std::inserter(relevant, relevant.end()));
    };
    add(program_.relation(run.steps.at(reached).edge).guard());
    for (const Run::Step& step : std::span(run.steps).first(reached) | std::views::reverse) {
      for (const auto& [variable, value] : program_.relation(step.edge).updates()) {
        if (relevant.contains(variable)) add(value);
      }
    }
    return std::erase_if(ignored_, [&](Term variable) { return relevant.contains(variable); }) > 0;
  }

  const ConcurrentProgram& program_;
  EngineContext context_;
  Context& ctx_;
  Settings::Threads way_;
  std::vector<Term> ignored_;
  Lift<ConcurrentProgram, Program> lift_;
  std::unique_ptr<Inner> inner_;
};

}  // namespace

Attempt make_sequential_attempt(const ConcurrentProgram& program, const EngineContext& context) {
  return {[attempt = std::make_shared<SequentialAttempt>(program, context)] { return attempt->run(); },
          [] { return std::string(); }};
}

}  // namespace hone::detail
