#include "hone/formalisms/uppaal/detail/system.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace hone::detail::uppaal {

System::System(Context& ctx, TimedNetwork& network, const Document& document)
    : document_(&document),
      code_(ctx, network),
      storage_(code_),
      elaborator_(code_, storage_),
      automata_(code_, storage_, elaborator_) {
  Scope& built_ins = scopes_.emplace_back();
  elaborator_.declare_built_ins(built_ins);
  globals_ = &scopes_.emplace_back(built_ins.view());
  for (const auto& item : document.items) {
    std::visit(
        Overloaded{[&](const Declaration& declaration) { elaborator_.declare(declaration, *globals_, ""); },
                   [&](const Template& syntax) { declare(syntax); }},
        item);
  }
  automata_.rank_channels(document.channel_priorities, *globals_);
  for (const auto& [phrases, effects] : {std::pair(&document.before_update, &network.before_effects),
                                         std::pair(&document.after_update, &network.after_effects)})
    *effects = Stmt::sequence(code_.collect([&, own = phrases] { elaborator_.evaluate(*own, *globals_); }));
  families_ = &scopes_.emplace_back(globals_->view());
  for (std::size_t i = 0; i < document.system.size(); ++i) {
    const Token& name = document.system[i];
    const std::size_t known = network.processes.size();
    if (families_->find_own(name.text) != nullptr)
      throw name.error(in_quotes(name.text) + " is in the system twice");
    families_->declare(name, instantiate_all(name));
    for (TimedNetwork::Process& process : std::span(network.processes).subspan(known))
      process.priority = document.system_priorities[i];
  }
  if (network.processes.empty()) throw document.system[0].error("the system has no process");
  automata_.add_synchronisations(document.system[0]);
  run_at_start("__ON_CONSTRUCT__");
  run_at_start("__ON_BEGIN__");
  require_initial_state();
}

const System::Known& System::find(const Token& name) const {
  const auto found = templates_.find(name.text);
  if (document_->charts.contains(name.text)) unsupported(name, "a live sequence chart");
  if (found == templates_.end()) throw name.error("unknown template " + in_quotes(name.text));
  return found->second;
}

void System::declare(const Template& syntax) {
  const Known* base = syntax.base ? &find(*syntax.base) : nullptr;
  if (base != nullptr && base->syntax->parameters.size() != syntax.arguments.size()) {
    throw syntax.base->error(absl::StrCat("expected ", base->syntax->parameters.size(), " arguments for ",
                                          in_quotes(syntax.base->text), ", found ", syntax.arguments.size()));
  }
  if (globals_->find_own(syntax.name.text) != nullptr ||
      !templates_.try_emplace(syntax.name.text, Known{&syntax, globals_->view(), base}).second)
    throw syntax.name.error(in_quotes(syntax.name.text) + " is declared twice");
}

/// A parameter that nothing assigns to is a constant, which keeps it out of the state and folds its uses.
Place System::by_value(const Known& known, const Declarator& parameter, const TypeRef& type,
                       const std::string& name, absl::FunctionRef<void(const Place&)> initialise) {
  const bool varies = !type->constant && known.syntax->written.contains(parameter.name.text);
  return storage_.create(type, name + "." + std::string(parameter.name.text),
                         varies ? Column::Role::State : Column::Role::Table, parameter.name, initialise);
}

Place System::pass(const Known& known, const Declarator& parameter, const Syntax& argument,
                   const Scope& outer, const Scope& inner, const std::string& name) {
  const TypeRef type = elaborator_.type_of(parameter, inner);
  bool refers = !type->only_numbers || (parameter.reference && !type->constant);
  if (!refers && (parameter.reference || (document_->old_syntax && !type->constant))) {
    code_.try_out([&] {
      const Operand given = elaborator_.value(argument, outer);
      refers = std::holds_alternative<Place>(given) && !std::get<Place>(given).read_only;
    });
  }
  if (!refers)
    return by_value(known, parameter, type, name,
                    [&](const Place& place) { elaborator_.preset(place, argument, outer); });
  Place result;
  const std::vector<std::int64_t> row = elaborator_.compute(argument.start, [&] {
    result = Elaborator::referent(elaborator_.value(argument, outer), *type, argument.start);
    return std::vector{result.row};
  });
  result.row = code_.constant(row[0]);
  return result;
}

const Scope& System::instantiate(const Known& known, Scope& scope, const std::string& name) {
  const Known* current = &known;
  Scope* inner = &scope;
  for (; current->base != nullptr; current = current->base) {
    const Known& base = *current->base;
    code_.spend(current->syntax->name);
    const Scope* outer = std::exchange(inner, &scopes_.emplace_back(base.view));
    for (std::size_t i = 0; i < base.syntax->parameters.size(); ++i) {
      const Declarator& parameter = base.syntax->parameters[i];
      inner->declare(parameter.name,
                     pass(base, parameter, *current->syntax->arguments[i], *outer, *inner, name));
    }
  }
  for (const Declaration& declaration : current->syntax->declarations)
    elaborator_.declare(declaration, *inner, name + ".");
  automata_.add_process(name, *current->syntax, *inner);
  processes_.push_back(inner);
  initial_locations_.push_back(current->syntax->locations[current->syntax->initial].name);
  return *inner;
}

