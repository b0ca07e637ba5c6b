#include "hone/formalisms/c/detail/inputs.h"

#include <algorithm>

#include "hone/core/detail/expansion.h"
#include "hone/core/passes/blocks.h"
#include "hone/formalisms/c/detail/c_text.h"

namespace hone::c::detail {

void for_each_input(const Context& ctx, const Lowered& lowered, const Run& run,
                    absl::FunctionRef<void(const ir::Function::Edge&, const std::string&)> visit) {
  const auto choices_of = [&](std::size_t written) { return std::span(run.steps[written].choices); };
  const auto skip_rounds_without_input = [&](std::size_t first, auto round, std::uint64_t most) {
    const auto is_input = [&](const Run::Step& step) {
      return lowered.steps.at(step.edge).kind == Lowered::Step::Kind::Input;
    };
    return std::ranges::none_of(std::span(run.steps).subspan(first, round.size()), is_input) ? most : 0;
  };
  hone::detail::expand(
      run.steps.size(), run.repetitions, choices_of,
      [&](const hone::detail::ExpandedStep& taken) {
        const EdgeId edge = run.steps[taken.written].edge;
        const Lowered::Step& step = lowered.steps.at(edge);
        if (step.kind != Lowered::Step::Kind::Input) return Fault();
        const ir::Type type = step.edge->instruction.type;
        const bool nameless = type.kind == ir::Type::Kind::Pointer && taken.values[0].number() != 0;
        visit(*step.edge, nameless
                              ? ""
                              : literal(type, ctx.sort(relation_of(lowered.program.edges[edge]).locals()[0]),
                                        taken.values[0]));
        return Fault();
      },
      skip_rounds_without_input);
}

}  // namespace hone::c::detail
