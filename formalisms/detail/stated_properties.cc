#include "hone/formalisms/detail/stated_properties.h"

#include "hone/core/encoding.h"
#include "hone/formalisms/expression.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/system_query.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/temporal/detail/buchi.h"

namespace hone::detail {
namespace {

class MonitoredQuery final : public Query {
 public:
  MonitoredQuery(Context& ctx, std::string name, Program product, SharedQuery any_run)
      : Query(ctx, {std::move(name), Property::Kind::Liveness},
              std::make_shared<const Form>(std::move(product))),
        any_run_(std::move(any_run)) {}

  SharedQuery any_run() const override { return any_run_; }

 private:
  SharedQuery any_run_;
};

/// A property that is asked of the states of a model, and not built into its form.
class StateQuery final : public Query {
 public:
  StateQuery(Context& ctx, Property property, const SharedQuery& model)
      : Query(ctx, std::move(property), {model, &model->form(0)}), model_(model) {}

  SharedQuery reaching(Term goal, std::string name) const override {
    return model_->reaching(goal, std::move(name));
  }

 private:
  SharedQuery model_;
};

std::span<const Variable> state_variables(const Form& form) {
  if (const auto* system = std::get_if<TransitionSystem>(&form)) return system->variables;
  if (const auto* program = std::get_if<Program>(&form)) return program->variables;
  throw Unsupported("CTL or a bound, on Horn clauses, timed automata or threads");
}

Property state_property(Context& ctx, std::span<const Variable> names, const ReadOptions& options) {
  if (options.ctl || options.ltl) {
    const std::string& text = options.ctl ? *options.ctl : *options.ltl;
    return {.name = text,
            .kind = options.ctl ? Property::Kind::Ctl : Property::Kind::Liveness,
            .formula = read_formula(ctx, property_source(text, options.ctl ? "--ctl" : "--ltl"), names,
                                    options.ctl ? Logic::Ctl : Logic::Ltl)};
  }
  const Source text("--bound", options.bound.value_or(""));
  const Term term = read_expression(ctx, text, names);
  if (!ctx.sort(term).is_int()) throw text.error(0, "expected an integer");
  return {.name = std::string(text.text()), .kind = Property::Kind::Bound, .term = term};
}

void expand_atoms(Temporal& formula, Substitution& expand) {
  formula.atom = expand(formula.atom);
  for (Temporal& operand : formula.operands) expand_atoms(operand, expand);
}

SharedQuery system_query(Context& ctx, const std::shared_ptr<const SharedSystem>& model,
                         const ReadOptions& options) {
  Property property = state_property(ctx, model->names(), options);
  Substitution expand = model->expansion(ctx);
  expand_atoms(property.formula, expand);
  if (property.kind == Property::Kind::Bound) property.term = expand(property.term);
  return std::make_shared<const SystemQuery>(ctx, model, std::move(property));
}

SharedQuery stated_query(Context& ctx, const SharedQuery& model, const Format& format,
                         const ReadOptions& options) {
  const Form& form = model->form(0);
  const auto* shared = dynamic_cast<const SystemQuery*>(model.get());
  const bool is_plain_ltl = options.ltl && options.fairness.empty() && !options.only_infinite_runs;
  if (shared != nullptr && (options.ctl || options.bound || is_plain_ltl))
    return system_query(ctx, shared->model(), options);
  if (options.ctl || options.bound) {
    Property property = state_property(ctx, state_variables(form), options);
    if (options.ctl) property.formula = model->about_form(std::move(property.formula));
    return std::make_shared<const StateQuery>(ctx, std::move(property), model);
  }
  if (const auto* system = std::get_if<TransitionSystem>(&form)) {
    const SharedSystem whole = shared != nullptr ? *shared->model() : SharedSystem{*system};
    return monitored(
        ctx, whole.program(ctx).first, {}, [&] { return whole.program(ctx).second; }, options, model, {},
        whole.abbreviations);
  }
  // Only the reader of a program knows where a step ends, so it has to add the monitor.
  if (model->properties()[0].kind != Property::Kind::Liveness)
    throw Unsupported("LTL on a model of the format " + format.name);
  return model;
}

}  // namespace

Problem::Entry entry_among_several(const std::string& text, absl::FunctionRef<SharedQuery()> read) try {
  return {read(), text};
} catch (const Unsupported& unsupported) {
  return {nullptr, text, unsupported.what()};
} catch (const InputError& error) {
  return {nullptr, text, error.what(), true};
}

SharedQuery monitored(Context& ctx, const Program& model, const std::vector<bool>& within_step,
                      absl::FunctionRef<std::vector<Term>()> ends, const ReadOptions& options,
                      SharedQuery any_run, const std::optional<Temporal>& own,
                      const std::vector<Update>& abbreviations) {
  const SharedSystem vocabulary{{model.variables}, abbreviations};
  const auto expanded = [&](Program monitor) {
    Substitution expand = vocabulary.expansion(ctx);
    for (Program::Edge& edge : abbreviations.empty() ? std::span<Program::Edge>() : monitor.edges)
      edge.statement = Stmt::assume(expand(to_relation(ctx, edge.statement, Budget()).guard()));
    return monitor;
  };
  const Program monitor = expanded(monitor_for(ctx, vocabulary.names(), options, own));
  const std::vector<Term> endings = options.only_infinite_runs ? std::vector<Term>() : ends();
  if (options.only_infinite_runs || !options.fairness.empty()) {
    const Program every_run =
        expanded(monitor_for(ctx, vocabulary.names(), {.ltl = "not true", .fairness = options.fairness}, {}));
    any_run = make_query(ctx, with_monitor(model, within_step, endings, every_run));
  }
  return std::make_shared<const MonitoredQuery>(ctx, options.ltl.value_or(options.hoa.value_or("ltl")),
                                                with_monitor(model, within_step, endings, monitor),
                                                std::move(any_run));
}

const Query& only_query(const Problem& problem, const Source& source) {
  if (problem.queries.size() > 1)
    throw InputError(source.name(),
                     absl::StrCat("there are ", problem.queries.size(), " queries; choose one with --query"));
  return *problem.queries.at(0).query;
}

Problem read_with_stated_property(Context& ctx, const Source& source, const Format& format,
                                  ReadOptions options) {
  if (!options.atoms.empty() && !options.hoa) throw InputError("--atom", "it applies only with --hoa");
  std::vector<const char*> stated;
  for (const auto& [flag, text] : {std::pair("--ltl", options.ltl),
                                   {"--hoa", options.hoa},
                                   {"--ctl", options.ctl},
                                   {"--bound", options.bound}}) {
    if (text) stated.push_back(flag);
  }
  const auto refuse_without_ltl = [&] {
    if (options.only_infinite_runs || !options.fairness.empty())
      throw InputError(options.only_infinite_runs ? "--infinite-runs" : "--fair",
                       "it applies only with --ltl or --hoa, or to an 'ltl' block");
  };
  if (options.ctl || options.bound) refuse_without_ltl();
  if (stated.empty()) {
    Problem own = format.read(ctx, source, options);
    if (own.queries.empty() || dynamic_cast<const MonitoredQuery*>(own.queries[0].query.get()) == nullptr)
      refuse_without_ltl();
    return own;
  }
  if (stated.size() > 1 || options.property || options.error_location)
    throw InputError(stated[0], "it goes with no other property");
  options.needs_property = false;
  options.ignores_property = true;
  Problem problem = format.read(ctx, source, options);
  for (Problem::Entry& entry : problem.queries) {
    if (!entry.query) continue;
    const auto ask = [&, model = entry.query] { return stated_query(ctx, model, format, options); };
    entry = problem.queries.size() == 1 ? Problem::Entry{ask(), entry.text}
                                        : entry_among_several(entry.text, ask);
  }
  // They are for the reader's own queries.
  problem.writers.clear();
  return problem;
}

}  // namespace hone::detail
