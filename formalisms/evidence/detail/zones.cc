#include "hone/formalisms/evidence/detail/zones.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::detail::evidence {
namespace {

using Network = TimedNetwork;
using Names = std::vector<std::string>;

constexpr std::size_t kConstraintWidth = 3;

std::int64_t clock_code(std::optional<Clock> clock) {
  return clock ? static_cast<std::int64_t>(*clock) + 1 : 0;
}
std::optional<Clock> clock_of(std::uint16_t code) {
  return code == 0 ? std::nullopt : std::optional(Clock(code - 1));
}
std::int64_t bound_code(const ClockConstraint& constraint) {
  return (2 * std::int64_t{constraint.bound}) + (constraint.strict ? 0 : 1);
}
std::int64_t bound_of(std::int64_t code) { return code >> 1; }

Names location_names(const Network::Process& process) {
  Names names;
  for (const Network::Location& location : process.locations) names.push_back(location.name);
  return names;
}

Names clock_names(const Context& ctx, const Network& network) {
  Names names;
  for (const Term clock : network.clocks) names.push_back(ctx.name(clock));
  return names;
}

std::string list_text(const Names& names) {
  const auto append = [](std::string* out, const std::string& name) { *out += json_quote(name); };
  return "[" + absl::StrJoin(names, ", ", append) + "]";
}

std::vector<Field> require_items(const Field& list, std::size_t count) {
  std::vector<Field> items = list.items();
  if (items.size() != count)
    throw EvidenceMismatch(
        absl::StrCat(list.place(), " lists ", items.size(), " where the model has ", count));
  return items;
}

void require_names(const Field& list, const Names& names) {
  const std::vector<Field> items = require_items(list, names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (items[i].text() != names[i]) {
      throw EvidenceMismatch(absl::StrCat(list.place(), " has ", in_quotes(items[i].text()),
                                          " where the model has ", in_quotes(names[i])));
    }
  }
}

/// Spells a row in `buffer`.
std::string_view row_text(std::span<const std::int32_t> state, std::span<const ClockConstraint> zone,
                          std::string& buffer) {
  constexpr std::size_t widest_number = 12;
  const std::size_t room = ((state.size() + (kConstraintWidth * zone.size())) * widest_number) + 2;
  if (buffer.size() < room) buffer.resize(room);
  char* const begin = buffer.data();
  char* end = begin;
  *end++ = '[';
  const auto append = [&](std::int64_t number) {
    if (end != begin + 1) *end++ = ',';
    end = std::to_chars(end, begin + room, number).ptr;
  };
  std::ranges::for_each(state, append);
  for (const ClockConstraint& constraint : zone) {
    append(clock_code(constraint.left));
    append(clock_code(constraint.right));
    append(bound_code(constraint));
  }
  *end++ = ']';
  return {begin, end};
}

std::string numbers_text(std::span<const std::uint32_t> numbers) {
  return "[" + absl::StrJoin(numbers, ",") + "]";
}

std::string swap_text(const Network::Swap& swap) {
  const auto append = [](std::string* out, const std::vector<EdgeId>& edges) { *out += numbers_text(edges); };
  return absl::StrCat(R"({"state": )", numbers_text(swap.places), R"(, "clocks": )",
                      numbers_text(swap.clocks), R"(, "edges": [)", absl::StrJoin(swap.edges, ",", append),
                      R"(], "holders": )", numbers_text(swap.holders), R"(, "values": [)", swap.first, ",",
                      swap.second, "]}");
}

std::vector<std::uint32_t> indices_in(const Field& list) {
  std::vector<std::uint32_t> indices;
  for (const Field& item : list.items()) indices.push_back(item.index());
  return indices;
}

Network::Swap read_swap(const Field& field) {
  Network::Swap swap{
      indices_in(field.at("state")), indices_in(field.at("clocks")), {}, indices_in(field.at("holders"))};
  for (const Field& edges : field.at("edges").items()) swap.edges.push_back(indices_in(edges));
  std::vector<std::int64_t> values;
  field.at("values").read_integers(values);
  if (values.size() != 2 || !std::in_range<std::int32_t>(values[0]) ||
      !std::in_range<std::int32_t>(values[1]))
    throw field.at("values").error("must be two integers of 32 bits");
  swap.first = static_cast<std::int32_t>(values[0]);
  swap.second = static_cast<std::int32_t>(values[1]);
  return swap;
}

}  // namespace

