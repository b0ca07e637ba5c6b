#pragma once

#include "hone/analysis/cegar_engine.h"
#include "hone/analysis/liveness/cycle_search.h"
#include "hone/analysis/liveness/lasso_checker.h"

namespace hone {

struct LivenessOptions {
  /// How an engine other than CEGAR takes a program with accepting edges; and CEGAR, unless it is `Lassos`.
  enum class Reduction : std::uint8_t { Lassos, Counting, ToSafety, Ranking };

  Reduction reduction = Reduction::Lassos;
  CycleSearch search = CycleSearch::OnePass;
  LassoCheck check = LassoCheck::Direct;

  bool operator==(const LivenessOptions&) const = default;
};

/// CEGAR over an abstract state graph, for a program with accepting edges and no error location.
std::unique_ptr<Engine<Program>> make_liveness_engine(const Program& program, const CegarOptions& cegar,
                                                      const LivenessOptions& options,
                                                      const CegarParts& parts);

}  // namespace hone
