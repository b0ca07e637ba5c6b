#include "hone/checkers/verilog/declarations.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/verilog/statements.h"

namespace hone::detail {

VerilogDeclarations::VerilogDeclarations(const VerilogTokens& tokens)
    : tokens_(tokens), is_loop_variable_(tokens.size()), is_in_head_of_loop_(tokens.size()) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    enter_or_leave(i);
    if (is_one_of(token, {"struct", "union"}))
      ends_of_structs_.insert(tokens.after(tokens.find(i, {"{"})) - 1);
    if (is_one_of(token, {"parameter", "localparam", "genvar"})) end_of_constants_ = tokens.find(i, {});
    if (token == "typedef") read_typedef(i);
    if (token == "for") read_loop(i);
    if (token == "enum") read_enumerators(tokens.find(i, {"{"}));
    // A brace ends an enumeration or a struct, if a name follows it.
    if (is_type(i) || token == "}") read_declaration(i);
  }
}

void VerilogDeclarations::enter_or_leave(std::size_t index) {
  const std::string_view token = tokens_[index];
  // Among ports, `interface` stands for any interface.
  const bool is_module = scope_ == 0 && is_one_of(token, {"module", "interface", "package"});
  if (is_module) kind_of_module_ = token;
  // The label of a block hides what is declared further out.
  if (token == "begin" && tokens_[index + 1] == ":") scopes_[scope_].names.try_emplace(tokens_[index + 2]);
  if (is_module || is_one_of(token, {"function", "task", "begin"})) {
    scopes_.push_back({scope_, is_module ? scopes_.size() : scopes_[scope_].module});
    scope_ = scopes_.size() - 1;
  }
  scope_of_.push_back(scope_);
  if (is_one_of(token, {"endfunction", "endtask", "end"})) scope_ = scopes_[scope_].parent;
  if (is_one_of(token, {"endmodule", "endinterface", "endpackage"})) scope_ = 0;
}

VerilogDeclarations::Name VerilogDeclarations::in_a_package(std::string_view name) const {
  const auto found = constants_of_packages_.find(name);
  return found != constants_of_packages_.end() ? found->second : Name();
}

VerilogDeclarations::Name VerilogDeclarations::look_up(std::string_view name, std::size_t scope) const {
  for (;; scope = scopes_[scope].parent) {
    const auto found = scopes_[scope].names.find(name);
    if (found != scopes_[scope].names.end()) return found->second;
    if (scope == 0) return in_a_package(name);
  }
}

bool VerilogDeclarations::means_the_same_at(std::size_t name, std::size_t place) const {
  if (tokens_[name + 1] == "::" || tokens_[name - 1] == "::") return true;
  return are_in_one_module(name, place) &&
         look_up(name).declared_at == look_up_at(tokens_[name], place).declared_at;
}

std::optional<std::string> VerilogDeclarations::width_at(std::size_t name, std::size_t place) const {
  const std::optional<std::size_t> open = range_of(name);
  if (!open) return std::nullopt;
  const std::size_t colon = tokens_.find(*open + 1, {":"});
  const std::size_t close = tokens_.after(*open) - 1;
  for (std::size_t i = *open; i < close; ++i) {
    if (is_identifier(tokens_[i]) && !means_the_same_at(i, place)) return std::nullopt;
  }
  const std::string difference = absl::StrCat("$signed(0 + (", tokens_.text_between(*open + 1, colon),
                                              ") - (", tokens_.text_between(colon + 1, close), "))");
  return absl::StrCat("(", difference, " < 0 ? 1 - ", difference, " : 1 + ", difference, ")");
}

VerilogDeclarations::Traits VerilogDeclarations::traits_of(std::size_t index) const {
  const std::string_view token = tokens_[index];
  if (is_identifier(token)) return meaning_of(index).traits;
  if (token == "{") return {.is_sized = true};
  if (token[0] != '\'' || token.size() == 1) {
    const bool is_size = tokens_[index + 1][0] == '\'';
    return {.is_sized = is_size, .is_integer = absl::ascii_isdigit(token[0]) && !is_size};
  }
  return {.is_sized = true,
          .has_x = token.find_first_of("xX") != std::string_view::npos,
          .has_z = token.find_first_of("zZ?") != std::string_view::npos};
}

