#include "hone/checkers/portfolio/properties.h"

#include <numeric>

#include "hone/analysis/engines/bits/goal_search.h"
#include "hone/checkers/portfolio/executors.h"
#include "hone/checkers/portfolio/net_survey.h"
#include "hone/checkers/portfolio/state_space.h"
#include "hone/checkers/portfolio/unreached.h"
#include "hone/checkers/portfolio/vacuity.h"
#include "hone/solver/backends/cadical.h"

namespace hone::detail {
namespace {

using Places = std::vector<std::size_t>;

/// The search for the properties of one query.
///
/// It asks about all of them at once, and again without those that a counterexample shows to have a trace,
/// until one proof covers the rest. If that finds no end, it asks about each by itself.
class QuerySearch {
 public:
  QuerySearch(Searcher& searcher, SharedQuery query, std::span<PropertyReport> reports,
              std::function<void()> on_violation)
      : searcher_(searcher),
        budget_(searcher.session().budget),
        query_(std::move(query)),
        reports_(reports),
        on_violation_(std::move(on_violation)),
        open_(reports.size()) {
    std::iota(open_.begin(), open_.end(), 0);
  }

  void run() {
    const Property::Kind kind = reports_[0].property.kind;
    if (kind == Property::Kind::Ctl) {
      decide_ctl(searcher_, query_, reports_[0]);
      return;
    }
    if (kind == Property::Kind::Bound) {
      find_bound(searcher_, *query_, reports_[0]);
      return;
    }
    const bool takes_all_as_one = searcher_.options().settings().stops_on_fail;
    for (bool has_news = true; has_news && !open_.empty() && !(takes_all_as_one && has_violation_);) {
      // One verdict on them all is worth more than some on single ones.
      const double part = open_.size() == 1 || takes_all_as_one ? 1 : (has_violation_ ? 0.5 : 0.88);
      const Budget::Narrowed share(budget_, part_of(budget_, part));
      const Budget::Narrowed limit(budget_, patience(has_violation_ || reports_[0].property.is_advisory));
      const auto asked_at = std::chrono::steady_clock::now();
      has_news = ask(Places(open_));
      if (has_news && !takes_all_as_one) find_more_traces(std::chrono::steady_clock::now() - asked_at);
    }
    if (open_.size() < 2 || takes_all_as_one) return;
    const Budget::Narrowed limit(budget_, patience(true));
    const Places left = open_;
    take_turns(budget_, left.size(), {.shortest_share = Seconds(0.1)}, [&](std::size_t i) {
      while (std::ranges::binary_search(open_, left[i]) && ask({left[i]})) continue;
      return !budget_.exhausted();
    });
  }

 private:
  /// Where no proof of the whole is possible any more, the rest must not keep the answer waiting for ever.
  std::optional<Seconds> patience(bool is_for_the_rest) const {
    constexpr Seconds least(10);
    if (unsupported_) return least;
    if (!is_for_the_rest || searcher_.options().settings().timeout) return std::nullopt;
    return std::max<Seconds>(least, last_news_ - start_);
  }

  /// Returns whether it has learnt something that makes it worth asking about the open ones again.
  bool ask(const Places& asked) {
    const SharedQuery query = (unsupported_ ? modelled_ : query_)->only(asked);
    Report report = searcher_.search(query);
    const std::shared_ptr<const QueryEvidence> evidence = take_evidence(query, report);
    if (report.verdict == Verdict::Unsafe) return take_trace(asked, *evidence, report);
    const bool is_closed = report.verdict == Verdict::Safe;
    if (unsupported_) give_up_for_unsupported(report);
    for (const std::size_t place : asked) note(place, report, unsupported_ ? nullptr : evidence, is_closed);
    return false;
  }

  /// Where one property is violated others often are, and a race for each would do its passes and its
  /// unrolling again. This search gets about as long for each of its finds as the last race took.
  void find_more_traces(Seconds allowance) try {
    Session& session = searcher_.session();
    const Settings& settings = searcher_.options().settings();
    const bool is_left_to_us = (settings.engine == "auto" || settings.engine == "own") &&
                               settings.portfolio.empty() && settings.max_depth == 0;
    if (open_.size() < 2 || !is_left_to_us || goals_.empty()) return;
    if (!goal_search_) {
      goal_search_ = std::make_unique<bits::GoalSearch>(session, std::get<TransitionSystem>(query_->form(0)),
                                                        goals_, settings.bits.array_bits, settings.cegar.seed,
                                                        [&session] { return bits::make_cadical(session); });
    }
    for (std::size_t place = 0; place < goals_.size(); ++place) {
      if (!std::ranges::binary_search(open_, place)) goal_search_->close(place);
    }
    std::optional<bits::GoalSearch::Found> found;
    while (budget_.within(std::max(allowance, Seconds(0.01)), [&] { found = goal_search_->next(); }) &&
           found) {
      const std::string engine = found->is_random ? "bit-sim" : "bit-bmc";
      take_own_trace(found->goal, {query_->only({&found->goal, 1}), 0, std::move(found->run)},
                     {.verdict = Verdict::Unsafe, .engine = engine, .configuration = "engine=" + engine});
    }
    on_violation_();
  } catch (const Unsupported&) {
    goals_.clear();
  } catch (const Interrupted&) {
    return;
  }

