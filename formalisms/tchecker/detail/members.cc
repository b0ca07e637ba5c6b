#include "hone/formalisms/tchecker/detail/members.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

namespace hone::detail::tchecker {
namespace {

TimedNetwork::Members numbers_in(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return !absl::ascii_isdigit(letter); }, ' ');
  TimedNetwork::Members members;
  for (const absl::string_view digits : absl::StrSplit(name, ' ', absl::SkipEmpty())) {
    if (std::int32_t value = 0; absl::SimpleAtoi(digits, &value)) members.push_back({0, value});
  }
  return members;
}

}  // namespace

void mark_members(const Context& ctx, TimedNetwork& network) {
  for (TimedNetwork::Process& process : network.processes) {
    process.members = numbers_in(process.name);
    for (TimedNetwork::Edge& edge : process.edges) edge.members = numbers_in(edge.label);
  }
  for (std::size_t clock = 0; clock < network.clocks.size(); ++clock)
    network.clock_members[Clock(clock)] = numbers_in(ctx.name(network.clocks[clock]));
  // The index of an array is more often a place in a queue than the number of a process.
  for (TimedNetwork::Data& variable : network.data) {
    const TimedNetwork::Members members = numbers_in(ctx.name(variable.term));
    for (TimedNetwork::Data::Cell& cell : variable.cells) cell.members = members;
  }
}

}  // namespace hone::detail::tchecker
