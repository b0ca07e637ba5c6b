#include "hone/checkers/verilog/rewriting.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "hone/checkers/verilog/instances.h"
#include "hone/checkers/verilog/lost_carries.h"
#include "hone/checkers/verilog/misreadings.h"
#include "hone/checkers/verilog/statements.h"

namespace hone::detail {
namespace {

/// Each level of indices multiplies the text.
constexpr std::size_t kLongestRewrittenIndex = 1 << 18;
constexpr int kDeepestRewriting = 100;

std::string in_one_line(const std::string& text) { return absl::StrReplaceAll(text, {{"\n", " "}}); }

/// The same number with a signed type, so that Yosys does not wrap what it subtracts from it.
std::string as_signed(const std::string& index) {
  const std::string copy = in_one_line(index);
  return absl::StrCat("((", index, ") < 1'sb0 ? $signed(", copy, ") : $signed({1'b0, ", copy, "}))");
}

std::string is_in_range(const std::string& index, const std::string& array, std::size_t dimension) {
  const std::string low = absl::StrCat("$low(", array, " , ", dimension, ")");
  const std::string high = absl::StrCat("$high(", array, " , ", dimension, ")");
  return in_one_line(
      absl::StrCat("$unsigned(", as_signed(index), " - ", low, ") <= $unsigned(", high, " - ", low, ")"));
}

/// The size for a number such as `'hffff_ffff`, whose top bit Yosys would take for a sign. Empty for others.
std::string missing_size(std::string_view number) {
  constexpr std::size_t bits_of_an_integer = 32;
  if (number.size() < 3 || number[0] != '\'' || number.find_first_of("sSxXzZ?") != std::string_view::npos)
    return "";
  std::string digits = absl::StrReplaceAll(std::string(number.substr(2)), {{"_", ""}, {" ", ""}, {"\t", ""}});
  digits.erase(0, digits.find_first_not_of('0'));
  const char base = absl::ascii_tolower(number[1]);
  std::uint32_t word = 0;
  const std::size_t bits = base == 'd' && absl::SimpleAtoi(digits, &word)
                               ? std::bit_width(word)
                               : digits.size() * (base == 'b'   ? 1
                                                  : base == 'o' ? 3
                                                                : 4);
  return bits < bits_of_an_integer ? "" : absl::StrCat(" ", bits);
}

class DesignRewriter {
 public:
  explicit DesignRewriter(std::string_view text)
      : tokens_(text),
        declarations_(tokens_),
        subroutines_(tokens_, declarations_),
        ones_for_parameters_(ones_for_parameters(tokens_, declarations_)) {
    refuse_misread_statements(tokens_, declarations_, subroutines_);
  }

  std::string run() { return rewrite(0, tokens_.size()); }

 private:
  using Kind = VerilogDeclarations::Name::Kind;

  /// A name with its selects and members.
  struct Reference {
    std::size_t end;
    bool is_target;  ///< Of a procedural assignment.
    std::string text = {};
    std::vector<std::string> conditions = {};  ///< Under which it names an element.
    std::string width = {};  ///< Of a last part-select, if Yosys would forget it in a write.
    bool is_computed = false;
    bool is_part_of_signed_member = false;  ///< Yosys would give it the sign of the whole.
  };

  bool is_hint(std::size_t i) const {
    return is_one_of(tokens_[i], {"unique", "unique0", "priority"}) &&
           (is_case(tokens_[i + 1]) || tokens_[i + 1] == "if");
  }

  /// A comment can be a hint too.
  std::string gap_before(std::size_t i) const {
    return absl::StrReplaceAll(std::string(tokens_.gap_before(i)),
                               {{"full_case", "full-case"}, {"parallel_case", "parallel-case"}});
  }

  /// There, Yosys takes `'1` for one bit when it folds constants.
  bool is_folded(std::size_t i) const {
    const auto is_operator = [&](std::size_t k) {
      return is_one_of(tokens_[k], {"^", "&", "|", "+", "-", "*", "/", "%", "<", ">"});
    };
    std::size_t before = i - 1;
    std::size_t after = i + 1;
    for (; tokens_[before] == "(" && tokens_[after] == ")"; --before) ++after;
    return is_operator(before) || is_operator(after) || is_one_of(tokens_[after], {"=", "!"}) ||
           is_one_of(tokens_[before], {"=", "?", "~", "return"}) || tokens_.is_colon_of_choice(before);
  }

