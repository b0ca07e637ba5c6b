#include "hone/core/bits/large_arrays.h"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>
#include <set>

#include "hone/core/bits/term_blaster.h"
#include "hone/core/diagnostics.h"
#include "hone/core/evaluator.h"
#include "hone/core/interpreter.h"
#include "hone/core/walk.h"

namespace hone::bits {
namespace {

using SamePass = Transformed<TransitionSystem, TransitionSystem>;

SamePass unchanged(const TransitionSystem& system) {
  return {system,
          {[](const Run& run) { return run; }, [](const TransitionSystem::Invariant& found,
                                                  const Interpolate& /*interpolate*/) { return found; }}};
}

/// All but the start.
std::vector<Term> terms_of_steps(const TransitionSystem& system) {
  std::vector<Term> roots{system.bad, system.constraint};
  for (const auto& transition : system.transitions)
    std::ranges::copy(transition.statement.as_relation()->terms(), std::back_inserter(roots));
  return roots;
}

Term next_of(const Relation& step, Term variable) {
  const auto update = std::ranges::find(step.updates(), variable, &Update::variable);
  return update == step.updates().end() ? variable : update->value;
}

bool is_large_array(const Context& ctx, Term term, std::size_t most_array_bits) {
  return ctx.sort(term).is_array() && Layout(most_array_bits).is_memory(ctx.sort(term));
}

/// Terms of variables that never change, which are compared with another or used as an index.
std::vector<Term> frozen_operands(const Context& ctx, const TransitionSystem& system) {
  TermSet frozen;
  for (const Variable& variable : system.variables) {
    const auto keeps = [&](const auto& transition) {
      return next_of(*transition.statement.as_relation(), variable.term) == variable.term;
    };
    if (ctx.sort(variable.term).is_bit_vector() && std::ranges::all_of(system.transitions, keeps))
      frozen.insert(variable.term);
  }
  std::set<Term> operands;
  for (const Term term : frozen.empty() ? std::vector<Term>() : subterms(ctx, terms_of_steps(system))) {
    const auto arguments = ctx.arguments(term);
    const auto is_frozen = [&](Term argument) { return frozen.contains(argument); };
    const auto is_fixed = [&](Term argument) { return is_frozen(argument) || ctx.is_constant(argument); };
    if (std::ranges::any_of(arguments, is_frozen) && std::ranges::all_of(arguments, is_fixed))
      frozen.insert(term);
    if (ctx.op(term) == Op::Eq || ctx.op(term) == Op::Select)
      std::ranges::copy_if(arguments, std::inserter(operands, operands.end()), is_frozen);
  }
  return {operands.begin(), operands.end()};
}

/// Where the start fills the array, a read of that needs no memory.
Term first_contents(Context& ctx, const TransitionSystem& system, Term array) {
  for (const Term part : conjuncts(ctx, system.init)) {
    if (ctx.op(part) == Op::Eq && ctx.argument(part, 0) == array &&
        variables_of(ctx, ctx.argument(part, 1)).empty())
      return ctx.argument(part, 1);
  }
  return array;
}

class InputDefinitions {
 public:
  InputDefinitions(Context& ctx, const TransitionSystem& system, std::size_t most_array_bits)
      : ctx_(ctx), system_(system), step_(*system.transitions[0].statement.as_relation()) {
    const std::vector<Term> initialised = variables_of(ctx, system.init);
    const TermSet locals(step_.locals().begin(), step_.locals().end());
    for (const auto& [variable, value] : step_.updates()) {
      if (locals.contains(value)) fed_.emplace(value, variable);
      if (locals.contains(value) && is_large_array(ctx, variable, most_array_bits) &&
          !std::ranges::binary_search(initialised, variable))
        choices_[variable];
    }
    if (choices_.empty() || fed_.size() < locals.size()) return;
    for (const Term term : subterms(ctx, terms_of_steps(system))) {
      if (ctx.op(term) == Op::Eq && is_large_array(ctx, ctx.argument(term, 0), most_array_bits))
        add_comparison(term);
    }
  }

  bool applies() const { return !comparisons_.empty() && only_helps_to_fail(); }