void write_zones(const Context& ctx, const Network& network, const Network::Invariant& zones,
                 JsonWriter& file) {
  file.member("state", list_text(network.state_names()));
  file.block("locations", "[]", network.processes.size(),
             [&](std::size_t i) { return list_text(location_names(network.processes[i])); });
  file.member("clocks", list_text(clock_names(ctx, network)));
  if (zones.watched > 0) file.member("watched", absl::StrCat(zones.watched));
  if (!zones.swaps.empty())
    file.block("swaps", "[]", zones.swaps.size(), [&](std::size_t i) { return swap_text(zones.swaps[i]); });
  file.open_block("zones", '[');
  std::string buffer;
  zones.for_each([&](std::span<const std::int32_t> state, std::span<const ClockConstraint> zone) {
    file.add_item(row_text(state, zone, buffer));
  });
  file.close_block(']');
}

ZonesReader::ZonesReader(const Network& network) : network_(&network) {
  for (const Network::Process& process : network.processes)
    ranges_.push_back({0, static_cast<std::int32_t>(process.locations.size()) - 1});
  for (const Network::Data::Cell* cell : network.state_cells()) ranges_.push_back({cell->low, cell->high});
}

void ZonesReader::add(const Field& row) {
  const auto mismatch = [&](const auto&... words) {
    return EvidenceMismatch(absl::StrCat(row.place(), words...));
  };
  row.read_integers(numbers_);
  const std::size_t width = ranges_.size();
  if (numbers_.size() < width || (numbers_.size() - width) % kConstraintWidth != 0)
    throw mismatch(" has ", numbers_.size(), " numbers, not ", width, " and then three for each constraint");
  for (std::size_t i = 0; i < width; ++i) {
    if (numbers_[i] < ranges_[i].low || numbers_[i] > ranges_[i].high) {
      throw mismatch(" gives ", in_quotes(network_->state_names()[i]), " the value ", numbers_[i],
                     ", outside ", ranges_[i].low, " to ", ranges_[i].high);
    }
    rows_.states.push_back(static_cast<std::int32_t>(numbers_[i]));
  }
  for (std::size_t i = width; i < numbers_.size(); i += kConstraintWidth) {
    for (const std::int64_t clock : {numbers_[i], numbers_[i + 1]}) {
      if (clock < 0 || clock > std::ssize(network_->clocks))
        throw mismatch(": the model has no clock ", clock);
    }
    if (numbers_[i] == numbers_[i + 1]) throw mismatch(" compares clock ", numbers_[i], " with itself");
    // A zone's bounds are sums of the model's, and can pass those.
    constexpr std::int64_t largest = 1 << 28;
    if (std::abs(bound_of(numbers_[i + 2])) > largest) throw mismatch(" has a bound past ", largest);
    rows_.constraints.push_back({static_cast<std::uint16_t>(numbers_[i]),
                                 static_cast<std::uint16_t>(numbers_[i + 1]),
                                 static_cast<std::int32_t>(numbers_[i + 2])});
  }
  rows_.constraint_counts.push_back((numbers_.size() - width) / kConstraintWidth);
}

Network::Invariant ZonesReader::finish(const Context& ctx, const JsonFile& file) {
  require_names(file.root().at("state"), network_->state_names());
  const std::vector<Field> locations = require_items(file.root().at("locations"), network_->processes.size());
  for (std::size_t i = 0; i < locations.size(); ++i)
    require_names(locations[i], location_names(network_->processes[i]));
  require_names(file.root().at("clocks"), clock_names(ctx, *network_));
  file.require_zones_read();

  const auto rows = std::make_shared<const Rows>(std::move(rows_));
  const auto for_each = [rows, width = ranges_.size()](Network::Invariant::Visitor visit) {
    std::vector<std::int32_t> state(width);
    std::vector<ClockConstraint> zone;
    auto next_value = rows->states.begin();
    auto next_constraint = rows->constraints.begin();
    for (const std::size_t count : rows->constraint_counts) {
      for (std::int32_t& value : state) value = *next_value++;
      zone.resize(count);
      for (ClockConstraint& constraint : zone) {
        const auto [left, right, code] = *next_constraint++;
        constraint = {clock_of(left), clock_of(right), static_cast<std::int32_t>(bound_of(code)),
                      code % 2 == 0};
      }
      visit(state, zone);
    }
  };
  const auto watched = file.root().find("watched");
  Network::Invariant zones{rows->constraint_counts.size(), for_each, watched ? watched->index() : 0};
  if (const auto swaps = file.root().find("swaps"))
    std::ranges::transform(swaps->items(), std::back_inserter(zones.swaps), read_swap);
  return zones;
}

}  // namespace hone::detail::evidence
