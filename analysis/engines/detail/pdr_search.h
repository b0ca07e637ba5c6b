#pragma once

#include <variant>
#include <vector>

#include "hone/analysis/engines/detail/generaliser.h"
#include "hone/analysis/engines/detail/lemma_families.h"
#include "hone/analysis/engines/pdr.h"

namespace hone::detail {

/// Property-directed reachability for Horn clauses (Komuravelli et al., CAV 2014).
///
/// An obligation asks whether some of a cube has a derivation of a given height. `step` looks for a rule that
/// leads into it from the summaries of the level below. If there is none, `block` learns a lemma. If there is
/// one whose premises are facts, the obligation is met and gives a new fact. Otherwise the first premise that
/// cannot be a fact becomes an obligation itself. Once the query is blocked at the top level, lemmas move up,
/// and a level that they all leave is inductive.
class PdrSearch {
 public:
  /// Makes a cube over the parameters of a predicate that holds in `model`. `formulas` hold in it too, and
  /// `variables` stand for the parameters in them.
  using Describe = std::function<Cube(PredicateId predicate, std::span<const Term> variables,
                                      std::span<const Term> formulas, Evaluator& model)>;

  PdrSearch(Backend& backend, Rules& rules, PdrOptions options, Describe describe, Lemmas lemmas = {});

  /// A model, or the facts that derive the query. It resumes after `Interrupted`, and after a sketch.
  std::variant<HornSystem::Invariant, Sketch> run();
  /// In place of `run`: a cube around this one that has no derivation of that height. Nothing if some of it
  /// has one, of whatever height.
  std::optional<Cube> exclude(PredicateId predicate, Cube cube, Level level);
  /// For when `describe` has become finer.
  void forget_facts();

 private:
  struct Obligation {
    PredicateId predicate;
    Cube cube;
    Level level;
    std::optional<std::uint32_t> rule = {};  // The one that its last child was for.
  };

  void step();
  std::size_t use_facts(const Obligation& goal, Witness& witness);
  void meet(const Witness& witness);
  Obligation child(const Obligation& goal, const Witness& witness, std::size_t premise);
  void block(const Obligation& goal);
  void pop();
  void trade_lemmas();

  Backend& backend_;
  Context& ctx_;
  Rules& rules_;
  PdrOptions options_;
  Describe describe_;
  Lemmas lemmas_;
  TermSet traded_;
  std::vector<std::pair<PredicateId, Cube>> offered_;  // By others, and still to be tried.
  Frames frames_;
  Generaliser generaliser_;
  std::vector<LemmaFamilies> families_;
  Level top_ = 1;
  std::vector<Obligation> stack_;
  std::optional<std::uint32_t> refutation_;
  std::optional<Cube> excluded_;  // For the obligation at the bottom of the stack.
  /// The height of the stack below a conjecture that is being tried, and the steps that it has left.
  std::optional<std::size_t> conjecture_base_;
  std::size_t conjecture_steps_ = 0;
};

/// Describes states by model-based projection. The arguments outlive it.
PdrSearch::Describe by_projection(Backend& backend, const Rules& rules);

}  // namespace hone::detail
