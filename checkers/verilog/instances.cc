#include "hone/checkers/verilog/instances.h"

#include <map>
#include <string_view>

namespace hone::detail {

std::vector<Connections> connections_in(const VerilogTokens& tokens) {
  std::map<std::string_view, std::size_t> modules;
  for (std::size_t i = 0; i + 1 < tokens.size(); i = tokens.after(i)) {
    if (is_one_of(tokens[i], {"module", "interface"})) modules.emplace(tokens[i + 1], i + 1);
  }
  std::vector<Connections> all;
  for (std::size_t i = 0; i < tokens.size(); i = tokens.after(i)) {
    const auto module = modules.find(tokens[i]);
    if (module == modules.end() || is_one_of(tokens[i - 1], {"module", "interface", ":"}) ||
        (tokens[i + 1] != "#" && (!is_identifier(tokens[i + 1]) || tokens[i + 2] != "(")))
      continue;
    for (; i < tokens.size() && tokens[i] != ";"; i = tokens.after(i)) {
      if (tokens[i] == "(") all.push_back({module->second, i - 1, items_within(tokens, i)});
    }
    if (i >= tokens.size()) break;
  }
  return all;
}

void refuse_unnamed_interfaces(const VerilogTokens& tokens) {
  const std::vector<Connections> all = connections_in(tokens);
  std::set<std::string_view> interfaces;
  for (const Connections& list : all) {
    if (tokens[list.module - 1] == "interface") interfaces.insert(tokens[list.instance]);
  }
  for (const Connections& list : all) {
    for (const auto& [start, end] : list.items) {
      if (end == start + 1 && interfaces.contains(tokens[start]))
        tokens.refuse("an interface that is connected by position, which Yosys leaves open,", start);
    }
  }
}

std::set<std::size_t> ones_for_parameters(const VerilogTokens& tokens,
                                          const VerilogDeclarations& declarations) {
  std::set<std::size_t> ones;
  for (const auto& [module, instance, items] : connections_in(tokens)) {
    for (const auto& [start, end] : tokens[instance] == "#" ? items : std::vector<TokenRange>()) {
      std::size_t value = tokens[start] == "." ? start + 2 : start;
      while (tokens[value] == "(") ++value;
      if (tokens[value] != "'1" || !is_one_of(tokens[value + 1], {")", ","})) continue;
      const VerilogDeclarations::Name parameter = declarations.look_up_at(tokens[start + 1], module);
      if (tokens[start] != "." || parameter.kind != VerilogDeclarations::Name::Kind::Constant ||
          (!parameter.traits.is_integer && !declarations.range_of(parameter.declared_at)))
        tokens.refuse(
            "'1 for a parameter that is given by position or has no range, which Yosys takes for 1,", value);
      ones.insert(value);
    }
  }
  return ones;
}

}  // namespace hone::detail
