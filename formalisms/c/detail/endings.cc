#include "hone/formalisms/c/detail/endings.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/print.h"
#include "hone/formalisms/evidence/ranks.h"

namespace hone::c::detail {
namespace {

using hone::detail::evidence::rank_as_sum;
using hone::detail::evidence::sum_text;

/// Null unless it is a variable that holds a value of a named object.
const Lowered::Cell* named_cell(const Lowered& lowered, Term term) {
  const auto& variables = lowered.program.variables;
  const auto found = std::ranges::find(variables, term, &Variable::term);
  const Lowered::Cell* cell = found == variables.end() ? nullptr : &lowered.cells[found - variables.begin()];
  return cell != nullptr && cell->part == Lowered::Cell::Part::Value &&
                 !lowered.objects[cell->object].name.empty()
             ? cell
             : nullptr;
}

std::string variable_text(const Context& ctx, const Lowered& lowered, Term term) {
  const Lowered::Cell* cell = named_cell(lowered, term);
  if (cell == nullptr) return to_text(ctx, term);
  const std::string name = lowered.objects[cell->object].name + cell->path;
  return cell->type.kind == ir::Type::Kind::Pointer ? "offset(" + name + ")" : name;
}

std::string summand_text(const Context& ctx, const Lowered& lowered, Term term) {
  const auto plain = [&](Term part) { return variable_text(ctx, lowered, part); };
  if (ctx.op(term) == Op::Select)
    return absl::StrCat(plain(ctx.argument(term, 0)), "[",
                        sum_text(rank_as_sum(ctx, ctx.argument(term, 1)), plain), "]");
  return ctx.is_variable(term) ? plain(term) : "(" + plain(term) + ")";
}

}  // namespace

std::vector<Ending> endings_of(const Lowered& lowered, const Form& form, const Evidence& proof) {
  const auto* clauses = std::get_if<HornSystem>(&form);
  const Ranking ranking = (clauses != nullptr ? std::get<HornSystem::Invariant>(proof).ranking
                                              : std::get<Program::Invariant>(proof).ranking)
                              .value_or(Ranking());
  std::vector<Ending> endings;
  for (const Ranking::Point& point : ranking.points) {
    const auto leads_there = [&](const Program::Edge& edge) {
      return edge.accepting && (clauses != nullptr ? clauses->predicates.at(point.at).name.ends_with(
                                                         "@" + lowered.program.locations[edge.target].name)
                                                   : edge.target == point.at);
    };
    const auto round = std::ranges::find_if(lowered.program.edges, leads_there);
    if (round != lowered.program.edges.end())
      endings.push_back({static_cast<EdgeId>(round - lowered.program.edges.begin()), point});
  }
  return endings;
}

Commentary explain_endings(const Context& ctx, const Lowered& lowered, const Form& form,
                           const Evidence& proof) {
  Commentary out;
  for (const auto& [round, point] : endings_of(lowered, form, proof)) {
    const Lowered::Step& step = lowered.steps[round];
    const std::string text = step.text + " ends because " +
                             hone::detail::evidence::why_it_ends(
                                 ctx, point, [&](Term term) { return summand_text(ctx, lowered, term); });
    if (std::ranges::count(out.remarks, text, &Commentary::Remark::text) == 0)
      out.add(text, {step.where.line}, step.where.file);
  }
  if (const auto* counted = std::get_if<Program::Invariant>(&proof); out.remarks.empty())
    out.add(
        absl::StrCat("no run takes more than ", counted != nullptr ? counted->acceptances : 0, " rounds"));
  return out;
}

std::optional<std::string> transition_invariant(const Context& ctx, const Lowered& lowered,
                                                const Ranking::Point& point,
                                                const std::function<bool(const Lowered::Object&)>& in_scope) {
  bool can_be_said = true;
  std::vector<std::string> cases;
  for (const Ranking::Rank& rank : point.ranks) {
    const auto written = [&](const char* before, const char* after) {
      return sum_text(rank_as_sum(ctx, rank.value), [&](Term term) {
        const Lowered::Cell* cell = named_cell(lowered, term);
        can_be_said = can_be_said && cell != nullptr && cell->type.kind != ir::Type::Kind::Pointer &&
                      in_scope(lowered.objects[cell->object]);
        return absl::StrCat(cell != nullptr && cell->type.bits > 32 ? "(__int128)" : "(long long)", before,
                            variable_text(ctx, lowered, term), after);
      });
    };
    const std::string earlier = written("\\at(", ", AnyPrev)");
    cases.push_back(absl::StrCat("(", earlier, " >= 0 && ", written("", ""), " < ", earlier, ")"));
  }
  return can_be_said && !cases.empty() ? std::optional(absl::StrJoin(cases, " || ")) : std::nullopt;
}

}  // namespace hone::c::detail
