#include "hone/formalisms/drawing.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/print.h"
#include "hone/core/rank_monitor.h"
#include "hone/formalisms/drawing/detail/execution.h"
#include "hone/formalisms/drawing/detail/network.h"
#include "hone/formalisms/evidence/detail/story.h"
#include "hone/formalisms/evidence/execution.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone {
namespace {

using detail::draw;
using detail::Picture;
using detail::stacked;
using detail::evidence::Story;

constexpr const char* kErrorStyle = ", color=red";

std::string line_text(std::uint32_t line) { return line == 0 ? "" : absl::StrCat("line ", line); }

Picture draw(const Context& ctx, const Program& model, const Program::Invariant* invariant) {
  const Program program = invariant != nullptr ? outline_for(model, *invariant) : model;
  Picture picture;
  for (LocationId id = 0; id < program.locations.size(); ++id) {
    const bool annotated = invariant != nullptr && invariant->at.contains(id);
    const Program::Location& location = program.locations[id];
    picture.node(id, stacked({location.name, annotated ? to_text(ctx, invariant->at.at(id)) : ""}),
                 location.error ? kErrorStyle : "");
  }
  picture.point(program.locations.size());
  picture.edge(program.locations.size(), program.initial, "");
  for (const Program::Edge& edge : program.edges)
    picture.edge(edge.source, edge.target, stacked({edge.label, to_text(ctx, edge.statement)}),
                 edge.accepting ? kErrorStyle : "");
  return picture;
}

Picture draw(const Context& ctx, const ConcurrentProgram& program,
             const ConcurrentProgram::Invariant* /*invariant*/) {
  return draw(ctx, program.code, nullptr);
}

Picture draw(const Context& ctx, const TransitionSystem& system,
             const TransitionSystem::Invariant* invariant) {
  enum Node : std::uint8_t { Start, States, Bad };
  Picture picture;
  picture.point(Start);
  picture.node(
      States,
      stacked({"states", system.constraint.is_true() ? "" : "constraint: " + to_text(ctx, system.constraint),
               invariant == nullptr ? ""
                                    : "invariant: " + detail::evidence::invariant_text(ctx, system.variables,
                                                                                       invariant->formula)}));
  picture.node(Bad, "bad", kErrorStyle);
  picture.edge(Start, States, to_text(ctx, system.init));
  for (const auto& transition : system.transitions)
    picture.edge(States, States, stacked({transition.label, to_text(ctx, transition.statement)}));
  picture.edge(States, Bad, to_text(ctx, system.bad));
  return picture;
}

std::string application_text(const Context& ctx, const std::string& name, std::span<const Term> arguments) {
  if (arguments.empty()) return name;
  return name + "(" +
         absl::StrJoin(arguments, ", ", [&](std::string* out, Term term) { *out += to_text(ctx, term); }) +
         ")";
}

/// A clause can have any number of premises, so it is a node too.
Picture draw(const Context& ctx, const HornSystem& system, const HornSystem::Invariant* invariant) {
  Picture picture;
  for (PredicateId id = 0; id < system.predicates.size(); ++id) {
    const HornSystem::Predicate& predicate = system.predicates[id];
    picture.node(id, stacked({application_text(ctx, predicate.name, predicate.parameters),
                              invariant == nullptr ? "" : to_text(ctx, invariant->definitions[id])}));
  }
  const std::size_t falsity = system.predicates.size();
  picture.node(falsity, "false", kErrorStyle);
  std::size_t id = falsity;
  for (const HornSystem::Clause& clause : system.clauses) {
    picture.node(++id, stacked({line_text(clause.origin.line), to_text(ctx, clause.constraint)}),
                 ", shape=plaintext");
    for (const auto& premise : clause.body)
      picture.edge(premise.predicate, id, application_text(ctx, "", premise.arguments));
    picture.edge(id, clause.head ? clause.head->predicate : falsity,
                 clause.head ? application_text(ctx, "", clause.head->arguments) : "");
  }
  return picture;
}

const char* style_of(const Story& story, std::size_t number) {
  return !story.fault && number == (story.steps.empty() ? 0 : story.steps.back().number) ? kErrorStyle : "";
}

/// Joins a step to the one told before it, if steps were left out between them.
void draw_gap(Picture& picture, std::size_t told, std::size_t next) {
  picture.edge(told, next, absl::StrCat("steps ", told + 1, " to ", next - 1, " left out"), ", style=dashed");
}

Picture draw_run(const Story& story) {
  Picture picture;
  picture.node(0, stacked({story.start, stacked(story.initial)}), style_of(story, 0));
  std::size_t told = 0;
  for (const Story::Step& step : story.steps) {
    picture.node(step.number, stacked({step.location, stacked(step.changes)}), style_of(story, step.number));
    if (step.number == told + 1) {
      picture.edge(told, step.number, stacked({step.action, line_text(step.line)}));
    } else {
      draw_gap(picture, told, step.number);
    }
    told = step.number;
  }
  picture.caption(story.conclusion);
  return picture;
}

Picture draw_derivation(const Story& story) {
  Picture picture;
  if (!story.initial.empty()) picture.node(0, stacked(story.initial), ", shape=plaintext");
  std::size_t told = 0;
  for (const Story::Step& step : story.steps) {
    picture.node(step.number, stacked({step.action, line_text(step.line)}), style_of(story, step.number));
    if (step.number > told + 1) draw_gap(picture, told, step.number);
    for (const std::size_t premise : step.premises) {
      if (std::ranges::binary_search(story.steps, premise, {}, &Story::Step::number))
        picture.edge(premise, step.number, "");
    }
    told = step.number;
  }
  return picture;
}

}  // namespace

std::string to_dot(const Context& ctx, const Form& form) {
  return std::visit([&](const auto& model) { return draw(ctx, model, nullptr).dot(); }, form);
}

std::string to_dot(const Context& ctx, const Form& form, const Evidence& evidence) {
  detail::evidence::require_fit(form, evidence);
  const auto* network = std::get_if<TimedNetwork>(&form);
  if (const auto* invariant = std::get_if<TransitionSystem::Invariant>(&evidence);
      invariant != nullptr && network != nullptr) {
    Picture picture = draw(ctx, *network, nullptr);
    picture.caption("invariant: " + to_text(ctx, invariant->formula));
    return picture.dot();
  }
  if (is_invariant(evidence) || std::holds_alternative<TransitionSystem::Labelling>(evidence)) {
    return std::visit(
        [&]<class Model>(const Model& model) {
          return draw(ctx, model, std::get_if<typename Model::Invariant>(&evidence)).dot();
        },
        form);
  }
  if (const ConcurrentProgram* program = under_memory_model(form))
    return detail::draw_execution(ctx, *program, std::get<Run>(evidence)).dot();
  const Story story = detail::evidence::tell(ctx, form, evidence);
  return (std::holds_alternative<HornSystem>(form) ? draw_derivation(story) : draw_run(story)).dot();
}

}  // namespace hone
