#pragma once

#include "hone/checkers/cli/check_page.h"
#include "hone/checkers/cli/queries.h"
#include "hone/checkers/cli/racer.h"

/// `check` and `validate` for C programs. `first` is the first of their files.
namespace hone::cli {

/// `first` is the first of the files.
c::Task task_of(const Messenger& messenger, const Options& options, const Source& first);

void check_c(Session& session, const Messenger& messenger, const Options& options, Racer& racer,
             const Source& first, CheckPage& page);

QueryOutcome validate_c(Session& session, const Messenger& messenger, const Options& options,
                        const Source& first, const Source& evidence_file);

/// Throws `InputError` on an option, or a further file, that only a C program has use for.
void refuse_c_options(const Options& options);

}  // namespace hone::cli