VerilogDeclarations::Traits VerilogDeclarations::traits_of_value(std::size_t name, const Type& type) const {
  const bool is_integer = type.is_integer;
  Traits traits{.is_sized =
                    type.packed > 0 || is_one_of(tokens_[name - 1], {"bit", "logic", "byte", "shortint"})};
  for (std::size_t i = name + 1, end = tokens_.find(name, {","}); i < end; ++i) {
    // What a later token means is not known yet, unless it is a plain name.
    const Traits part = is_identifier(tokens_[i]) ? look_up(tokens_[i], scope_).traits : traits_of(i);
    traits = {traits.is_sized || (part.is_sized && !is_integer), false, traits.has_x || part.has_x,
              traits.has_z || part.has_z};
  }
  traits.is_integer = is_integer;
  return traits;
}

VerilogDeclarations::Name VerilogDeclarations::meaning_of(std::size_t index) const {
  if (is_loop_variable_[index]) return {Name::Kind::LoopVariable};
  if (tokens_[index + 1] == "::") return {};
  if (tokens_[index - 1] == "::") return in_a_package(tokens_[index]);
  if (tokens_[index - 1] != ".") return look_up(index);
  std::size_t owner = index - 2;
  while (tokens_[owner] == "]") owner = tokens_.opening(owner) - 1;
  // Otherwise it names a port of an instance.
  if (!is_identifier(tokens_[owner])) return {};
  if (meaning_of(owner).kind != Name::Kind::Unknown) {
    Name member = members_.contains(tokens_[index]) ? members_.at(tokens_[index]) : Name();
    member.kind = Name::Kind::Member;
    return member;
  }
  for (const std::size_t scope : {scopes_[scope_of_[index]].module, std::size_t{0}}) {
    const auto found = scopes_[scope].within_blocks.find(tokens_[index]);
    if (found != scopes_[scope].within_blocks.end()) return found->second;
  }
  return {};
}

bool VerilogDeclarations::is_constant(std::size_t index) const {
  if (tokens_[index][0] == '$') return tokens_[index] == "$clog2";
  if (!is_identifier(tokens_[index]) || tokens_[index + 1] == "::") return true;
  const Name::Kind kind = meaning_of(index).kind;
  return kind == Name::Kind::Constant || kind == Name::Kind::LoopVariable;
}

bool VerilogDeclarations::begins_variables(std::size_t index) const {
  return !tokens_.is_within_brackets(index) && !is_type(index - 1) && tokens_[index - 1] != "::" &&
         ((types_.contains(tokens_[index]) && !declared_.contains(index)) ||
          is_one_of(tokens_[index],
                    {"reg", "logic", "bit", "integer", "int", "byte", "shortint", "longint", "var"}));
}

bool VerilogDeclarations::has_shifted_range(std::size_t index) const {
  for (; tokens_[index] == "["; index = tokens_.after(index)) {
    const std::size_t end = tokens_.after(index);
    if (tokens_[end - 2] != "0" || tokens_[end - 3] != ":") return true;
  }
  return false;
}

bool VerilogDeclarations::is_type(std::size_t index) const {
  return (types_.contains(tokens_[index]) && !declared_.contains(index)) ||
         is_one_of(tokens_[index],
                   {"reg",     "wire",  "logic", "bit",    "integer",  "int",    "byte",      "shortint",
                    "longint", "time",  "real",  "tri",    "wand",     "wor",    "uwire",     "input",
                    "output",  "inout", "var",   "signed", "unsigned", "genvar", "parameter", "localparam"});
}

std::size_t VerilogDeclarations::skip_dimensions(std::size_t& index) const {
  std::size_t count = 0;
  for (; tokens_[index] == "["; index = tokens_.after(index)) ++count;
  return count;
}

VerilogDeclarations::Type VerilogDeclarations::read_type(const Type& base, std::size_t& index) const {
  const std::size_t last = index++;
  const std::size_t packed = skip_dimensions(index);
  const std::string_view word = tokens_[is_one_of(tokens_[last], {"signed", "unsigned"}) ? last - 1 : last];
  Type type = base;
  type.packed += packed;
  type.is_shifted = base.is_shifted || has_shifted_range(last + 1);
  if (packed > 0) type.range = packed == 1 ? std::optional(last + 1) : std::nullopt;
  type.is_signed =
      base.is_signed || is_one_of(tokens_[last], {"signed", "int", "integer", "byte", "shortint", "longint"});
  type.is_integer = base.is_integer || is_one_of(word, {"int", "integer"});
  return type;
}

