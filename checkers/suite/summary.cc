#include "hone/checkers/suite/summary.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

namespace hone::cli::suite {
namespace {

constexpr int kSummaryVersion = 1;

int points(const Record& record) {
  const bool says_safe = record.verdict == Verdict::Safe;
  if (record.outcome == Outcome::Correct) return says_safe ? 2 : 1;
  if (record.outcome == Outcome::Wrong) return says_safe ? -32 : -16;
  return 0;
}

void add_run(Totals& totals, std::size_t task, const Record& run) {
  totals.runs[task] = totals.last_run = &run;
  ++totals.counts[static_cast<std::size_t>(run.outcome)];
  totals.par2 += run.is_solved() ? run.cpu : 2 * run.limits.cpu;
  totals.score += points(run);
  if (!run.is_solved()) return;
  ++(run.verdict == Verdict::Safe ? totals.safe : totals.unsafe);
  totals.cpu += run.cpu;
}

/// Raises an alarm for each run that contradicts the first verdict, where none is expected.
bool find_conflicts(Summary& summary, std::size_t task) {
  const std::size_t before = summary.alarms.size();
  const Record* first = nullptr;
  for (const Totals& totals : summary.configurations) {
    const Record* run = totals.runs[task];
    if (run == nullptr || run->expected != Verdict::Unknown || run->verdict == Verdict::Unknown) continue;
    if (first == nullptr) first = run;
    if (first->verdict == run->verdict) continue;
    summary.alarms.push_back(absl::StrCat("CONFLICT: on ", run->title(), ", ", first->configuration, " said ",
                                          word_for(first->verdict), " and ", run->configuration, " said ",
                                          word_for(run->verdict)));
  }
  return summary.alarms.size() > before;
}

/// A task with a conflict counts for nobody, since it is open which side is right.
void compare_runs(Summary& summary, std::size_t task, Totals& best) {
  const bool has_conflict = find_conflicts(summary, task);
  std::vector<Totals*> solvers;
  double limit = 0;
  for (Totals& totals : summary.configurations) {
    const Record* run = totals.runs[task];
    if (run == nullptr) continue;
    limit = std::max(limit, run->limits.cpu);
    if (run->is_solved() && !has_conflict) solvers.push_back(&totals);
  }
  if (solvers.size() == 1) ++solvers[0]->unique;
  if (solvers.empty()) {
    best.par2 += 2 * limit;
  } else {
    const auto time = [&](const Totals* totals) { return totals->runs[task]->cpu; };
    add_run(best, task, *std::ranges::min(solvers, {}, time)->runs[task]);
  }
}

Json solved_json(const Totals& totals, std::span<const Column> columns) {
  Json json{{"solved", totals.safe + totals.unsafe},
            {"safe", totals.safe},
            {"unsafe", totals.unsafe},
            {"cpu", to_microsecond(totals.cpu)},
            {"par2", to_microsecond(totals.par2)},
            {"score", totals.score},
            {"columns", Json::object()}};
  for (const Column& column : columns) {
    const std::optional<double> value = column.of(totals.runs);
    json["columns"][column.title()] = value ? number_json(*value) : Json();
  }
  return json;
}

/// Null for what older results have not recorded.
template <class T>
Json if_recorded(const T& value) {
  return value == T() ? Json() : Json(value);
}

Json setup_json(const Record& run) {
  const auto& [wall, cpu, memory, cores] = run.limits;
  return {{"program_version", if_recorded(run.program.version)},
          {"program_digest", if_recorded(run.program.digest)},
          {"options", run.program.digest.empty() ? Json() : Json(run.program.options)},
          {"limits", {{"wall", wall}, {"cpu", cpu}, {"memory", memory}, {"cores", if_recorded(cores)}}}};
}

}  // namespace

std::vector<const Totals*> Summary::rows() const {
  std::vector<const Totals*> all;
  for (const Totals& totals : configurations) all.push_back(&totals);
  if (virtual_best) all.push_back(&*virtual_best);
  return all;
}

std::size_t Summary::tasks_expected(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(tasks, verdict, &Record::expected));
}

Summary summarise(std::span<const Record> records, std::vector<Column> columns,
                  std::span<const std::string> names) {
  Summary summary{.columns = std::move(columns)};
  std::vector<Totals>& all = summary.configurations;
  for (const std::string& name : names) all.push_back({name});
  absl::flat_hash_map<std::string, std::size_t> places;
  for (const Record& record : records) {
    const auto [place, is_new] = places.try_emplace(record.problem(), summary.tasks.size());
    if (is_new) summary.tasks.push_back(&record);
    auto totals = std::ranges::find(all, record.configuration, &Totals::name);
    if (totals == all.end()) totals = all.insert(totals, {record.configuration});
    totals->runs.resize(summary.tasks.size());
    add_run(*totals, place->second, record);
    if (!record.host.name.empty()) summary.hosts.insert(record.host);
    if (record.outcome == Outcome::Wrong) summary.alarms.push_back(fault_text(record));
  }
  for (Totals& totals : all) totals.runs.resize(summary.tasks.size());
  Totals best{"virtual best", std::vector<const Record*>(summary.tasks.size())};
  for (std::size_t task = 0; task < summary.tasks.size(); ++task) compare_runs(summary, task, best);
  if (all.size() > 1) summary.virtual_best = std::move(best);
  return summary;
}

Json to_json(const Summary& summary) {
  Json json{
      {"version", kSummaryVersion},
      {"reported_by", "hone " HONE_VERSION},
      {"tasks",
       {{"total", summary.tasks.size()},
        {"safe", summary.tasks_expected(Verdict::Safe)},
        {"unsafe", summary.tasks_expected(Verdict::Unsafe)}}},
      {"hosts", Json::array()},
      {"configurations", Json::array()},
      {"virtual_best", summary.virtual_best ? solved_json(*summary.virtual_best, summary.columns) : Json()},
      {"alarms", summary.alarms}};
  for (const Host& host : summary.hosts) {
    json["hosts"].push_back({{"name", host.name},
                             {"cpu", if_recorded(host.cpu)},
                             {"cores", if_recorded(host.cores)},
                             {"memory", if_recorded(host.memory)},
                             {"kernel", if_recorded(host.kernel)}});
  }
  for (const Totals& totals : summary.configurations) {
    Json one{{"name", totals.name}};
    if (totals.last_run != nullptr) one.update(setup_json(*totals.last_run));
    for (std::size_t i = 0; i < kOutcomeNames.size(); ++i) one[kOutcomeNames[i]] = totals.counts[i];
    one["unique"] = totals.unique;
    one.update(solved_json(totals, summary.columns));
    json["configurations"].push_back(std::move(one));
  }
  return json;
}

}  // namespace hone::cli::suite
