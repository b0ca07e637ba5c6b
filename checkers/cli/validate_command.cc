#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/output/json.h"

namespace hone::cli {
namespace {

using Status = Certification::Status;

ExitStatus status_of(const Validation& one) {
  if (one.outcome.status == Status::Undecided) return one.is_ill_formed ? BadInput : Undecided;
  return one.outcome.status == Status::Accepted ? Holds : Violated;
}

/// A rejection comes first, then bad input, then what is undecided.
const Validation& worst_of(std::span<const Validation> all) {
  return *std::ranges::min_element(all, {}, [](const Validation& one) {
    return status_of(one) == Holds ? InternalFault : status_of(one);
  });
}

const char* result_word(const Validation& one) {
  return std::array{"accepted", "rejected", "unknown"}.at(static_cast<std::size_t>(one.outcome.status));
}

Json validation_json(Json json, const Validation& one) {
  const bool is_accepted = one.outcome.status == Status::Accepted;
  json.update({{"version", kReportVersion},
               {"result", result_word(one)},
               {"verdict", to_string(is_accepted ? one.verdict : Verdict::Unknown)},
               {"certified", is_accepted},
               {is_accepted ? "certified_by" : "reason", one.outcome.detail}});
  if (!one.notes.empty()) json["notes"] = one.notes;
  return json;
}

std::string validation_text(const Validation& one) {
  std::string claim = "the model is " + std::string(to_string(one.verdict));
  if (one.holds_by_trace)
    claim = one.verdict == Verdict::Unsafe ? "the trace is a run of the model" : "the query is not satisfied";
  if (one.verdict == Verdict::Unknown) claim = "the proofs are right";
  return absl::StrCat(result_word(one), "\n",
                      one.outcome.status == Status::Accepted ? claim + ", checked by " : "",
                      one.outcome.detail, "\n", notes_text(one.notes));
}

std::string format_validations(const Settings& settings, std::span<const Validation> all,
                               const Statistics& stats) {
  const Validation& worst = worst_of(all);
  const bool lists_queries = !worst.query.empty();
  if (settings.json) {
    Json whole = validation_json(Json::object(), worst);
    whole["stats"] = stats_json(stats);
    if (lists_queries) whole.erase("verdict");
    for (const Validation& one : lists_queries ? all : all.first(0))
      whole["queries"].push_back(validation_json({{"query", one.query}}, one));
    return dump(whole) + "\n";
  }
  std::string text = lists_queries ? absl::StrCat(result_word(worst), "\n") : "";
  for (const Validation& one : all)
    absl::StrAppend(&text, lists_queries ? "\nquery: " + one.query + "\n" : "", validation_text(one));
  return settings.stats ? text + stats_text(stats) : text;
}

}  // namespace

ExitStatus validate(const Options& options, const std::string& evidence_file) {
  const Settings& settings = options.settings();
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Source model = Source::from_file(settings.model);
    const std::vector<Validation> all =
        hone::validate(session, model, Source::from_file(evidence_file), options, messenger.observer());
    messenger.answer(status_of(worst_of(all)), format_validations(settings, all, session.stats));
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return format_validations(
                                  settings, std::array{Validation{{Status::Undecided, report.reason}}},
                                  stats);
                            }});
}

}  // namespace hone::cli
