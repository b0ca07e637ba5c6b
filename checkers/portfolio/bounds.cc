#include "hone/checkers/portfolio/properties.h"

namespace hone::detail {
namespace {

/// The steps double until one value is reached and one is not. Then it bisects.
class BoundSearch {
 public:
  BoundSearch(Searcher& searcher, const Query& query, PropertyReport& found)
      : searcher_(searcher), query_(query), found_(found) {}

  void run() {
    const std::optional<std::string> obstacle = narrow();
    Report& report = found_.report;
    if (!obstacle) {
      report.verdict = Verdict::Unsafe;
      found_.level = reached_.value_or(0);
      found_.bound = query_.extreme_at(found_.level).value;
      found_.evidence = trace_;
      found_.proof_of_bound = proof_;
      return;
    }
    report.certified = false;
    report.verdict = Verdict::Unknown;
    report.reason = *obstacle;
    if (trace_ && reached_) report.reason += "; a run comes to " + trace_->query->properties()[0].name;
    if (proof_ && beyond_ && *obstacle != kNoValue)
      report.reason += "; none comes to " + proof_->query->properties()[0].name;
  }

 private:
  static constexpr const char* kNoValue = "no reachable state has a value";

  /// Returns why it could not go on, if it has not found the bound.
  std::optional<std::string> narrow() {
    constexpr int most_doublings = 128;
    if (!try_value(0)) return found_.report.reason;
    if (!reached_ && ask(query_.reaching(kTrue, "true")) != Verdict::Unsafe)
      return found_.report.verdict == Verdict::Safe ? kNoValue : found_.report.reason;
    Number step = 1;
    for (int doublings = 0; !reached_ || !beyond_; ++doublings, step *= 2) {
      if (doublings == most_doublings || has_long_trace()) return "there seems to be no bound";
      if (!try_value(reached_ ? *reached_ + step : beyond_.value_or(0) - step)) return found_.report.reason;
    }
    while (*reached_ + 1 < *beyond_) {
      if (!try_value(((*reached_ + *beyond_) / 2).floor())) return found_.report.reason;
    }
    return std::nullopt;
  }

  /// A clock that nothing bounds would take ever longer runs to show it.
  bool has_long_trace() const {
    constexpr std::size_t longest = 5000;
    const auto* run = trace_ ? std::get_if<TimedNetwork::Counterexample>(&trace_->evidence) : nullptr;
    return run != nullptr && run->steps.size() > longest;
  }

  bool try_value(const Number& value) {
    const Verdict verdict = ask(query_.at_least(value));
    if (verdict != Verdict::Unknown) (verdict == Verdict::Unsafe ? reached_ : beyond_) = value;
    return verdict != Verdict::Unknown;
  }

  Verdict ask(const SharedQuery& asked) {
    Report report = searcher_.search(asked);
    const std::vector<std::string>& earlier = found_.report.rejections;
    report.rejections.insert(report.rejections.begin(), earlier.begin(), earlier.end());
    if (report.verdict != Verdict::Unknown)
      (report.verdict == Verdict::Unsafe ? trace_ : proof_) = take_evidence(asked, report);
    if (report.verdict == Verdict::Unsafe && trace_ && asked->ends_in_error(trace_->form, trace_->evidence)) {
      trace_ = nullptr;
      report.give_up("a run ends in an error of the model, which 'A[] true' shows");
    }
    found_.report = std::move(report);
    return found_.report.verdict;
  }

  Searcher& searcher_;
  const Query& query_;
  PropertyReport& found_;
  std::optional<Number> reached_;
  std::optional<Number> beyond_;
  std::shared_ptr<const QueryEvidence> trace_;
  std::shared_ptr<const QueryEvidence> proof_;
};

}  // namespace

void find_bound(Searcher& searcher, const Query& query, PropertyReport& found) try {
  BoundSearch(searcher, query, found).run();
} catch (const Unsupported& unsupported) {
  found.report.give_up(unsupported.what());
}

}  // namespace hone::detail
