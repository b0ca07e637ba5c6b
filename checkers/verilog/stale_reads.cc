#include "hone/checkers/verilog/stale_reads.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <absl/strings/str_cat.h>

#include "hone/checkers/verilog/statements.h"

namespace hone::detail {
namespace {

constexpr int kDeepestStatement = 200;

/// A variable with its selects and members.
struct Place {
  std::string spelling;
  bool is_exact = true;  ///< Its selects are single numbers.

  Place(const VerilogTokens& tokens, std::size_t name) {
    for (std::size_t i = name, end = end_of_reference(tokens, name); i < end; ++i) {
      spelling += tokens[i];
      const bool is_variable = i > name && is_identifier(tokens[i]) && tokens[i - 1] != ".";
      is_exact =
          is_exact && !is_variable && !is_one_of(tokens[i], {":", "+", "-", "*"}) && tokens[i][0] != '\'';
    }
  }

  bool contains(const Place& part) const {
    return part.spelling == spelling || part.spelling.starts_with(spelling + "[") ||
           part.spelling.starts_with(spelling + ".");
  }
  bool overlaps(const Place& other) const { return contains(other) || other.contains(*this); }
  bool may_overlap(const Place& other) const { return !is_exact || !other.is_exact || overlaps(other); }
  bool operator<(const Place& other) const { return spelling < other.spelling; }
};
using Places = std::map<std::string_view, std::set<Place>>;

/// Keeps the variables of which each branch has written some part.
void add_branch(std::optional<Places>& common, const Places& branch) {
  if (!common) common = branch;
  std::erase_if(*common, [&](const auto& entry) { return !branch.contains(entry.first); });
  for (auto& [name, places] : *common) places.insert(branch.at(name).begin(), branch.at(name).end());
}

/// Follows one block, to find a place that it reads, and only later gives a value.
class ReadOrder {
 public:
  ReadOrder(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
            const VerilogSubroutines& subroutines)
      : tokens_(tokens), declarations_(declarations), subroutines_(subroutines) {}

  /// `written` holds what each path to the statement has assigned. Returns the end of the statement.
  std::size_t follow(std::size_t i, Places& written) {
    if (++depth_ > kDeepestStatement) tokens_.refuse("a statement that nests this deep", i);
    i = after_prefixes(i, written);
    const std::size_t end = tokens_[i] == "begin" ? follow_block(i, written)
                            : tokens_[i] == "if"  ? follow_if(i, written)
                            : is_case(tokens_[i]) ? follow_case(i, written)
                                                  : follow_simple(i, written);
    --depth_;
    return end;
  }

  bool reads_early(std::size_t name) const { return read_early_.contains(tokens_[name]); }
  /// The first assignment to a place that has been read.
  std::optional<std::size_t> late_write() const { return late_write_; }

 private:
  /// Labels, attributes and hints are passed over, and a loop counts as its body.
  std::size_t after_prefixes(std::size_t i, Places& written) {
    for (;; i = tokens_.after(i)) {
      if (tokens_[i] == "for") note(tokens_.find(i + 2, {"="}) - 1, written);
      if (is_identifier(tokens_[i]) && tokens_[i] != "begin" && tokens_[i + 1] == ":") {
        ++i;
      } else if (!is_one_of(tokens_[i], {"(", "for", "while", "repeat", "unique", "unique0", "priority"})) {
        return i;
      }
    }
  }

  std::size_t follow_block(std::size_t i, Places& written) {
    for (i += tokens_[i + 1] == ":" ? 3 : 1; i < tokens_.size() && tokens_[i] != "end";)
      i = follow(i, written);
    return i + (tokens_[i + 1] == ":" ? 3 : 1);
  }

  std::size_t follow_if(std::size_t i, Places& written) {
    std::optional<Places> common;
    for (; tokens_[i] == "if"; ++i) {
      read_all(i + 1, tokens_.after(i + 1), written);
      Places branch = written;
      i = follow(tokens_.after(i + 1), branch);
      add_branch(common, branch);
      if (tokens_[i] != "else") return i;
    }
    i = follow(i, written);
    add_branch(common, written);
    written = common.value_or(written);
    return i;
  }

