#include <absl/strings/str_join.h>

#include "hone/formalisms/pnml/detail/colours.h"

namespace hone::detail::pnml {

std::string ColourSort::name_of(std::int64_t colour) const {
  if (kind == Kind::Dot) return "dot";
  if (kind == Kind::Truth) return colour == 1 ? "true" : "false";
  if (kind == Kind::Range) return std::to_string(first + colour);
  if (kind != Kind::Product) return names[colour];
  std::vector<std::string> each(parts.size());
  for (std::size_t i = parts.size(); i-- > 0; colour /= parts[i]->size)
    each[i] = parts[i]->name_of(colour % parts[i]->size);
  return absl::StrJoin(each, ",");
}

std::int64_t ColourTerm::colour(Binding binding) const {
  const auto of = [&](std::size_t i) { return operands[i].colour(binding); };
  const auto holds = [&](const ColourTerm& operand) { return operand.colour(binding) == 1; };
  std::int64_t tuple = 0;
  switch (kind) {
    case Kind::Constant: return number;
    case Kind::Variable: return binding[number];
    case Kind::Shift: return (of(0) + number + sort->size) % sort->size;
    case Kind::Not: return 1 - of(0);
    case Kind::And: return static_cast<std::int64_t>(std::ranges::all_of(operands, holds));
    case Kind::Or: return static_cast<std::int64_t>(std::ranges::any_of(operands, holds));
    case Kind::Equal: return static_cast<std::int64_t>(of(0) == of(1));
    case Kind::Less: return static_cast<std::int64_t>(of(0) < of(1));
    default:
      for (const ColourTerm& operand : operands)
        tuple = (tuple * operand.sort->size) + operand.colour(binding);
      return tuple;
  }
}

namespace {

ColourTerm::Bag tuples_of(std::span<const ColourTerm> operands, ColourTerm::Binding binding) {
  ColourTerm::Bag tuples{{0, 1}};
  for (const ColourTerm& operand : operands) {
    const ColourTerm::Bag lasts = operand.bag(binding);
    for (const auto& [start, count] : std::exchange(tuples, {})) {
      for (const auto& [last, times] : lasts)
        tuples.emplace((start * operand.sort->size) + last, count * times);
    }
  }
  return tuples;
}

}  // namespace

ColourTerm::Bag ColourTerm::bag(Binding binding) const {
  if (!is_bag()) return {{colour(binding), 1}};
  if (kind == Kind::Tuple) return tuples_of(operands, binding);
  Bag result;
  for (std::int64_t each = 0; kind == Kind::All && each < sort->size; ++each) result.emplace(each, 1);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::int64_t factor = kind == Kind::Scaled ? number : kind == Kind::Difference && i > 0 ? -1 : 1;
    for (const auto& [each, count] : operands[i].bag(binding)) {
      result[each] += count * factor;
      if (result[each] < 0) throw Unsupported("a subtraction of tokens that are not there", origin);
    }
  }
  std::erase_if(result, [](const auto& entry) { return entry.second == 0; });
  return result;
}

void ColourTerm::add_variables(std::set<std::size_t>& variables) const {
  if (kind == Kind::Variable) variables.insert(static_cast<std::size_t>(number));
  for (const ColourTerm& operand : operands) operand.add_variables(variables);
}

}  // namespace hone::detail::pnml
