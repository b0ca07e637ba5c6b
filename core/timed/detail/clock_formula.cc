#include "hone/core/timed/detail/clock_formula.h"

#include <algorithm>

namespace hone::detail {

/// Pushes negations down to the comparisons.
class ClockFormula::Builder {
 public:
  Builder(const Context& ctx, Machine& machine, Ranges& ranges, ClockFormula& result, Term formula)
      : ctx_(ctx), machine_(machine), ranges_(ranges), result_(result) {
    for (const Term term : subterms(ctx, {&formula, 1})) {
      const auto is_timed = [&](Term argument) { return timed_.contains(argument); };
      if (machine.as_clock(term) || std::ranges::any_of(ctx.arguments(term), is_timed)) timed_.insert(term);
    }
  }

  std::uint32_t build(Term term, bool positive) {
    constexpr int deepest = 2000;
    if (const auto known = built_.find({term, positive}); known != built_.end()) return known->second;
    if (++depth_ > deepest)
      throw Unsupported("clock constraints nested more than " + std::to_string(deepest) + " deep");
    const std::uint32_t node = timed_.contains(term)
                                   ? build_timed(term, positive)
                                   : add({positive ? Kind::Data : Kind::NegatedData, machine_.compile(term)});
    --depth_;
    return built_[{term, positive}] = node;
  }

 private:
  using Kind = Node::Kind;

  std::uint32_t add(Node node) {
    result_.nodes_.push_back(std::move(node));
    return static_cast<std::uint32_t>(result_.nodes_.size() - 1);
  }

  std::uint32_t junction(bool all, std::vector<std::uint32_t> children) {
    const auto timed = std::ranges::stable_partition(
        children, [&](std::uint32_t child) { return !result_.has_clocks(child); });
    if (!all && timed.size() > 1) result_.conjunctive_ = false;
    return add({all ? Kind::All : Kind::Any, {}, {}, std::move(children)});
  }

  std::uint32_t either(Term condition, std::uint32_t then, std::uint32_t otherwise) {
    return junction(true, {junction(false, {build(condition, false), then}),
                           junction(false, {build(condition, true), otherwise})});
  }

  std::uint32_t build_timed(Term term, bool positive) {
    const auto in = ctx_.arguments(term);
    const Op op = ctx_.op(term);
    if (op == Op::Not) return build(in[0], !positive);
    if (op == Op::And || op == Op::Or) {
      std::vector<std::uint32_t> children;
      for (const Term part : in) children.push_back(build(part, positive));
      return junction((op == Op::And) == positive, std::move(children));
    }
    if (op == Op::Ite) return either(in[0], build(in[1], positive), build(in[2], positive));
    if (ctx_.sort(in[0]).is_bool() && (op == Op::Eq || op == Op::Xor)) {
      const bool same = (op == Op::Eq) == positive;
      return either(in[0], build(in[1], same), build(in[1], !same));
    }
    if (!ctx_.sort(in[0]).is_real()) throw Unsupported("a clock within an integer expression");
    const auto at_most = [&](Term a, Term b, bool strict) {
      return positive ? atom(a, b, strict) : atom(b, a, !strict);
    };
    if (op != Op::Eq) return at_most(in[0], in[1], op == Op::Lt);
    return junction(positive, {at_most(in[0], in[1], false), at_most(in[1], in[0], false)});
  }

  std::uint32_t atom(Term smaller, Term larger, bool strict) {
    LinearSum sum = LinearSum::of(ctx_, smaller);
    sum.add(LinearSum::of(ctx_, larger), -1);
    const auto [code, clocks] = machine_.compile_sum(sum);
    ClockConstraint shape{.strict = strict};
    for (const auto& [clock, factor] : clocks) {
      std::optional<Clock>& side = factor == 1 ? shape.left : shape.right;
      if (factor.abs() != 1 || side) throw Unsupported("arithmetic on clocks other than a difference");
      side = clock;
    }
    result_.atoms_.push_back({shape, ranges_.of(sum.times(-1))});
    return add({Kind::Atom, code, result_.atoms_.back()});
  }

  const Context& ctx_;
  Machine& machine_;
  Ranges& ranges_;
  ClockFormula& result_;
  TermSet timed_;
  std::map<std::pair<Term, bool>, std::uint32_t> built_;
  int depth_ = 0;
};

ClockFormula::ClockFormula(const Context& ctx, Machine& machine, Ranges& ranges, Term formula) {
  root_ = Builder(ctx, machine, ranges, *this, formula).build(formula, true);
  const auto is_clock = [&](Term variable) { return machine.as_clock(variable).has_value(); };
  Conjunction constraints;
  if (conjunctive_ && std::ranges::all_of(variables_of(ctx, formula), is_clock) &&
      append(root_, machine, constraints))
    fixed_ = std::move(constraints);
}

bool ClockFormula::append(std::uint32_t node, Machine& machine, Conjunction& into) const {
  const Node& at = nodes_[node];
  const auto holds = [&](std::uint32_t child) { return append(child, machine, into); };
  switch (at.kind) {
    case Node::Kind::Data: return machine.value(at.code) != 0;
    case Node::Kind::NegatedData: return machine.value(at.code) == 0;
    case Node::Kind::All: return std::ranges::all_of(at.children, holds);
    case Node::Kind::Any: return std::ranges::any_of(at.children, holds);
    case Node::Kind::Atom: break;
  }
  const std::int32_t bound = -as_clock_bound(machine.value(at.code));
  // The abstraction of zones is sound only for the bounds that were foreseen.
  if (bound < at.atom.bounds.low || bound > at.atom.bounds.high)
    throw Unsupported("a clock bound outside the ranges of its variables");
  into.emplace_back(at.atom.shape).bound = bound;
  return true;
}

std::vector<Conjunction> ClockFormula::cases_of(std::uint32_t node, Machine& machine) const {
  const Node& at = nodes_[node];
  std::vector<Conjunction> cases(at.kind == Node::Kind::Any ? 0 : 1);
  if (at.children.empty() && !append(node, machine, cases[0])) return {};
  for (const std::uint32_t child : at.children) {
    std::vector<Conjunction> more = cases_of(child, machine);
    if (at.kind == Node::Kind::All) {
      cases = combined(cases, more);
      if (cases.empty()) break;
    } else if (more.size() == 1 && more[0].empty()) {
      return more;
    } else {
      cases.insert(cases.end(), more.begin(), more.end());
    }
  }
  return cases;
}

void ClockFormula::expand(Machine& machine, std::vector<Conjunction>& cases) const {
  for (Conjunction& found : cases_of(root_, machine)) cases.push_back(std::move(found));
}

std::vector<Conjunction> combined(const std::vector<Conjunction>& a, const std::vector<Conjunction>& b) {
  constexpr std::size_t most_cases = 1 << 16;
  if (a.size() * b.size() > most_cases)
    throw Unsupported("a condition on clocks with more than " + std::to_string(most_cases) + " cases");
  std::vector<Conjunction> result;
  for (const Conjunction& first : a) {
    for (const Conjunction& second : b) {
      Conjunction& both = result.emplace_back(first);
      both.insert(both.end(), second.begin(), second.end());
    }
  }
  return result;
}

}  // namespace hone::detail
