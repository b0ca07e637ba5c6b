#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/evaluator.h"
#include "hone/core/graph.h"
#include "hone/core/program.h"

namespace hone {

namespace detail {
struct History;
}

/// The meaning of a statement as one relation. Nothing is simplified.
Relation to_relation(Context& ctx, const Stmt& statement, const Budget& budget);

/// Some loop-free paths between two locations, as one relation.
class Block {
 public:
  /// Just one edge.
  Block(Context& ctx, const Program& program, EdgeId edge, const Budget& budget);

  LocationId source() const { return source_; }
  LocationId target() const { return target_; }
  const Relation& relation() const { return relation_; }

  /// The steps that the block takes, given the state before it and values for its locals that satisfy
  /// its guard. Variables that `values` lacks do not matter to the guard, and are taken as zero.
  std::vector<Run::Step> steps(const Context& ctx, const Valuation& values) const;
  /// The formulas by which `steps` tells paths apart. They may have variables that the relation lacks.
  std::vector<Term> branch_conditions() const;

 private:
  friend class Regions;
  Block() = default;

  LocationId source_ = 0;
  LocationId target_ = 0;
  Relation relation_;
  std::shared_ptr<const detail::History> history_;
  std::uint32_t last_event_ = 0;
};

/// The control flow of a program. No edge leaves an error location in it.
Graph control_flow(const Program& program);
/// For each location, the fewest edges from it to an error location, or `kUnreachable`.
std::vector<std::uint32_t> distances_to_error(const Program& program);

/// A program cut into loop-free regions. Error locations always count as cut points.
class Regions {
 public:
  /// Nothing if some reachable cycle passes no cut point. The program must outlive the result.
  static std::optional<Regions> cut_at(const Program& program, std::vector<bool> cut_points);

  bool is_cut_point(LocationId location) const { return cut_points_[location]; }
  /// The reachable locations, each before those that it leads to without passing a cut point.
  const std::vector<LocationId>& order() const { return order_; }

  /// For each cut point that `source` reaches without passing another, all such paths to it.
  std::vector<Block> blocks_from(Context& ctx, LocationId source, const Budget& budget) const;

 private:
  Regions() = default;

  const Program* program_ = nullptr;
  std::vector<bool> cut_points_;
  std::vector<std::vector<EdgeId>> outgoing_;
  std::vector<LocationId> order_;
  std::vector<std::uint32_t> rank_;
};

}  // namespace hone
