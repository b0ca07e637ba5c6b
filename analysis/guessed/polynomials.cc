// Guesses what holds in sampled states, and drops guesses until the rest are inductive. Bounds go first,
// since they need no algebra. Equations follow by rising degree, until they exclude the errors.

#include <algorithm>
#include <array>

#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/analysis/guessed/detail/numeric_guesses.h"
#include "hone/analysis/guessed/engines.h"
#include "hone/core/passes/blocks.h"
#include "hone/solver/linearisation.h"

namespace hone {
namespace {

using detail::Guess;

/// The moduli of unsigned arithmetic that the program has, in descending order.
std::vector<Number> moduli_in(const Context& ctx, std::span<const Term> model) {
  std::vector<Number> moduli;
  for (const std::int64_t bits : {64, 32}) {
    const Number modulus = Number::power_of_two(bits);
    const auto is_it = [&](Term term) {
      return ctx.is_constant(term) && ctx.value(term).number().abs() == modulus;
    };
    if (std::ranges::any_of(model, is_it)) moduli.push_back(modulus);
  }
  return moduli;
}

class PolynomialEngine final : public Engine<Program> {
 public:
  PolynomialEngine(Backend& backend, const Program& blocks, std::uint64_t seed)
      : backend_(backend),
        ctx_(backend.ctx()),
        blocks_(blocks),
        seed_(seed),
        model_(subterms(ctx_, detail::terms_of_blocks(blocks))),
        moduli_(moduli_in(ctx_, model_)),
        live_(detail::live_variables(ctx_, blocks)),
        inner_(detail::inner_locations(blocks)),
        proven_(detail::only_the_start(blocks)) {}

  Result<Program> check() override {
    constexpr std::array<std::size_t, 3> degrees{2, 3, 6};
    constexpr std::size_t most_variables = 24;
    if (std::ranges::any_of(inner_, [&](LocationId at) { return live_[at].size() > most_variables; }))
      return Unknown{"too many variables for polynomial equations"};
    if (!samples_) samples_ = sample();
    if (samples_->failure) return Unsafe<Run>{*samples_->failure};
    if (!has_bounds_) {
      if (!is_polynomial(degrees.back())) return Unknown{"the runs show no polynomial equation"};
      prove_bounds();
    }
    for (; stage_ < degrees.size(); ++stage_) {
      prove_equations(degrees.at(stage_));
      if (excludes_errors()) return Safe<Proof>{proven_};
    }
    return Unknown{"the polynomial equations that were found do not exclude the errors"};
  }

 private:
  using Guesses = std::map<LocationId, std::vector<Guess>>;

  detail::SampledStates sample() const {
    // A value that has wrapped around would spoil all equations, and is unlikely to be short.
    const std::int64_t bits = moduli_.empty() ? 100 : moduli_.back().bit_length() - 7;
    return detail::sample_states(ctx_, blocks_, live_, {300, 120, 500, bits}, seed_, backend_.budget());
  }

  detail::NumericGuesses guesses_at(LocationId location) const {
    return {ctx_, model_, live_[location], samples_->at[location]};
  }

  bool is_polynomial(std::size_t degree) const {
    return has_integer_products(ctx_, model_) || std::ranges::any_of(inner_, [&](LocationId location) {
             return has_integer_products(
                 ctx_, strongest(guesses_at(location).equations(degree, {}, backend_.budget())));
           });
  }

  static std::vector<Term> strongest(std::span<const Guess> guesses) {
    std::vector<Term> claims;
    for (const Guess& guess : guesses) {
      if (!guess.empty()) claims.push_back(guess.back());
    }
    return claims;
  }

  void prove_bounds() {
    if (open_.empty()) {
      for (const LocationId location : inner_) {
        proven_.at[location] = kTrue;
        open_[location] = guesses_at(location).bounds();
        std::ranges::copy(guesses_at(location).equations(1, {}, backend_.budget()),
                          std::back_inserter(open_[location]));
      }
    }
    keep_inductive(0);
    has_bounds_ = true;
  }

