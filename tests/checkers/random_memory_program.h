#pragma once

#include <cstdint>
#include <string>

namespace hone::test {

/// The types and helpers that every such program needs.
extern const char* const kMemoryPrelude;

/// The body of a C function without input, which works on structs, unions, bytes, the heap and the library,
/// and returns a hash of what it has read. Unless it has a planted error, it has no undefined behaviour.
std::string random_memory_program(std::uint64_t seed, bool plants_error);

}  // namespace hone::test
