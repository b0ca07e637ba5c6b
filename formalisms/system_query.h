#pragma once

#include "hone/formalisms/query.h"

namespace hone {

/// A transition system that several queries ask about, so that one search can serve them all.
struct SharedSystem {
  TransitionSystem system;
  /// Further names that formulas may use, each with what it stands for.
  std::vector<Update> abbreviations = {};
  /// For products with monitors, once one is needed: the system as a program, and where its runs end.
  mutable std::optional<std::pair<Program, std::vector<Term>>> as_program = {};

  std::vector<Variable> names() const;
  Substitution expansion(Context& ctx) const;
  const std::pair<Program, std::vector<Term>>& program(Context& ctx) const;
};

/// One property of a shared system. For safety and reachability, the property's `term` is what a trace
/// reaches. For liveness, its `formula` is one of LTL.
class SystemQuery final : public Query {
 public:
  SystemQuery(Context& ctx, std::shared_ptr<const SharedSystem> model, Property property)
      : Query(ctx, {std::move(property)}, 1), model_(std::move(model)) {}

  const std::shared_ptr<const SharedSystem>& model() const { return model_; }

  /// For liveness: it accepts the violations.
  const Program& monitor() const;
  /// After the start, the monitor and the system move in turns. A move of the monitor is a place among its
  /// outgoing edges, and one of the system is a transition, or one past the last where its run has ended.
  Run lasso(std::vector<Value> initial, std::span<const std::uint32_t> moves, std::size_t loop_from) const;
  /// For liveness: a query of CTL that implies this one, or null. That it holds is evidence for this one.
  SharedQuery implied_by() const;

  SharedQuery any_run() const override;
  SharedQuery reaching(Term goal, std::string name) const override;
  std::variant<QueryEvidence, OutdatedEvidence> read_evidence(const Source& file,
                                                              const Budget& budget) const override;

 private:
  Form lower(std::size_t place, const Budget& budget) const override;

  std::shared_ptr<const SharedSystem> model_;
  mutable std::optional<Program> monitor_;
};

}  // namespace hone
