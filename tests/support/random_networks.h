#pragma once

#include <cstdint>
#include <string>

namespace hone::test {

/// A small network in TChecker's format with the label `bad`. It has strict and variable bounds, invariants,
/// urgent and committed locations, strong and weak synchronisation, faults, and either diagonal constraints
/// or copies.
std::string random_network(std::uint64_t seed);

}  // namespace hone::test
