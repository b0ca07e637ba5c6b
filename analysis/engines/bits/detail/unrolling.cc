#include "hone/analysis/engines/bits/detail/unrolling.h"

#include <algorithm>
#include <ranges>

namespace hone::bits {

Unrolling::Unrolling(Session& session, const Netlist& netlist, const Cnf& cnf, bool resets,
                     std::unique_ptr<SatSolver> solver)
    : session_(session),
      netlist_(netlist),
      cnf_(cnf),
      resets_(resets),
      solver_(std::move(solver)),
      sources_(cnf.memories.size()) {}

Lit& Unrolling::slot(std::size_t time, Var var) {
  while (steps_.size() <= time) steps_.emplace_back(cnf_.size(), kNoLit)[0] = kZero;
  return steps_[time][var];
}

Lit Unrolling::at(std::size_t time, Lit lit) {
  std::vector<std::pair<std::size_t, Var>> open{{time, var_of(lit)}};
  while (!open.empty()) {
    const auto [now, var] = open.back();
    const std::size_t before = open.size();
    const auto need = [&](std::size_t when, Lit operand) {
      if (slot(when, var_of(operand)) == kNoLit) open.emplace_back(when, var_of(operand));
    };
    const bool is_carried = cnf_.is_latch(var) && now > 0;
    if (is_carried) need(now - 1, cnf_.next(lit_of(var)));
    for (const Lit operand : cnf_.operands[var]) need(now, operand);
    if (open.size() > before) continue;
    open.pop_back();
    Lit& copy = slot(now, var);
    if (copy != kNoLit) continue;
    if (is_carried) {
      copy = mapped(steps_[now - 1], cnf_.next(lit_of(var)));
    } else if (cnf_.is_latch(var) && resets_ && cnf_.latch(lit_of(var)).reset) {
      copy = *cnf_.latch(lit_of(var)).reset ? kOne : kZero;
    } else {
      copy = cnf_.is_latch(var) || cnf_.is_input(var) ? fresh() : copy_gate(now, var);
    }
  }
  return mapped(steps_[time], lit);
}

Lits Unrolling::at(std::size_t time, const Lits& lits) {
  Lits copies;
  for (const Lit lit : lits) copies.push_back(at(time, lit));
  return copies;
}

/// Constants can leave a gate constant, or the same as an operand.
Lit Unrolling::copy_gate(std::size_t time, Var var) {
  const Lit own = lit_of(last_ + 1);
  Lists clauses;
  Lits clause;
  for (std::size_t i = cnf_.first_clause[var]; i < cnf_.first_clause[var + 1]; ++i) {
    const bool clears = is_negated(cnf_.clauses[i][0]);
    clause = {negated_if(own, clears)};
    for (const Lit lit : cnf_.clauses[i].subspan(1)) clause.push_back(mapped(steps_[time], lit));
    std::erase(clause, kZero);
    if (clause.size() == 1) return clears ? kZero : kOne;
    if (std::ranges::count(clause, kOne) == 0) clauses.add(clause);
  }
  if (clauses.size() == 2 && clauses[0].size() == 2 && clauses[1].size() == 2 &&
      clauses[0][0] != clauses[1][0] && clauses[0][1] == negation(clauses[1][1]))
    return clauses[1][1];
  for (std::size_t i = 0; i < clauses.size(); ++i) solver_->add_clause(clauses[i]);
  return fresh();
}

Lit Unrolling::same_index(const Lits& a, const Lits& b, Lit enable) {
  if (enable == kZero || !std::ranges::equal(a, b, [](Lit x, Lit y) { return x != negation(y); }))
    return kZero;
  const Lit hits = fresh();
  solver_->add({negation(hits), enable});
  tie({negation(hits)}, a, b);
  Lits excuses{hits, negation(enable)};
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i]) continue;
    const Lit differs = excuses.emplace_back(fresh());
    solver_->add({negation(differs), a[i], b[i]});
    solver_->add({negation(differs), negation(a[i]), negation(b[i])});
  }
  solver_->add_clause(excuses);
  return hits;
}

/// The words are equal, unless one of the literals holds.
void Unrolling::tie(Lits unless, const Lits& a, const Lits& b) {
  if (std::ranges::count(unless, kOne) > 0) return;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const bool value : {false, true}) {
      unless.insert(unless.end(), {negated_if(a[i], value), negated_if(b[i], !value)});
      solver_->add_clause(unless);
      unless.resize(unless.size() - 2);
    }
  }
}

