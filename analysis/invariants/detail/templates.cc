#include "hone/analysis/invariants/detail/templates.h"

#include <algorithm>
#include <limits>
#include <set>

#include "hone/core/applications.h"
#include "hone/core/simplifier.h"

namespace hone::detail {
namespace {

using Application = HornSystem::Application;

constexpr std::size_t kMostPairedNumbers = 8;
constexpr std::size_t kMostMinedTerms = 48;
constexpr std::size_t kMostSumsFromAtoms = 40;
constexpr std::size_t kMostReads = 6;
constexpr std::size_t kMostConstants = 8;
constexpr std::size_t kMostSplitters = 14;
constexpr std::size_t kMostEqualities = 64;

/// Finds the atoms and the array reads of the clauses that can be said of a predicate's parameters, and hands
/// them on to the predicates that get the same arguments.
class Miner {
 public:
  Miner(Context& ctx, const HornSystem& system)
      : ctx_(ctx), system_(system), mined_(system.predicates.size()) {
    constexpr int rounds_of_handing_on = 2;
    // The conditions of a loop tell its phases apart, so they come first.
    for (const bool loops : {true, false}) {
      for (const HornSystem::Clause& clause : system.clauses) {
        if (is_loop(clause) == loops) offer(clause, worth_mining(clause));
      }
    }
    for (int round = 0; round < rounds_of_handing_on; ++round) {
      for (const HornSystem::Clause& clause : system.clauses) {
        if (!is_loop(clause)) offer(clause, known_about(clause));
      }
    }
  }

  const std::vector<Term>& of(PredicateId predicate) const { return mined_[predicate]; }
  const std::set<Number>& constants() const { return constants_; }

 private:
  static bool is_loop(const HornSystem::Clause& clause) {
    return clause.head &&
           std::ranges::count(clause.body, clause.head->predicate, &Application::predicate) > 0;
  }

  static std::vector<Application> applications(const HornSystem::Clause& clause) {
    std::vector<Application> all = clause.body;
    if (clause.head) all.push_back(*clause.head);
    return all;
  }

  std::vector<Term> worth_mining(const HornSystem::Clause& clause) {
    std::vector<Term> roots{clause.constraint};
    if (clause.head) std::ranges::copy(clause.head->arguments, std::back_inserter(roots));
    std::vector<Term> found;
    for (const Term term : subterms(ctx_, roots)) {
      if (ctx_.is_constant(term)) {
        if (ctx_.sort(term).is_numeric()) constants_.insert(ctx_.value(term).number().abs());
      } else if (ctx_.sort(term).is_bool() ? !is_connective(ctx_, term) && !ctx_.is_quantifier(term)
                                           : is_read(term)) {
        found.push_back(term);
      }
    }
    return found;
  }

  bool is_read(Term term) const {
    return ctx_.op(term) == Op::Select && ctx_.is_variable(ctx_.argument(term, 0));
  }

  std::vector<Term> known_about(const HornSystem::Clause& clause) {
    std::vector<Term> found;
    for (const Application& application : applications(clause)) {
      for (const Term term : mined_[application.predicate])
        found.push_back(applied(ctx_, system_, application, term));
    }
    return found;
  }

  void offer(const HornSystem::Clause& clause, std::span<const Term> terms) {
    for (const auto& [predicate, arguments] : applications(clause)) {
      TermMap<Term> parameters;
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (!ctx_.is_constant(arguments[i]))
          parameters.emplace(arguments[i], system_.predicates[predicate].parameters[i]);
      }
      TermSet foreign;
      TermSet seen;
      const auto done = [&](Term term) { return parameters.contains(term) || !seen.insert(term).second; };
      const auto visit = [&](Term term) {
        const auto is_foreign = [&](Term argument) { return foreign.contains(argument); };
        if (ctx_.arguments(term).empty() ? !ctx_.is_constant(term)
                                         : std::ranges::any_of(ctx_.arguments(term), is_foreign))
          foreign.insert(term);
      };
      Simplifier translate(ctx_, parameters);
      for (const Term term : terms) {
        if (mined_[predicate].size() >= kMostMinedTerms) break;
        post_order(ctx_, term, done, visit);
        if (!foreign.contains(term)) keep(predicate, translate(term));
      }
    }
  }

  void keep(PredicateId predicate, Term term) {
    constexpr std::size_t largest = 24;
    if (ctx_.op(term) == Op::Not) term = ctx_.negate(term);
    if (!ctx_.is_constant(term) && std::ranges::count(mined_[predicate], term) == 0 &&
        subterms(ctx_, {&term, 1}).size() <= largest)
      mined_[predicate].push_back(term);
  }

