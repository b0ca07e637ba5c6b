#pragma once

#include <cstdint>
#include <string>

namespace hone::test {

/// A C program without undefined behaviour and without input. It hashes what it computes into the global
/// `unsigned long long result`, and then calls `reach_error`, which it leaves undefined.
std::string random_c_program(std::uint64_t seed);

}  // namespace hone::test
