#include "hone/checkers/verilog/rewriting.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "hone/checkers/verilog/declarations.h"
#include "hone/checkers/verilog/preprocessed.h"

namespace hone::detail {
namespace {

/// Each level of indices multiplies the text.
constexpr std::size_t kMostGrowthOfAnIndex = 1 << 20;
constexpr int kDeepestIndex = 100;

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

class DesignRewriter {
 public:
  explicit DesignRewriter(std::string_view text) : text_(text), tokens_(text), declarations_(tokens_) {}

  std::string run() {
    has_hints_ = text_.find("full_case") != std::string_view::npos;
    for (std::size_t i = 0; i < tokens_.size(); ++i) has_hints_ = has_hints_ || is_hint(i);
    std::string result = rewrite(0, tokens_.size());
    return result.append(tokens_.gap_before(tokens_.size()));
  }

 private:
  /// A name with its indices and members.
  struct Reference {
    std::size_t end;
    std::string text = {};
    std::string first_element = {};  ///< It has the same type, and is always in range.
    std::vector<std::string> conditions = {};
  };

  [[noreturn]] void refuse(const std::string& what, std::size_t index) const {
    throw Unsupported(what, position_in_preprocessed(text_, tokens_[index].data() - text_.data()));
  }

  bool is_hint(std::size_t i) const {
    return is_one_of(tokens_[i], {"unique", "unique0", "priority"}) &&
           is_one_of(tokens_[i + 1], {"case", "casez", "casex", "if"});
  }

  /// Comments and attributes can be hints too.
  static std::string without_hints(std::string_view text) {
    return absl::StrReplaceAll(std::string(text),
                               {{"full_case", "full-case"}, {"parallel_case", "parallel-case"}});
  }

  std::string rewritten_token(std::size_t i) const {
    if (is_hint(i)) return "";
    // Without its hint, a `case` may keep the old value, which Yosys refuses in `always_comb`.
    if (has_hints_ && tokens_[i] == "always_comb") return "always @*";
    const bool is_attribute =
        is_one_of(tokens_[i], {"full_case", "parallel_case"}) && tokens_[tokens_.find(i, {}) - 1] == "*";
    return absl::StrCat(is_attribute ? "hone_" : "", std::string(tokens_[i]));
  }

  /// The end of what has to stay as it is from `i` on, as it must name a place and not a value.
  std::size_t end_of_place(std::size_t i) {
    if (tokens_[i] == "assign") end_of_assign_ = tokens_.find(i, {});
    if (tokens_[i] == "assign" || (i < end_of_assign_ && i == next_assignment_)) {
      next_assignment_ = tokens_.find(i + 1, {","});
      return tokens_.find(i + 1, {"="});
    }
    const bool takes_places =
        is_one_of(tokens_[i], {"@", "$bits", "$size", "$left", "$right", "$low", "$high"});
    return takes_places && tokens_[i + 1] == "(" ? tokens_.after(i + 1) : i;
  }

  /// Whether the tokens from `start` to `end` are what a procedural statement assigns to.
  bool is_assigned(std::size_t start, std::size_t end) const {
    const std::string_view before = tokens_[start - 1];
    const bool begins_statement =
        is_one_of(before, {";", ")"}) || (before == ":" && !tokens_.is_colon_of_choice(start - 1)) ||
        (before == "*" && tokens_[start - 2] == "@") || (is_identifier(before) && before != "return");
    if (!begins_statement || start < end_of_assign_ || start < end_of_assignment_) return false;
    const std::string operation = absl::StrCat(std::string(tokens_[end]), std::string(tokens_[end + 1]));
    const bool assigns = tokens_[tokens_.find(end, {"="})] == "=" || operation == "++" || operation == "--";
    return assigns && tokens_[tokens_.find(end, {":"})] == ";";
  }

  bool is_constant(std::size_t start, std::size_t end) const {
    for (std::size_t i = start; i < end; ++i) {
      if (!absl::ascii_isdigit(tokens_[i][0]) && !declarations_.is_genvar(i) &&
          !is_one_of(tokens_[i], {"+", "-", "*", "/", "%", "(", ")"}))
        return false;
    }
    return true;
  }

  std::string rewrite_index(std::size_t start, std::size_t end) {
    if (++depth_ > kDeepestIndex) refuse("an index that is nested this deeply", start);
    std::string index = rewrite(start, end).append(tokens_.gap_before(end));
    --depth_;
    if (index.size() > kMostGrowthOfAnIndex) refuse("an index that is nested this deeply", start);
    return index;
  }

