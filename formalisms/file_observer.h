#pragma once

#include <functional>
#include <string>

namespace hone {

/// Is told of each file that an input leads to, such as a header, before that is opened. It may hear of a
/// file several times, and of one that is looked for in vain. It must not throw.
using FileObserver = std::function<void(const std::string& path)>;

}  // namespace hone
