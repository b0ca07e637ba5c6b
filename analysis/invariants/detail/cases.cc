#include "hone/analysis/invariants/detail/cases.h"

#include <algorithm>

namespace hone::detail {
namespace {

std::vector<Term> sampled_terms(const Templates& templates) {
  std::vector<Term> terms = templates.numbers;
  terms.insert(terms.end(), templates.others.begin(), templates.others.end());
  terms.insert(terms.end(), templates.splitters.begin(), templates.splitters.end());
  return terms;
}

}  // namespace

Cases::Cases(Context& ctx, std::span<const Term> parameters, Templates templates, std::uint64_t& clock)
    : ctx_(ctx),
      templates_(std::move(templates)),
      sampler_(ctx, parameters, sampled_terms(templates_)),
      clock_(clock),
      sample_size_(sampled_terms(templates_).size()) {}

void Cases::touch(Term condition) { changed_ = changes_[condition] = ++clock_; }

bool Cases::place(std::span<const Value> sample) {
  const auto truths = sample.subspan(templates_.numbers.size() + templates_.others.size());
  std::vector<Term> literals = templates_.splitters;
  for (std::size_t i = 0; i < literals.size(); ++i) {
    if (!truths[i].is_true()) literals[i] = ctx_.negate(literals[i]);
  }
  last_condition_ = ctx_.all(literals);
  const auto known = cases_.find(last_condition_);
  if (known == cases_.end()) {
    cases_.emplace(last_condition_, Case{Hull(templates_, sample)});
  } else if (known->second.hull.add(sample)) {
    known->second.stale = true;
  } else {
    return false;
  }
  touch(last_condition_);
  return true;
}

bool Cases::add(std::span<const Value> state) {
  constexpr std::size_t most_cases = 24;
  if (given_up_) return false;
  for (std::size_t i = 0; i < state.size(); ++i) sampler_.input(i) = state[i];
  sampler_.run();
  std::vector<Value> sample;
  for (std::size_t i = 0; i < sample_size_; ++i) sample.push_back(sampler_.output(i));
  if (!place(sample)) return false;
  if (!templates_.splitters.empty()) samples_.push_back(std::move(sample));
  while (cases_.size() > most_cases) {
    templates_.splitters.pop_back();
    cases_.clear();
    for (const std::vector<Value>& earlier : samples_) place(earlier);
  }
  return true;
}

void Cases::give_up() {
  given_up_ = true;
  cases_.clear();
  touch(last_condition_ = kTrue);
}

bool Cases::has_unwieldy_equation() const {
  return std::ranges::any_of(cases_,
                             [](const auto& entry) { return entry.second.hull.has_unwieldy_equation(); });
}

void Cases::drop_unwieldy_equations() {
  for (auto& [condition, own] : cases_) {
    if (!own.hull.has_unwieldy_equation()) continue;
    own.hull.drop_unwieldy_equations();
    own.stale = true;
    touch(condition);
  }
}

std::vector<Term> Cases::conditions() const {
  std::vector<Term> result(given_up_ ? 1 : 0, kTrue);
  for (const auto& [condition, own] : cases_) result.push_back(condition);
  return result;
}

std::vector<Term> Cases::facts(Term condition) {
  const auto found = cases_.find(condition);
  if (found == cases_.end()) return {Term::truth(given_up_)};
  Case& own = found->second;
  if (std::exchange(own.stale, false)) own.facts = own.hull.facts(ctx_);
  return own.facts;
}

Term Cases::formula(Term condition) { return ctx_.all({condition, ctx_.all(facts(condition))}); }

Term Cases::formula() {
  std::vector<Term> all = conditions();
  for (Term& each : all) each = formula(each);
  return ctx_.any(all);
}

std::uint64_t Cases::changed(Term condition) const { return changes_.at(condition); }

}  // namespace hone::detail