/// A read gives the last write to its index, or else what was there at the start.
void Unrolling::add_axioms(Access access) {
  const Memory& memory = cnf_.memories[access.memory];
  const Lits index = at(access.time, memory.reads[access.read].index);
  const Lits value = at(access.time, memory.reads[access.read].value);
  Lit is_settled = kZero;
  const auto offer = [&](Lit enable, const Lits& where, const auto& content) {
    const Lit hits = where.empty() ? enable : same_index(index, where, enable);
    if (hits == kZero) return;
    tie({is_settled, negation(hits)}, value, content());
    const Lit earlier = std::exchange(is_settled, fresh());
    solver_->add({negation(is_settled), earlier, hits});
    solver_->add({is_settled, negation(earlier)});
    solver_->add({is_settled, negation(hits)});
  };
  for (std::size_t time = access.time; time-- > 0;) {
    for (const auto& write : std::views::reverse(memory.writes))
      offer(at(time, write.enable), at(time, write.index), [&] { return at(time, write.value); });
  }
  const auto word_of = [](const Bits& bits) { return Lits(bits.begin(), bits.end()); };
  for (auto cell = memory.reset_cells.begin(); resets_ && cell != memory.reset_cells.end(); ++cell)
    offer(kOne, word_of(cell->first), [&] { return word_of(cell->second); });
  tie({is_settled}, value,
      resets_ && memory.reset_fill ? word_of(*memory.reset_fill) : first_contents(access.memory, index));
}

Lits Unrolling::first_contents(std::size_t memory, const Lits& index) {
  Lits value(cnf_.memories[memory].reads[0].value.size());
  for (Lit& bit : value) bit = fresh();
  for (const Source& other : sources_[memory])
    tie({negation(same_index(index, other.index, kOne))}, value, other.value);
  sources_[memory].push_back({index, value});
  return value;
}

Netlist::Counterexample Unrolling::model(std::size_t last) {
  const auto bit = [&](std::size_t time, Lit lit) {
    const Lit copy = slot(time, var_of(lit));
    return copy != kNoLit && solver_->holds(copy);
  };
  Netlist::Counterexample run;
  for (const Latch& latch : cnf_.latches)
    run.start.push_back(resets_ && latch.reset ? *latch.reset : bit(0, latch.lit));
  for (std::size_t time = 0; time <= last; ++time) {
    Bits& inputs = run.inputs.emplace_back();
    for (const Lit input : cnf_.inputs) inputs.push_back(bit(time, input));
  }
  return run;
}

bool Unrolling::has_ended_at(std::size_t time) {
  return std::ranges::count(at(time, cnf_.constraints), kZero) > 0;
}

void Unrolling::constrain(std::size_t last) {
  for (; constrained_ <= last; ++constrained_) {
    for (const Lit constraint : cnf_.constraints) solver_->add({at(constrained_, constraint)});
  }
}

std::optional<std::pair<std::size_t, Netlist::Counterexample>> Unrolling::any_at(std::size_t time,
                                                                                 const Lits& goals) {
  constrain(time);
  const Lits copies = at(time, goals);
  if (!solver_->solve({}, copies)) return std::nullopt;
  const auto reached = std::ranges::find_if(copies, [&](Lit copy) { return solver_->holds(copy); });
  return std::pair(reached - copies.begin(), model(time));
}

std::optional<Netlist::Counterexample> Unrolling::bad_at(std::size_t time) {
  constrain(time);
  const Lit bad = at(time, cnf_.bad);
  std::optional<Netlist::Counterexample> run;
  while (!run && solver_->solve({&bad, 1}, {})) {
    run = model(time);
    const Replay replayed = replay(netlist_, *run, resets_, [&](std::size_t when, std::size_t input) {
      return steps_[when][var_of(cnf_.inputs[input])] != kNoLit;
    });
    if (replayed.reaches_bad && (resets_ || run->inputs.size() > time)) break;
    run.reset();
    const std::size_t before = exact_.size();
    for (const Access access : replayed.misreads) {
      if (exact_.insert(access).second) add_axioms(access);
    }
    if (exact_.size() == before) throw std::logic_error("a run does not replay, though its reads are right");
    session_.stats.counts["bits.exact-reads"] += exact_.size() - before;
  }
  solver_->add({negation(bad)});
  return run;
}

}  // namespace hone::bits
