#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "hone/analysis/engines/detail/rules.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// Literals over the parameters of a predicate.
using Cube = std::vector<Term>;
using Level = std::uint32_t;
inline constexpr Level kForever = std::numeric_limits<Level>::max();

/// A way to apply a rule: values for its variables.
struct Witness {
  std::uint32_t rule = 0;
  Valuation values;
};

/// What PDR knows, and the solvers that hold it: one for the rules of each predicate.
///
/// A lemma at level n excludes a cube from all that derivations of height n give. A fact is a cube of which
/// all is derivable.
class Frames {
 public:
  struct Lemma {
    Cube cube;
    Term formula;
    Level level;
    std::uint64_t stamp;  ///< When it got its level.
    /// What kept it from the next level, and when that was last known to be so.
    std::optional<Witness> obstacle = {};
    std::uint64_t obstacle_stamp = 0;
  };

  Frames(Backend& backend, Rules& rules);

  /// Whether a rule leads into the cube from premises of the level below. With `inductive`, premises of the
  /// same predicate are outside the cube.
  bool can_derive(PredicateId predicate, const Cube& cube, Level level, bool inductive);
  /// The same for one rule, whose first `count` premises must be facts.
  bool can_derive_from_facts(std::uint32_t rule, std::size_t count, const Cube& cube, Level level);
  /// After either has said yes.
  Witness witness(PredicateId predicate);
  /// After either has said no: the literals that it needed, and the highest level for which it showed that.
  std::pair<Cube, Level> core(PredicateId predicate, const Cube& cube, Level level);
  Solver& solver(PredicateId predicate);
  /// What `can_derive` assumes beside the cube.
  std::vector<Term> assumptions(PredicateId predicate, const Cube& cube, Level level, bool inductive);

  void add_lemma(PredicateId predicate, Cube cube, Level level);
  /// The lemmas of a level and those above it.
  Term summary(PredicateId predicate, Level level) const;
  /// Moves lemmas up, as far as `top`. Returns a level whose summaries are inductive, if there is one.
  std::optional<Level> propagate(Level top);

  /// Returns its id, which grows with each fact.
  std::uint32_t add_fact(PredicateId predicate, Sketch::Node fact);
  const Sketch::Node& fact(std::uint32_t id) const { return facts_[id]; }
  bool has_facts(PredicateId predicate) const { return !knowledge_[predicate].facts.empty(); }
  /// A fact that holds of a premise of the witness.
  std::optional<std::uint32_t> fact_for(const Witness& witness, std::size_t premise);
  void forget_facts();

 private:
  /// An occurrence in the solver of a head.
  struct Use {
    PredicateId head;
    std::uint32_t place;
    Term needed;   // Implied by each rule that has it in its body.
    Term in_fact;  // Implies that it is a fact.
  };
  struct Knowledge {
    std::unique_ptr<Solver> solver;
    std::size_t chained = 1;  // So many levels are ordered in the solver.
    std::vector<std::size_t> own_uses;
    std::vector<std::size_t> uses;
    std::vector<Lemma> lemmas;
    std::vector<std::uint32_t> facts;
  };

  Term level_literal(Level level);
  void assert_lemma(PredicateId predicate, Lemma& lemma, Level level);
  bool obstacle_stands(Lemma& lemma);
  void push_lemmas(PredicateId predicate, Level level);

  Backend& backend_;
  Context& ctx_;
  Rules& rules_;
  std::vector<Knowledge> knowledge_;
  std::vector<Use> uses_;
  std::vector<Term> tags_;    // For each rule: it is applied.
  std::vector<Term> levels_;  // For each level: its lemmas hold, and so those above it.
  std::vector<Sketch::Node> facts_;
  std::uint64_t clock_ = 0;
};

}  // namespace hone::detail
