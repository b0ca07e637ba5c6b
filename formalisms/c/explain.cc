#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/print.h"
#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/c/detail/commentary.h"
#include "hone/formalisms/c/detail/endings.h"
#include "hone/formalisms/c/detail/trace.h"
#include "hone/formalisms/c/evidence.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::c {
namespace {

using detail::Lowered;

using detail::line_name;

Commentary explain_proof(Context& ctx, const Lowered& lowered, const Form& form, const Evidence& proof) {
  const std::map<LocationId, Term> claims = detail::claims_of(lowered, form, proof);
  std::map<LocationId, ir::Where> lines;
  for (EdgeId edge = 0; edge < lowered.steps.size(); ++edge) {
    if (const ir::Where where = lowered.steps[edge].where; where.line != 0)
      lines.emplace(lowered.program.edges[edge].source, where);
  }
  for (const Lowered::Loop& loop : lowered.loops) {
    if (loop.loop->where.line != 0) lines[loop.head] = loop.loop->where;
  }
  Commentary out;
  for (const auto& [location, claim] : claims) {
    const auto procedure = std::ranges::find(lowered.procedures, location, &Lowered::Procedure::exit);
    if (procedure != lowered.procedures.end()) {
      const ir::Function& function = lowered.unit->functions[lowered.instances[procedure->instance].function];
      out.add(absl::StrCat("summary of ", function.name, ": ", to_text(ctx, claim)), {function.where.line},
              function.where.file);
    } else if (lines.contains(location) && !claim.is_true()) {
      const auto [written, whole] =
          detail::to_c(ctx, lowered, claim, [](const Lowered::Object& /*object*/) { return true; });
      const ir::Where where = lines.at(location);
      out.add(absl::StrCat("invariant at ", line_name(*lowered.unit, where), ": ", written,
                           whole ? "" : " /* and more that C cannot say */"),
              {where.line}, where.file);
    }
  }
  const auto* invariant = std::get_if<Program::Invariant>(&proof);
  const Induction induction = invariant != nullptr ? invariant->induction : Induction();
  if (induction.step == Induction::Step::NoLongerRun) {
    out.add(absl::StrCat("no execution fails, and each passes loop heads fewer than ", induction.depth,
                         " times while it still could"));
  } else if (!induction.is_plain()) {
    out.add(absl::StrCat("by induction over ", induction.depth, " rounds"));
  } else if (out.remarks.empty()) {
    out.add("no execution fails, and no loop needs an invariant");
  }
  return out;
}

}  // namespace

Commentary detail::comment_on(Context& ctx, const Model& model, const Form& form, const Evidence& evidence) {
  if (const auto* proof = std::get_if<Program::Invariant>(&evidence);
      (proof != nullptr && proof->unwinding) ||
      std::holds_alternative<ConcurrentProgram::Invariant>(evidence))
    return hone::comment_on(ctx, form, evidence);
  const Lowered& lowered = model.lowered();
  const auto* run = std::get_if<Run>(&evidence);
  if (run == nullptr)
    return lowered.is_for_termination ? explain_endings(ctx, lowered, form, evidence)
                                      : explain_proof(ctx, lowered, form, evidence);
  Commentary out = tell_run(ctx, lowered, form, *run);
  if (run->recurrent_set) {
    const auto [written, whole] =
        to_c(ctx, lowered, *run->recurrent_set, [](const Lowered::Object& /*object*/) { return true; });
    if (written != "1")
      absl::StrAppend(&out.remarks.back().text, ": each round keeps `", written, "`",
                      whole ? "" : " and more that C cannot say", ", which allows the next");
  }
  return out;
}

std::string explain(Context& ctx, const Model& model, const Form& form, const Evidence& evidence) {
  return detail::comment_on(ctx, model, form, evidence).text();
}

}  // namespace hone::c
