#include "hone/checkers/verilog/declarations.h"

#include <algorithm>

namespace hone::detail {

VerilogDeclarations::VerilogDeclarations(const VerilogTokens& tokens) : tokens_(tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (is_one_of(token, {"endmodule", "endinterface", "endpackage"})) ends_of_modules_.push_back(i);
    if (is_one_of(token, {"struct", "union"}))
      end_of_struct_ = std::max(end_of_struct_, tokens.after(tokens.find(i, {"{"})));
    if (token == "typedef") read_typedef(i);
    if (token == "task") read_task(i);
    // A brace ends an enumeration or a struct, if a name follows it.
    if (is_type(i) || token == "}") read_declaration(i);
  }
}

std::size_t VerilogDeclarations::dimensions_of(std::size_t index) const {
  const auto in = [](const auto& arrays, const auto& name) {
    const auto found = arrays.find(name);
    return found == arrays.end() ? 0 : found->second;
  };
  return tokens_[index - 1] == "." ? in(signals_anywhere_, tokens_[index]) : in(signals_, scoped(index));
}

VerilogDeclarations::ScopedName VerilogDeclarations::scoped(std::size_t index) const {
  return {std::ranges::lower_bound(ends_of_modules_, index) - ends_of_modules_.begin(), tokens_[index]};
}

bool VerilogDeclarations::is_type(std::size_t index) const {
  return (types_.contains(tokens_[index]) && !declared_.contains(index)) ||
         is_one_of(tokens_[index],
                   {"reg",     "wire",  "logic", "bit",    "integer",  "int",   "byte",  "shortint",
                    "longint", "time",  "real",  "tri",    "wand",     "wor",   "uwire", "input",
                    "output",  "inout", "var",   "signed", "unsigned", "genvar"});
}

std::size_t VerilogDeclarations::skip_dimensions(std::size_t& index) const {
  std::size_t count = 0;
  for (; tokens_[index] == "["; index = tokens_.after(index)) ++count;
  return count;
}

void VerilogDeclarations::read_declaration(std::size_t type) {
  const auto named = types_.find(tokens_[type]);
  Dimensions common = named != types_.end() ? named->second : Dimensions{0, tokens_[type] == "}" ? 1U : 0U};
  std::size_t next = type + 1;
  common.packed += skip_dimensions(next);
  if (tokens_[next] == "#") next = tokens_.after(next + 1);
  // A name may hide a type, but a type is followed by more than dimensions.
  while (is_identifier(tokens_[next])) {
    const std::size_t name = next++;
    const std::size_t unpacked = skip_dimensions(next);
    if (!is_one_of(tokens_[next], {",", ";", "=", ")"})) return;
    if (tokens_[type] == "genvar") {
      genvars_.insert(scoped(name));
    } else {
      declare(name, {common.unpacked + unpacked, common.packed});
    }
    next = tokens_.find(next, {","});
    if (tokens_[next++] != ",") return;
  }
}

void VerilogDeclarations::declare(std::size_t name, Dimensions dimensions) {
  declared_.insert(name);
  if (name == name_of_typedef_) {
    types_[tokens_[name]] = dimensions;
  } else if (name < end_of_struct_) {
    members_.insert(tokens_[name]);
  } else {
    // Yosys keeps within a single packed dimension by itself.
    const std::size_t count = dimensions.unpacked + (dimensions.packed > 1 ? dimensions.packed : 0);
    for (std::size_t* known : {&signals_[scoped(name)], &signals_anywhere_[tokens_[name]]})
      *known = std::max(*known, count);
  }
}

void VerilogDeclarations::read_typedef(std::size_t keyword) {
  for (std::size_t i = keyword; tokens_[i] != ";"; i = tokens_.after(i)) {
    if (is_identifier(tokens_[i])) name_of_typedef_ = i;
  }
}

void VerilogDeclarations::read_task(std::size_t keyword) {
  const std::string_view name = tokens_[tokens_.find(keyword, {"("}) - 1];
  for (std::size_t i = keyword; i < tokens_.size() && tokens_[i] != "endtask"; ++i) {
    if (is_one_of(tokens_[i], {"output", "inout"})) writing_tasks_.insert(name);
  }
}

}  // namespace hone::detail
