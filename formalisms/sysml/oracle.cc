#include "hone/formalisms/sysml/oracle.h"

#include <algorithm>

#include <absl/strings/str_join.h>

namespace hone::sysml::detail {
namespace {

constexpr std::size_t kFirstCheck = 2;
constexpr std::size_t kRootsOfACheck = 4;

std::vector<Term> roots_of(Context& ctx, const Problem& problem) {
  std::vector<Term> roots{rules_hold(ctx, problem), problem.broken};
  for (const Check& check : problem.checks)
    roots.insert(roots.end(), {check.applies, check.fault, check.assumed, check.holds});
  for (const Requirement& requirement : problem.requirements)
    roots.push_back(ctx.all({requirement.applies, requirement.assumed}));
  return roots;
}

void add_terms(const Reading& reading, std::vector<Term>& terms) {
  terms.push_back(reading.shown);
  if (reading.term) terms.push_back(*reading.term);
  for (const auto& [when, text] : reading.choices) terms.push_back(when);
  for (const Reading& item : reading.items) add_terms(item, terms);
}

/// Takes the roots from `next` on, in the order of `add_terms`.
std::optional<Measure> read(const Context& ctx, const Problem& problem, const Reading& reading,
                            IntervalTape& tape, std::size_t& next) {
  bool is_shown = tape.truth(next++) == true;
  Measure measure{reading.name, false, reading.unit};
  if (reading.term && ctx.sort(*reading.term).is_bool()) {
    is_shown &= tape.truth(next).has_value();
    measure.value = tape.truth(next++) == true;
  } else if (reading.term) {
    const std::optional<Number> exact = tape.number(next);
    const double estimate = tape.estimate(next++);
    is_shown &= exact || std::isfinite(estimate);
    measure.is_exact = exact.has_value();
    if (is_shown) measure.value = exact ? *exact : from_double(estimate);
    if (exact && reading.is_text) measure.value = '"' + text_at(problem, *exact) + '"';
  }
  for (const auto& [when, text] : reading.choices) {
    if (tape.truth(next++) == true) measure.value = text;
  }
  std::vector<std::string> items;
  for (const Reading& item : reading.items) {
    if (const auto shown = read(ctx, problem, item, tape, next)) items.push_back(value_text(*shown));
  }
  if (!reading.term && reading.choices.empty()) measure.value = "(" + absl::StrJoin(items, ", ") + ")";
  return is_shown ? std::optional(measure) : std::nullopt;
}

}  // namespace

std::vector<Term> variables_of(const Problem& problem, std::span<const Input> payload) {
  std::vector<Term> variables;
  variables.reserve(problem.inputs.size());
  for (const Input& input : problem.inputs) variables.push_back(input.variable);
  if (problem.machine) std::ranges::copy(problem.machine->variables, std::back_inserter(variables));
  for (const Input& input : payload) variables.push_back(input.variable);
  return variables;
}

Term fails(Context& ctx, const Check& check) {
  return ctx.all({check.applies, ctx.negate(check.fault), check.assumed, ctx.negate(check.holds)});
}

Term passes(Context& ctx, const Check& check) {
  return ctx.implies(check.applies,
                     ctx.all({ctx.negate(check.fault), ctx.implies(check.assumed, check.holds)}));
}

bool mentions(const Context& ctx, Term term, std::span<const Term> variables) {
  if (variables.empty()) return false;
  const std::vector<Term> read = hone::variables_of(ctx, term);
  return std::ranges::find_first_of(read, variables) != read.end();
}

Term rules_hold(Context& ctx, const Problem& problem) {
  std::vector<Term> rules;
  rules.reserve(problem.rules.size());
  for (const Check& rule : problem.rules) rules.push_back(passes(ctx, rule));
  return ctx.all(rules);
}

Oracle::Oracle(Context& ctx, const Problem& problem)
    : ctx_(ctx),
      problem_(problem),
      tape_(ctx, problem, variables_of(problem), roots_of(ctx, problem)),
      first_requirement_(kFirstCheck + (kRootsOfACheck * problem.checks.size())),
      outcomes_(problem.checks.size()) {}

Outcome Oracle::outcome(std::size_t check) {
  const std::size_t first = kFirstCheck + (kRootsOfACheck * check);
  if (tape_.truth(first) == false) return Outcome::Absent;
  if (tape_.truth(1) != false || tape_.truth(first + 1) != false) return Outcome::Error;
  const std::optional<bool> assumed = tape_.truth(first + 2);
  if (assumed == false) return Outcome::Vacuous;
  const std::optional<bool> holds = tape_.truth(first + 3);
  if (!assumed || !holds || !tape_.truth(first)) return Outcome::Error;
  return *holds ? Outcome::Pass : Outcome::Violated;
}

const std::vector<Outcome>& Oracle::judge(const Configuration& configuration) {
  tape_.run(configuration);
  const bool counts = keeps_rules();
  for (std::size_t i = 0; i < outcomes_.size(); ++i) outcomes_[i] = counts ? outcome(i) : Outcome::Absent;
  return outcomes_;
}

std::string Oracle::explain(Term fault, const Configuration& configuration,
                            std::span<const Input> payload) const {
  std::vector<Term> parts = subterms(ctx_, {&fault, 1});
  std::erase_if(parts, [&](Term part) { return !ctx_.sort(part).is_bool(); });
  IntervalTape tape(ctx_, problem_, variables_of(problem_, payload), parts);
  tape.run(configuration);
  TermMap<std::size_t> places;
  for (const Term part : parts) places.emplace(part, places.size());
  TermSet seen;
  for (std::vector<Term> open{fault}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!seen.insert(term).second || !ctx_.sort(term).is_bool() || tape.truth(places.at(term)) != true)
      continue;
    if (const auto known = problem_.hazards.find(term); known != problem_.hazards.end()) return known->second;
    const auto arguments = ctx_.arguments(term);
    if (is_connective(ctx_, term)) open.insert(open.end(), arguments.rbegin(), arguments.rend());
  }
  return tape.truth(places.at(fault)) == true ? "an expression has no value"
                                              : "irrational values lie too close to be compared";
}

std::vector<Measure> Oracle::measure(std::span<const Reading> readings,
                                     const Configuration& configuration) const {
  std::vector<Term> terms;
  for (const Reading& reading : readings) add_terms(reading, terms);
  IntervalTape tape(ctx_, problem_, variables_of(problem_), terms);
  tape.run(configuration);
  std::vector<Measure> measures;
  std::size_t next = 0;
  for (const Reading& reading : readings) {
    if (auto measured = read(ctx_, problem_, reading, tape, next)) measures.push_back(std::move(*measured));
  }
  return measures;
}

}  // namespace hone::sysml::detail
