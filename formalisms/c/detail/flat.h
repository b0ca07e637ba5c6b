#pragma once

#include <vector>

#include "hone/formalisms/c/detail/lowered.h"

namespace hone::c::detail {

/// The whole program as one graph, with a copy of a function for each call of it. Functions that are
/// recursive, or too large to copy, have one copy, and their calls carry no data: that goes through objects
/// of their own. In its expressions, `Address` names a flat object, and that includes the functions.
struct Flat {
  struct Object {
    enum class Kind : std::uint8_t { Variable, Argument, Result, Function, Allocation, External };
    Kind kind;
    Lowered::Object shown;
    std::optional<std::uint64_t> size = {};
    std::vector<ir::Object::Leaf> leaves = {};
    bool starts_assigned = true;  ///< No read can come before the first write or declaration.
    bool many = false;            ///< An allocation that can happen more than once.
  };
  struct Edge {
    ir::NodeId source;
    ir::NodeId target;
    /// `Call` names a procedure, and `Allocate` its object, by `number`.
    ir::Instruction instruction;
    Lowered::Step step;
  };

  /// All memory that is not the program's own.
  static constexpr ir::ObjectId kExternal = 0;

  std::vector<Lowered::Instance> instances;
  std::vector<Object> objects;
  std::uint32_t node_count = 0;  ///< It starts at node 0.
  std::vector<Edge> edges;
  std::vector<Lowered::Loop> loops;
  std::vector<Lowered::Procedure> procedures;
};

/// The unit must outlive the result.
Flat flatten(const ir::Unit& unit);

/// Calls `visit` on each object whose address an instruction uses for more than to load from or store to it.
void for_each_escape(const ir::Unit& unit, const ir::Instruction& instruction,
                     const std::function<void(ir::ObjectId)>& visit);

}  // namespace hone::c::detail
