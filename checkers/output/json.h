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

/// A whole number is written without a point.
inline Json number_json(double value) {
  const bool is_whole = std::abs(value) < 1e15 && value == std::floor(value);
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(to_microsecond(value));
}

inline Json stats_json(const Statistics& stats) {
  Json json{{"counts", Json::object()}, {"seconds", Json::object()}};
  for (const auto& [name, count] : stats.counts) json["counts"][name] = count;
  for (const auto& [name, seconds] : stats.seconds) json["seconds"][name] = to_microsecond(seconds);
  return json;
}

}  // namespace hone::cli
