#include "hone/checkers/verilog/warnings.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/verilog/instances.h"
#include "hone/checkers/verilog/lost_carries.h"
#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

/// Yosys takes a name in another module for a new wire of one bit.
void refuse_hierarchical_names(std::string_view text, std::span<const std::string> warnings) {
  // It says the same of a signal in an interface, which it resolves later.
  const bool has_interfaces = text.find("endinterface") != std::string_view::npos;
  for (const std::string& warning : warnings) {
    const std::size_t start = warning.find("Identifier `\\");
    const std::size_t end = warning.find("' is implicitly declared");
    if (start == std::string::npos || end == std::string::npos) continue;
    const std::string name = warning.substr(0, end).substr(warning.find('\\', start) + 1);
    const auto has_no_driver = [&](const std::string& other) {
      return (absl::StrContains(other, name + " ") && absl::StrContains(other, "has no driver")) ||
             absl::StrContains(other, name + "': Setting");
    };
    if (absl::StrContains(name, '.') && (!has_interfaces || std::ranges::any_of(warnings, has_no_driver)))
      throw Unsupported(absl::StrCat("the hierarchical name '", name, "', which Yosys does not resolve"));
  }
}

void refuse_extended_ports(std::string_view text, std::span<const std::string> warnings) {
  std::vector<std::string> extended;
  for (const std::string& warning : warnings) {
    // It ends with "port MODULE.INSTANCE.PORT from 4 bits to 5 bits."
    const std::vector<std::string> words = absl::StrSplit(warning, ' ');
    int from = 0;
    int to = 0;
    if (absl::StrContains(warning, "Resizing cell port") && words.size() > 7 &&
        absl::SimpleAtoi(words.end()[-5], &from) && absl::SimpleAtoi(words.end()[-2], &to) && from < to)
      extended.push_back(words.end()[-7] + ".");
  }
  if (extended.empty()) return;
  const VerilogTokens tokens(text);
  const auto plain = [&](std::size_t i) {
    return std::string(tokens[i].substr(tokens[i][0] == '\\' ? 1 : 0));
  };
  for (const auto& [module, instance, items] : connections_in(tokens)) {
    for (const auto& [start, end] : items) {
      const std::string port =
          absl::StrCat(".", plain(instance), ".", tokens[start] == "." ? plain(start + 1) + "." : "");
      const std::size_t value = tokens[start] == "." ? start + 3 : start;
      const bool is_negative_number = tokens[value] == "-" && absl::ascii_isdigit(tokens[value + 1][0]) &&
                                      is_one_of(tokens[value + 2], {")", ","});
      if (tokens[start + 1] != "*" && !is_negative_number && depends_on_width(tokens, start, end) &&
          std::ranges::any_of(extended, [&](const std::string& one) { return absl::StrContains(one, port); }))
        tokens.refuse(
            "arithmetic on a port that is wider than its operands, whose carry Yosys drops (assign it to a "
            "wire of the port's width),",
            start);
    }
  }
}

/// Yosys passes a real number to an instance with six decimals.
void refuse_rounded_parameter(const std::string& warning) {
  // One that it prints as zero may have been small.
  const bool looks_exact = warning.ends_with("000 with string.") &&
                           !warning.ends_with(" 0.000000 with string.") &&
                           !warning.ends_with("-0.000000 with string.");
  if (absl::StrContains(warning, "Replacing floating point parameter") && !looks_exact)
    throw Unsupported(
        "a real parameter of an instance that is 0 or has more than three decimals, since Yosys rounds it");
}

}  // namespace

void refuse_warned_misreadings(std::string_view text, std::span<const std::string> warnings) {
  refuse_hierarchical_names(text, warnings);
  refuse_extended_ports(text, warnings);
  for (const std::string& warning : warnings) {
    refuse_rounded_parameter(warning);
    if (absl::StrContains(warning, "Complex async reset"))
      throw Unsupported("a register with an asynchronous set and reset, whose priority Yosys can change");
  }
}

}  // namespace hone::detail
