#include "hone/solver/arithmetic/backend.h"

#include <stdexcept>

#include "hone/solver/arithmetic/array_check.h"

namespace hone {
namespace arithmetic {
namespace {

class SimplexSolver final : public Solver {
 public:
  SimplexSolver(Backend& backend, std::unique_ptr<Solver> other)
      : backend_(backend),
        calls_(backend.stats().counts["solver.simplex.calls"]),
        seconds_(backend.stats().seconds["solver.simplex"]),
        other_(std::move(other)) {}

  void add(Term formula) override {
    other_->add(formula);
    answer_.reset();
    formulas_.push_back(formula);
  }

  void push() override {
    other_->push();
    answer_.reset();
    scopes_.push_back({formulas_.size()});
  }

  void pop() override {
    other_->pop();
    answer_.reset();
    const Level left = scopes_.back();
    scopes_.pop_back();
    formulas_.resize(left.formulas);
    if (foreign_ >= formulas_.size()) foreign_.reset();
    if (!replica_) return;
    replica_->formulas = std::min(replica_->formulas, formulas_.size());
    replica_->garbage += left.size;
    if (left.is_open != bits::kOne) replica_->search.require_any({bits::negation(left.is_open)});
  }

  Value value(Term term) override {
    if (!answer_) return other_->value(term);
    if (answer_ != Answer::Sat) throw std::logic_error("a solver has values only right after Sat");
    if (backend_.ctx().is_variable(term)) return value_of(term);
    if (!model_) model_.emplace(backend_.ctx(), [this](Term variable) { return value_of(variable); });
    return (*model_)(term);
  }

  std::vector<Term> core() override {
    if (!answer_) return other_->core();
    if (answer_ != Answer::Unsat) throw std::logic_error("a solver has a core only right after Unsat");
    std::vector<Term> needed;
    absl::flat_hash_set<Lit> taken;
    for (const auto& [assumption, lit] : assumed_) {
      if (replica_->search.is_in_core(lit) && taken.insert(lit).second) needed.push_back(assumption);
    }
    return needed;
  }

 private:
  /// The formulas of a scope hold if its literal does.
  struct Level {
    std::size_t formulas;
    Lit is_open = bits::kOne;
    std::size_t size = 0;
  };
  struct Replica {
    Replica(Context& ctx, const Budget& budget) : search(budget), encoder(ctx, search) {}

    Search search;
    Encoder encoder;
    std::size_t formulas = 0;
    std::size_t garbage = 0;  ///< About how many nodes only earlier checks had use for.
  };

  Answer solve(std::span<const Term> assumptions) override {
    // Where integers or arrays are hard for it, trying first would only add to the time.
    constexpr std::size_t successes_for_a_failure = 20;
    answer_.reset();
    model_.reset();
    arrays_.reset();
    backend_.budget().poll();
    if (!foreign_ && (failures_ * successes_for_a_failure <= successes_ + (5 * successes_for_a_failure))) {
      ++calls_;
      const Stopwatch stopwatch(seconds_);
      const std::optional<Answer> answer = solve_alone(assumptions);
      if (answer) ++(answer == Answer::Unknown ? failures_ : successes_);
      if (answer == Answer::Unknown) {
        ++backend_.stats().counts["solver.simplex.given_up"];
        replica_.reset();
      }
      if (answer && answer != Answer::Unknown) return *(answer_ = answer);
    }
    return other_->check(assumptions);
  }

  /// Nothing for another theory.
  std::optional<Answer> solve_alone(std::span<const Term> assumptions) {
    constexpr std::size_t spare_garbage = 500;
    if (!replica_ || 2 * replica_->garbage > replica_->search.size() + spare_garbage) {
      replica_ = std::make_unique<Replica>(backend_.ctx(), backend_.budget());
      for (Level& scope : scopes_) scope = {scope.formulas};
    }
    if (!send_formulas()) return std::nullopt;
    Search& search = replica_->search;
    const std::size_t before = search.size();
    Lits literals;
    for (const Level& scope : scopes_) {
      if (scope.is_open != bits::kOne) literals.push_back(scope.is_open);
    }
    assumed_.clear();
    for (const Term assumption : assumptions) {
      const std::optional<Lit> lit =
          backend_.ctx().sort(assumption).is_bool() ? replica_->encoder.literal(assumption) : std::nullopt;
      if (!lit) return std::nullopt;
      assumed_.emplace_back(assumption, literals.emplace_back(*lit));
    }
    const Answer answer = solve_with_arrays(literals);
    // Not before, since a check that is interrupted should go on with what it has learnt.
    replica_->garbage += search.size() - before;
    return answer;
  }

  Answer solve_with_arrays(std::span<const Lit> assumptions) {
    constexpr int most_rounds = 300;
    for (int round = 0; round < most_rounds; ++round) {
      const Answer answer = replica_->search.solve(assumptions);
      if (answer != Answer::Sat || !replica_->encoder.has_arrays() ||
          arrays_.emplace(backend_.ctx(), replica_->encoder).lemmas().empty())
        return answer;
      for (const Term lemma : arrays_.value().lemmas()) replica_->encoder.require(lemma, bits::kOne);
      backend_.stats().counts["solver.simplex.array_lemmas"] += arrays_.value().lemmas().size();
      backend_.budget().poll();
    }
    return Answer::Unknown;
  }

  Value value_of(Term variable) {
    return arrays_ ? arrays_->value(variable) : replica_->encoder.value(variable);
  }

  bool send_formulas() {
    Search& search = replica_->search;
    for (std::size_t& next = replica_->formulas; next < formulas_.size(); ++next) {
      const auto above = std::ranges::upper_bound(scopes_, next, {}, &Level::formulas);
      Level* scope = above == scopes_.begin() ? nullptr : &*std::prev(above);
      const std::size_t before = search.size();
      if (scope != nullptr && scope->is_open == bits::kOne) scope->is_open = search.add_input();
      if (!replica_->encoder.require(formulas_[next], scope != nullptr ? scope->is_open : bits::kOne))
        foreign_ = next;
      if (scope != nullptr) scope->size += search.size() - before;
      if (foreign_) return false;
    }
    return true;
  }

  Backend& backend_;
  std::uint64_t& calls_;
  double& seconds_;
  std::unique_ptr<Solver> other_;
  std::vector<Term> formulas_;
  std::vector<Level> scopes_;
  std::optional<std::size_t> foreign_;  // The first formula of another theory.
  std::unique_ptr<Replica> replica_;
  std::size_t successes_ = 0;
  std::size_t failures_ = 0;

  std::optional<Answer> answer_;  // Of the last check, if that was its own.
  std::vector<std::pair<Term, Lit>> assumed_;
  std::optional<ArrayCheck> arrays_;
  std::optional<Evaluator> model_;
};

class SimplexBackend final : public Backend {
 public:
  explicit SimplexBackend(std::unique_ptr<Backend> other)
      : Backend(other->session()), other_(std::move(other)) {}

  std::string_view name() const override { return "simplex"; }
  std::unique_ptr<Solver> make_solver() override {
    return std::make_unique<SimplexSolver>(*this, other_->make_solver());
  }
  std::optional<std::vector<Term>> horn_interpolants(std::span<const Term> parts,
                                                     std::span<const std::vector<Term>> shared) override {
    return other_->horn_interpolants(parts, shared);
  }

 private:
  std::unique_ptr<Backend> other_;
};

}  // namespace
}  // namespace arithmetic

std::unique_ptr<Backend> make_simplex(std::unique_ptr<Backend> other) {
  return std::make_unique<arithmetic::SimplexBackend>(std::move(other));
}

}  // namespace hone
