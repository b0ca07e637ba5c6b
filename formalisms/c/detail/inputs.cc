#include "hone/formalisms/c/detail/inputs.h"

#include <algorithm>

#include "hone/core/expansion.h"
#include "hone/core/passes/blocks.h"
#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/c/detail/variables.h"

namespace hone::c::detail {
namespace {

Input input_of(const Lowered::Step& step, Sort sort, const Value& value) {
  const ir::Type type = step.edge->instruction.type;
  Number number = value.number();
  if (type.kind == ir::Type::Kind::Pointer)
    return {step.edge, step.where, number == 0 ? "0" : "", std::nullopt};
  if (sort.is_bit_vector() && number > Arithmetic::greatest(type))
    number -= Number::power_of_two(sort.width());
  return {step.edge, step.where, literal(type, sort, value), number};
}

/// The `index`th of some numbers, as a balanced choice. A number that is no value of the sort is taken as
/// zero.
Term pick(Arithmetic& arithmetic, const Scalar& index, std::int64_t first, std::span<const Number> numbers,
          Sort sort) {
  Context& ctx = arithmetic.ctx();
  if (numbers.size() == 1) {
    const Value value =
        sort.is_bit_vector() ? numbers[0].mod(Number::power_of_two(sort.width())) : numbers[0];
    return ctx.constant(sort, value.has_sort(sort) ? value : Value::zero(sort));
  }
  const std::int64_t half = std::ssize(numbers) / 2;
  return ctx.ite(arithmetic.at_most(arithmetic.number(first + half), index),
                 pick(arithmetic, index, first + half, numbers.subspan(half), sort),
                 pick(arithmetic, index, first, numbers.first(half), sort));
}

/// The edges that take an input, by their line. Evidence cannot tell them from other choices on the same
/// line.
std::map<std::uint32_t, std::vector<EdgeId>> lines_of_plain_inputs(const Lowered& lowered) {
  std::map<std::uint32_t, std::vector<EdgeId>> lines;
  std::set<std::uint32_t> mixed{0};
  for (EdgeId edge = 0; edge < lowered.steps.size(); ++edge) {
    const Lowered::Step& step = lowered.steps[edge];
    const Program::Edge& lowered_edge = lowered.program.edges[edge];
    const bool is_in_library = !lowered.instances[step.instance].called_as.empty();
    if (step.kind == Lowered::Step::Kind::Input && !is_in_library &&
        step.edge->instruction.type.kind != ir::Type::Kind::Pointer) {
      lines[step.where.line].push_back(edge);
    } else if (is_in_library || (!relation_of(lowered_edge).locals().empty() &&
                                 !lowered.program.locations[lowered_edge.target].error)) {
      mixed.insert(step.where.line);
    }
  }
  std::erase_if(lines, [&](const auto& line) { return mixed.contains(line.first); });
  return lines;
}

}  // namespace

void for_each_input(const Context& ctx, const Lowered& lowered, const Run& run,
                    absl::FunctionRef<void(const Input&)> visit, std::size_t wanted) {
  std::size_t visited = 0;
  const auto choices_of = [&](std::size_t written) { return std::span(run.steps[written].choices); };
  const auto skip_rounds_without_input = [&](std::size_t first, auto round, std::uint64_t most) {
    const auto is_input = [&](const Run::Step& step) {
      return lowered.steps.at(step.edge).kind == Lowered::Step::Kind::Input;
    };
    return visited > wanted ||
                   std::ranges::none_of(std::span(run.steps).subspan(first, round.size()), is_input)
               ? most
               : 0;
  };
  hone::detail::expand(
      run.steps.size(), run.repetitions, choices_of,
      [&](const hone::detail::ExpandedStep& taken) {
        const EdgeId edge = run.steps[taken.written].edge;
        const Lowered::Step& step = lowered.steps.at(edge);
        if (step.kind != Lowered::Step::Kind::Input) return Fault();
        ++visited;
        visit(
            input_of(step, ctx.sort(relation_of(lowered.program.edges[edge]).locals()[0]), taken.values[0]));
        return Fault();
      },
      skip_rounds_without_input);
}

void fix_inputs(Context& ctx, Lowered& lowered, const std::map<std::uint32_t, std::vector<Number>>& inputs) {
  Arithmetic arithmetic(ctx, lowered.integers);
  Variables variables(arithmetic, lowered);
  const auto restrict = [&](Program::Edge& edge, Term guard, Update update) {
    const Relation step = relation_of(edge);
    std::vector<Update> updates(step.updates().begin(), step.updates().end());
    updates.push_back(update);
    edge.statement = Relation(ctx.all({step.guard(), guard}), std::move(updates),
                              {step.locals().begin(), step.locals().end()});
  };
  for (const auto& [line, edges] : lines_of_plain_inputs(lowered)) {
    if (!inputs.contains(line)) continue;
    const std::vector<Number>& numbers = inputs.at(line);
    const Scalar taken =
        arithmetic.any(kAddress, variables.add(absl::StrCat("@inputs", line), arithmetic.sort(kAddress)));
    for (Program::Edge& edge : lowered.program.edges) {
      if (edge.source == lowered.program.initial)
        restrict(edge, kTrue, {taken.term, arithmetic.number(0).term});
    }
    for (const EdgeId id : edges) {
      const Term chosen = relation_of(lowered.program.edges[id]).locals()[0];
      restrict(lowered.program.edges[id],
               ctx.all({arithmetic.within(taken, 0, std::ssize(numbers) - 1),
                        ctx.eq(chosen, pick(arithmetic, taken, 0, numbers, ctx.sort(chosen)))}),
               {taken.term, arithmetic.plus(taken, arithmetic.number(1)).term});
    }
  }
}

}  // namespace hone::c::detail