  bool is_unrolled(std::size_t i) const {
    return declarations_.meaning_of(i).kind == Kind::LoopVariable &&
           declarations_.look_up(i).kind == Kind::Signal && !is_one_of(tokens_[i + 1], {"[", "'"}) &&
           !declarations_.is_in_head_of_loop(i);
  }

  /// For the variable of a loop, Yosys puts an `int`, whatever its type.
  std::string in_its_own_type(std::size_t i) const {
    const VerilogDeclarations::Name variable = declarations_.look_up(i);
    const std::string name = absl::StrCat(std::string(tokens_[i]), " ");
    if (variable.is_integer) return variable.is_signed ? name : "{" + name + "}";
    const std::optional<std::string> width = declarations_.width_at(variable.declared_at, i);
    if (!width) tokens_.refuse("the variable of a loop that is no integer and has no plain range", i);
    return absl::StrCat(variable.is_signed ? "$signed" : "", "(", name, "[", in_one_line(*width), " - 1:0])");
  }

  std::string rewritten_token(std::size_t i) const {
    if (is_hint(i)) return "";
    // A `case` without a match keeps the old value, which Yosys refuses in `always_comb`.
    if (tokens_[i] == "always_comb") return "always @*";
    // Without the colon, Yosys passes over the items that follow.
    if (tokens_[i] == "default" && !is_one_of(tokens_[i + 1], {":", "clocking", "disable"}))
      return "default:";
    if (tokens_[i][0] == '\'' && !absl::ascii_isdigit(tokens_[i - 1][0]) && tokens_[i] != "'1")
      return missing_size(tokens_[i]).append(tokens_[i]);
    if (ones_for_parameters_.contains(i)) return "1'sb1";
    if (tokens_[i] == "'1" && is_folded(i)) return "(~1'b0)";
    // Yosys would make it unsigned.
    if (tokens_[i] == "enum" && tokens_[i + 1] == "{") return "enum int";
    if (is_unrolled(i)) return in_its_own_type(i);
    const bool is_attribute =
        is_one_of(tokens_[i], {"full_case", "parallel_case"}) && tokens_[tokens_.find(i, {}) - 1] == "*";
    return absl::StrCat(is_attribute ? "hone_" : "", std::string(tokens_[i]));
  }

  bool is_constant(std::size_t start, std::size_t end) const {
    for (std::size_t i = start; i < end; ++i) {
      if (!declarations_.is_constant(i)) return false;
    }
    return true;
  }

  /// A cast can also be to a type.
  bool begins_width(std::size_t i) const {
    return tokens_[i][0] == '$' || tokens_[i] == "(" || absl::ascii_isdigit(tokens_[i][0]) ||
           declarations_.meaning_of(tokens_[i + 1] == "::" && i + 2 < tokens_.size() ? i + 2 : i).kind ==
               Kind::Constant;
  }

  /// The value in at least that many bits, which Yosys forgets in a cast, a call and a write to a
  /// part-select.
  std::string widened(std::size_t start, std::size_t end, const std::string& width) {
    std::size_t bare = start;
    while (tokens_[bare] == "(" && tokens_.after(bare) == end - (bare - start)) ++bare;
    if (tokens_[bare].size() == 2 && tokens_[bare][0] == '\'' && 2 * (bare - start) + 1 == end - start)
      return absl::StrCat("{(", in_one_line(width), "){", tokens_.text_between(start, bare), gap_before(bare),
                          "1'b", std::string(tokens_[bare].substr(1)), tokens_.text_between(bare + 1, end),
                          gap_before(end), "}}");
    return absl::StrCat("((", rewrite(start, end), ") | $signed({(", in_one_line(width), "){1'b0}}))");
  }

  /// Of an index, which the rewriting is going to repeat.
  std::string rewrite_index(std::size_t start, std::size_t end) {
    std::string index = rewrite(start, end);
    if (index.size() > kLongestRewrittenIndex) tokens_.refuse("an index that nests this deep", start);
    return index;
  }