Family System::instantiate_all(const Token& name) {
  constexpr std::int64_t most_processes = 4096;
  const Known& known = find(name);
  const std::vector<Declarator>& parameters = known.syntax->parameters;
  Family family;
  std::vector<TypeRef> types;
  std::int64_t count = 1;
  for (const Declarator& parameter : parameters) {
    const TypeRef& type = types.emplace_back(elaborator_.type_of(parameter, Scope(known.view)));
    if (parameter.reference || !type->bounded) {
      throw name.error(in_quotes(name.text) + " needs an argument for " + in_quotes(parameter.name.text) +
                       ", which is no integer with bounds");
    }
    family.arguments.push_back(type->range);
    count = std::min(count * type->range.count(), most_processes + 1);
  }
  if (std::ssize(code_.network().processes) + count > most_processes)
    unsupported(name, absl::StrCat("more than ", most_processes, " processes"));
  for_each_choice(family.arguments, name, [&](std::span<const std::int64_t> values) {
    std::string process(name.text);
    if (!values.empty()) absl::StrAppend(&process, "(", absl::StrJoin(values, ","), ")");
    TimedNetwork::Members members;
    for (std::size_t i = 0; i < values.size(); ++i) members = family.arguments[i].with(members, values[i]);
    storage_.set_owner(std::move(members));
    Scope& scope = scopes_.emplace_back(known.view);
    for (std::size_t i = 0; i < values.size(); ++i) {
      scope.declare(parameters[i].name,
                    by_value(known, parameters[i], types[i], process,
                             [&](const Place& place) { Storage::preset(place, values[i], name); }));
    }
    family.processes.push_back(&instantiate(known, scope, process));
  });
  storage_.set_owner({});
  return family;
}

/// The code by which a query that is asked of every state reports them.
Code::Block System::report_shielded_faults(TimedNetwork::Query& query) {
  Context& ctx = code_.ctx();
  const TimedNetwork& network = code_.network();
  Code::Block prelude;
  for (const auto& [process, location, faults, name] : automata_.shielded_invariants()) {
    const TimedNetwork::Process& owner = network.processes[process];
    const Term is_here = ctx.eq(owner.location, ctx.integer(static_cast<std::int64_t>(location)));
    Code::Block check{owner.locations[location].invariant.prelude};
    for (const auto& [condition, number, is_conjunct] : faults) {
      if (is_conjunct) {
        check.push_back(Stmt::branch(network.no_fault(ctx), Stmt::assign(network.fault, number.term)));
      } else {
        query.held_faults.push_back({ctx.all({is_here, condition}), number.term});
      }
    }
    prelude.push_back(
        Stmt::branch(ctx.all({is_here, network.no_fault(ctx)}), Stmt::sequence(std::move(check))));
  }
  return prelude;
}

/// A liveness query is not asked of every state, so the invariant itself stops the run that meets one.
void System::refuse_shielded_faults() {
  for (const Automata::Shielded& shielded : automata_.shielded_invariants()) {
    Stmt& prelude =
        code_.network().processes[shielded.process].locations[shielded.location].invariant.prelude;
    prelude = Stmt::sequence(code_.collect([&] {
      code_.emit(prelude);
      for (const HeldFault& fault : shielded.faults) {
        code_.require_defined(
            code_.ctx().eq(fault.number.term, code_.ctx().integer(0)), shielded.name,
            "a liveness query, where this invariant may have an error behind a clock constraint,");
      }
    }));
  }
}

TimedNetwork::Condition System::states_where(const Syntax& phrase, bool holds, TimedNetwork::Query& query,
                                             const Code::Block& first) {
  Context& ctx = code_.ctx();
  elaborator_.allow_deadlock();
  std::vector<HeldFault> held;
  Term formula;
  Code::Block prelude = code_.collect([&] {
    code_.emit(first);
    formula = elaborator_.condition(Phrases{&phrase}, *families_, "a query", &held).term;
  });
  for (const HeldFault& fault : held) query.held_faults.push_back({fault.condition, fault.number.term});
  std::vector<Term> cases{holds ? formula : ctx.negate(formula)};
  for (const TimedNetwork::HeldFault& fault : query.held_faults) cases.push_back(fault.condition);
  return {ctx.any(cases), Stmt::sequence(std::move(prelude))};
}

Measure System::measure(const QuerySyntax& syntax, TimedNetwork::Query& query) {
  elaborator_.allow_deadlock();
  Measure measure{.is_least = syntax.extreme == QuerySyntax::Extreme::Least};
  std::vector<HeldFault> held;
  const Code::Block first = report_shielded_faults(query);
  query.bad.prelude = Stmt::sequence(code_.collect([&] {
    code_.emit(first);
    const Phrases where = syntax.trigger == nullptr ? Phrases() : Phrases{syntax.trigger};
    measure.where = elaborator_
                        .condition(where, *families_, "a query", &held,
                                   [&] {
                                     measure.value = elaborator_.quantity(*syntax.formula, *families_);
                                     return Formula();
                                   })
                        .term;
  }));
  for (const HeldFault& fault : held) query.held_faults.push_back({fault.condition, fault.number.term});
  query.bad.formula = measure.where;
  return measure;
}

TimedNetwork::Query System::query(const QuerySyntax& syntax) {
  TimedNetwork::Query query{.asks_for_witness = syntax.asks_for_witness};
  if (!syntax.is_liveness) {
    query.bad = states_where(*syntax.formula, syntax.asks_for_witness, query, report_shielded_faults(query));
    return query;
  }
  refuse_shielded_faults();
  query.stays = states_where(*syntax.formula, syntax.asks_for_witness, query);
  query.only_at_start = syntax.trigger == nullptr;
  query.bad = query.only_at_start ? TimedNetwork::Condition() : states_where(*syntax.trigger, true, query);
  return query;
}

}  // namespace hone::detail::uppaal
