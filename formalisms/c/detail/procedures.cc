#include "hone/formalisms/c/detail/procedures.h"

#include <algorithm>
#include <array>

#include "hone/core/graph.h"

namespace hone::c::detail {

std::vector<bool> choose_procedures(const ir::Unit& unit) {
  constexpr std::size_t most_edges_in_a_copy = 30'000;
  Graph calls(unit.functions.size());
  for (ir::FunctionId id = 0; id < calls.size(); ++id) {
    for (const ir::Function::Edge& edge : unit.functions[id].edges) {
      if (edge.instruction.kind == ir::Instruction::Kind::Call) calls[id].push_back(edge.instruction.number);
    }
  }
  std::vector<bool> is_procedure = loop_heads(calls, 0);
  const std::vector<std::uint32_t> distances = distances_from(calls, std::array{0U});
  for (ir::FunctionId id = 0; id < calls.size(); ++id)
    std::erase_if(calls[id], [&](ir::FunctionId callee) {
      return is_procedure[callee] || distances[id] == kUnreachable;
    });
  std::vector<std::size_t> sizes(calls.size());
  const auto size_of = [&](ir::FunctionId id) { return is_procedure[id] ? 0 : sizes[id]; };
  for (const ir::FunctionId id : topological_order(reversed(calls)).value_or(std::vector<std::uint32_t>())) {
    for (;;) {
      std::size_t copied = 0;
      for (const ir::FunctionId callee : calls[id]) copied += size_of(callee);
      sizes[id] = unit.functions[id].edges.size() + copied;
      if (copied <= most_edges_in_a_copy || id == 0) break;
      is_procedure[*std::ranges::max_element(calls[id], {}, size_of)] = true;
    }
  }
  return is_procedure;
}

}  // namespace hone::c::detail
