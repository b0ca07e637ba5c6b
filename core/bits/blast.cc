#include "hone/core/bits/blast.h"

#include <bit>
#include <memory>

#include "hone/core/bits/detail/blast_lift.h"
#include "hone/core/bits/words.h"

namespace hone::bits {
namespace {

Bits bits_of(const Lits& word) {
  if (std::ranges::any_of(word, [](Lit bit) { return bit > kOne; }))
    throw Unsupported("a large array whose first contents are not constant, at the level of bits");
  return {word.begin(), word.end()};
}

class Blasting {
 public:
  Blasting(Context& ctx, BlastRecord& record, const Budget& budget)
      : ctx_(ctx), record_(record), system_(record.system), blast_(ctx, record.layout, netlist_, budget) {
    for (const auto& transition : system_.transitions) steps_.push_back(*transition.statement.as_relation());
  }

  Netlist run() {
    find_inputs();
    declare_variables();
    netlist_.bad = blast_.formula(system_.bad);
    for (const Term part : conjuncts(ctx_, system_.constraint)) add_constraint(blast_.formula(part));
    add_steps();
    add_init();
    add_memories();
    return std::move(netlist_);
  }

 private:
  /// A variable is an input if it starts with any value, and the only step gives it any value.
  void find_inputs() {
    if (steps_.size() != 1) return;
    const TermSet locals(steps_[0].locals().begin(), steps_[0].locals().end());
    std::vector<Term> roots{steps_[0].guard()};
    TermMap<int> uses;
    for (const auto& [variable, value] : steps_[0].updates()) {
      if (!locals.contains(value) || ++uses[value] > 1) roots.push_back(value);
    }
    const std::vector<Term> read = variables_of(ctx_, roots);
    const std::vector<Term> initialised = variables_of(ctx_, system_.init);
    for (const auto& [variable, value] : steps_[0].updates()) {
      if (!locals.contains(value) || std::ranges::binary_search(read, value) ||
          std::ranges::binary_search(initialised, variable))
        continue;
      record_.fed_variables.emplace(value, variable);
      inputs_.insert(variable);
    }
  }

  void declare(Term variable, bool is_input) {
    const Lits& word = blast_.declare(variable);
    record_.places[variable] = {is_input, is_input ? netlist_.inputs.size() : netlist_.latches.size()};
    for (std::size_t bit = 0; bit < word.size(); ++bit) {
      if (is_input) {
        netlist_.inputs.push_back(word[bit]);
      } else {
        netlist_.latches.push_back({word[bit], word[bit]});
        record_.latch_bits.emplace_back(variable, bit);
      }
    }
  }

  void declare_variables() {
    for (const Variable& variable : system_.variables)
      declare(variable.term, inputs_.contains(variable.term));
    for (const Relation& step : steps_) {
      for (const Term local : step.locals()) {
        if (!record_.fed_variables.contains(local) && !record_.places.contains(local)) declare(local, true);
      }
    }
  }

  void add_constraint(Lit constraint) {
    if (constraint != kOne) netlist_.constraints.push_back(constraint);
  }

  /// A latch that is true at the start.
  Lit add_flag(Lit next, std::optional<std::size_t>& place) {
    place = netlist_.latches.size();
    return netlist_.latches.emplace_back(Latch{aig_.leaf(), next, true}).lit;
  }

  void add_steps() {
    record_.selector = netlist_.inputs.size();
    Lits selector(record_.selector_width());
    for (Lit& bit : selector) bit = netlist_.inputs.emplace_back(aig_.leaf());
    Lit is_possible = kZero;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Lit chosen = chosen_.emplace_back(
          equal(aig_, selector, constant_word(static_cast<std::int64_t>(i), selector.size())));
      is_possible = aig_.either(is_possible, aig_.both(chosen, blast_.formula(steps_[i].guard())));
      for (const auto& [variable, value] : steps_[i].updates()) {
        if (inputs_.contains(variable) || record_.layout.is_memory(ctx_.sort(variable))) continue;
        std::size_t place = record_.places.at(variable).first;
        for (const Lit bit : blast_(value)) {
          Lit& next = netlist_.latches[place++].next;
          next = aig_.choose(chosen, bit, next);
        }
      }
    }
    // As a constraint on its own step, a guard would hide the bad states that have no successor.
    if (is_possible != kOne) add_constraint(add_flag(is_possible, record_.alive));
  }

  bool defines_memory(Term formula) {
    if (ctx_.op(formula) != Op::Eq || !record_.layout.is_memory(ctx_.sort(ctx_.argument(formula, 0))))
      return false;
    const Term array = ctx_.argument(formula, 0);
    return ctx_.is_variable(array) && record_.definitions.emplace(array, ctx_.argument(formula, 1)).second;
  }