  SamePass run() {
    TransitionSystem defined{.init = system_.init};
    std::vector<Update> updates;
    std::vector<Term> locals;
    const auto add_input = [&](Term array, const char* role, Sort sort) {
      const Term input =
          defined.variables.emplace_back(Variable{ctx_.variable(ctx_.name(array) + role, sort)}).term;
      updates.push_back({input, locals.emplace_back(ctx_.variable(ctx_.name(input) + "'", sort))});
      return input;
    };
    TermMap<Term> replacements;
    for (const Term comparison : comparisons_) replacements.emplace(comparison, kFalse);
    for (const Term input : in_order()) {
      const std::vector<Choice>& choices = choices_.at(input);
      const auto width = static_cast<std::uint32_t>(std::bit_width(choices.size() + 1));
      const Term selector = add_input(input, " choice", Sort::bit_vector(width));
      const Term taker = taker_of(input);
      Term value =
          taker != input
              ? taker
              : ctx_.constant_array(ctx_.sort(input), add_input(input, " fill", ctx_.sort(input).element()));
      Substitution change(ctx_, replacements);
      for (std::size_t i = 0; i < choices.size(); ++i) {
        const Term is_chosen = replacements[choices[i].comparison] =
            ctx_.eq(selector, ctx_.bit_vector(width, static_cast<std::int64_t>(i + 1)));
        value = ctx_.ite(is_chosen, change(choices[i].array), value);
      }
      replacements.emplace(input, value);
    }
    Substitution change(ctx_, replacements);
    std::ranges::copy_if(system_.variables, std::back_inserter(defined.variables),
                         [&](const Variable& variable) { return !choices_.contains(variable.term); });
    for (const auto& [variable, value] : step_.updates()) {
      if (choices_.contains(variable)) continue;
      updates.push_back({variable, change(value)});
      if (fed_.contains(value)) locals.push_back(value);
    }
    defined.transitions.push_back({Relation(change(step_.guard()), std::move(updates), std::move(locals))});
    defined.constraint = change(system_.constraint);
    defined.bad = change(system_.bad);
    return {defined,
            {lift_run(defined, replacements),
             [](const TransitionSystem::Invariant& /*found*/,
                const Interpolate& /*interpolate*/) -> TransitionSystem::Invariant {
               throw Unsupported("a proof with a comparison of large arrays, at the level of bits");
             }}};
  }

 private:
  struct Choice {
    Term comparison;
    Term array;
  };

  /// The state that takes the input as its next value, or else the input.
  Term taker_of(Term input) const {
    const auto found =
        std::ranges::find_if(step_.updates(), [&](const Update& update) { return update.value == input; });
    return found == step_.updates().end() ? input : found->variable;
  }

  /// The inputs that an array is defined through, each after those that it needs itself.
  void collect(Term array, std::vector<Term>& inputs) const {
    for (const Term variable : variables_of(ctx_, array)) {
      if (!choices_.contains(variable) || std::ranges::count(inputs, variable) > 0) continue;
      for (const Choice& choice : choices_.at(variable)) collect(choice.array, inputs);
      inputs.push_back(variable);
    }
  }

  std::vector<Term> in_order() const {
    std::vector<Term> inputs;
    for (const auto& [input, choices] : choices_) collect(input, inputs);
    return inputs;
  }

  void add_comparison(Term comparison) {
    comparisons_.push_back(comparison);
    Term input = ctx_.argument(comparison, 0);
    Term other = ctx_.argument(comparison, 1);
    if (!choices_.contains(input) || (choices_.contains(other) && taker_of(other) != other))
      std::swap(input, other);
    std::vector<Term> needed;
    collect(other, needed);
    if (choices_.contains(input) && std::ranges::count(needed, input) == 0)
      choices_[input].push_back({comparison, other});
  }

  /// Whether a run that fails still does so if more comparisons hold.
  bool only_helps_to_fail() const {
    std::set<std::pair<Term, bool>> seen;
    std::vector<std::pair<Term, bool>> open{
        {system_.bad, true}, {system_.constraint, true}, {step_.guard(), true}};
    while (!open.empty()) {
      const auto [term, helps] = open.back();
      open.pop_back();
      if (!seen.emplace(term, helps).second) continue;
      const Op op = ctx_.op(term);
      if (ctx_.is_variable(term)) open.emplace_back(next_of(step_, term), helps);
      for (std::size_t i = 0; i < ctx_.arguments(term).size(); ++i) {
        const bool keeps = op == Op::And || op == Op::Or || (op == Op::Ite && i > 0);
        if (op != Op::Not) open.emplace_back(ctx_.argument(term, i), helps);
        if (!keeps) open.emplace_back(ctx_.argument(term, i), !helps);
      }
    }
    return std::ranges::none_of(comparisons_,
                                [&](Term comparison) { return seen.contains({comparison, false}); });
  }