  void add_select(Reference& reference, std::size_t open, bool is_in_word) {
    const std::size_t close = tokens_.after(open) - 1;
    const std::size_t colon = tokens_.find(open + 1, {":"});
    if (tokens_[colon] != ":") {
      absl::StrAppend(&reference.text, "[", rewrite(open + 1, close), "]");
      return;
    }
    const bool is_indexed = is_one_of(tokens_[colon - 1], {"+", "-"}) && tokens_.gap_before(colon).empty();
    const std::string sign(is_indexed ? tokens_[colon - 1] : "");
    const std::size_t end_of_base = colon - sign.size();
    const bool is_computed = !sign.empty() && !is_constant(open + 1, end_of_base);
    // Yosys takes no signed base in a write to a word of a memory. Counting upwards, it needs none.
    const bool writes_word = is_in_word && reference.is_target;
    if (writes_word && is_computed && sign == "-")
      tokens_.refuse("a write to a word of an array by '-:' with a computed index, which Yosys can lose,",
                     open);
    const std::string left = rewrite_index(open + 1, end_of_base);
    const std::string right = rewrite(colon + 1, close);
    if (is_computed || is_in_word)
      reference.width = sign.empty() ? absl::StrCat("(", left, ") - (", right, ") + 1") : right;
    absl::StrAppend(&reference.text, "[", is_computed && !writes_word ? as_signed(left) : left, sign, ":",
                    right, "]");
  }

  /// Nothing tells how far a member reaches, so its index cannot be compared with that.
  void refuse_misread_select(const VerilogDeclarations::Name& meaning, std::size_t dimension,
                             std::size_t open) const {
    if (meaning.is_shifted &&
        (meaning.kind == Kind::Member || (meaning.dimensions > 0 && dimension > meaning.dimensions)))
      tokens_.refuse(
          "a select in a member of a struct or in a word of an array whose range does not end in 0, which "
          "Yosys misreads,",
          open);
    for (std::size_t i = open + 1; meaning.kind == Kind::Member && i + 1 < tokens_.after(open); ++i) {
      if (!declarations_.is_constant(i) || declarations_.meaning_of(i).kind == Kind::LoopVariable)
        tokens_.refuse("a variable index in a member of a struct, which Yosys lets run into the next,", i);
    }
  }

  /// Adds the name at the end of the reference, with the selects that follow it.
  void extend(Reference& reference) {
    const std::size_t name = reference.end++;
    reference.text += rewritten_token(name);
    const std::string array = reference.text;
    const VerilogDeclarations::Name meaning =
        declarations_.is_being_declared(name) ? VerilogDeclarations::Name() : declarations_.meaning_of(name);

    const bool has_select = tokens_[reference.end] == "[";
    reference.is_part_of_signed_member = meaning.kind == Kind::Member && meaning.is_signed && has_select;
    if (meaning.kind == Kind::Signal && meaning.is_in_interface && meaning.is_signed &&
        tokens_[name - 1] == ".")
      tokens_.refuse("a signed signal of an interface, which Yosys reads without its sign,", name);
    for (std::size_t dimension = 1; tokens_[reference.end] == "["; ++dimension) {
      const std::size_t open = std::exchange(reference.end, tokens_.after(reference.end));
      const std::size_t close = reference.end - 1;
      const bool is_computed = !is_constant(open + 1, close);
      refuse_misread_select(meaning, dimension, open);
      reference.is_computed = reference.is_computed || is_computed;
      reference.text += gap_before(open);
      if (dimension > meaning.dimensions || tokens_.find(open + 1, {":"}) != close ||
          (meaning.dimensions == 1 && !is_computed)) {
        add_select(reference, open, meaning.dimensions > 0 && dimension > meaning.dimensions);
        continue;
      }
      const std::string index = rewrite_index(open + 1, close);
      // In braces, the index is not widened to the size of an address before it is computed.
      absl::StrAppend(&reference.text, "[{", index, "}]");
      reference.conditions.push_back(is_in_range(index, array, dimension));
    }
  }

  Reference reference_at(std::size_t start) {
    Reference reference{start, is_assigned(tokens_, start)};
    extend(reference);
    while (tokens_[reference.end] == "." && is_identifier(tokens_[reference.end + 1])) {
      absl::StrAppend(&reference.text, gap_before(reference.end), ".", gap_before(reference.end + 1));
      ++reference.end;
      extend(reference);
    }
    return reference;
  }

  // Each of the next functions appends a construct, and returns the token after it.

