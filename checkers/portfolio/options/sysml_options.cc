#include "hone/checkers/portfolio/options/option_rows.h"
#include "hone/formalisms/sysml/spelling.h"

namespace hone::detail::rows {
namespace {

using sysml::Tier;

OptionInfo tier() {
  const std::vector<Alternative<Tier>> tiers{
      {"hunt", Tier::Hunt, "try edge values and samples of the free attributes"},
      {"sequences sequence", Tier::Sequences, "search the orders of events"},
      {"cover", Tier::Cover, "evaluate a covering array over the variation points"},
      {"prove", Tier::Prove, "ask the solver about each check, and for each bound"}};
  OptionInfo option = one_of(
      Group::Sysml, "tier", "What to run; may be repeated. By default the kind of the scope decides",
      [](Settings& settings) -> Tier& { return settings.sysml.tiers.emplace_back(); }, tiers);
  option.apply = [one = option.apply](Settings& settings, std::string_view value) {
    for (const std::string& word : std::vector<std::string>(absl::StrSplit(text(value), ',')))
      one(settings, word);
    std::ranges::sort(settings.sysml.tiers);
    settings.sysml.tiers.erase(std::ranges::unique(settings.sysml.tiers).begin(), settings.sysml.tiers.end());
  };
  option.adds_up = true;
  return option;
}

std::pair<Number, Number> range(std::string_view value) {
  const std::size_t sign = value.find_first_of(":,");
  const std::optional<Number> hi = sysml::detail::number_from(value.substr(sign + 1));
  const std::optional<Number> lo =
      sign == std::string_view::npos ? -hi.value_or(0) : sysml::detail::number_from(value.substr(0, sign));
  if (!lo || !hi || *lo >= *hi) throw std::invalid_argument("a positive number, or LO:HI with LO below HI");
  return {*lo, *hi};
}

}  // namespace

std::vector<OptionInfo> sysml_rows() {
  return {
      row(Group::Sysml, "list", "", "Only name the scopes that can be checked", HONE_FIELD(sysml.only_lists),
          truth),
      row(Group::Sysml, "details", "", "Print each report in full, also where a summary would be printed",
          HONE_FIELD(sysml.shows_details), truth),
      row(Group::Sysml, "scope", "NAME",
          "The part, state machine, requirement or case to check (default: all)", HONE_FIELD(sysml.scope),
          text),
      repeated(Group::Sysml, "requirement", "NAME", "Check this requirement, and no others; may be repeated",
               HONE_FIELD(sysml.requirements), true),
      repeated(Group::Sysml, "library", "FOLDER", "More SysML to resolve names in; may be repeated",
               HONE_FIELD(sysml.library)),
      tier(),
      repeated(Group::Sysml, "free", "NAME",
               "An attribute that may take any value, such as battery.mass, or * for all without one; may be "
               "repeated",
               HONE_FIELD(sysml.free), true),
      repeated(Group::Sysml, "input", "NAME=VALUE",
               "Give an attribute or a machine's input a value; may be repeated", HONE_FIELD(sysml.inputs)),
      repeated(Group::Sysml, "assume", "NAME",
               "Make this constraint a rule that every configuration keeps; may be repeated",
               HONE_FIELD(sysml.assumed), true),
      row(Group::Sysml, "fallback", "N-or-LO:HI",
          "Where to sample a number that nothing bounds (default: 1e6, for -1e6 to 1e6)",
          HONE_FIELD(sysml.fallback), range),
      row(Group::Sysml, "max-examples", "N",
          "How many samples hunt draws after the edge values (default: 200)", HONE_FIELD(sysml.max_examples),
          count),
      row(Group::Sysml, "max-steps", "N",
          "Try all sequences of up to N events before the engines take over (default: 20)",
          HONE_FIELD(sysml.max_steps), count),
      row(Group::Sysml, "strength", "T",
          "Cover every combination of T variation points, from 2 to 6 (default: 2)",
          HONE_FIELD(sysml.strength),
          [](std::string_view value) { return number(value, 2, 6, "a whole number from 2 to 6"); }),
      row(Group::Sysml, "max-mixes", "N",
          "Evaluate every mix, and measure recall, if there are at most N (default: 4096)",
          HONE_FIELD(sysml.max_mixes),
          [](std::string_view value) {
            return std::min<std::uint64_t>(count(value), std::numeric_limits<std::int64_t>::max());
          }),
      optional_output(Group::Sysml, "materialize",
                      "Write each counterexample as a SysML individual; without OUT, after the report",
                      HONE_FIELD(sysml.individuals_file), {}),
  };
}

}  // namespace hone::detail::rows
