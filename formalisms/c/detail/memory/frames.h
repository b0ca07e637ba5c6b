#pragma once

#include "hone/formalisms/c/detail/expressions.h"

namespace hone::c::detail {

/// The `assigns` and `frees` clauses that are being checked. Within one, a step may write only its targets,
/// and what has come to be since it began.
class Frames {
 public:
  explicit Frames(const Flat& flat);

  /// Adds that demand to the effect of an edge.
  void require(const Flat::Edge& edge, Arithmetic& arithmetic, const Memory& memory, Effect& effect) const;

 private:
  struct Frame {
    const Flat::Edge* start;
    std::set<InstanceId> callees = {};
    std::set<ir::ObjectId> allocations = {};
    bool is_entered_again = false;
  };

  void add_frame(const Flat::Edge& start, const std::vector<std::vector<const Flat::Edge*>>& outgoing);
  void require_support(const ir::Instruction& instruction, std::span<const std::size_t> frames,
                       const Memory& memory, Effect& effect) const;
  bool is_exempt(const Frame& frame, ir::ObjectId id) const;

  const Flat& flat_;
  std::vector<Frame> frames_;
  std::map<const Flat::Edge*, std::vector<std::size_t>> around_;
};

}  // namespace hone::c::detail
