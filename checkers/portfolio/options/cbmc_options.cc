// The flags that proofs give to CBMC and its tools.
#include <absl/strings/str_cat.h>

#include "hone/checkers/portfolio/options/option_rows.h"

namespace hone::detail::rows {
namespace {

using Apply = std::function<void(Settings&, std::string_view)>;

/// Each of them says that the program is written for CBMC.
OptionInfo flag(const std::string& names, const char* value_name, std::string help, Apply apply) {
  OptionInfo option{Group::Cbmc, absl::StrSplit(names, ' '), value_name, std::move(help), nullptr};
  option.apply = [apply = std::move(apply)](Settings& settings, std::string_view value) {
    settings.read.c.proof.is_for_cbmc = true;
    apply(settings, value);
  };
  option.adds_up = !option.value_name.empty();
  return option;
}

std::vector<std::string> items_of(std::string_view list) {
  return absl::StrSplit(text(list), ',', absl::SkipEmpty());
}

std::uint32_t rounds(std::string_view value) {
  return number<std::uint32_t>(value, 0, UINT32_MAX - 1, "a number of rounds");
}

/// CBMC numbers the loops of a function in an order of its own, so they all get the greatest bound.
void add_bounds(Settings& settings, std::string_view list) {
  for (const std::string& item : items_of(list)) {
    const std::size_t colon = item.rfind(':');
    if (colon == std::string::npos || colon == 0)
      throw std::invalid_argument("a list such as parse.0:10,main.1:3");
    std::uint32_t& most = settings.read.c.semantics.most_rounds[item.substr(0, item.find_first_of(".:"))];
    most = std::max(most, rounds(std::string_view(item).substr(colon + 1)));
  }
}

void add_replacements(Settings& settings, std::string_view list) {
  for (const std::string& item : items_of(list)) {
    const std::vector<std::string> names = absl::StrSplit(item, ':');
    if (names.size() != 2) throw std::invalid_argument("two functions, as in send:send_stub");
    settings.read.c.proof.replaced_calls[text(names[0])] = text(names[1]);
  }
}

Apply add_to(std::set<std::string> c::Proof::* functions) {
  return [functions](Settings& settings, std::string_view list) {
    for (const std::string& name : items_of(list)) (settings.read.c.proof.*functions).insert(name);
  };
}

void add_check_flags(std::vector<OptionInfo>& rows) {
  using enum c::Check;
  struct Family {
    const char* name;
    const char* what;
    std::vector<c::Check> checks;
  };
  const std::vector<Family> families{
      {"bounds", "array subscripts", {Bounds}},
      {"pointer", "accesses through pointers, and free", {Bounds, Null, Free, Scope}},
      {"div-by-zero", "division by zero", {DivisionByZero}},
      {"signed-overflow", "signed overflow", {SignedOverflow}},
      {"undefined-shift", "shifts", {Shift}},
      {"pointer-primitive",
       "that __CPROVER_r_ok and its kin get a valid pointer or null",
       {PointerPrimitive}},
      {"unsigned-overflow", "that unsigned arithmetic does not wrap around", {UnsignedOverflow}},
      {"conversion", "that a conversion between integers keeps the value", {Conversion}},
      {"pointer-overflow", "that arithmetic keeps a pointer within its object", {PointerOverflow}},
      {"float-overflow", "that finite floats give no infinity", {FloatOverflow}},
      {"nan", "that numbers give no NaN", {NotANumber}},
      {"memory-leak", "that all memory is freed by the end", {Cleanup}},
      {"memory-cleanup", "the same", {Cleanup}}};
  for (const Family& family : families) {
    const auto change = [&](bool adds) {
      return [adds, checks = family.checks](Settings& settings, std::string_view value) {
        std::set<c::Check>& changed = adds ? settings.read.c.more_checks : settings.read.c.fewer_checks;
        if (truth(value)) changed.insert(checks.begin(), checks.end());
      };
    };
    rows.push_back(
        flag(absl::StrCat(family.name, "-check"), "", absl::StrCat("Check ", family.what), change(true)));
    // Without these two, hone's check of bounds would still be wanted for the other.
    const bool shares_bounds = family.checks[0] == Bounds;
    if (family.checks[0] > PointerPrimitive) continue;
    rows.push_back(flag(absl::StrCat("no-", family.name, "-check"), "",
                        shares_bounds ? "Accepted; hone checks that all the same" : "Do not check that",
                        shares_bounds ? Apply([](Settings& /*settings*/, std::string_view /*value*/) {})
                                      : Apply(change(false))));
  }
}

}  // namespace

std::vector<OptionInfo> cbmc_rows() {
  using Text = std::string_view;
  const auto ignore = [](Settings& /*settings*/, Text /*value*/) {};
  std::vector<OptionInfo> rows{
      flag("function dfcc", "FUNCTION", "The harness; the same as --entry",
           [](Settings& to, Text name) { to.read.c.entry = text(name); }),
      flag("unwind", "N",
           "Search only N rounds of each loop and recursion. The answer is unknown if a run takes more, and "
           "none fails",
           [](Settings& to, Text value) { to.read.c.semantics.most_rounds[""] = rounds(value); }),
      flag("unwindset", "F.L:N,...", "The same for the loops of the function F", add_bounds),
      flag("unwinding-assertions", "",
           "Ask for a whole proof, so that --unwind and --unwindset limit nothing",
           [](Settings& to, Text value) { to.read.c.ignores_bounds = truth(value); }),
      flag("stub", "FILE", "A further file, whose functions replace those of the same names in the others",
           [](Settings& to, Text path) { to.read.c.stubs.push_back(text(path)); }),
      flag("remove-function-body", "FUNCTION",
           "Unless a stub defines it, it returns anything and writes nothing",
           add_to(&c::Proof::removed_bodies)),
      flag("replace-calls", "F:G", "Call G wherever the program calls F", add_replacements),
      flag("enforce-contract", "FUNCTION", "Check it against its contract", add_to(&c::Proof::enforced)),
      flag("enforce-contract-rec", "FUNCTION", "The same, with its contract in place of its calls of itself",
           [](Settings& to, Text names) {
             add_to (&c::Proof::enforced)(to, names);
             add_to (&c::Proof::replaced)(to, names);
           }),
      flag("replace-call-with-contract", "FUNCTION", "Use its contract in place of its body",
           add_to(&c::Proof::replaced)),
      flag("apply-loop-contracts", "", "Check and use the invariants of loops",
           [](Settings& to, Text value) { to.read.c.proof.applies_loop_contracts = truth(value); }),
      flag("nondet-static", "", "Static objects that are not const start with any value",
           [](Settings& to, Text value) { to.read.c.proof.has_unknown_statics = truth(value); }),
      flag("object-bits", "N",
           "An allocation fails if its size needs more bits than a pointer has, less N and one",
           [](Settings& to, Text value) {
             to.read.c.proof.object_bits = number<std::uint32_t>(value, 1, 30, "a number from 1 to 30");
           }),
      flag("covers", "",
           "Also ask, of each __CPROVER_cover, whether some run meets its condition; in CBMC, --cover cover. "
           "In Verilog, let a cover that no run meets fail the check",
           [](Settings& to, Text value) { to.read.c.covers = truth(value); }),
      flag("no-malloc-may-fail", "", "Let malloc and calloc succeed, as they do by default",
           [](Settings& to, Text value) { to.read.c.semantics.malloc_may_fail = !truth(value); }),
      flag("no-standard-checks", "", "The same as --checks none", [](Settings& to, Text value) {
        if (truth(value)) to.read.c.semantics.checks.emplace();
      })};
  add_check_flags(rows);
  rows.push_back(
      flag("trace flush slice-formula malloc-fail-null no-unwinding-assertions export-file-local-symbols "
           "add-library drop-unused-functions slice-global-inits",
           "", "Accepted; hone does that anyway, or has no need to", ignore));
  rows.push_back(flag("sat-solver external-sat-solver restrict-function-pointer verbosity", "TEXT",
                      "Accepted, and ignored", ignore));
  return rows;
}

}  // namespace hone::detail::rows