  /// A write past the end does nothing.
  std::size_t append_assignment(const Reference& target, std::string& result) {
    const std::size_t end = tokens_.find(target.end, {});
    if (end == tokens_.size()) tokens_.refuse("an assignment without its end", target.end);
    std::size_t value = std::min(tokens_.find(target.end, {"="}) + 1, end);
    const bool is_compound = value != target.end + (tokens_[target.end] == "<" ? 2 : 1);
    if (tokens_[value] == "#") value = tokens_.after(value + 1);
    if (tokens_[value] == ".") value += 2;
    value = std::min(value, end);
    const std::string assignment = absl::StrCat(target.text, tokens_.text_between(target.end, value),
                                                target.width.empty() || is_compound || value == end
                                                    ? rewrite(value, end)
                                                    : "{" + widened(value, end, target.width) + "}",
                                                ";");
    result += target.conditions.empty() ? assignment
                                        : absl::StrCat("begin if (", absl::StrJoin(target.conditions, " && "),
                                                       ") ", assignment, " end");
    return end + 1;
  }

  /// Its targets have constant indices, so a generate block can leave out one that is past the end.
  std::size_t append_continuous_assignment(std::size_t keyword, std::string& result) {
    const std::size_t end = tokens_.find(keyword, {});
    if (end == keyword + 1 || end == tokens_.size() || tokens_.is_within_brackets(keyword) ||
        tokens_[end - 1] == ",")
      tokens_.refuse("this form of 'assign'", keyword);
    std::string text = "assign";
    for (std::size_t part = keyword + 1; part < end;) {
      const std::size_t next = tokens_.find(part, {","});
      const std::size_t value = std::min(tokens_.find(part, {"="}) + 1, next);
      absl::StrAppend(&text, tokens_.text_between(part, value), rewrite(value, next),
                      std::string(tokens_[next]));
      part = next + 1;
    }
    const bool is_single = tokens_.find(keyword, {","}) == end && is_identifier(tokens_[keyword + 1]);
    const std::string condition =
        is_single ? absl::StrJoin(reference_at(keyword + 1).conditions, " && ") : "";
    result += condition.empty() ? text : absl::StrCat("if (", condition, ") ", text, " else begin end");
    return end + 1;
  }

  std::size_t append_reference(std::size_t start, std::string& result) {
    const Reference reference = reference_at(start);
    const bool is_plain = reference.conditions.empty() && reference.width.empty();
    if (!is_plain && reference.is_target) return append_assignment(reference, result);
    if (reference.conditions.empty()) {
      result += reference.is_part_of_signed_member && !reference.is_target ? "{" + reference.text + "}"
                                                                           : reference.text;
    } else {
      // A read past the end gives `x` in the width of the element, as a division by zero does.
      absl::StrAppend(&result, "(", absl::StrJoin(reference.conditions, " && "), " ? ", reference.text,
                      " : $signed(", in_one_line(reference.text), " / 1'sb0))");
    }
    return reference.end;
  }

  std::size_t append_cast(std::size_t start, std::size_t quote, std::string& result) {
    const std::string width = tokens_.text_between(start, quote).substr(tokens_.gap_before(start).size());
    const std::size_t end = tokens_.after(quote + 1);
    const std::string value = widened(quote + 2, end - 1, width);
    if (value.size() > kLongestRewrittenIndex) tokens_.refuse("a cast that nests this deep", start);
    // Only Yosys can tell whether the cast narrows, and it stops at a width of 0.
    const std::string checked = shows_its_width(tokens_, declarations_, start, end)
                                    ? absl::StrCat("($bits({", in_one_line(value), "}) > (",
                                                   in_one_line(width), ") ? 0 : ", width, ")")
                                    : width;
    absl::StrAppend(&result, "(", checked, tokens_.text_between(quote, quote + 2), value, "))");
    return end;
  }

  /// In such a list, an assignment can be neither guarded nor left to Yosys, which loses it.
  void refuse_computed_outputs(std::size_t open, std::size_t end) {
    for (std::size_t i = open + 1; i < end; ++i) {
      if (!is_identifier(tokens_[i])) continue;
      const Reference reference = reference_at(i);
      if (reference.is_computed || !reference.conditions.empty())
        tokens_.refuse(
            "a computed index, or an element of several dimensions, in a concatenation that is assigned or "
            "among the arguments of a call with outputs,",
            i);
      i = reference.end - 1;
    }
  }

