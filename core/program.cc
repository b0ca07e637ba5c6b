#include "hone/core/program.h"

namespace hone {

Term Program::add_variable(Context& ctx, std::string name, Sort sort, Position origin) {
  variables.push_back({ctx.variable(std::move(name), sort), origin});
  return variables.back().term;
}

LocationId Program::add_location(std::string name, Position origin) {
  locations.push_back({std::move(name), origin});
  return static_cast<LocationId>(locations.size() - 1);
}

LocationId Program::add_error_location(std::string name, Position origin) {
  const LocationId location = add_location(std::move(name), origin);
  locations[location].error = true;
  return location;
}

EdgeId Program::add_edge(LocationId source, LocationId target, Stmt statement, Position origin,
                         std::string label) {
  edges.push_back({source, target, std::move(statement), origin, std::move(label)});
  return static_cast<EdgeId>(edges.size() - 1);
}

std::vector<std::vector<EdgeId>> Program::outgoing() const {
  std::vector<std::vector<EdgeId>> result(locations.size());
  for (EdgeId edge = 0; edge < edges.size(); ++edge) result[edges[edge].source].push_back(edge);
  return result;
}

}  // namespace hone
