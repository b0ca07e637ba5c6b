#pragma once

#include <memory>

#include "hone/core/threads/memory_model.h"
#include "hone/formalisms/file_observer.h"
#include "hone/formalisms/source.h"

namespace hone {

/// Reads a memory model in the cat language. It looks for included files beside the source, and tells the
/// observer of them. Throws `InputError` and `Unsupported`.
MemoryModel read_cat(const Source& source, const FileObserver& observer = {});

/// The model `tso` or `rc11`, or that of a file; null for `sc`, which needs none.
std::shared_ptr<const MemoryModel> memory_model_named(const std::string& name,
                                                      const FileObserver& observer = {});

}  // namespace hone
