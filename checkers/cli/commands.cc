#include "hone/checkers/cli/commands.h"

#include "hone/checkers/cli/c_commands.h"
#include "hone/checkers/cli/check_page.h"
#include "hone/checkers/cli/circuit_outputs.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/queries.h"
#include "hone/checkers/cli/racer.h"
#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/graphviz.h"
#include "hone/checkers/portfolio/vacuity.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::cli {
namespace {

/// The model with one query, or why hone cannot take that query.
struct Task {
  std::string query;
  std::optional<Form> form = {};
  std::string refusal = {};
  ExitStatus status_if_refused = Undecided;
};

/// Reads with every query first, so that a fault of the model comes before any verdict.
std::vector<Task> read_tasks(Session& session, const Messenger& messenger, const Options& options,
                             const Source& source) {
  refuse_c_options(options);
  const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
  ReadOptions read = observed_options(options.settings(), messenger);
  const std::vector<std::string> queries = queries_of(source, read);
  if (queries.size() <= 1 || options.is_set("query")) return {{"", read_model(session.ctx, source, read)}};
  std::vector<Task> tasks;
  for (read.query = 0; read.query < queries.size(); ++read.query) {
    Task& task = tasks.emplace_back(Task{queries[read.query]});
    try {
      task.form = read_model(session.ctx, source, read);
    } catch (const Unsupported& unsupported) {
      task.refusal = unsupported.what();
    } catch (const InputError& error) {
      // An error that another query meets too lies in the model.
      if (read.query == 1 && tasks[0].refusal == error.what()) throw;
      task.refusal = error.what();
      task.status_if_refused = BadInput;
    }
  }
  return tasks;
}

void send_drawing(const Messenger& messenger, const std::string& path, const std::string& dot) {
  if (!dot.empty()) messenger.file(path, is_svg(path) ? to_svg(dot) : dot);
}

/// What is printed about one query, before it is known whether a proof is vacuous.
struct Finding {
  Report report;  ///< Without its evidence.
  std::string evidence;
  std::vector<std::string> notes;
};

Finding finding_of(Session& session, const Settings& settings, const Task& task, const Report& report,
                   CircuitOutputs& circuit) {
  std::string evidence =
      report.evidence ? evidence_text(session.ctx, settings, *task.form, *report.evidence) : "";
  if (settings.style == Settings::Style::Hwmcc && !settings.json)
    evidence = circuit.competition_witness(report);
  return {{.verdict = report.verdict,
           .certified = report.certified,
           .certified_by = report.certified_by,
           .engine = report.engine,
           .configuration = report.configuration,
           .reason = report.reason,
           .rejections = report.rejections},
          std::move(evidence),
          circuit.notes(report)};
}

/// It may start a solver, after which no race can fork.
std::string output_of(Session& session, const Settings& settings, const Source& source, const Task& task,
                      const Finding& finding) {
  Remarks remarks{finding.notes};
  if (finding.report.verdict == Verdict::Safe)
    remarks.vacuous = detail::has_no_run(session, *task.form, source, settings.read);
  if (remarks.vacuous.value_or(false))
    remarks.notes.emplace_back(
        "vacuous: the model has no initial state, or no run that its constraints admit");
  return format_report(settings, finding.report, finding.evidence, session.stats, remarks);
}

void send_evidence_views(const Context& ctx, const Messenger& messenger, const Settings& settings,
                         const Form& form, const Evidence& evidence) {
  if (!settings.counterexample_file.empty() && !is_invariant(evidence))
    messenger.file(settings.counterexample_file, explain(ctx, form, evidence));
  if (!settings.evidence_drawing.empty())
    send_drawing(messenger, settings.evidence_drawing, to_dot(ctx, form, evidence));
}

void add_to_page(CheckPage& page, const Session& session, const Settings& settings, const Racer& racer,
                 const Task& task, const Report& report) {
  if (settings.page_file.empty()) return;
  page.add_answer(
      task.query, report,
      report.evidence ? detail::comment_on(session.ctx, *task.form, *report.evidence) : detail::Commentary(),
      task.form ? racer.history() : "");
}

void check_one(Session& session, const Messenger& messenger, const Options& options, Racer& racer,
               const Source& source, const Task& task, CheckPage& page, CircuitOutputs& circuit) {
  const Settings& settings = options.settings();
  const Report report = racer.race(*task.form, options, Sequel::None);
  messenger.answer(
      exit_status(report.verdict),
      output_of(session, settings, source, task, finding_of(session, settings, task, report, circuit)));
  add_to_page(page, session, settings, racer, task, report);
  if (!report.evidence) return;
  if (!settings.evidence_file.empty())
    messenger.file(settings.evidence_file, write_evidence(session.ctx, *task.form, *report.evidence));
  send_evidence_views(session.ctx, messenger, settings, *task.form, *report.evidence);
  circuit.add(messenger, *task.form, *report.evidence);
  circuit.send_proofs(messenger, 1);
}

/// Each query may take half of the time that is left, and the last one nearly all: were the supervisor to
/// stop it, the verdicts before it would be lost.
void check_each(Session& session, const Messenger& messenger, const Options& options, Racer& racer,
                const Source& source, std::span<const Task> tasks, CheckPage& page, CircuitOutputs& circuit) {
  Settings settings = options.settings();
  settings.stats = false;
  const bool forks = std::ranges::any_of(tasks, [&](const Task& task) {
    return task.form && portfolio(session.ctx, *task.form, options).size() > 1;
  });
  std::vector<QueryOutcome> outcomes;
  std::vector<Finding> findings;
  for (const Task& task : tasks) {
    Report report{.reason = task.refusal};
    circuit.choose(outcomes.size());
    if (task.form) {
      const Budget::Narrowed share(session.budget, session.budget.remaining().value_or(Seconds::max()) /
                                                       (&task == &tasks.back() ? 1.1 : 2));
      report = racer.race(*task.form, options, forks ? Sequel::MayFork : Sequel::None);
    }
    if (report.verdict == Verdict::Unsafe && overall_status(outcomes) != Violated)
      send_evidence_views(session.ctx, messenger, settings, *task.form, *report.evidence);
    if (report.evidence && overall_status(outcomes) != Violated)
      circuit.add(messenger, *task.form, *report.evidence);
    add_to_page(page, session, settings, racer, task, report);
    findings.push_back(finding_of(session, settings, task, report, circuit));
    outcomes.push_back({task.query, task.form ? exit_status(report.verdict) : task.status_if_refused, ""});
    if (report.evidence && !settings.evidence_file.empty())
      outcomes.back().evidence = write_evidence(session.ctx, *task.form, *report.evidence);
  }
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    settings.read.query = i;
    outcomes[i].output = output_of(session, settings, source, tasks[i], findings[i]);
  }
  messenger.answer(overall_status(outcomes), format_reports(options.settings(), outcomes, session.stats));
  if (!std::ranges::all_of(outcomes, &std::string::empty, &QueryOutcome::evidence))
    messenger.file(settings.evidence_file, join_evidence(outcomes));
  if (overall_status(outcomes) != Violated) circuit.send_proofs(messenger, tasks.size());
}

