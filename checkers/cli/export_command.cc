#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/graphviz.h"
#include "hone/checkers/portfolio/routes.h"
#include "hone/core/liveness.h"
#include "hone/formalisms/circuit/aiger_export.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/horn_writer.h"
#include "hone/formalisms/paths.h"
#include "hone/solver/backends/backends.h"

namespace hone::cli {
namespace {

std::string target_format(const Options& options) {
  const Settings& settings = options.settings();
  if (options.is_set("to")) return settings.export_format;
  const std::string extension = detail::extension_of(settings.export_file);
  if (extension == ".smt2") return "horn";
  if (extension == ".aig" || extension == ".aag") return "aiger";
  return is_svg(settings.export_file) ? "svg" : "dot";
}

TransitionSystem finite_system(Session& session, const Form& form) {
  if (std::holds_alternative<ConcurrentProgram>(form)) throw Unsupported("threads, in AIGER");
  if (std::holds_alternative<TimedNetwork>(form)) throw Unsupported("clocks, in AIGER");
  const std::unique_ptr<Backend> backend = make_backend(Settings().solver, session);
  return detail::Routes(form, *backend).system().form;
}

/// A form has accepting edges in place of justice, so only a circuit's reader can write that.
std::string liveness_circuit(Session& session, const Messenger& messenger, const Options& options) {
  const Problem problem =
      read_problem(session, Source::from_file(options.settings().model), options, messenger.observer());
  const auto writer = problem.writers.find(Problem::Output::LivenessCircuit);
  const QueryEvidence subject{problem.queries[0].query, 0, {}};
  if (writer == problem.writers.end()) throw Unsupported("a liveness property, in AIGER");
  return writer->second({&subject, 1}, options.settings().export_file, session.budget).value();
}

std::string converted(Session& session, const Messenger& messenger, const Options& options,
                      const std::string& format) {
  if (format == "horn")
    return write_horn(session.ctx, read_form(session, messenger, options, PropertyUse::Needed),
                      session.budget);
  if (format == "aiger") {
    const Form form = read_form(session, messenger, options, PropertyUse::Needed);
    if (const auto* program = std::get_if<Program>(&form);
        program != nullptr && has_accepting_edges(*program))
      return liveness_circuit(session, messenger, options);
    return detail::write_aiger(session.ctx, finite_system(session, form),
                               detail::extension_of(options.settings().export_file) == ".aig",
                               session.budget);
  }
  const std::string dot = to_dot(session.ctx, read_form(session, messenger, options, PropertyUse::Shown));
  return format == "svg" ? to_svg(dot) : dot;
}

}  // namespace

ExitStatus export_model(const Options& options) {
  const Settings& settings = options.settings();
  const std::string format = target_format(options);
  const auto work = [&](Session& session, const Messenger& messenger) {
    const std::string text = converted(session, messenger, options, format);
    if (!settings.export_file.empty()) messenger.file(settings.export_file, text);
    messenger.answer(Holds, settings.export_file.empty() ? text : "");
  };
  return run_job(settings, {work, std::bind_front(format_unanswered, std::cref(settings))});
}

}  // namespace hone::cli
