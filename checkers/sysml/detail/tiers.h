#pragma once

#include "hone/checkers/sysml/detail/inquiry.h"

namespace hone::sysml::detail {

void hunt(Inquiry& inquiry);
void cover(Inquiry& inquiry);
/// Whether the assumptions alone imply every check.
bool prove(Inquiry& inquiry);
/// Whether no sequence of any length violates a check.
bool search_sequences(Inquiry& inquiry);

/// Takes the checks out of the problem that fail only for some values of what a requirement leaves
/// unmeasured.
void set_unmeasured_aside(Session& session, const Options& options, Problem& problem);

/// Copies of a check, as in a part with a multiplicity, share the worst of their outcomes.
void add_proof(Report& report, const Proof& proof);
/// For each input, the values to try first: the enumerator's, and those just outside its domain.
std::vector<std::vector<Number>> edge_values(Inquiry& inquiry);
/// The simplest configuration that it finds of which `keeps` is still true: near zero, and with few digits.
Configuration shrunk(Inquiry& inquiry, Configuration configuration,
                     const std::function<bool(const Configuration&)>& keeps);
/// Adds the places where a check flips, along each free number from a configuration that violates it.
void add_boundaries(Inquiry& inquiry, std::size_t check, const Configuration& violating,
                    const std::vector<std::vector<Number>>& edges);
/// Adds the least upper bound of each free number, to the report and to its proofs.
void add_bounds(Inquiry& inquiry);

}  // namespace hone::sysml::detail
