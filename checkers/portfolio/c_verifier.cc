#include "hone/checkers/c_verifier.h"

#include "hone/checkers/options/settings.h"
#include "hone/checkers/portfolio/c_carry_over.h"
#include "hone/checkers/portfolio/c_contest.h"
#include "hone/checkers/portfolio/vacuity.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone {
namespace {

/// It gets about as long as the proof took.
std::optional<bool> is_vacuous(Session& session, std::vector<c::Model> models, Seconds spent) {
  if (!models[0].has_assertions()) return !models[0].has_checks();
  for (c::Model& model : models) model = model.failing_at_assertions();
  // The passes of the other engines take memory for each variable at each location.
  constexpr std::size_t most_cells = 10'000'000;
  const Program& program = models[0].program();
  const Options options = program.locations.size() * program.variables.size() > most_cells
                              ? Options{{"engine", "simulate"}}
                              : Options();
  return detail::is_vacuous(session, std::max(spent, Seconds(2)), [&] {
    return detail::decide(session, std::move(models), options, nullptr).report.verdict;
  });
}

void adopt(const c::EvidenceOrigin& origin, const Settings& settings, c::Task& task,
           c::Semantics& semantics) {
  if (!semantics.checks) semantics.checks = origin.semantics.checks;
  semantics.malloc_may_fail = semantics.malloc_may_fail || origin.semantics.malloc_may_fail;
  if (!task.data_model) task.data_model = origin.task.data_model;
  if (std::ranges::all_of(task.files, [](const c::Task::File& file) { return file.arguments.empty(); })) {
    for (c::Task::File& file : task.files) file.arguments = origin.arguments;
  }
  if (task.property) return;
  if (!settings.c.entry && task.entry == c::Task().entry) task.entry = origin.task.entry;
  if (!origin.task.property) return;
  task.property = origin.task.property;
  task.error_functions = origin.task.error_functions;
  task.assertions = origin.task.assertions;
}

}  // namespace

CReport check_c(Session& session, const c::Task& task, const Options& options, const Search& search) {
  const Settings& settings = options.settings();
  const Budget::Narrowed limits(session.budget, settings.timeout, settings.memory_bytes);
  const auto start = std::chrono::steady_clock::now();
  const std::vector<c::Model> models = [&] {
    const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
    std::vector integers{c::Integers::Mathematical, c::Integers::BitVectors};
    if (settings.c.integers) integers = {*settings.c.integers};
    return c::Model::read(session.ctx, task, settings.c.semantics, integers);
  }();
  CReport result = detail::decide(session, models, options, search);
  if (result.report.verdict == Verdict::Safe)
    result.vacuous = is_vacuous(session, models, std::chrono::steady_clock::now() - start);
  return result;
}

CValidation validate_c(Session& session, c::Task task, const Options& options, const Source& file) {
  const Settings& settings = options.settings();
  CValidation result{{Certification::Status::Rejected, ""}};
  try {
    const c::EvidenceOrigin origin = c::read_origin(file);
    c::Semantics semantics = settings.c.semantics;
    const std::string given = c::as_options(task, semantics);
    adopt(origin, settings, task, semantics);
    if (const std::string used = c::as_options(task, semantics); used != given) result.options = used;
    const c::Model model = c::Model::read(session.ctx, task, semantics, {&origin.integers, 1})[0];
    if (origin.has_this_lowering) {
      const auto [form, evidence] = c::read_evidence(session.ctx, model, file, session.budget);
      result.claimed = is_invariant(evidence) ? Verdict::Safe : Verdict::Unsafe;
      result.outcome = Verifier(session, options).validate(form, evidence);
    } else {
      const c::SourceEvidence stored = c::read_source_evidence(session.ctx, model, file);
      result.claimed = stored.is_proof ? Verdict::Safe : Verdict::Unsafe;
      result.outcome = detail::carry_over(session, model, stored, task, options);
    }
  } catch (const EvidenceMismatch& mismatch) {
    result.outcome.detail = mismatch.what();
  }
  return result;
}

}  // namespace hone