  Context& ctx_;
  const HornSystem& system_;
  std::vector<std::vector<Term>> mined_;
  std::set<Number> constants_{0};
};

class TemplateMaker {
 public:
  TemplateMaker(Context& ctx, std::span<const Term> parameters, std::span<const Term> mined) : ctx_(ctx) {
    const auto count = [&](Sort sort) {
      return std::ranges::count(parameters, sort, [&](Term term) { return ctx.sort(term); });
    };
    const Sort numeric = count(Sort::real()) > count(Sort::integer()) ? Sort::real() : Sort::integer();
    for (const Term parameter : parameters) {
      if (!ctx.sort(parameter).is_array())
        (ctx.sort(parameter) == numeric ? result_.numbers : result_.others).push_back(parameter);
    }
    add_octagon();
    const std::size_t most_numbers = result_.numbers.size() + kMostReads;
    for (const Term term : mined) {
      if (ctx.sort(term) == numeric && !ctx.is_variable(term) && result_.numbers.size() < most_numbers)
        result_.numbers.push_back(term);
    }
    add_equalities(parameters, numeric);
    const std::size_t most_sums = sums_.size() + kMostSumsFromAtoms;
    for (const Term term : mined) {
      if (ctx.sort(term).is_bool() && !ctx.is_variable(term)) add_atom(term, sums_.size() < most_sums);
    }
    result_.sums.assign(sums_.begin(), sums_.end());
  }

  Templates take() { return std::move(result_); }

 private:
  void add_both_ways(Templates::Sum sum) {
    std::ranges::sort(sum);
    sums_.insert(sum);
    for (auto& [place, factor] : sum) factor = -factor;
    sums_.insert(sum);
  }

  void add_octagon() {
    const std::size_t count = result_.numbers.size();
    for (std::size_t x = 0; x < count; ++x) {
      add_both_ways({{x, 1}});
      for (std::size_t y = x + 1; y < count && count <= kMostPairedNumbers; ++y) {
        for (const int sign : {1, -1}) add_both_ways({{x, 1}, {y, sign}});
      }
    }
  }

  void add_equalities(std::span<const Term> parameters, Sort numeric) {
    std::size_t left = kMostEqualities;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Sort sort = ctx_.sort(parameters[i]);
      for (const Term other : parameters.first(sort == numeric || sort.is_bool() ? 0 : i)) {
        if (ctx_.sort(other) != sort || left == 0) continue;
        result_.others.push_back(simplify(ctx_, ctx_.eq(other, parameters[i])));
        --left;
      }
    }
  }

  void add_atom(Term atom, bool with_direction) {
    if (std::ranges::count(result_.others, atom) == 0) result_.others.push_back(atom);
    const auto constraint = LinearConstraint::of(ctx_, atom);
    if (!constraint || !with_direction) return;
    Templates::Sum sum;
    for (const auto& [term, factor] : constraint->sum.coefficients) {
      const auto place = std::ranges::find(result_.numbers, term);
      if (place == result_.numbers.end()) return;
      sum.emplace_back(place - result_.numbers.begin(), factor);
    }
    add_both_ways(std::move(sum));
  }

  Context& ctx_;
  Templates result_;
  std::set<Templates::Sum> sums_;
};

std::vector<Number> thresholds_near(std::set<Number> sizes) {
  // The largest constants are the limits of loops, and the smallest their steps.
  while (sizes.size() > kMostConstants) sizes.erase(std::next(sizes.begin(), kMostConstants / 2));
  std::set<Number> thresholds;
  for (const Number& size : sizes) thresholds.insert({size - 1, size, size + 1, -size - 1, -size, 1 - size});
  return {thresholds.begin(), thresholds.end()};
}

/// A counter overflows unless what it is compared with stays within its type.
bool is_limit_of_a_type(const Number& constant) {
  return constant == std::numeric_limits<std::int32_t>::max() ||
         constant == std::numeric_limits<std::int64_t>::max();
}

std::vector<Term> splitters_among(const Context& ctx, std::span<const Term> mined) {
  std::vector<Term> splitters;
  for (const Term term : mined) {
    if (ctx.sort(term).is_bool() && splitters.size() < kMostSplitters) splitters.push_back(term);
  }
  return splitters;
}

}  // namespace

std::vector<Templates> templates_of(Context& ctx, const HornSystem& system, Guessing kind) {
  const Miner miner(ctx, system);
  std::vector<Number> thresholds =
      thresholds_near(kind == Guessing::Plain ? miner.constants() : std::set<Number>{0});
  if (kind == Guessing::Signs)
    std::ranges::copy_if(miner.constants(), std::back_inserter(thresholds), is_limit_of_a_type);
  std::vector<Templates> result;
  for (PredicateId id = 0; id < system.predicates.size(); ++id) {
    Templates& templates =
        result.emplace_back(TemplateMaker(ctx, system.predicates[id].parameters, miner.of(id)).take());
    templates.thresholds = thresholds;
    if (kind == Guessing::Cases) templates.splitters = splitters_among(ctx, miner.of(id));
  }
  return result;
}

}  // namespace hone::detail