  std::size_t follow_case(std::size_t keyword, Places& written) {
    read_all(keyword + 1, tokens_.after(keyword + 1), written);
    std::optional<Places> common;
    bool has_default = false;
    for (const auto& [labels, statement] : items_of_case(tokens_, keyword)) {
      has_default = has_default || tokens_[labels] == "default";
      read_all(labels, statement, written);
      Places branch = written;
      follow(statement, branch);
      add_branch(common, branch);
    }
    if (has_default) written = common.value_or(written);
    return end_of_statement(tokens_, keyword);
  }

  std::size_t follow_simple(std::size_t start, Places& written) {
    const std::size_t end = tokens_.find(start, {});
    if (subroutines_.is_call(start) && subroutines_.may_have_outputs(start)) {
      for (std::size_t i = start; i < end; ++i) note(i, written);
      return end + 1;
    }
    const std::vector<std::size_t> targets = assigned_between(tokens_, start, end);
    const std::size_t sign = targets.empty() ? end : end_of_reference(tokens_, targets[0]);
    const bool is_blocking = tokens_[sign] != "<" || tokens_[sign + 1] != "=";
    // That is how some spell out a latch.
    if (end == start + 3 && sign == start + 1 && tokens_[start] == tokens_[start + 2]) return end + 1;
    for (std::size_t i = start; i < end; ++i) {
      if (!std::ranges::binary_search(targets, i) || (is_blocking && tokens_[sign] != "=")) read(i, written);
    }
    for (const std::size_t name : targets) {
      if (is_blocking) write(name, written);
    }
    return end + 1;
  }

  bool is_variable(std::size_t i) const {
    return i < tokens_.size() && is_identifier(tokens_[i]) && tokens_[i - 1] != ".";
  }

  void note(std::size_t name, Places& places) const {
    if (is_variable(name)) places[tokens_[name]].emplace(tokens_, name);
  }

  bool has_any(const Places& places, std::size_t name, bool (Place::*relation)(const Place&) const) const {
    const auto found = places.find(tokens_[name]);
    return found != places.end() &&
           std::ranges::any_of(found->second, std::bind_front(relation, Place(tokens_, name)));
  }

  void read(std::size_t name, const Places& written) {
    if (is_variable(name) && !declarations_.is_being_declared(name) &&
        !has_any(written, name, &Place::may_overlap))
      note(name, read_early_);
  }

  void read_all(std::size_t start, std::size_t end, const Places& written) {
    for (std::size_t i = start; i < end; ++i) read(i, written);
  }

  void write(std::size_t name, Places& written) {
    if (!late_write_ && is_variable(name) && has_any(read_early_, name, &Place::overlaps)) late_write_ = name;
    note(name, written);
  }

