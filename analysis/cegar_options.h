#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/domains/explicit_predicate.h"
#include "hone/analysis/initial_precision.h"
#include "hone/analysis/refinement/refuters.h"
#include "hone/core/passes/blocks.h"

namespace hone {

/// One configuration of CEGAR on a `Program`. docs/options.md explains each choice.
struct CegarOptions {
  enum class Abstractor : std::uint8_t { Arg, Impact };
  enum class Search : std::uint8_t { BreadthFirst, DepthFirst, Priority, ErrorDistance, Random };
  enum class Interpolation : std::uint8_t { Projection, Farkas, HornEngine, Chain };

  Abstractor abstractor = Abstractor::Arg;

  Interpolation interpolation = Interpolation::Projection;
  Search search = Search::BreadthFirst;
  std::uint64_t seed = 0;
  /// How many abstract counterexamples to find before refining; 0 means all. If unset: 1, or all
  /// where the refuter takes all paths.
  std::optional<std::size_t> stop_after = {};
  std::size_t max_nodes = 0;  ///< 0 means no limit.
  Encoding encoding = Encoding::LargeBlock;
  InitialPrecision initial_precision = InitialPrecision::Empty;
  Granularity granularity = Granularity::Global;
  Pruning pruning = Pruning::Lazy;
  /// If unset: conjuncts for Cartesian abstraction, and atoms for the others.
  std::optional<PredicateSplit> split = {};
  std::size_t max_successors = ExplicitDomain::Options().max_successors;
  AutoExplicit auto_explicit = AutoExplicit::NewOperands;
  bool optimise_statements = false;
  bool track_pointers = false;

  bool operator==(const CegarOptions&) const = default;
};

}  // namespace hone
