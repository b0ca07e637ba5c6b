#pragma once

#include "hone/checkers/portfolio/routes.h"
#include "hone/checkers/report.h"

namespace hone::detail {

/// What an engine has come to.
struct Proposal {
  Verdict verdict = Verdict::Unknown;
  std::string reason = {};
  /// Lifts the evidence to the model as it was read, which can take long.
  std::function<Evidence(const Interpolate&)> evidence = nullptr;
};

/// An engine on some form, and the way back from that.
struct Attempt {
  /// After `Interrupted`, calling it again resumes.
  std::function<Proposal()> run;
  std::function<std::string()> to_dot;
};

/// Starts the engine that the context's options name, on the route to a form that it takes. It resumes after
/// `Interrupted`.
Attempt make_attempt(const Form& form, Routes& routes, EngineContext context);

/// For threads: the engine runs on the sequential form that the settings ask for.
Attempt make_sequential_attempt(const ConcurrentProgram& program, const EngineContext& context);

/// For a circuit with `feature::Products`.
Attempt make_product_attempt(const TransitionSystem& circuit, const EngineContext& context);

/// For a program with accepting edges: the engine runs on a pass that makes it a matter of safety.
Attempt make_reduced_attempt(const Program& program, const EngineContext& context);

/// For accepting edges or clauses: the engine checks ranks, which are refined by its counterexamples.
Attempt make_ranking_attempt(const Form& form, const EngineContext& context);

}  // namespace hone::detail