void VerilogDeclarations::read_declaration(std::size_t first) {
  const auto named = types_.find(tokens_[first]);
  const bool is_own_type = named != types_.end() || tokens_[first] == "}";
  const Type base = named != types_.end() ? named->second
                                          : Type{0, is_own_type ? 1U : 0U, ends_of_structs_.contains(first)};
  std::size_t next = first;
  Type type = read_type(base, next);
  if (tokens_[next] == "#") next = tokens_.after(next + 1);
  // A name may hide a type, but a type is followed by more than dimensions.
  while (is_identifier(tokens_[next])) {
    const std::size_t name = next++;
    const std::size_t unpacked = skip_dimensions(next);
    if (!is_one_of(tokens_[next], {",", ";", "=", ")"})) return;
    if (is_own_type && (type.packed > base.packed || (unpacked > 0 && (base.is_struct || base.unpacked > 0))))
      tokens_.refuse(
          "an array of structs, of a type that is an array, or with packed dimensions after the name of a "
          "type, which Yosys misreads,",
          name);
    if (ends_of_structs_.upper_bound(name) == ends_of_structs_.end()) {
      type.unpacked = base.unpacked + unpacked;
      declare(name, type, name < end_of_constants_);
    } else {
      declared_.try_emplace(name);
      Name& member = members_[tokens_[name]];
      member.is_shifted = member.is_shifted || type.is_shifted || unpacked > 0;
      member.is_signed = member.is_signed || type.is_signed;
    }
    next = tokens_.find(next, {","});
    if (tokens_[next++] != ",") return;
  }
}

void VerilogDeclarations::declare(std::size_t name, Type type, bool is_constant) {
  declared_[name] = type.unpacked == 0 ? type.range : std::nullopt;
  if (name == name_of_typedef_) {
    types_[tokens_[name]] = type;
    return;
  }
  // Yosys keeps within a single packed dimension by itself.
  const std::size_t dimensions = is_constant ? 0 : type.unpacked + (type.packed > 1 ? type.packed : 0);
  const Traits traits = is_constant ? traits_of_value(name, type) : Traits();
  const bool is_in_interface = kind_of_module_ == "interface";
  // A port can be declared twice, and blocks can use one name.
  const auto add_to = [&](std::map<std::string_view, Name>& names) {
    Name& known = names[tokens_[name]];
    known = {is_constant && known.kind != Name::Kind::Signal ? Name::Kind::Constant : Name::Kind::Signal,
             std::max(known.dimensions, dimensions),
             name,
             known.is_shifted || type.is_shifted,
             traits,
             known.is_signed || type.is_signed,
             is_in_interface,
             type.is_integer};
  };
  add_to(scopes_[scope_].names);
  const std::size_t module = scopes_[scope_].module;

  if (is_in_interface || scope_ != module) add_to(scopes_[is_in_interface ? 0 : module].within_blocks);
  if (is_constant && scope_ == module && kind_of_module_ == "package") add_to(constants_of_packages_);
}

void VerilogDeclarations::read_enumerators(std::size_t open) {
  if (tokens_[open] != "{") return;
  for (const TokenRange item : items_within(tokens_, open)) {
    if (is_identifier(tokens_[item.start]))
      declare(item.start, {.packed = tokens_[open - 1] == "]" ? 1U : 0U}, true);
  }
}

void VerilogDeclarations::read_typedef(std::size_t keyword) {
  for (std::size_t i = keyword; tokens_[i] != ";"; i = tokens_.after(i)) {
    if (is_identifier(tokens_[i])) name_of_typedef_ = i;
  }
}

void VerilogDeclarations::read_loop(std::size_t keyword) {
  const std::size_t body = tokens_.after(keyword + 1);
  const Loop& loop =
      loops_.emplace_back(Loop{tokens_.find(keyword + 2, {"="}) - 1, body, end_of_statement(tokens_, body)});
  for (std::size_t i = keyword; i < std::min(loop.end, tokens_.size()); ++i) {
    if (tokens_[i] == tokens_[loop.variable] && tokens_[i - 1] != ".") is_loop_variable_[i] = true;
    is_in_head_of_loop_[i] = i < body;
  }
}

}  // namespace hone::detail