  bool take_trace(const Places& asked, const QueryEvidence& found, Report report) {
    if (const auto construct = found.query->unsupported_in(found.form, found.evidence)) {
      // No proof is possible any more, but another run may still fail.
      const bool is_news = !unsupported_;
      unsupported_ = "unsupported: " + *construct;
      modelled_ = query_->without_unsupported();
      give_up_for_unsupported(report);
      for (const std::size_t place : open_) note(place, report, nullptr, false);
      return is_news;
    }
    bool is_news = false;
    for (auto& [place, trace] : found.query->traces_in(found.form, found.evidence)) {
      const SharedQuery own = asked.size() == 1 ? found.query : query_->only({&asked[place], 1});
      is_news =
          take_own_trace(asked[place], {own, found.form, std::move(trace)}, report, asked.size() == 1) ||
          is_news;
    }
    has_violation_ = has_violation_ || is_news;
    last_news_ = std::chrono::steady_clock::now();
    if (is_news) on_violation_();
    return is_news;
  }

  /// That a trace is one for this very property is certified too, unless the race has done that.
  bool take_own_trace(std::size_t place, QueryEvidence own, Report report, bool is_checked = false) {
    if (!is_checked) {
      const auto [status, detail] = searcher_.solvers().certify(own.query->form(own.form), own.evidence,
                                                                searcher_.options().settings());
      report.certified = status == Certification::Status::Accepted;
      report.certified_by = detail;
      if (status == Certification::Status::Rejected)
        report.rejections.push_back(reports_[place].property.name + ": " + detail);
      if (!report.certified) report.give_up(detail);
    }
    const bool is_kept = report.verdict == Verdict::Unsafe;
    reports_[place].meets_error = is_kept && reports_[place].property.holds_by_trace() &&
                                  own.query->ends_in_error(own.form, own.evidence);
    note(place, std::move(report), is_kept ? std::make_shared<const QueryEvidence>(std::move(own)) : nullptr,
         is_kept);
    return is_kept;
  }

  void give_up_for_unsupported(Report& report) const {
    report.certified = false;
    report.unconfirmed.reset();
    report.give_up(unsupported_.value_or(""));
  }

  void note(std::size_t place, Report report, std::shared_ptr<const QueryEvidence> evidence, bool is_closed) {
    for (const std::string& earlier : reports_[place].report.rejections) {
      if (std::ranges::count(report.rejections, earlier) == 0) report.rejections.push_back(earlier);
    }
    reports_[place].report = std::move(report);
    reports_[place].evidence = std::move(evidence);
    if (is_closed) std::erase(open_, place);
  }

