"""Faults to seed: what each does, its place, the text before and after, and the checks that meet it."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str
    checks: str


FAULTS = [
    Fault("PDR pushes a lemma unchecked", "analysis/engines/detail/frames.cc",
          "lemma.obstacle = witness(predicate);", "assert_lemma(predicate, lemma, level + 1);",
          "horn engine=pdr simplify=none"),
    Fault("IMC stops after one image", "analysis/engines/imc.cc",
          "if (!admits(ctx_.all({frontier, ctx_.negate(ctx_.any(reached_))})))", "if (reached_.size() > 1)",
          "program engine=imc encoding=sbe"),
    Fault("k-induction skips its step", "analysis/engines/bounded.cc",
          "!options_.induction || !step_holds()", "!options_.induction", "program engine=kind encoding=sbe"),
    Fault("BMC cuts its run short", "analysis/engines/bounded.cc",
          "if (auto run = find_counterexample()) return",
          "if (auto run = find_counterexample()) return run->steps.pop_back(),", "program engine=bmc"),
    Fault("an interval ends one too early", "analysis/domains/interval.cc",
          "? Interval{value, value}", "? Interval{value - 1, value - 1}",
          "program domain=interval initprec=allvars encoding=sbe"),
    Fault("IC3 drops a literal unchecked", "analysis/engines/bits/detail/ic3_generaliser.cc",
          "if (loses_needed) return false;", "if (loses_needed) return true;",
          "circuit engine=bit-ic3 merge-latches=off"),
    Fault("saturation does not fire again", "analysis/engines/mdd/detail/reachability.cc",
          "if (branches[to] != before) grown.insert(to);", "if (before.is_empty()) grown.erase(to);",
          "circuit engine=mdd"),
    Fault("a clock bound is flipped", "analysis/zones/detail/location_bounds.cc",
          "raise(*shape.left, both_ways ? bounds.high : -1, bounds.high)",
          "raise(*shape.left, bounds.high, both_ways ? bounds.high : -1)", "timed engine=zones"),
    Fault("clock bounds are not passed back", "analysis/zones/detail/location_bounds.cc",
          "if (!set_between[static_cast<std::size_t>(clock)])",
          "if (set_between[static_cast<std::size_t>(clock)])", "timed engine=zones"),
    Fault("the reduction overlooks a write after a read", "analysis/engines/threads/reduction.cc",
          "| (reads[i] & other.writes[i])) != 0", ") != 0", "threads engine=boxes"),
    Fault("the reduction puts threads off for ever", "analysis/engines/threads/reduction.cc",
          "closes_cycle |= next.goes_back ? own : 0;", "", "threads engine=boxes"),
    Fault("a cycle is learnt without its first edge", "analysis/engines/threads/reasons.cc",
          "std::size_t i = 1; i < path.size(); ++i) explain(node,",
          "std::size_t i = 2; i < path.size(); ++i) explain(node,", "bounded-threads engine=ordering"),
    Fault("an axiom is never checked", "analysis/engines/threads/reasons.cc",
          "if (reach.has(a, a)) paths", "if (reach.has(a, a) && axiom.name != \"store-order\") paths",
          "bounded-threads engine=ordering"),
    Fault("the solver forgets a cause of a conflict", "solver/arithmetic/simplex.cc",
          "conflict_ = {{&broken, 1}};", "conflict_ = {};", "horn engine=pdr simplify=none"),
    Fault("large blocks skip an edge", "core/passes/blocks.cc",
          "if (simplified.relation.guard().is_false()) return;",
          "if (simplified.relation.guard().is_false() || block.source() == block.target()) return;",
          "program engine=pdr encoding=sbe"),
    Fault("a live variable is forgotten", "core/passes/dead_variables.cc",
          "std::vector<Term> needed{step.guard()};", "std::vector<Term> needed;",
          "program domain=pred-cart encoding=sbe"),
    Fault("the simplifier flips a bound", "core/detail/rewrite.cc",
          "case Op::Lt: return comparison(ctx_.make(op, in));",
          "case Op::Lt: return comparison(ctx_.make(op == Op::Le ? Op::Lt : Op::Le, in));",
          "program engine=kind"),
]
