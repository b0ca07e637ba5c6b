#pragma once

#include <map>
#include <span>
#include <vector>

#include "hone/core/evaluator.h"
#include "hone/core/program.h"
#include "hone/core/unroller.h"

namespace hone {

/// All paths of some length through an automaton, as formulas. Layer i has a frame for each location that a
/// path can be at after i steps, and a model reaches at most one frame of each layer. Values that are the
/// same constant on all paths to a frame stay constants, so a loop with a known bound costs no solving.
class Unfolding {
 public:
  struct Step {
    LocationId source;
    LocationId target;
    Relation relation;
  };
  struct Arrival {
    EdgeId step;
    Term taken;
  };
  struct Frame {
    Term reached;
    std::vector<Term> values;  ///< One for each variable.
    std::vector<Arrival> arrivals = {};
  };
  using Layer = std::map<LocationId, Frame>;
  enum class Rewriting : std::uint8_t { FoldConstants, Simplify };

  /// Paths begin at any of the `starts`, with arbitrary values.
  Unfolding(Context& ctx, std::span<const Variable> variables, std::vector<Step> steps,
            std::span<const LocationId> starts, Rewriting rewriting);

  /// Adds a layer. Returns the definitions of its variables, which must be assumed along with its formulas.
  Term extend();
  std::size_t depth() const { return layers_.size() - 1; }
  const Layer& layer(std::size_t index) const { return layers_[index]; }

  /// That a path is in a state at layer `index` in which the formula for its location does not hold.
  Term violates(std::size_t index, std::span<const Term> formulas);
  /// That a path is in the same state at both layers.
  Term repeats(std::size_t first, std::size_t second);
  /// The frame of a layer that the model reaches, or null.
  const Frame* reached_in(std::size_t index, Evaluator& model) const;
  /// The path that the model takes up to a layer that it reaches.
  Run run_to(std::size_t index, Evaluator& model);

 private:
  std::function<Term(Term)> rewriter(const Frame& frame, TermMap<Term> replacements = {});
  std::vector<Term> one_of(std::size_t count);
  std::optional<TermMap<Term>> with_forced_choices(const TermMap<Term>& locals, const Relation& step,
                                                   Term guard);
  void leave(const Frame& frame, std::span<const EdgeId> steps, Layer& next);
  Term named(Term value, Term like, std::vector<Term>& definitions);

  Context* ctx_;
  Rewriting rewriting_;
  Unroller copies_;
  std::vector<Term> variables_;
  TermMap<std::size_t> places_;
  std::vector<Step> steps_;
  std::map<LocationId, std::vector<EdgeId>> outgoing_;
  std::vector<Layer> layers_;
};

}  // namespace hone