  Searcher& searcher_;
  Budget& budget_;
  SharedQuery query_;
  std::span<PropertyReport> reports_;
  std::function<void()> on_violation_;
  Places open_;
  std::vector<Term> goals_ = query_->bad_states();
  std::unique_ptr<bits::GoalSearch> goal_search_;
  bool has_violation_ = false;
  std::optional<std::string>
      unsupported_;       ///< Why nothing can be proved, once a run has come to such a construct.
  SharedQuery modelled_;  ///< From then on, the query without such runs.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_news_ = start_;
};

void withdraw_hidden_proofs(const Query& query, std::span<PropertyReport> reports) {
  std::set<std::size_t> proved;
  for (std::size_t place = 0; place < reports.size(); ++place) {
    if (reports[place].report.verdict == Verdict::Safe) proved.insert(place);
  }
  for (const auto& [place, why] : drop_hidden(query, proved)) {
    reports[place].evidence = nullptr;
    reports[place].report.certified = false;
    reports[place].report.give_up(why);
  }
}

/// The reports as they can be shown: those that no search has come to get a reason.
ProblemReport explained(const Problem& problem, ProblemReport all, std::string_view why) {
  for (PropertyReport& each : all.properties) {
    if (each.report.verdict == Verdict::Unknown && each.report.reason.empty()) each.report.reason = why;
  }
  for (std::size_t i = 0; i < problem.queries.size(); ++i) {
    if (const SharedQuery& query = problem.queries[i].query)
      withdraw_hidden_proofs(*query, std::ranges::equal_range(all.properties, i, {}, &PropertyReport::query));
  }
  return all;
}

std::string_view why_open(const ProblemReport& all, const Budget& budget, bool stops_on_fail) {
  if (stops_on_fail && all.holds() == false) return "the check stopped at the first violation";
  if (stops_on_fail && !budget.exhausted() && all.holds()) return "it is not checked with --stop-on-fail";
  return describe(budget.exhausted().value_or(Limit::Time));
}

ProblemReport open_reports(const Problem& problem) {
  ProblemReport all;
  for (std::size_t i = 0; i < problem.queries.size(); ++i) {
    const auto& [query, text, refusal, is_ill_formed] = problem.queries[i];
    if (!query) {
      all.properties.push_back(
          {.property = {text}, .query = i, .report = {.reason = refusal}, .is_ill_formed = is_ill_formed});
      continue;
    }
    if (query->properties().empty()) throw std::invalid_argument("a query has no property");
    for (const Property& property : query->properties()) all.properties.push_back({property, i});
    // The nets of one file are asked the same.
    if (problem.queries.size() > 1 && query->properties().size() == 1 && !text.empty() &&
        std::ranges::count(problem.queries, true, [&](const Problem::Entry& other) {
          return other.query && other.text != text &&
                 other.query->properties()[0].name == query->properties()[0].name;
        }) > 0)
      all.properties.back().property.name += " in " + text;
  }
  if (all.properties.empty()) throw std::invalid_argument("a problem has no query");
  return all;
}

}  // namespace

std::map<std::size_t, std::string> drop_hidden(const Query& query, std::set<std::size_t>& proved) {
  std::vector<std::size_t> unproved;
  for (std::size_t place = 0; place < query.properties().size(); ++place) {
    if (!proved.contains(place)) unproved.push_back(place);
  }
  std::map<std::size_t, std::string> reasons;
  for (std::size_t done = 0; done < unproved.size(); ++done) {
    for (const std::size_t place : std::vector(proved.begin(), proved.end())) {
      const std::optional<std::string> why = query.hidden_by(place, unproved[done]);
      if (!why) continue;
      reasons.emplace(place, *why);
      proved.erase(place);
      unproved.push_back(place);
    }
  }
  return reasons;
}

std::shared_ptr<const QueryEvidence> take_evidence(const SharedQuery& query, Report& report) {
  std::optional<Evidence> evidence = std::exchange(report.evidence, std::nullopt);
  return evidence
             ? std::make_shared<const QueryEvidence>(QueryEvidence{query, report.form, std::move(*evidence)})
             : nullptr;
}

ProblemReport check_properties(Searcher& searcher, const Problem& problem) {
  Budget& budget = searcher.session().budget;
  const auto start = std::chrono::steady_clock::now();
  ProblemReport all = open_reports(problem);
  const auto reports_of = [&](std::size_t query) -> std::span<PropertyReport> {
    return std::ranges::equal_range(all.properties, query, {}, &PropertyReport::query);
  };
  const auto is_open = [](const PropertyReport& each) { return !each.holds(); };
  const auto on_violation = [&] {
    if (searcher.extensions().on_violation && all.holds() == false &&
        std::ranges::any_of(all.properties, is_open))
      searcher.extensions().on_violation(
          explained(problem, all, "the check was stopped before this property had a verdict"));
  };
  const bool stops_on_fail = searcher.options().settings().stops_on_fail;
  const bool lists_lines = searcher.options().settings().read.c.marks_lines && problem.queries[0].query;
  std::vector<std::optional<QuerySearch>> searches(problem.queries.size());
  {
    const bool has_findings_to_lose =
        problem.queries.size() > 1 || (all.properties.size() > 1 && !stops_on_fail);
    const Budget::Narrowed limit(budget, part_of(budget, has_findings_to_lose ? kBeforeReporting : 1));
    const Budget::Narrowed share(budget, part_of(budget, lists_lines ? 0.6 : 1));
    survey_nets(searcher, problem, all.properties);
    take_turns(budget, searches.size(), {}, [&](std::size_t i) {
      if (!searches[i] && std::ranges::none_of(reports_of(i), is_open)) return true;
      if (!problem.queries[i].query || (stops_on_fail && all.holds() == false)) return true;
      if (stops_on_fail && i > 0 && reports_of(i)[0].property.is_advisory) return true;
      if (!searches[i]) searches[i].emplace(searcher, problem.queries[i].query, reports_of(i), on_violation);
      searches[i]->run();
      return !budget.exhausted() || std::ranges::none_of(reports_of(i), is_open);
    });
    const std::string_view why = why_open(all, budget, stops_on_fail);
    all = explained(problem, std::move(all), why);
  }
  const Seconds spent = std::chrono::steady_clock::now() - start;
  if (lists_lines) {
    const Budget::Narrowed limit(budget, part_of(budget, 0.8));
    all.lines = find_unreached(searcher, *problem.queries[0].query);
  }
  // This comes last, since a solver in this process can keep it from forking.
  for (std::size_t i = 0; i < problem.queries.size(); ++i) {
    if (problem.queries[i].query)
      note_vacuity(searcher.session(), *problem.queries[i].query, reports_of(i), spent);
  }
  return all;
}

}  // namespace hone::detail