  /// Of `[base +: width]` or `[base -: width]`, or of any other select that needs no condition.
  std::string rewrite_select(std::size_t open) {
    const std::size_t close = tokens_.after(open) - 1;
    const std::size_t sign = tokens_.find(open + 1, {":"}) - 1;
    if (tokens_[sign + 1] != ":" || !is_one_of(tokens_[sign], {"+", "-"}) || is_constant(open + 1, sign))
      return absl::StrCat("[", rewrite_index(open + 1, close), "]");
    const std::string base = as_signed(rewrite_index(open + 1, sign));
    return absl::StrCat("[", base, std::string(tokens_[sign]), rewrite_index(sign + 1, close), "]");
  }

  /// Adds the name at the end of the reference, with the selects that follow it.
  void extend(Reference& reference) {
    const std::size_t name = reference.end++;
    const auto add = [&](const std::string& text, const std::string& in_range) {
      reference.text += text;
      reference.first_element += in_one_line(in_range);
    };
    const std::string word = rewritten_token(name);
    add(word, word);
    const std::string array = reference.first_element;
    const std::size_t dimensions =
        declarations_.is_being_declared(name) ? 0 : declarations_.dimensions_of(name);
    for (std::size_t dimension = 1; tokens_[reference.end] == "["; ++dimension) {
      const std::size_t open = std::exchange(reference.end, tokens_.after(reference.end));
      const std::size_t close = reference.end - 1;
      add(std::string(tokens_.gap_before(open)), " ");
      if (dimension > dimensions || tokens_.find(open + 1, {":"}) != close ||
          (dimensions == 1 && is_constant(open + 1, close))) {
        const std::string select = rewrite_select(open);
        add(select, select);
        continue;
      }
      if (tokens_[name - 1] == "." && declarations_.is_member_of_struct(name))
        refuse("an index after a name that is both an array and a member of a struct", name);
      const std::string index = rewrite_index(open + 1, close);
      // In braces, the index is not widened to the size of an address before it is computed.
      add(absl::StrCat("[{", index, "}]"), absl::StrCat("[$low(", array, " , ", dimension, ")]"));
      reference.conditions.push_back(is_in_range(index, array, dimension));
    }
  }

  Reference reference_at(std::size_t start) {
    Reference reference{start};
    extend(reference);
    while (tokens_[reference.end] == "." && is_identifier(tokens_[reference.end + 1])) {
      absl::StrAppend(&reference.text, std::string(tokens_.gap_before(reference.end)), ".",
                      std::string(tokens_.gap_before(reference.end + 1)));
      reference.first_element += " .";
      ++reference.end;
      extend(reference);
    }
    return reference;
  }

  /// A write past the end does nothing, and a read there gives `x`. Returns the next token.
  std::size_t append_reference(std::size_t start, std::string& result) {
    const Reference reference = reference_at(start);
    const std::string condition = absl::StrJoin(reference.conditions, " && ");
    if (condition.empty()) {
      result += reference.text;
      return reference.end;
    }
    if (depth_ == 0 && start < end_of_outputs_)
      refuse(
          "an element of an array within a concatenation that is assigned, or among the arguments of a task "
          "with outputs,",
          start);
    if (!is_assigned(start, reference.end)) {
      // A division by zero gives `x` in the width of the element, which is not known here.
      absl::StrAppend(&result, "(", condition, " ? ", reference.text, " : $signed(", reference.first_element,
                      " / 1'sb0))");
      return reference.end;
    }
    const std::size_t end = std::min(tokens_.find(reference.end, {}) + 1, tokens_.size());
    end_of_assignment_ = end;
    absl::StrAppend(&result, "begin if (", condition, ") ", reference.text, rewrite(reference.end, end),
                    " end");
    return end;
  }

  void note_outputs(std::size_t i) {
    if (tokens_[i] == "{" && is_assigned(i, tokens_.after(i))) end_of_outputs_ = tokens_.after(i);
    if (tokens_[i + 1] == "(" && declarations_.is_task_with_outputs(i))
      end_of_outputs_ = tokens_.after(i + 1);
  }

  std::string rewrite(std::size_t start, std::size_t end) {
    std::string result;
    for (std::size_t i = start, kept_until = 0; i < end;) {
      result += without_hints(tokens_.gap_before(i));
      kept_until = std::max(kept_until, end_of_place(i));
      note_outputs(i);
      if (i >= kept_until && is_identifier(tokens_[i])) {
        i = append_reference(i, result);
      } else {
        result += rewritten_token(i++);
      }
    }
    return result;
  }

  std::string_view text_;
  VerilogTokens tokens_;
  VerilogDeclarations declarations_;
  bool has_hints_ = false;
  int depth_ = 0;                      // Of indices.
  std::size_t end_of_assign_ = 0;      // The continuous assignment at hand.
  std::size_t next_assignment_ = 0;    // The comma before its next part.
  std::size_t end_of_assignment_ = 0;  // The procedural one.
  std::size_t end_of_outputs_ = 0;
};

}  // namespace

std::string as_simulated(std::string_view text) { return DesignRewriter(text).run(); }

}  // namespace hone::detail
