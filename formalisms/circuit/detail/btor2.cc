#include <absl/strings/str_cat.h>

#include "hone/formalisms/circuit/detail/btor2_operators.h"
#include "hone/formalisms/circuit/detail/circuit.h"
#include "hone/formalisms/circuit/detail/line_cursor.h"
#include "hone/formalisms/detail/names.h"

namespace hone::detail {
namespace {

Sort value_sort(Sort sort) { return sort == Sort::bit_vector(1) ? Sort::boolean() : sort; }
std::string sort_text(Sort sort) { return (sort.is_bool() ? Sort::bit_vector(1) : sort).to_string(); }

class Reader {
 public:
  Reader(Context& ctx, const Source& source) : ctx_(ctx), source_(source), in_(source) {}

  Circuit read() {
    for (; !in_.is_at_end(); in_.rest_of_line()) {
      if (is_at_comment()) continue;
      id_ = in_.number<std::int64_t>("the number of a node");
      origin_ = source_.position(in_.start());
      if (id_ <= 0) throw in_.error("the number of a node must be positive");
      if (!nodes_.try_emplace(id_).second) throw in_.error("this number is used twice");
      const std::string_view keyword = in_.word("a keyword");
      located(source_, in_.start(), [&] { line(keyword); });
      symbol();
      if (!is_at_comment()) throw source_.error(in_.offset(), "expected the end of the line");
    }
    return std::move(circuit_);
  }

 private:
  struct Node {
    std::optional<Sort> sort;
    std::optional<Term> term;
    std::optional<std::size_t> state;
  };

  bool is_at_comment() { return in_.peek() == '\n' || in_.peek() == ';'; }

  /// That of this line, which is read once.
  std::string symbol() {
    if (std::exchange(named_, id_) == id_ || is_at_comment()) return "";
    return std::string(in_.word("a symbol"));
  }

  const Node& node(std::int64_t id) {
    const auto found = nodes_.find(id);
    if (id == id_) throw in_.error("this node depends on itself");
    if (found == nodes_.end()) throw in_.error("no earlier line defines this");
    return found->second;
  }

  Sort sort() {
    const Node& named = node(in_.number<std::int64_t>("a sort"));
    if (!named.sort) throw in_.error("this is no sort");
    return *named.sort;
  }

  Term operand() {
    const auto id = in_.number<std::int64_t>("an operand");
    const Node& named = node(id == INT64_MIN ? 0 : std::abs(id));
    if (!named.term) throw in_.error("this is no value");
    return id < 0 ? btor2::inverted(ctx_, *named.term) : *named.term;
  }

  Term condition() {
    const Term term = operand();
    require_sort(term, Sort::boolean());
    return term;
  }

  void require_sort(Term term, Sort wanted) const {
    if (ctx_.sort(term) != value_sort(wanted))
      throw SortError("expected " + sort_text(wanted) + ", but this is " + sort_text(ctx_.sort(term)));
  }

  Circuit::Signal signal(Term term) { return {term, symbol(), origin_}; }

  void line(std::string_view keyword) {
    if (keyword == "sort") {
      nodes_[id_].sort = new_sort();
    } else if (keyword == "input" || keyword == "state") {
      declare(keyword == "input");
    } else if (keyword == "init" || keyword == "next") {
      connect(keyword == "init");
    } else if (keyword == "bad") {
      circuit_.bads.push_back(signal(condition()));
    } else if (keyword == "output") {
      circuit_.wires.push_back(signal(operand()));
    } else if (keyword == "constraint" || keyword == "fair") {
      (keyword == "fair" ? circuit_.fairness : circuit_.constraints).push_back(condition());
    } else if (keyword == "justice") {
      Circuit::Justice& justice = circuit_.justice.emplace_back();
      for (auto left = in_.number<std::uint32_t>("a count"); left > 0; --left)
        justice.conditions.push_back(condition());
      justice.name = symbol();
    } else {
      const Term term = value(keyword);
      nodes_[id_].term = term;
      if (Circuit::Signal wire = signal(term); !wire.name.empty()) circuit_.wires.push_back(std::move(wire));
    }
  }

