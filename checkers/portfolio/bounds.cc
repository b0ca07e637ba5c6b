#include "hone/checkers/portfolio/properties.h"

namespace hone::detail {

SharedQuery at_least(Context& ctx, const Query& bound, const Number& value) {
  const Property& property = bound.properties()[0];
  return bound.reaching(ctx.le(ctx.integer(value), property.term),
                        property.name + " >= " + value.to_string());
}

// The steps double until one value is reached and one is not. Then it bisects.
void find_bound(Searcher& searcher, const Query& query, PropertyReport& found) try {
  constexpr int most_doublings = 128;
  const Property& property = query.properties()[0];
  std::optional<Number> reached;
  std::optional<Number> beyond;
  std::shared_ptr<const QueryEvidence> trace;
  std::shared_ptr<const QueryEvidence> proof;
  std::vector<std::string> rejections;
  const auto ask = [&](const SharedQuery& asked) {
    Report report = searcher.search(asked);
    rejections.insert(rejections.end(), report.rejections.begin(), report.rejections.end());
    report.rejections = rejections;
    if (report.verdict != Verdict::Unknown)
      (report.verdict == Verdict::Unsafe ? trace : proof) = take_evidence(asked, report);
    found.report = std::move(report);
    return found.report.verdict;
  };
  const auto give_up = [&](const std::string& why) {
    found.report.certified = false;
    found.report.verdict = Verdict::Unknown;
    found.report.reason = why;
    if (reached) found.report.reason += "; " + property.name + " reaches " + reached->to_string();
    if (beyond) found.report.reason += "; it stays below " + beyond->to_string();
  };
  Number step = 1;
  for (int doublings = 0; !reached || !beyond || *reached + 1 < *beyond;) {
    if (doublings == most_doublings) return give_up("there seems to be no bound");
    Number value = 0;
    if (reached && beyond) {
      value = ((*reached + *beyond) / 2).floor();
    } else if (reached || beyond) {
      value = reached ? *reached + step : *beyond - step;
      step *= 2;
      ++doublings;
    }
    const Verdict verdict = ask(at_least(searcher.session().ctx, query, value));
    if (verdict == Verdict::Unknown) return give_up(found.report.reason);
    (verdict == Verdict::Unsafe ? reached : beyond) = value;
    if (!reached && doublings == 0 && ask(query.reaching(kTrue, "true")) != Verdict::Unsafe)
      return give_up(found.report.verdict == Verdict::Safe ? "the model has no state, so there is no value"
                                                           : found.report.reason);
  }
  found.report.verdict = Verdict::Unsafe;
  found.bound = reached;
  found.evidence = trace;
  found.proof_of_bound = proof;
} catch (const Unsupported& unsupported) {
  found.report.give_up(unsupported.what());
}

}  // namespace hone::detail