  /// What resets cannot say is a constraint on the first state.
  void add_init() {
    Lits open;
    for (const Term part : conjuncts(ctx_, system_.init)) {
      if (!defines_memory(part)) open.push_back(blast_.formula(part));
    }
    absl::flat_hash_map<Var, std::size_t> latches;
    for (const Latch& latch : netlist_.latches) latches.emplace(var_of(latch.lit), latches.size());
    Lits rest;
    for (absl::flat_hash_set<Lit> seen{kOne}; !open.empty();) {
      const Lit lit = open.back();
      open.pop_back();
      if (!seen.insert(lit).second) continue;
      const auto latch = latches.find(var_of(lit));
      if (!is_negated(lit) && aig_.is_gate(var_of(lit))) {
        open.insert(open.end(), {aig_.gate(var_of(lit)).left, aig_.gate(var_of(lit)).right});
      } else if (latch != latches.end() && !netlist_.latches[latch->second].reset) {
        netlist_.latches[latch->second].reset = !is_negated(lit);
      } else {
        rest.push_back(lit);
      }
    }
    if (!rest.empty()) add_constraint(aig_.either(aig_.all(rest), negation(add_flag(kZero, record_.first))));
  }

  /// Blasting the writes of one memory can read another.
  void add_memories() {
    for (std::size_t place = 0; place < blast_.memories().size(); ++place) {
      const Term variable = blast_.memories()[place];
      if (record_.places.at(variable).is_input)
        throw Unsupported("a large array as an input, at the level of bits");
      for (std::size_t i = 0; i < steps_.size(); ++i) {
        const auto update = std::ranges::find(steps_[i].updates(), variable, &Update::variable);
        if (update == steps_[i].updates().end()) continue;
        for (Memory::Write& write : blast_.writes(variable, update->value)) {
          write.enable = aig_.both(write.enable, chosen_[i]);
          netlist_.memories[place].writes.push_back(std::move(write));
        }
      }
    }
    record_.memories = blast_.memories();
    for (const auto& [variable, definition] : record_.definitions) add_reset(variable, definition);
  }

  /// A definition is constant writes, to a constant array or to a variable that serves nothing else.
  void add_reset(Term variable, Term definition) {
    const Term base = base_of(ctx_, definition);
    const bool is_shared =
        ctx_.is_variable(base) && (std::ranges::count(record_.memories, base) > 0 ||
                                   record_.definitions.contains(base) || !bases_.insert(base).second);
    if (is_shared) throw Unsupported("large arrays that start alike, at the level of bits");
    Memory unread;
    const auto place = std::ranges::find(record_.memories, variable);
    const std::vector<Memory::Write> writes = blast_.writes(base, definition);
    Memory& memory =
        place == record_.memories.end() ? unread : netlist_.memories[place - record_.memories.begin()];
    for (const auto& [enable, index, value] : writes) {
      if (!bits_of({enable})[0]) continue;
      if (index.empty()) {
        memory.reset_fill = bits_of(value);
      } else {
        memory.reset_cells[bits_of(index)] = bits_of(value);
      }
    }
  }

  Context& ctx_;
  BlastRecord& record_;
  const TransitionSystem& system_;
  Netlist netlist_;
  Aig& aig_ = netlist_.aig;
  TermBlaster blast_;
  std::vector<Relation> steps_;
  Lits chosen_;
  TermSet inputs_;
  TermSet bases_;
};

}  // namespace

bool has_only_relations(const TransitionSystem& system) {
  return std::ranges::all_of(system.transitions, [](const auto& transition) {
    return transition.statement.as_relation() != nullptr;
  });
}

Transformed<TransitionSystem, Netlist> blast(Context& ctx, const TransitionSystem& system,
                                             std::size_t most_array_bits, const Budget& budget) {
  const auto record = std::make_shared<BlastRecord>(BlastRecord{system, Layout(most_array_bits)});
  for (const auto& transition : system.transitions) {
    const auto locals = transition.statement.as_relation()->locals();
    record->locals.emplace_back(locals.begin(), locals.end());
  }
  return {Blasting(ctx, *record, budget).run(),
          {[&ctx, record](const Netlist::Counterexample& found) { return lift(ctx, *record, found); },
           [&ctx, record](const Netlist::Invariant& found, const Interpolate& /*interpolate*/) {
             return lift(ctx, *record, found);
           }}};
}

}  // namespace hone::bits