QueryOutcome validate_one(Session& session, const Options& options, const Task& task, const Source& file) {
  if (!task.form) {
    return {task.query, task.status_if_refused,
            format_validation(options.settings(), {Certification::Status::Undecided, task.refusal},
                              Verdict::Unknown, session.stats)};
  }
  return validated(session, options, task.query, [&form = *task.form, &session, &file] {
    return std::pair(form, read_evidence(session.ctx, form, file));
  });
}

/// A query without evidence makes no claim, and is left out.
QueryOutcome validate_each(Session& session, const Options& options, std::span<const Task> tasks,
                           const Source& file) {
  try {
    const auto parts = split_evidence(file, tasks.size());
    std::vector<QueryOutcome> outcomes;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (parts[i]) outcomes.push_back(validate_one(session, options, tasks[i], *parts[i]));
    }
    if (outcomes.empty()) throw EvidenceMismatch("no query has evidence");
    return {"", overall_status(outcomes), format_validations(options.settings(), outcomes)};
  } catch (const EvidenceMismatch& mismatch) {
    return {"", Violated,
            format_validation(options.settings(), {Certification::Status::Rejected, mismatch.what()},
                              Verdict::Unknown, session.stats)};
  }
}

}  // namespace

ExitStatus check(const Options& options) {
  const Settings& settings = options.settings();
  if (options.is_set("ctl")) return check_ctl(options);
  if (is_svg(settings.evidence_drawing) || is_svg(settings.search_drawing)) require_graphviz();
  // This outlives the work, because the worker exits without freeing it.
  std::optional<Racer> racer;
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Source source = Source::from_file(settings.model);
    racer.emplace(session, messenger);
    CheckPage page;
    if (format_of(source, settings.read).name == "c") {
      check_c(session, messenger, options, *racer, source, page);
    } else {
      CircuitOutputs circuit(session, settings, source);
      if (const std::vector<Task> tasks = read_tasks(session, messenger, options, source);
          tasks.size() == 1) {
        check_one(session, messenger, options, *racer, source, tasks[0], page, circuit);
      } else {
        check_each(session, messenger, options, *racer, source, tasks, page, circuit);
      }
    }
    if (!settings.page_file.empty()) {
      if (!page.has_files()) page.add_file(source.name(), source.text());
      messenger.file(settings.page_file, page.html(source.name(), session.stats));
    }
    if (!settings.search_drawing.empty())
      send_drawing(messenger, settings.search_drawing, racer->search_to_dot());
  };
  const auto unanswered = [&](const Report& report, const Statistics& stats) {
    return format_report(settings, report, "", stats);
  };
  const auto unanswered_page = [&](const Report& report) {
    CheckPage page;
    page.add_answer("", report, {}, "");
    return page.html(settings.model, {});
  };
  return run_job(
      settings,
      {.work = work, .unanswered = unanswered, .unanswered_page = unanswered_page, .lists_inputs = true});
}

ExitStatus validate(const Options& options, const std::string& evidence_file) {
  using Status = Certification::Status;
  const Settings& settings = options.settings();
  const auto work = [&](Session& session, const Messenger& messenger) {
    const QueryOutcome outcome = [&] {
      const Source source = Source::from_file(settings.model);
      if (format_of(source, settings.read).name == "c")
        return validate_c(session, messenger, options, source, Source::from_file(evidence_file));
      const std::vector<Task> tasks = read_tasks(session, messenger, options, source);
      const Source file = Source::from_file(evidence_file);
      return tasks.size() == 1 ? validate_one(session, options, tasks[0], file)
                               : validate_each(session, options, tasks, file);
    }();
    messenger.answer(outcome.status, outcome.output);
  };
  const auto unanswered = [&](const Report& report, const Statistics& stats) {
    return format_validation(settings, {Status::Undecided, report.reason}, Verdict::Unknown, stats);
  };
  return run_job(settings, {work, unanswered});
}

}  // namespace hone::cli
