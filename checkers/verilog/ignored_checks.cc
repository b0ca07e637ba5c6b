#include "hone/checkers/verilog/ignored_checks.h"

#include <utility>

#include <absl/strings/ascii.h>

#include "hone/checkers/verilog/tokens.h"

namespace hone::detail {
namespace {

/// The last three tokens, the newest last.
struct Recent {
  std::string_view first = ";";
  std::string_view second = ";";
  std::string_view third = ";";

  bool is_check() const { return is_one_of(third, {"assert", "assume", "cover"}); }

  /// As `fifo checker (` or `fifo #(` do.
  bool begins_instance() const {
    const auto is_name = [](std::string_view token) {
      return is_identifier(token) && !is_one_of(token, {"if", "else", "for", "while", "repeat", "wait",
                                                        "case", "casez", "casex", "begin", "end", "initial",
                                                        "task", "function", "automatic", "void", "return"});
    };
    return is_name(first) && (second == "#" || is_name(second)) && third == "(";
  }

  bool is_concurrent() const {
    return (first == "|" && is_one_of(second, {"-", "="}) && third == ">") || (second == "#" && third == "#");
  }

  /// One within an assignment, as in `q <= #1 d`, changes no cycle.
  bool delays_statement() const {
    return third == "#" &&
           is_one_of(second, {";", ")", "*", ":", "begin", "end", "initial", "always", "forever", "else"});
  }
};

}  // namespace

void refuse_ignored_checks(const Source& source) {
  bool is_switched_off = false;
  bool is_in_interface = false;
  Recent recent;
  for (std::size_t offset = 0; offset < source.text().size();) {
    const std::string_view token = first_token(source.text().substr(offset));
    const std::size_t start = std::exchange(offset, offset + token.size());
    if (is_comment(token)) {
      is_switched_off = skips_after(token, is_switched_off);
      continue;
    }
    if (absl::ascii_isspace(token[0])) continue;
    recent = {recent.second, recent.third, token};
    // Among ports, the keyword stands for any interface.
    is_in_interface = (token == "interface" && !is_one_of(recent.second, {"(", ","})) ||
                      (is_in_interface && token != "endinterface");
    const auto refuse_if = [&](bool applies, const char* what) {
      if (applies) throw Unsupported(what, source.position(start));
    };
    refuse_if(!is_switched_off && recent.is_concurrent(),
              "an implication or a sequence within a property, which Yosys cannot read (use 'if' and '$past' "
              "in a clocked block),");
    refuse_if(token == "bind", "'bind', which Yosys ignores,");
    refuse_if(is_in_interface && recent.is_check(), "a check within an interface");
    refuse_if(is_switched_off && (recent.is_check() || recent.begins_instance() || token == "`include"),
              "a check, an instance or an include after 'translate_off', which Yosys ignores,");
    refuse_if(!is_switched_off && recent.delays_statement(), "a delay, which Yosys ignores,");
  }
}

}  // namespace hone::detail
