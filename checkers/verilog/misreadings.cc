#include "hone/checkers/verilog/misreadings.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "hone/checkers/verilog/instances.h"
#include "hone/checkers/verilog/lost_carries.h"
#include "hone/checkers/verilog/stale_reads.h"
#include "hone/checkers/verilog/statements.h"

namespace hone::detail {
namespace {

using NameKind = VerilogDeclarations::Name::Kind;

/// To Yosys, an `x` or a `z` in a `case` matches anything or nothing, whatever kind of `case` it is.
void refuse_unknown_digits(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                           std::size_t keyword) {
  const auto check = [&](TokenRange range, bool may_have_x, bool may_have_z) {
    for (std::size_t i = range.start; i < range.end; ++i) {
      const VerilogDeclarations::Traits traits = declarations.traits_of(i);
      if ((traits.has_x && !may_have_x) || (traits.has_z && !may_have_z))
        tokens.refuse("a comparison with x or z in a 'case'", i);
    }
  };
  check({keyword + 1, tokens.after(keyword + 1)}, false, false);
  for (const TokenRange label : labels_of_case(tokens, keyword))
    check(label, tokens[keyword] == "casex", tokens[keyword] != "case");
}

/// Where the arguments are constants, Yosys runs a function itself, and counts from the wrong end of such a
/// range.
void refuse_rising_parts(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                         const VerilogSubroutines::Subroutine& function) {
  for (std::size_t i = function.name; i < function.end; ++i) {
    if (tokens[i + 1] != "[" || tokens[tokens.find(i + 2, {":"})] != ":") continue;
    const VerilogDeclarations::Name name = declarations.look_up(i);
    if (!name.is_shifted || name.declared_at < function.name || name.declared_at >= i) continue;
    if (const auto range = declarations.range_of(name.declared_at);
        range && is_one_of(tokens[*range + 1], {"0", "1"}))
      tokens.refuse("a part-select in a variable of a function whose range rises, which Yosys misreads,", i);
  }
}

/// When it runs a function itself, it also takes a wildcard for an ordinary digit.
void refuse_constant_matching(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                              const VerilogSubroutines& subroutines, std::size_t call) {
  for (std::size_t i = call + 1; i < tokens.after(call + 1); ++i) {
    if (is_identifier(tokens[i]) && !declarations.is_constant(i) && !subroutines.is_call(i)) return;
  }
  for (const VerilogSubroutines::Subroutine* called : subroutines.reached_by(call)) {
    if (called->has_wildcards)
      tokens.refuse("a function with 'casez' or 'casex' that is given only constants, which Yosys misreads,",
                    call);
  }
}

/// Yosys takes it for a continuous assignment, as on a wire.
void refuse_changing_initialiser(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                                 std::size_t keyword) {
  for (std::size_t i = keyword, end = tokens.find(keyword, {}); i < end; i = tokens.after(i)) {
    if (tokens[i] != "=") continue;
    for (std::size_t part = i, last = std::min(tokens.find(i, {","}), tokens.size()); part < last; ++part) {
      if (is_size_query(tokens[part])) part = tokens.after(part + 1) - 1;
      if (part >= last) break;
      if (declarations.meaning_of(part).kind == NameKind::Signal)
        tokens.refuse("a signal in the initial value of a variable, which Yosys takes for a wire,", part);
    }
  }
}

/// Yosys loads a file before all that an `initial` block assigns.
void refuse_late_loads(const VerilogTokens& tokens, std::size_t keyword) {
  std::set<std::string_view> assigned;
  for (std::size_t i = keyword, end = std::min(end_of_statement(tokens, keyword + 1), tokens.size()); i < end;
       ++i) {
    if (is_identifier(tokens[i]) && is_assigned(tokens, i)) assigned.insert(tokens[i]);
    if (tokens[i].starts_with("$readmem") && assigned.contains(tokens[tokens.find(i + 2, {","}) + 1]))
      tokens.refuse("loading a file into a memory that the block has assigned to, where Yosys swaps the two,",
                    i);
  }
}

/// For each task and function, the variables from outside it that it assigns to or loops over. A function may
/// only loop.
std::map<std::string_view, std::set<std::string_view>> outer_writes(const VerilogTokens& tokens,
                                                                    const VerilogDeclarations& declarations,
                                                                    const VerilogSubroutines& subroutines) {
  std::map<std::string_view, std::set<std::string_view>> writes;
  for (const VerilogSubroutines::Subroutine& subroutine : subroutines.all()) {
    const std::size_t start = subroutine.keyword;
    const std::size_t end = subroutine.end;
    std::vector<std::size_t> assigned = assigned_between(tokens, start, end);
    for (std::size_t i = start; i < end; ++i) {
      if (tokens[start] == "function" && is_one_of(tokens[i], {"assert", "assume", "cover"}))
        tokens.refuse("a check in a function, which Yosys makes even where that is not called,", i);
      if (tokens[i] == "for" && i + 2 < end) assigned.push_back(i + 2);
    }
    for (const std::size_t i : assigned) {
      const VerilogDeclarations::Name name = declarations.look_up(i);
      if (name.kind != NameKind::Signal || (name.declared_at > start && name.declared_at < end)) continue;
      if (tokens[start] == "function" && tokens[i - 2] != "for")
        tokens.refuse("a function with a side effect, which Yosys runs even where it is not called,", i);
      writes[tokens[subroutine.name]].insert(tokens[i]);
    }
  }
  return writes;
}

void refuse_changed_loop_variables(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                                   const VerilogSubroutines& subroutines) {
  constexpr const char* what = "an assignment to the variable of a loop, which Yosys ignores,";
  const auto writes = outer_writes(tokens, declarations, subroutines);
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

void refuse_misread_statements(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                               const VerilogSubroutines& subroutines) {
  refuse_changed_loop_variables(tokens, declarations, subroutines);
  refuse_stale_reads(tokens, declarations, subroutines);
  refuse_narrow_constants(tokens, declarations, subroutines);
  for (const VerilogSubroutines::Subroutine& subroutine : subroutines.all())
    refuse_rising_parts(tokens, declarations, subroutine);
  refuse_unnamed_interfaces(tokens);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_case(tokens[i])) refuse_unknown_digits(tokens, declarations, i);
    if (tokens[i] == "signed" && tokens[i + 2] == "=" &&
        is_one_of(tokens[i - 1], {"parameter", "localparam"}) && declarations.traits_of(i + 1).is_sized)
      tokens.refuse("a signed parameter without a range, whose sign Yosys drops,", i);
    if (tokens[i][0] == '"' && tokens[i].find("\\x") != std::string_view::npos)
      tokens.refuse("'\\x' in a string, which Yosys takes for a letter,", i);
    if (tokens[i] == "initial") refuse_late_loads(tokens, i);
    if (subroutines.is_call(i)) refuse_constant_matching(tokens, declarations, subroutines, i);
    if (declarations.begins_variables(i)) refuse_changing_initialiser(tokens, declarations, i);
  }
}

}  // namespace hone::detail