  std::function<Run(const Run&)> lift_run(const TransitionSystem& defined,
                                          const TermMap<Term>& replacements) const {
    std::vector<Term> fed;
    for (const Term local : step_.locals()) fed.push_back(fed_.at(local));
    return [&ctx = ctx_, variables = terms_of(system_.variables), fed, defined,
            replacements](const Run& found) {
      Run run;
      replay(ctx, defined, found, [&](std::size_t time, const Valuation& state) {
        Evaluator evaluate(ctx, state);
        std::vector<Value>& values = time == 0 ? run.initial : run.steps.emplace_back().choices;
        for (const Term variable : time == 0 ? variables : fed)
          values.push_back(evaluate(replacements.contains(variable) ? replacements.at(variable) : variable));
      });
      return run;
    };
  }

  static std::vector<Term> terms_of(std::span<const Variable> variables) {
    std::vector<Term> terms;
    for (const Variable& variable : variables) terms.push_back(variable.term);
    return terms;
  }

  Context& ctx_;
  const TransitionSystem& system_;
  const Relation& step_;
  TermMap<Term> fed_;  ///< The variable that each local gives its next value.
  std::map<Term, std::vector<Choice>> choices_;
  std::vector<Term> comparisons_;
};

}  // namespace

SamePass track_cells(Context& ctx, const TransitionSystem& system, std::size_t most_array_bits) {
  constexpr std::size_t most_cells = 4;
  const auto is_large = [&](const Variable& variable) {
    return is_large_array(ctx, variable.term, most_array_bits);
  };
  if (std::ranges::none_of(system.variables, is_large)) return unchanged(system);
  const std::vector<Term> indices = frozen_operands(ctx, system);
  TransitionSystem tracked = system;
  std::map<Term, Term> cells;
  TermMap<Term> overwritten;
  for (const Variable& variable : system.variables | std::views::filter(is_large)) {
    const Term array = variable.term;
    const auto fits = [&](Term index) { return ctx.sort(index) == ctx.sort(array).index(); };
    for (const Term index : indices | std::views::filter(fits) | std::views::take(most_cells)) {
      const Term cell =
          tracked.variables
              .emplace_back(Variable{ctx.variable("cell of " + ctx.name(array), ctx.sort(array).element())})
              .term;
      cells.emplace(cell, ctx.make(Op::Select, {array, index}));
      Term& known = overwritten.try_emplace(array, array).first->second;
      known = ctx.make(Op::Store, {known, index, cell});
      tracked.init = ctx.all(
          {tracked.init, ctx.eq(cell, ctx.make(Op::Select, {first_contents(ctx, system, array), index}))});
    }
  }
  if (cells.empty()) return unchanged(system);
  Substitution change(ctx, overwritten);
  tracked.bad = change(system.bad);
  tracked.constraint = change(system.constraint);
  for (TransitionSystem::Transition& transition : tracked.transitions) {
    const Relation step = *transition.statement.as_relation();
    std::vector<Update> updates;
    for (const auto& [variable, value] : step.updates()) updates.push_back({variable, change(value)});
    Substitution after = step.after(ctx);
    for (const auto& [cell, read] : cells) updates.push_back({cell, change(after(read))});
    transition.statement =
        Relation(change(step.guard()), std::move(updates), {step.locals().begin(), step.locals().end()});
  }
  return {std::move(tracked),
          {[count = system.variables.size()](Run run) {
             run.initial.resize(count);
             return run;
           },
           [&ctx, reads = TermMap<Term>(cells.begin(), cells.end())](TransitionSystem::Invariant found,
                                                                     const Interpolate& /*interpolate*/) {
             found.formula = Substitution(ctx, reads)(found.formula);
             return found;
           }}};
}

SamePass define_array_inputs(Context& ctx, const TransitionSystem& system, std::size_t most_array_bits) {
  if (system.transitions.size() != 1) return unchanged(system);
  InputDefinitions definitions(ctx, system, most_array_bits);
  return definitions.applies() ? definitions.run() : unchanged(system);
}

}  // namespace hone::bits
