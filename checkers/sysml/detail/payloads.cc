#include "hone/checkers/sysml/detail/payloads.h"

#include <algorithm>

#include "hone/checkers/enumerator/search.h"
#include "hone/formalisms/sysml/spelling.h"

namespace hone::sysml::detail {
namespace {

std::string unit_suffix(const Input& input) { return input.unit.empty() ? "" : " [" + input.unit + "]"; }

std::optional<Number> read_value(const Problem& problem, const Input& input, std::string_view text) {
  if (input.kind == Input::Kind::Boolean)
    return text == "true" || text == "false" ? value_of(problem, input, {"", text == "true"}) : std::nullopt;
  if (!input.is_number()) return value_of(problem, input, {"", std::string(text)});
  if (text.ends_with(unit_suffix(input))) text.remove_suffix(unit_suffix(input).size());
  const std::optional<Number> number = number_from(text);
  return number ? value_of(problem, input, {"", *number}) : std::nullopt;
}

std::vector<Number> sample_values(const Problem& problem, const Input& input,
                                  const std::vector<Number>& constants) {
  constexpr std::size_t most = 12;
  std::vector<Number> values;
  if (!input.is_number()) {
    const std::size_t others = input.kind == Input::Kind::String ? problem.texts.size() + 1 : 2;
    for (std::size_t i = 0; i < (input.literals.empty() ? others : input.literals.size()); ++i)
      values.emplace_back(static_cast<std::int64_t>(i));
    return values;
  }
  const auto add = [&](const Number& value) {
    if (values.size() < most && value_of(problem, input, {"", value}) &&
        std::ranges::count(values, value) == 0)
      values.push_back(value);
  };
  for (const int plain : {0, 1, -1}) add(plain);
  for (const Number& constant : constants) {
    for (const int offset : {0, 1, -1})
      add((input.kind == Input::Kind::Real ? constant : constant.floor()) + offset);
  }
  return values;
}

}  // namespace

std::string spelled_event(const Problem& problem, const Machine::Event& event,
                          std::span<const Number> values) {
  std::string text = event.name;
  for (std::size_t i = 0; i < event.payload.size(); ++i) {
    const Input& input = event.payload[i];
    text += (i == 0 ? "(" : ", ") + input.name + " = " +
            (input.is_number() ? decimal(values[i]) + unit_suffix(input)
                               : value_text(measure_of(problem, input, values[i])));
  }
  return event.payload.empty() ? text : text + ")";
}

std::optional<Configuration> payload_in(const Problem& problem, const Machine::Event& event,
                                        std::string_view text) {
  if (event.payload.empty()) return text == event.name ? std::optional(Configuration()) : std::nullopt;
  const std::string opening = event.name + "(" + event.payload[0].name + " = ";
  if (!text.starts_with(opening) || !text.ends_with(')')) return std::nullopt;
  text = text.substr(opening.size(), text.size() - opening.size() - 1);
  Configuration values;
  for (std::size_t i = 0; i < event.payload.size(); ++i) {
    const std::string next = i + 1 < event.payload.size() ? ", " + event.payload[i + 1].name + " = " : "";
    const std::size_t end = next.empty() ? text.size() : text.find(next);
    const auto value = end == std::string_view::npos
                           ? std::nullopt
                           : read_value(problem, event.payload[i], text.substr(0, end));
    if (!value) return std::nullopt;
    values.push_back(*value);
    text.remove_prefix(end + next.size());
  }
  return values;
}

std::vector<Configuration> sample_payloads(Context& ctx, const Problem& problem,
                                           const Machine::Event& event) {
  constexpr std::size_t most = 32;
  if (event.payload.empty()) return {Configuration()};
  std::vector<Term> roots = event.step.next;
  for (const Check& check : problem.checks) roots.push_back(check.holds);
  std::vector<Number> constants;
  for (const Term term : subterms(ctx, roots)) {
    if (ctx.is_constant(term) && ctx.sort(term).is_numeric()) constants.push_back(ctx.value(term).number());
  }
  std::vector<std::vector<Number>> among;
  std::vector<std::size_t> sizes;
  for (const Input& input : event.payload)
    sizes.push_back(among.emplace_back(sample_values(problem, input, constants)).size());
  std::vector<Configuration> samples;
  witness::find_combination(sizes, most, [&](std::span<const std::size_t> places) {
    Configuration& values = samples.emplace_back();
    for (std::size_t at = 0; at < places.size(); ++at) values.push_back(among[at][places[at]]);
    return false;
  });
  return samples;
}

}  // namespace hone::sysml::detail
