#include "hone/checkers/detail/cli/commands.h"
#include "hone/checkers/detail/cli/graphviz.h"
#include "hone/checkers/detail/cli/job.h"
#include "hone/checkers/detail/cli/output.h"
#include "hone/checkers/detail/cli/progress_log.h"
#include "hone/checkers/detail/cli/queries.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::cli {
ExitStatus export_model(const Options& options) {
  const Settings& settings = options.settings();
  const bool picture = options.is_set("to") ? settings.export_format == "svg" : is_svg(settings.export_file);
  prepare_output(settings, settings.export_file);
  const auto work = [&](Session& session, const Messenger& messenger) {
    ReadOptions read = settings.read;
    read.needs_property = false;
    const std::string dot =
        to_dot(session.ctx, read_model(session.ctx, Source::from_file(settings.model), read));
    const std::string drawing = picture ? to_svg(dot) : dot;
    if (!settings.export_file.empty()) messenger.file(settings.export_file, drawing);
    messenger.answer(Holds, settings.export_file.empty() ? drawing : "");
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return format_report(settings, report, "", stats);
                            }});
}

}  // namespace hone::cli
