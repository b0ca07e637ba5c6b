#pragma once

#include "hone/checkers/options.h"
#include "hone/formalisms/formats.h"

namespace hone::detail {

/// What the reader of the source gets. Throws `InputError` on an option that only another format takes.
ReadOptions read_options(const Source& source, const Options& options, FileObserver observer);

}  // namespace hone::detail
