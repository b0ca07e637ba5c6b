#include <absl/strings/str_cat.h>

#include "hone/formalisms/circuit/detail/aiger_file.h"
#include "hone/formalisms/circuit/detail/circuit.h"
#include "hone/formalisms/detail/names.h"

namespace hone::detail {
namespace {

class Builder {
 public:
  Builder(Context& ctx, const Source& source)
      : ctx_(ctx), source_(source), file_(source), nodes_(file_.largest + 1) {
    nodes_[0] = {kBuilt, kFalse};
  }

  Circuit build() {
    Circuit circuit{.is_from_yosys = file_.comments.find("Yosys") != std::string_view::npos};
    for (const Literal input : file_.inputs)
      circuit.inputs.push_back(declare(input, 'i', circuit.inputs.size()));
    for (const auto& latch : file_.latches)
      circuit.states.push_back({declare(latch[0], 'l', circuit.states.size())});
    for (std::uint32_t i = 0; i < file_.gates.size(); ++i) define(file_.gates[i][0], {i, {}});
    for (const auto& gate : file_.gates) build_gate(gate[0]);
    for (std::size_t i = 0; i < file_.latches.size(); ++i) {
      const auto& [own, next, reset] = file_.latches[i];
      circuit.states[i].next = term(next);
      if (reset.value != own.value) circuit.states[i].init = term(reset);
    }
    circuit.wires = signals(file_.outputs, 'o');
    // Before version 1.9, the outputs were the properties.
    circuit.bads = file_.bads.empty() && file_.justice.empty() ? circuit.wires : signals(file_.bads, 'b');
    circuit.constraints = terms(file_.constraints);
    for (const auto& conditions : file_.justice)
      circuit.justice.push_back({terms(conditions), symbol('j', circuit.justice.size())});
    circuit.fairness = terms(file_.fairness);
    return circuit;
  }

 private:
  using Literal = AigerFile::Literal;
  static constexpr std::uint32_t kUndefined = UINT32_MAX;
  static constexpr std::uint32_t kBuilt = UINT32_MAX - 1;
  static constexpr std::uint32_t kOnPath = UINT32_MAX - 2;

  struct Node {
    std::uint32_t gate = kUndefined;  ///< Its place, until it is built.
    Term term;
  };

  std::string symbol(char section, std::size_t place) const {
    const auto found = file_.symbols.find({section, place});
    return found == file_.symbols.end() ? "" : found->second;
  }

  void define(Literal own, Node node) {
    if (own.value < 2 || own.value % 2 == 1)
      throw source_.error(own.offset, "only an even literal above 0 can be defined");
    if (nodes_[own.value / 2].gate != kUndefined) throw source_.error(own.offset, "this is defined twice");
    nodes_[own.value / 2] = node;
  }

  Circuit::Signal declare(Literal own, char section, std::size_t place) {
    const std::string name = symbol(section, place);
    const Term variable =
        ctx_.variable(names_.claim(name.empty() ? section + std::to_string(place) : name), Sort::boolean());
    define(own, {kBuilt, variable});
    return {variable, name, source_.position(own.offset)};
  }

  Term term(Literal literal) {
    const Node& node = nodes_[literal.value / 2];
    if (node.gate == kUndefined) throw source_.error(literal.offset, "this literal is not defined");
    if (node.gate == kOnPath) throw source_.error(literal.offset, "this gate depends on itself");
    return literal.value % 2 == 0 ? node.term : ctx_.negate(node.term);
  }

  /// In the ASCII form, a gate may come before its operands.
  void build_gate(Literal own) {
    const auto enter = [&](Literal literal) {
      std::uint32_t& gate = nodes_[literal.value / 2].gate;
      if (gate >= kOnPath) return false;
      path_.push_back(std::exchange(gate, kOnPath));
      return true;
    };
    for (enter(own); !path_.empty();) {
      const auto& [result, left, right] = file_.gates[path_.back()];
      if (enter(left) || enter(right)) continue;
      nodes_[result.value / 2] = {kBuilt, ctx_.all({term(left), term(right)})};
      path_.pop_back();
    }
  }

  std::vector<Term> terms(const AigerFile::Literals& literals) {
    std::vector<Term> all;
    for (const Literal literal : literals) all.push_back(term(literal));
    return all;
  }

  std::vector<Circuit::Signal> signals(const AigerFile::Literals& literals, char section) {
    std::vector<Circuit::Signal> all;
    for (const Literal literal : literals)
      all.push_back({term(literal), symbol(section, all.size()), source_.position(literal.offset)});
    return all;
  }

  Context& ctx_;
  const Source& source_;
  AigerFile file_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> path_;
  UniqueNames names_;
};

}  // namespace

Circuit read_aiger(Context& ctx, const Source& source) { return Builder(ctx, source).build(); }

bool looks_like_aiger(const Source& source) {
  const std::string_view text = source.text();
  return (text.starts_with("aag") || text.starts_with("aig")) && text.size() > 3 &&
         (text[3] == ' ' || text[3] == '\t');
}

}  // namespace hone::detail
