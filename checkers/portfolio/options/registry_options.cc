// The options that follow from the rows of a registry.

#include "hone/checkers/portfolio/options/option_rows.h"

namespace hone::detail::rows {
namespace {

void require_writable_name(const std::string& name) {
  const auto is_plain = [](char letter) {
    return absl::ascii_islower(letter) || absl::ascii_isdigit(letter) || letter == '-';
  };
  if (name.empty() || name[0] == '-' || !std::ranges::all_of(name, is_plain))
    throw std::invalid_argument("the name '" + name +
                                "' must consist of lower-case letters, digits and dashes");
}

bool has_factory(const EngineRow& row) {
  return row.on_blocks || row.on_clauses || row.on_program || row.on_system || row.on_netlist ||
         row.on_timed || row.on_threads || row.on_lassos;
}
bool has_factory(const Format& row) { return row.read != nullptr; }
bool has_factory(const auto& row) { return row.make != nullptr; }

template <class Row>
std::vector<OptionInfo::Choice> choices_of(const std::vector<Row>& rows,
                                           std::vector<OptionInfo::Choice> choices = {}) {
  for (const Row& row : rows) {
    if (!has_factory(row)) throw std::invalid_argument("the row '" + row.name + "' has no factory");
    OptionInfo::Choice choice{{row.name}, row.summary};
    if constexpr (requires { row.aliases; })
      choice.names.insert(choice.names.end(), row.aliases.begin(), row.aliases.end());
    for (const std::string& name : choice.names) {
      require_writable_name(name);
      if (std::ranges::any_of(choices, [&](const auto& earlier) { return is_spelled(earlier.names, name); }))
        throw std::invalid_argument("two rows have the name '" + name + "'");
    }
    choices.push_back(std::move(choice));
  }
  return choices;
}

OptionInfo row_named(const char* names, const char* help, auto field,
                     const std::vector<OptionInfo::Choice>& choices) {
  return choice_among(Group::Search, names, help, field, choices,
                      [choices](std::size_t i) { return choices[i].names[0]; });
}

void add_option(std::vector<OptionInfo>& table, Group group, const Option& added) {
  require_writable_name(added.name);
  const auto known = std::ranges::find_if(
      table, [&](const OptionInfo& option) { return is_spelled(option.names, added.name); });
  if (known != table.end() && (added.help.empty() || known->fallback)) return;
  if (known != table.end()) throw std::invalid_argument("hone has an option '" + added.name + "' already");
  const bool is_switch = added.value_name.empty();
  const auto apply = [name = added.name, is_switch](Settings& settings, std::string_view value) {
    settings.read.values[name] = !is_switch ? text(value) : (truth(value) ? "true" : "false");
  };
  table.push_back({.group = group,
                   .names = {added.name},
                   .value_name = added.value_name,
                   .help = added.fallback.empty()
                               ? added.help
                               : absl::StrCat(added.help, " (default: ", added.fallback, ")"),
                   .apply = apply,
                   .fallback = is_switch && added.fallback.empty() ? "false" : added.fallback});
}

void add_options(std::vector<OptionInfo>& table, Group group, const auto& rows) {
  for (const auto& row : rows) {
    for (const Option& option : row.options) add_option(table, group, option);
  }
}

}  // namespace

OptionInfo format_row(const Registry& registry) {
  OptionInfo option = row(Group::Input, "format", "NAME",
                          "The language of the model; by default the extension decides, or else the content",
                          HONE_FIELD(read.format), text);
  option.choices = choices_of(registry.formats);
  return option;
}

std::vector<OptionInfo> part_rows(const Registry& registry) {
  return {
      row_named("engine algorithm", "The algorithm", HONE_FIELD(engine),
                choices_of(registry.engines,
                           {{{"auto"}, "a portfolio of the engines below, chosen by the model's features"},
                            {{"own"}, "the same without z3-spacer"}})),
      row_named("domain", "The abstract domain", HONE_FIELD(domain), choices_of(registry.domains)),
      row_named("refinement", "How a spurious counterexample is explained", HONE_FIELD(refinement),
                choices_of(registry.refuters))};
}

void add_options_of_rows(const Registry& registry, std::vector<OptionInfo>& table) {
  add_options(table, Group::Search, registry.engines);
  add_options(table, Group::Search, registry.domains);
  add_options(table, Group::Search, registry.refuters);
  add_options(table, Group::Input, registry.formats);
}

}  // namespace hone::detail::rows