  const VerilogTokens& tokens_;
  const VerilogDeclarations& declarations_;
  const VerilogSubroutines& subroutines_;
  Places read_early_;
  std::optional<std::size_t> late_write_;
  int depth_ = 0;
};

/// Yosys takes any list without an edge for `@*`.
void refuse_incomplete_list(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                            std::size_t open) {
  const std::size_t body = tokens.after(open);
  std::set<std::string, std::less<>> covered;
  for (std::size_t i = open; i < body; ++i) {
    if (tokens[i] == "*" && body <= open + 3) return;
    if (is_identifier(tokens[i])) covered.insert(Place(tokens, i).spelling);
  }
  const std::size_t end = std::min(end_of_statement(tokens, body), tokens.size());
  const std::vector<std::size_t> targets = assigned_between(tokens, body, end);
  for (const std::size_t name : targets) {
    if (tokens[tokens.find(name, {"="}) - 1] != "<") covered.emplace(tokens[name]);
  }
  for (std::size_t i = body; i < end; ++i) {
    if (declarations.meaning_of(i).kind != VerilogDeclarations::Name::Kind::Signal ||
        declarations.is_being_declared(i) || std::ranges::binary_search(targets, i))
      continue;
    if (const Place place(tokens, i); !covered.contains(tokens[i]) && !covered.contains(place.spelling))
      tokens.refuse(absl::StrCat("a sensitivity list without '", place.spelling, "', which Yosys would add,"),
                    open);
  }
}

/// But for `always_comb`, logic waits only for the signals that it names itself.
void refuse_hidden_inputs(const VerilogTokens& tokens, const VerilogSubroutines& subroutines,
                          TokenRange logic) {
  std::set<std::string_view> named;
  std::map<std::string_view, std::size_t> calls;
  for (std::size_t i = logic.start; i < std::min(logic.end, tokens.size()); ++i) {
    named.insert(tokens[i]);
    if (subroutines.is_call(i)) calls.emplace(tokens[i], i);
  }
  for (const auto& [callee, call] : calls) {
    for (const std::string_view signal : subroutines.outer_signals_of(call)) {
      if (!named.contains(signal))
        tokens.refuse(absl::StrCat("a call that uses '", std::string(signal),
                                   "', for which only 'always_comb' would wait (pass it as an argument),"),
                      call);
    }
  }
}

/// Yosys gives each round its own copy of a variable that the body declares.
void refuse_carried_locals(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                           const VerilogSubroutines& subroutines, const VerilogDeclarations::Loop& loop) {
  std::vector<std::size_t> locals;
  for (std::size_t i = loop.body; i < std::min(loop.end, tokens.size()); ++i) {
    if (declarations.is_being_declared(i) &&
        declarations.meaning_of(i).kind == VerilogDeclarations::Name::Kind::Signal)
      locals.push_back(i);
  }
  // A generate loop is meant to make copies.
  if (locals.empty() || declarations.look_up_at(tokens[loop.variable], loop.body).kind ==
                            VerilogDeclarations::Name::Kind::Constant)
    return;
  Places written;
  ReadOrder order(tokens, declarations, subroutines);
  order.follow(loop.body, written);
  for (const std::size_t name : locals) {
    if (order.reads_early(name))
      tokens.refuse("a variable in the body of a loop that can keep a value from the round before", name);
  }
}

bool has_edge(const VerilogTokens& tokens, std::size_t open) {
  for (std::size_t i = open; i < tokens.after(open); ++i) {
    if (is_one_of(tokens[i], {"posedge", "negedge", "$global_clock"})) return true;
  }
  return false;
}

}  // namespace

void refuse_stale_reads(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                        const VerilogSubroutines& subroutines) {
  for (const VerilogDeclarations::Loop& loop : declarations.loops())
    refuse_carried_locals(tokens, declarations, subroutines, loop);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool has_list = tokens[i] == "always" && tokens[i + 1] == "@" && !has_edge(tokens, i + 2);
    if (is_one_of(tokens[i], {"assign", "wire"}) && !tokens.is_within_brackets(i))
      refuse_hidden_inputs(tokens, subroutines, {i, tokens.find(i, {})});
    if (!has_list && !is_one_of(tokens[i], {"always_comb", "always_latch"})) continue;
    if (has_list) {
      refuse_incomplete_list(tokens, declarations, i + 2);
      refuse_hidden_inputs(tokens, subroutines, {i, end_of_statement(tokens, tokens.after(i + 2))});
    }
    Places written;
    ReadOrder order(tokens, declarations, subroutines);
    order.follow(has_list ? tokens.after(i + 2) : i + 1, written);
    if (const std::optional<std::size_t> name = order.late_write())
      tokens.refuse(absl::StrCat("a block without an edge that reads '", std::string(tokens[*name]),
                                 "' before it assigns to it, where Yosys would read the new value,"),
                    *name);
  }
}

}  // namespace hone::detail
