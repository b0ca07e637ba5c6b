#include <absl/strings/match.h>

#include "hone/checkers/detail/cli/commands.h"
#include "hone/checkers/detail/cli/graphviz.h"
#include "hone/checkers/detail/cli/job.h"
#include "hone/checkers/detail/cli/output.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/horn_writer.h"

namespace hone::cli {
namespace {

std::string target_format(const Options& options) {
  const Settings& settings = options.settings();
  if (options.is_set("to")) return settings.export_format;
  if (absl::EndsWithIgnoreCase(settings.export_file, ".smt2")) return "horn";
  return is_svg(settings.export_file) ? "svg" : "dot";
}

std::string drawing(Context& ctx, const Source& source, ReadOptions read) {
  read.needs_property = false;
  return to_dot(ctx, read_model(ctx, source, read));
}

/// Clauses ask one question. Leaving queries out unasked would change the verdict.
std::string clauses(Session& session, const Source& source, const Options& options) {
  const ReadOptions& read = options.settings().read;
  const std::size_t queries = list_queries(source, read).size();
  if (read.query >= std::max<std::size_t>(queries, 1))
    throw InputError("--query", "there are not so many queries");
  if (queries > 1 && !options.is_set("query"))
    throw InputError(source.name(),
                     "there are " + std::to_string(queries) + " queries; choose one with --query");
  return write_horn(session.ctx, read_model(session.ctx, source, read), session.budget);
}

}  // namespace

ExitStatus export_model(const Options& options) {
  const Settings& settings = options.settings();
  const std::string format = target_format(options);
  prepare_output(settings, settings.export_file);
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Source source = Source::from_file(settings.model);
    std::string text =
        format == "horn" ? clauses(session, source, options) : drawing(session.ctx, source, settings.read);
    if (format == "svg") text = to_svg(text);
    if (!settings.export_file.empty()) messenger.file(settings.export_file, text);
    messenger.answer(Holds, settings.export_file.empty() ? text : "");
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return format_report(settings, report, "", stats);
                            }});
}

}  // namespace hone::cli
