#include "hone/core/graph.h"

#include <algorithm>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/graph/topological_sort.hpp>

namespace hone {
namespace {

using BoostGraph = boost::compressed_sparse_row_graph<>;

BoostGraph to_boost(const Graph& graph) {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (std::size_t source = 0; source < graph.size(); ++source) {
    for (const std::uint32_t target : graph[source]) edges.emplace_back(source, target);
  }
  return {boost::edges_are_sorted, edges.begin(), edges.end(), graph.size()};
}

struct MarkBackEdgeTargets : boost::default_dfs_visitor {
  std::vector<bool>* marks;

  void back_edge(BoostGraph::edge_descriptor edge, const BoostGraph& graph) const {
    (*marks)[boost::target(edge, graph)] = true;
  }
};

}  // namespace

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (std::uint32_t source = 0; source < graph.size(); ++source) {
    for (const std::uint32_t target : graph[source]) result[target].push_back(source);
  }
  return result;
}

std::vector<std::uint32_t> distances_from(const Graph& graph, std::span<const std::uint32_t> sources) {
  std::vector<std::uint32_t> distances(graph.size(), kUnreachable);
  for (const std::uint32_t source : sources) distances[source] = 0;
  std::vector<boost::default_color_type> colors(graph.size());
  boost::queue<std::size_t> queue;
  boost::breadth_first_visit(
      to_boost(graph), sources.begin(), sources.end(), queue,
      boost::make_bfs_visitor(boost::record_distances(distances.data(), boost::on_tree_edge())),
      colors.data());
  return distances;
}

std::vector<bool> loop_heads(const Graph& graph, std::uint32_t root) {
  std::vector<bool> marks(graph.size());
  std::vector<boost::default_color_type> colors(graph.size());
  boost::depth_first_visit(to_boost(graph), root, MarkBackEdgeTargets{{}, &marks}, colors.data());
  return marks;
}

std::vector<std::uint32_t> topological_ranks(const Graph& graph, std::uint32_t root) {
  std::vector<std::uint32_t> ranks(graph.size());
  std::vector<boost::default_color_type> colors(graph.size());
  std::uint32_t finished = 0;
  boost::depth_first_visit(
      to_boost(graph), root,
      boost::make_dfs_visitor(boost::stamp_times(ranks.data(), finished, boost::on_finish_vertex())),
      colors.data());
  for (std::uint32_t& rank : ranks) rank = finished - rank;
  return ranks;
}

std::vector<std::uint32_t> strong_components(const Graph& graph) {
  std::vector<std::uint32_t> components(graph.size());
  const BoostGraph converted = to_boost(graph);
  boost::strong_components(converted, boost::make_iterator_property_map(
                                          components.begin(), boost::get(boost::vertex_index, converted)));
  return components;
}

std::optional<std::vector<std::uint32_t>> topological_order(const Graph& graph) {
  std::vector<std::uint32_t> order;
  std::vector<boost::default_color_type> colors(graph.size());
  try {
    const BoostGraph converted = to_boost(graph);
    boost::topological_sort(converted, std::back_inserter(order), boost::color_map(colors.data()));
  } catch (const boost::not_a_dag&) {
    return std::nullopt;
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace hone
