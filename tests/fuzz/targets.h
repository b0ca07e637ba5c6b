#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace hone::test {

/// Hands any bytes to one reader. It throws what the reader throws.
using FuzzTarget = std::function<void(std::string_view bytes)>;

/// By the name of their folder in tests/fuzz/inputs.
const std::map<std::string, FuzzTarget>& fuzz_targets();

/// False if the reader refused the bytes in one of the ways that it documents. Any other exception is a bug,
/// and passes through.
bool is_accepted(const FuzzTarget& target, std::string_view bytes);

}  // namespace hone::test
