#pragma once

#include "hone/checkers/registry.h"

namespace hone {

/// The whole command line, with the engines, domains, refuters and formats of the registry. Call it from
/// `main`, before any thread is started, and return its exit status. It prints, forks, and takes over the
/// signals that end a process.
int run(int count, char** words, Registry registry = builtin_registry());

}  // namespace hone
