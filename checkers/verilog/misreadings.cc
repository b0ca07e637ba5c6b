#include "hone/checkers/verilog/misreadings.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <absl/strings/str_cat.h>

#include "hone/checkers/verilog/statements.h"

namespace hone::detail {
namespace {

using NameKind = VerilogDeclarations::Name::Kind;

/// The names that the statements from `start` to `end` assign to.
std::vector<std::size_t> assigned_between(const VerilogTokens& tokens, std::size_t start, std::size_t end) {
  std::vector<std::size_t> names;
  for (std::size_t i = start; i < std::min(end, tokens.size()); ++i) {
    if ((tokens[i] != "{" && !is_identifier(tokens[i])) || !is_assigned(tokens, i)) continue;
    for (std::size_t part = i; part < tokens.after(i);
         part = tokens[part] == "[" ? tokens.after(part) : part + 1)
      names.push_back(part);
  }
  return names;
}

/// Yosys takes any list without an edge for `@*`.
void refuse_incomplete_list(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                            std::size_t at) {
  const std::size_t body = tokens.after(at + 1);
  const auto reference_at = [&](std::size_t start) {
    std::string text;
    for (std::size_t i = start; i < end_of_reference(tokens, start); ++i) text += tokens[i];
    return text;
  };
  std::set<std::string, std::less<>> covered;
  for (std::size_t i = at + 1; i < body; ++i) {
    if (is_one_of(tokens[i], {"posedge", "negedge", "$global_clock"}) || (tokens[i] == "*" && body <= at + 4))
      return;
    if (is_identifier(tokens[i])) covered.insert(reference_at(i));
  }
  const std::size_t end = std::min(end_of_statement(tokens, body), tokens.size());
  for (const std::size_t name : assigned_between(tokens, body, end)) covered.emplace(tokens[name]);
  for (std::size_t i = body; i < end; ++i) {
    if (declarations.meaning_of(i).kind == NameKind::Signal && !declarations.is_being_declared(i) &&
        !covered.contains(tokens[i]) && !covered.contains(reference_at(i)))
      tokens.refuse(
          absl::StrCat("a sensitivity list without '", reference_at(i), "', which Yosys would add,"), at);
  }
}

/// Yosys folds a constant label in its own width, which may be less than that of the `case`.
void refuse_narrow_labels(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                          std::size_t keyword) {
  for (std::size_t item = tokens.after(keyword + 1); item < tokens.size() && tokens[item] != "endcase";) {
    const std::size_t colon =
        tokens[item] == "default" && tokens[item + 1] != ":" ? item : tokens.find(item, {":"});
    bool is_constant = true;
    bool has_carry = false;
    bool has_width = false;
    for (std::size_t i = item; i < colon; i = tokens[i] == "(" ? i + 1 : tokens.after(i)) {
      is_constant = is_constant && declarations.is_constant(i);
      has_carry = has_carry || is_one_of(tokens[i], {"<", "~", "+", "-", "*"});
      has_width = has_width || tokens[i][0] == '\'' || tokens[i] == "~";
    }
    if (is_constant && has_carry && has_width)
      tokens.refuse(
          "arithmetic on sized constants in the label of a 'case', which Yosys computes in too few bits,",
          item);
    item = end_of_statement(tokens, colon + 1);
  }
}

std::string_view name_of_subroutine(const VerilogTokens& tokens, std::size_t keyword) {
  return tokens[tokens.find(keyword, {"("}) - 1];
}

std::size_t end_of_subroutine(const VerilogTokens& tokens, std::size_t i) {
  while (i < tokens.size() && !is_one_of(tokens[i], {"endtask", "endfunction"})) ++i;
  return i;
}

/// For each task and function, the variables from outside it that it assigns to or loops over. A function may
/// only loop.
std::map<std::string_view, std::set<std::string_view>> outer_writes(const VerilogTokens& tokens,
                                                                    const VerilogDeclarations& declarations) {
  std::map<std::string_view, std::set<std::string_view>> writes;
  for (std::size_t start = 0; start < tokens.size(); ++start) {
    if (!is_one_of(tokens[start], {"task", "function"})) continue;
    const std::size_t end = end_of_subroutine(tokens, start);
    std::vector<std::size_t> assigned = assigned_between(tokens, start, end);
    for (std::size_t i = start; i < end; ++i) {
      if (tokens[i] == "for" && i + 2 < end) assigned.push_back(i + 2);
    }
    for (const std::size_t i : assigned) {
      const VerilogDeclarations::Name name = declarations.look_up(i);
      if (name.kind != NameKind::Signal || (name.declared_at > start && name.declared_at < end)) continue;
      if (tokens[start] == "function" && tokens[i - 2] != "for")
        tokens.refuse("a function with a side effect, which Yosys runs even where it is not called,", i);
      writes[name_of_subroutine(tokens, start)].insert(tokens[i]);
    }
  }
  return writes;
}

void refuse_changed_loop_variables(const VerilogTokens& tokens, const VerilogDeclarations& declarations) {
  constexpr const char* what = "an assignment to the variable of a loop, which Yosys ignores,";
  const auto writes = outer_writes(tokens, declarations);
  for (const auto& [variable, body, end] : declarations.loops()) {
    for (const std::size_t name : assigned_between(tokens, body, end)) {
      if (tokens[name] == tokens[variable]) tokens.refuse(what, name);
    }
    for (std::size_t i = body; i < std::min(end, tokens.size()); ++i) {
      const auto called = writes.find(tokens[i]);
      if (called != writes.end() && called->second.contains(tokens[variable]) && tokens[variable - 1] == "(")
        tokens.refuse(what, i);
    }
  }
}

}  // namespace

void refuse_misread_statements(const VerilogTokens& tokens, const VerilogDeclarations& declarations) {
  refuse_changed_loop_variables(tokens, declarations);
  for (std::size_t i = 0, subroutine_end = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "@" && tokens[i - 1] == "always") refuse_incomplete_list(tokens, declarations, i);
    if (is_one_of(tokens[i], {"case", "casez", "casex"})) refuse_narrow_labels(tokens, declarations, i);
    if (is_one_of(tokens[i], {"task", "function"})) subroutine_end = end_of_subroutine(tokens, i);
    if (tokens[i] == "inout" && i < subroutine_end)
      tokens.refuse("an 'inout' argument, which Yosys does not copy back,", i);
  }
}

std::map<std::string_view, bool> subroutines_of(const VerilogTokens& tokens) {
  std::map<std::string_view, bool> names;
  for (std::size_t start = 0; start < tokens.size(); ++start) {
    if (!is_one_of(tokens[start], {"task", "function"})) continue;
    bool& has_outputs = names[name_of_subroutine(tokens, start)];
    for (std::size_t i = start, end = end_of_subroutine(tokens, start); i < end; ++i)
      has_outputs = has_outputs || tokens[i] == "output";
  }
  return names;
}

}  // namespace hone::detail
