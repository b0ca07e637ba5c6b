#include "hone/formalisms/evidence/detail/timed_run.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/evidence/detail/steps.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::detail::evidence {

void write_timed_run(const TimedNetwork& network, const TimedNetwork::Counterexample& run, JsonWriter& file) {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> edges;
  for (const TimedNetwork::Process& process : network.processes) {
    names.push_back(json_quote(process.name));
    edges.push_back(step_members(step_infos(process), "edge"));
  }
  file.block("start", "{}", run.start.size(), [&](std::size_t i) {
    return names[i] + ": " + json_quote(network.processes[i].locations[run.start[i]].name);
  });
  const auto append_move = [&](std::string* out, TimedNetwork::Move move) {
    absl::StrAppend(out, "{\"process\": ", names[move.process], ", ", edges[move.process][move.edge], "}");
  };
  file.block("steps", "[]", run.steps.size(), [&](std::size_t i) {
    return absl::StrCat("{\"delay\": ", json_quote(run.steps[i].delay.to_string()), ", \"moves\": [",
                        absl::StrJoin(run.steps[i].moves, ", ", append_move), "]}");
  });
  file.member("last_delay", json_quote(run.last_delay.to_string()));
  if (run.loop_from) file.member("loop_from", absl::StrCat(*run.loop_from));
}

TimedRunReader::TimedRunReader(const TimedNetwork& network) : network_(&network) {
  for (const TimedNetwork::Process& process : network.processes) {
    processes_.emplace(process.name, edges_.size());
    edges_.push_back(step_infos(process));
  }
}

std::uint32_t TimedRunReader::process_named(std::string_view name) const {
  const auto found = processes_.find(name);
  if (found == processes_.end()) throw EvidenceMismatch("the model has no process " + in_quotes(name));
  return found->second;
}

void TimedRunReader::add_step(const Field& field) {
  auto& step = steps_.emplace_back();
  step.delay = field.at("delay").number();
  for (const Field& move : field.at("moves").items()) {
    const std::uint32_t process = process_named(move.at("process").text());
    step.moves.push_back({process, step_index(move, "edge", edges_[process])});
  }
}

std::vector<LocationId> TimedRunReader::start(const Field& object) const {
  for (const Field& member : object.members()) process_named(member.key());
  std::vector<LocationId> locations;
  for (const TimedNetwork::Process& process : network_->processes) {
    const auto field = object.find(process.name);
    if (!field) throw EvidenceMismatch(object.place() + " has no location for " + in_quotes(process.name));
    const auto found = std::ranges::find(process.locations, field->text(), &TimedNetwork::Location::name);
    if (found == process.locations.end())
      throw EvidenceMismatch(in_quotes(process.name) + " has no location " + in_quotes(field->text()));
    locations.push_back(static_cast<LocationId>(found - process.locations.begin()));
  }
  return locations;
}

TimedNetwork::Counterexample TimedRunReader::finish(const JsonFile& file) {
  file.require_steps_read();
  TimedNetwork::Counterexample run{start(file.root().at("start")), std::move(steps_),
                                   file.root().at("last_delay").number()};
  if (const auto loop = file.root().find("loop_from")) run.loop_from = loop->index();
  return run;
}

}  // namespace hone::detail::evidence
