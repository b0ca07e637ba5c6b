#pragma once

#include <cmath>
#include <string>

#include <nlohmann/json.hpp>

#include "hone/core/statistics.h"

namespace hone::cli {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline double to_microsecond(double seconds) { return std::round(seconds * 1e6) / 1e6; }

inline Json stats_json(const Statistics& stats) {
  Json json{{"counts", Json::object()}, {"seconds", Json::object()}};
  for (const auto& [name, count] : stats.counts) json["counts"][name] = count;
  for (const auto& [name, seconds] : stats.seconds) json["seconds"][name] = to_microsecond(seconds);
  return json;
}

}  // namespace hone::cli