  std::size_t append_system_call(std::size_t name, std::string& result) {
    const std::string function(tokens_[name]);
    const std::size_t after = tokens_.after(name + 1);
    const bool takes_place = function == "@" || is_size_query(function);
    std::string arguments = takes_place ? tokens_.text_between(name + 2, after - 1) + gap_before(after - 1)
                                        : rewrite(name + 2, after - 1);
    // Of a part of a variable, Yosys would measure the whole.
    const std::size_t end_of_place = end_of_reference(tokens_, name + 2);
    if (function == "$bits" && name + 2 < tokens_.size() && is_unrolled(name + 2))
      arguments = rewrite(name + 2, after - 1);
    if (function == "$bits" && end_of_place > name + 3) arguments = "{" + arguments + "}";
    if (is_size_query(function) && function != "$bits" && tokens_[end_of_place - 2] == ".")
      tokens_.refuse("the range of a member, which Yosys takes from the whole struct,", name);
    const std::string call = absl::StrCat(function, gap_before(name + 1), "(", arguments, ")");
    // It counts without a sign, and stops at a cast that stands alone on a port.
    const bool is_lone_cast =
        is_one_of(function, {"$signed", "$unsigned"}) && is_one_of(tokens_[name - 1], {"(", ","});
    result += is_one_of(function, {"$countones", "$countbits"}) ? absl::StrCat("$signed(32'd0 | ", call, ")")
              : is_lone_cast                                    ? absl::StrCat("(", call, " | 1'sb0)")
                                                                : call;
    return after;
  }

  std::size_t append_call(std::size_t name, std::string& result) {
    const std::size_t after = tokens_.after(name + 1);
    if (subroutines_.may_have_outputs(name)) refuse_computed_outputs(name + 1, after);
    absl::StrAppend(&result, std::string(tokens_[name]), gap_before(name + 1), "(");
    std::size_t next = name + 2;
    for (const auto& [start, end, width] : subroutines_.arguments_of(name)) {
      const bool is_widened = width && depends_on_width(tokens_, start, end);
      absl::StrAppend(&result, is_widened ? widened(start, end, *width) : rewrite(start, end),
                      std::string(tokens_[end]));
      next = end + 1;
    }
    result += tokens_.text_between(next, after);
    return after;
  }

  std::size_t append(std::size_t i, std::string& result) {
    const std::string_view token = tokens_[i];
    if (token == "{" && is_assigned(tokens_, i)) refuse_computed_outputs(i, tokens_.after(i));
    if (subroutines_.is_call(i)) return append_call(i, result);

    if (token == "assign") return append_continuous_assignment(i, result);
    const std::size_t next = tokens_[i + 1] == "::" ? i + 3 : tokens_.after(token[0] == '$' ? i + 1 : i);
    // A cast of a number needs no help, and a `z` in one would not outlast it.
    const bool is_of_number =
        absl::ascii_isdigit(tokens_[next + 2][0]) &&
        (tokens_[next + 3] == ")" || (tokens_[next + 3][0] == '\'' && tokens_[next + 4] == ")"));
    if (tokens_[next] == "'" && tokens_[next + 1] == "(" && begins_width(i) && !is_of_number)
      return append_cast(i, next, result);
    if (tokens_[i + 1] == "(" && (token[0] == '$' || token == "@")) return append_system_call(i, result);
    if (is_identifier(token)) return append_reference(i, result);
    result += rewritten_token(i);
    return i + 1;
  }

  /// With the spaces and comments before the first token and after the last.
  std::string rewrite(std::size_t start, std::size_t end) {
    if (++depth_ > kDeepestRewriting) tokens_.refuse("an index or a cast that nests this deep", start);
    std::string result;
    std::size_t i = start;
    for (; i < end; i = append(i, result)) result += gap_before(i);
    if (i > std::max(start, end)) tokens_.refuse("a statement within an expression", start);
    --depth_;
    return result + gap_before(end);
  }

  VerilogTokens tokens_;
  VerilogDeclarations declarations_;
  VerilogSubroutines subroutines_;
  std::set<std::size_t> ones_for_parameters_;
  int depth_ = 0;
};

}  // namespace

std::string as_simulated(std::string_view text) { return DesignRewriter(text).run(); }

}  // namespace hone::detail
