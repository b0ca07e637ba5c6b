#include "hone/checkers/portfolio/carry_over.h"
#include "hone/checkers/portfolio/evidence_file.h"
#include "hone/checkers/portfolio/properties.h"
#include "hone/checkers/portfolio/reading.h"
#include "hone/checkers/portfolio/state_space.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone {
namespace detail {
namespace {

SharedQuery query_of_part(Session& session, const SharedQuery& whole, const StoredPart& part) {
  const std::span<const Property> properties = whole->properties();

  if (part.at_least.has_value() != (properties[0].kind == Property::Kind::Bound))
    throw EvidenceMismatch(part.at_least ? "the evidence is for a bound; see --bound"
                                         : "the evidence is for no bound");
  if (part.at_least) return whole->at_least(*part.at_least);
  if (properties[0].kind == Property::Kind::Ctl) return with_ctl_form(session, whole);
  std::set<std::size_t> places;
  for (const std::string& name : part.properties) {
    const auto found = std::ranges::find(properties, name, &Property::name);
    if (found == properties.end()) throw EvidenceMismatch("the model has no property '" + name + "'");
    places.insert(static_cast<std::size_t>(found - properties.begin()));
  }
  return places.empty() ? whole : whole->only(std::vector(places.begin(), places.end()));
}

Validation validate_part(Searcher& searcher, const Query& query, const Source& text) {
  const auto stored = query.read_evidence(text, searcher.session().budget);
  if (const auto* outdated = std::get_if<OutdatedEvidence>(&stored))
    return {carry_over(searcher, query, *outdated), outdated->is_proof ? Verdict::Safe : Verdict::Unsafe};
  const auto& [own, form, evidence] = std::get<QueryEvidence>(stored);
  Validation found{searcher.solvers().certify(own->form(form), evidence, searcher.options().settings()),
                   is_invariant(evidence) ? Verdict::Safe : Verdict::Unsafe,
                   query.properties()[0].holds_by_trace()};
  if (found.holds_by_trace && found.verdict == Verdict::Unsafe &&
      found.outcome.status == Certification::Status::Accepted && own->ends_in_error(form, evidence)) {
    found.holds_by_trace = false;
    found.notes.emplace_back("the trace ends in an error of the model, so it does not satisfy the query");
  }
  return found;
}

/// Each part must be accepted. What they show together is the verdict.
Validation validate_query(Searcher& searcher, const SharedQuery& whole,
                          std::span<const StoredPart> parts) try {
  std::optional<Validation> first;
  bool has_trace = false;
  std::set<std::size_t> proved;
  std::map<Verdict, Number> values;
  for (const StoredPart& part : parts) {
    const SharedQuery query = query_of_part(searcher.session(), whole, part);
    Validation one = validate_part(searcher, *query, part.text);
    if (one.outcome.status != Certification::Status::Accepted) return one;
    has_trace = has_trace || one.verdict == Verdict::Unsafe;
    for (const Property& property : query->properties()) {
      const auto place = std::ranges::find(whole->properties(), property.name, &Property::name) -
                         whole->properties().begin();
      if (one.verdict == Verdict::Safe && !part.at_least) proved.insert(static_cast<std::size_t>(place));
    }
    if (part.at_least) values[one.verdict] = *part.at_least;
    if (!first) first = std::move(one);
  }
  if (!first) throw EvidenceMismatch("the evidence has no part");
  drop_hidden(*whole, proved);

  first->verdict = has_trace
                       ? Verdict::Unsafe
                       : (proved.size() == whole->properties().size() ? Verdict::Safe : Verdict::Unknown);
  if (!values.empty() && (values.size() < 2 || values[Verdict::Unsafe] + 1 != values[Verdict::Safe]))
    throw EvidenceMismatch(
        "a bound needs a run that reaches it, and a proof that none reaches the next value");
  if (!values.empty()) {
    first->notes.push_back("the bound is " + whole->extreme_at(values[Verdict::Unsafe]).value.to_string());
  } else if (parts[0].properties.size() + parts.size() > 1) {
    first->notes.push_back(
        absl::StrCat("it proves ", proved.size(), " of the ", whole->properties().size(), " properties"));
  }
  return *first;
} catch (const EvidenceMismatch& mismatch) {
  return {{Certification::Status::Rejected, mismatch.what()}};
}

}  // namespace
}  // namespace detail

std::vector<Validation> validate(Session& session, const Source& model, const Source& evidence,
                                 const Options& options, FileObserver observer) try {
  const auto limits = detail::within_limits(session, options);
  const detail::StoredEvidence stored = detail::split_evidence(evidence);
  ReadOptions read = detail::read_options(model, options, std::move(observer));
  if (const auto first = std::ranges::find_if(stored.parts, [](const auto& parts) { return !parts.empty(); });
      first != stored.parts.end())
    read.evidence = &first->front().text;
  const Problem problem = [&] {
    const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
    return read_problem(session.ctx, model, read, options.registry().formats);
  }();
  const std::size_t count = problem.queries.size();
  if (stored.parts.size() != count || stored.lists_queries != (count > 1))
    throw EvidenceMismatch(
        absl::StrCat("the evidence is not for ", count, count == 1 ? " query" : " queries", "; see --query"));
  detail::Searcher searcher(session, options);
  std::vector<Validation> all;
  for (std::size_t i = 0; i < count; ++i) {
    const auto& [query, text, refusal, is_ill_formed] = problem.queries[i];
    if (stored.parts[i].empty()) continue;
    Validation& one =
        all.emplace_back(query ? detail::validate_query(searcher, query, stored.parts[i])
                               : Validation{.outcome = {Certification::Status::Undecided, refusal},
                                            .is_ill_formed = is_ill_formed});
    if (count > 1) one.query = text;
    if (!problem.adopted_options.empty())
      one.notes.push_back("as it was made, the evidence is judged with " + problem.adopted_options);
  }
  if (all.empty()) throw EvidenceMismatch("no query has evidence");
  return all;
} catch (const EvidenceMismatch& mismatch) {
  return {{{Certification::Status::Rejected, mismatch.what()}}};
}

}  // namespace hone
