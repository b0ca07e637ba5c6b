#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace hone {

/// A directed graph as the successors of each vertex.
using Graph = std::vector<std::vector<std::uint32_t>>;

inline constexpr std::uint32_t kUnreachable = std::numeric_limits<std::uint32_t>::max();

Graph reversed(const Graph& graph);
/// For each vertex, the fewest edges that lead to it from a source, or `kUnreachable`.
std::vector<std::uint32_t> distances_from(const Graph& graph, std::span<const std::uint32_t> sources);
/// Marks vertices that between them cut every cycle reachable from `root`.
std::vector<bool> loop_heads(const Graph& graph, std::uint32_t root);
/// For each vertex, its place from 0 in an order from `root` that only edges which close a cycle go against.
std::vector<std::uint32_t> topological_ranks(const Graph& graph, std::uint32_t root);

/// For each vertex, the number of its strongly connected component.
std::vector<std::uint32_t> strong_components(const Graph& graph);

/// The vertices with each before its successors, or nothing if there is a cycle.
std::optional<std::vector<std::uint32_t>> topological_order(const Graph& graph);

}  // namespace hone