  void prove_equations(std::size_t degree) {
    Guesses guessed;
    for (const LocationId location : inner_) {
      guessed[location] = guesses_at(location).equations(degree, moduli_, backend_.budget());
      std::ranges::copy(guesses_at(location).comparisons(), std::back_inserter(guessed[location]));
    }
    if (guessed == last_guessed_) return;
    if (open_.empty()) open_ = guessed;
    constexpr int rounds_of_lemmas = 40;
    keep_inductive(rounds_of_lemmas);
    last_guessed_ = std::move(guessed);
  }

  Term claim_at(LocationId location) {
    return ctx_.all({proven_.at.at(location),
                     open_.contains(location) ? ctx_.all(strongest(open_.at(location))) : kTrue});
  }

  /// Moves what is inductive of the open guesses to the proven ones.
  void keep_inductive(int rounds_of_lemmas) {
    std::map<EdgeId, Term> checked_from;
    for (bool weakened = true; std::exchange(weakened, false);) {
      for (const EdgeId id : detail::edges_in_flow_order(blocks_)) {
        const Program::Edge& edge = blocks_.edges[id];
        if (!open_.contains(edge.target) ||
            (checked_from.contains(id) && checked_from[id] == claim_at(edge.source)))
          continue;
        Linearisation solver(backend_);
        while (weaken(edge, solver, rounds_of_lemmas)) weakened = true;
        checked_from[id] = claim_at(edge.source);
      }
    }
    for (const LocationId location : inner_)
      proven_.at[location] = ctx_.all(conjuncts(ctx_, claim_at(location)));
    open_.clear();
  }

  /// Whether the step broke a guess at its target.
  bool weaken(const Program::Edge& edge, Linearisation& solver, int rounds_of_lemmas) {
    constexpr Seconds patience(1);
    const Relation& step = relation_of(edge);
    Substitution after = step.after(ctx_);
    std::vector<Guess>& guesses = open_.at(edge.target);
    const Term goal = after(ctx_.all(strongest(guesses)));
    if (goal.is_true()) return false;
    Answer answer = Answer::Unknown;
    backend_.budget().within(patience, [&] {
      answer =
          solver.check(ctx_.all({claim_at(edge.source), step.guard(), ctx_.negate(goal)}), rounds_of_lemmas);
    });
    if (answer == Answer::Unsat) return false;
    std::erase_if(guesses, [](const Guess& guess) { return guess.empty(); });
    if (answer == Answer::Unknown) {
      guesses.back().pop_back();
      return true;
    }
    for (Guess& guess : guesses) {
      // The weaker forms of an equation have terms of which the model knows nothing.
      if (rounds_of_lemmas > 0 && !solver.holds(after(guess.back()))) guess.pop_back();
      while (rounds_of_lemmas == 0 && !guess.empty() && !solver.holds(after(guess.back()))) guess.pop_back();
    }
    return true;
  }

  bool excludes_errors() {
    return std::ranges::all_of(blocks_.edges, [&](const Program::Edge& edge) {
      return !blocks_.locations[edge.target].error ||
             is_impossible(ctx_.all({proven_.at.at(edge.source), relation_of(edge).guard()}));
    });
  }

  /// The solver knows more than the algebra about the signs and the sizes of products.
  bool is_impossible(Term formula) {
    constexpr Seconds patience(0.5);
    if (impossible_.contains(formula)) return impossible_.at(formula);
    Answer answer = Answer::Unknown;
    backend_.budget().within(2 * patience, [&] { answer = Linearisation(backend_).check(formula); });
    if (answer != Answer::Unsat) {
      const auto solver = backend_.make_solver();
      solver->add(formula);
      backend_.budget().within(patience, [&] { answer = solver->check(); });
    }
    return impossible_[formula] = answer == Answer::Unsat;
  }

  Backend& backend_;
  Context& ctx_;
  const Program& blocks_;
  std::uint64_t seed_;
  std::vector<Term> model_;
  std::vector<Number> moduli_;
  std::vector<std::vector<Term>> live_;
  std::vector<LocationId> inner_;
  std::optional<detail::SampledStates> samples_;
  bool has_bounds_ = false;
  std::size_t stage_ = 0;
  Program::Invariant proven_;
  Guesses open_;
  std::optional<Guesses> last_guessed_;
  TermMap<bool> impossible_;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_polynomial_engine(Backend& backend, const Program& blocks,
                                                        std::uint64_t seed) {
  return std::make_unique<PolynomialEngine>(backend, blocks, seed);
}

}  // namespace hone