  Sort new_sort() {
    const std::string_view kind = in_.word("'bitvec' or 'array'");
    if (kind == "bitvec") return Sort::bit_vector(in_.number<std::uint64_t>("a width"));
    if (kind != "array") throw in_.error("expected 'bitvec' or 'array'");
    const Sort index = sort();
    return ctx_.array_sort(index, sort());
  }

  void declare(bool is_input) {
    const Sort own = value_sort(sort());
    const std::string name = symbol();
    const std::string unique =
        names_.claim(name.empty() ? absl::StrCat(is_input ? "input" : "state", id_) : name);
    const Circuit::Signal declared{ctx_.variable(unique, own), name, origin_};
    nodes_[id_].term = declared.term;
    if (is_input) {
      circuit_.inputs.push_back(declared);
    } else {
      nodes_[id_].state = circuit_.states.size();
      circuit_.states.push_back({declared});
    }
  }

  void connect(bool is_init) {
    const Sort own = sort();
    const Node& target = node(in_.number<std::int64_t>("a state"));
    if (!target.state) throw in_.error("this is no state");
    Circuit::State& state = circuit_.states[*target.state];
    std::optional<Term>& part = is_init ? state.init : state.next;
    if (part)
      throw in_.error(is_init ? "this state has an 'init' already" : "this state has a 'next' already");
    require_sort(state.term, own);
    part = operand();
    if (is_init && own.is_array() && ctx_.sort(*part) == value_sort(own.element()))
      part = ctx_.constant_array(own, btor2::as_word(ctx_, *part));
    require_sort(*part, own);
  }

  Number literal(std::string_view keyword, std::uint32_t width) {
    if (!keyword.starts_with("const")) return keyword == "zero" ? 0 : keyword == "one" ? 1 : -1;
    const std::string_view digits = in_.word("a constant");
    const bool is_negative = keyword == "constd" && digits.starts_with('-');
    const bool is_plain = digits.size() <= Sort::kMaxWidth + 1 &&
                          std::ranges::all_of(digits.substr(is_negative ? 1 : 0), absl::ascii_isxdigit);
    const auto number = is_plain ? Number::parse(digits, keyword == "const"    ? 2
                                                         : keyword == "constd" ? 10
                                                                               : 16)
                                 : std::nullopt;
    if (!number) throw in_.error("these are not the digits of such a constant");
    if (keyword == "const" ? digits.size() != width : number->bit_length() > width)
      throw in_.error(absl::StrCat("this constant does not have ", width, " bits"));
    return *number;
  }

  Term value(std::string_view keyword) {
    static constexpr auto constants =
        std::to_array<std::string_view>({"zero", "one", "ones", "const", "constd", "consth"});
    const btor2::Operator* row = btor2::find_operator(keyword);
    if (row == nullptr && std::ranges::count(constants, keyword) == 0)
      throw in_.error("there is no keyword " + in_quotes(keyword));
    const Sort own = sort();
    if (row == nullptr && own.is_array()) throw in_.error("a constant cannot be an array");
    if (row == nullptr)
      return btor2::as_value(ctx_, ctx_.bit_vector(own.width(), literal(keyword, own.width())));
    std::vector<Term> operands;
    while (operands.size() < row->operands) operands.push_back(operand());
    Indices numerals;
    if (row->numerals > 0) numerals.first = in_.number<std::uint32_t>("a number");
    if (row->numerals > 1) numerals.second = in_.number<std::uint32_t>("a number");
    const Term term = btor2::as_value(ctx_, row->apply(ctx_, operands, numerals));
    require_sort(term, own);
    return term;
  }

  Context& ctx_;
  const Source& source_;
  LineCursor in_;
  Circuit circuit_{.is_btor2 = true};
  absl::flat_hash_map<std::int64_t, Node> nodes_;
  UniqueNames names_;
  std::int64_t id_ = 0;
  std::int64_t named_ = 0;
  Position origin_;
};

}  // namespace

Circuit read_btor2(Context& ctx, const Source& source) { return Reader(ctx, source).read(); }

bool looks_like_btor2(const Source& source) {
  LineCursor in(source);
  while (!in.is_at_end() && (in.peek() == ';' || in.peek() == '\n')) in.rest_of_line();
  if (!absl::ascii_isdigit(in.peek())) return false;
  in.word("a number");
  return in.peek() != '\n' && in.word("a keyword") == "sort";
}

}  // namespace hone::detail
