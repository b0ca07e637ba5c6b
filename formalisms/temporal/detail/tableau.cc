// A state is a set of formulas that must hold from here. Each way of splitting them into a guard now and
// formulas for the next state is an edge, which lacks the marks of the untils that it puts off.

#include <map>

#include "hone/core/diagnostics.h"
#include "hone/formalisms/temporal/detail/buchi.h"

namespace hone::detail {
namespace {

using Id = std::uint32_t;
using Ids = std::set<Id>;

class Tableau {
 public:
  explicit Tableau(Context& ctx) : ctx_(ctx) {}

  MarkedAutomaton build(const Temporal& formula) {
    MarkedAutomaton automaton;
    state_of({normal(formula, false)});
    while (automaton.edges.size() < states_.size()) {
      const std::size_t state = automaton.edges.size();
      std::map<std::pair<Ids, Ids>, std::vector<Term>> guards;
      for (std::vector<Branch> open{{{states_[state].begin(), states_[state].end()}}}; !open.empty();) {
        Branch branch = std::move(open.back());
        open.pop_back();
        if (settle(branch, open))
          guards[{branch.next, branch.put_off}].push_back(
              ctx_.all(std::vector(branch.now.begin(), branch.now.end())));
      }
      auto& edges = automaton.edges.emplace_back();
      for (const auto& [outcome, cases] : guards)
        edges.push_back({ctx_.any(cases), state_of(outcome.first), outcome.second});
    }
    for (Id id = 0; id < nodes_.size(); ++id) {
      if (nodes_[id].shape == Until) automaton.marks.push_back(id);
    }
    return automaton;
  }

 private:
  enum Shape : std::uint8_t { Atom, And, Or, Next, Until, Release };
  struct Node {
    Shape shape;
    Id left = 0;
    Id right = 0;
    Term atom = kTrue;

    auto operator<=>(const Node&) const = default;
  };
  struct Branch {
    std::vector<Id> open;
    Ids done = {};
    std::set<Term> now = {};
    Ids next = {};
    Ids put_off = {};
  };

  /// With negations at the atoms only.
  Id normal(const Temporal& formula, bool is_negated) {
    using Kind = Temporal::Kind;
    if (formula.kind == Kind::Not) return normal(formula.operands.at(0), !is_negated);
    Node node{Atom};
    switch (formula.kind) {
      case Kind::Atom: node.atom = is_negated ? ctx_.negate(formula.atom) : formula.atom; break;
      case Kind::And: node.shape = is_negated ? Or : And; break;
      case Kind::Or: node.shape = is_negated ? And : Or; break;
      case Kind::Next: node.shape = Next; break;
      case Kind::Until: node.shape = is_negated ? Release : Until; break;
      default: throw std::invalid_argument("LTL has no path quantifiers");
    }
    if (!formula.operands.empty()) node.left = normal(formula.operands[0], is_negated);
    if (formula.operands.size() > 1) node.right = normal(formula.operands[1], is_negated);
    const auto [place, is_new] = ids_.try_emplace(node, nodes_.size());
    if (is_new) nodes_.push_back(node);
    return place->second;
  }

  Id state_of(const Ids& formulas) {
    const auto [place, is_new] = numbers_.try_emplace(formulas, states_.size());
    if (is_new) states_.push_back(formulas);
    return place->second;
  }

  /// Takes the first of each two ways, and leaves the second in `others`. False if the guard is
  /// contradictory.
  bool settle(Branch& branch, std::vector<Branch>& others) {
    if (constexpr int most = 200'000; ++branches_ > most)
      throw Unsupported("a formula with so large an automaton");
    while (!branch.open.empty()) {
      const Id id = branch.open.back();
      branch.open.pop_back();
      if (!branch.done.insert(id).second) continue;
      const auto [shape, left, right, atom] = nodes_[id];
      if (atom.is_false() || branch.now.contains(ctx_.negate(atom))) return false;
      branch.now.insert(atom);
      if (shape == Next) branch.next.insert(left);
      if (shape == And || shape == Or || shape == Release) branch.open.push_back(right);
      if (shape == Or) others.emplace_back(branch).open.back() = left;
      if (shape == Until || shape == Release) others.emplace_back(branch).next.insert(id);
      if (shape == Until) {
        others.back().open.push_back(left);
        others.back().put_off.insert(id);
      }
      if (shape == And || shape == Until || shape == Release)
        branch.open.push_back(shape == Until ? right : left);
    }
    return true;
  }

  Context& ctx_;
  std::vector<Node> nodes_;
  std::map<Node, Id> ids_;
  std::vector<Ids> states_;
  std::map<Ids, Id> numbers_;
  int branches_ = 0;
};

}  // namespace

MarkedAutomaton to_automaton(Context& ctx, const Temporal& formula) { return Tableau(ctx).build(formula); }

}  // namespace hone::detail
