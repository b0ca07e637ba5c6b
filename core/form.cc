#include "hone/core/form.h"

#include <algorithm>
#include <stdexcept>

#include "hone/core/threads/sharing.h"

namespace hone {
namespace {

void require(bool holds, const std::string& rule) {
  if (!holds) throw std::invalid_argument("ill-formed model: " + rule);
}

void require_unique(absl::flat_hash_set<std::string>& names, const std::string& name) {
  if (!names.insert(name).second) require(false, "the name '" + name + "' is used twice");
}

/// Checks terms and statements against a set of declared variables.
class Vocabulary {
 public:
  Vocabulary(const Context& ctx, const std::vector<Variable>& variables) : ctx_(ctx) {
    absl::flat_hash_set<std::string> names;
    for (const Variable& variable : variables) {
      declare(variable.term);
      require_unique(names, ctx.name(variable.term));
    }
  }

  /// The same vocabulary with some more variables, whose uses are checked apart.
  Vocabulary with(std::span<const Term> locals) const {
    Vocabulary inner(ctx_, {});
    inner.outer_ = this;
    for (const Term local : locals) inner.declare(local);
    return inner;
  }

  void expect(Term term, Sort sort) {
    require(ctx_.sort(term) == sort, "a term has the wrong sort");
    post_order(
        ctx_, term, [&](Term next) { return !checked_.insert(next).second; },
        [&](Term next) {
          if (ctx_.is_variable(next) && !knows(next))
            require(false, "'" + ctx_.name(next) + "' is not declared");
        });
  }

  void check(const Stmt& statement) {
    const auto check_each = [&](const std::vector<Stmt>& parts) {
      for (const Stmt& part : parts) check(part);
    };
    statement.visit(
        Overloaded{[&](const Stmt::Assign& assign) { expect(assign.value, assigned(assign.variable)); },
                   [&](const Stmt::Assume& assume) { expect(assume.condition, Sort::boolean()); },
                   [&](const Stmt::Havoc& havoc) { assigned(havoc.variable); },
                   [&](const Stmt::Sequence& sequence) { check_each(sequence.parts); },
                   [&](const Stmt::Choice& choice) { check_each(choice.branches); },
                   [&](const Stmt::If& branch) {
                     expect(branch.condition, Sort::boolean());
                     check_each({branch.then, branch.otherwise});
                   },
                   [&](const Stmt::Loop& loop) {
                     require(assigned(loop.counter).is_int(), "a loop counter is no integer");
                     check(loop.body);
                   },
                   [&](const Stmt::While& loop) {
                     expect(loop.condition, Sort::boolean());
                     check(loop.body);
                   },
                   [&](const Relation& relation) { check_relation(relation); }});
  }

 private:
  bool knows(Term variable) const {
    return declared_.contains(variable) || (outer_ != nullptr && outer_->knows(variable));
  }

  void declare(Term variable) {
    require(ctx_.is_variable(variable) && !knows(variable), "a declaration is no new variable");
    declared_.insert(variable);
  }

  Sort assigned(Term variable) const {
    require(knows(variable), "an assigned term is no declared variable");
    return ctx_.sort(variable);
  }

  void check_relation(const Relation& relation) const {
    Vocabulary inner = with(relation.locals());
    inner.expect(relation.guard(), Sort::boolean());
    TermSet updated;
    for (const Update& update : relation.updates()) {
      inner.expect(update.value, assigned(update.variable));
      require(updated.insert(update.variable).second, "a relation updates a variable twice");
    }
  }

  const Context& ctx_;
  const Vocabulary* outer_ = nullptr;
  TermSet declared_;
  TermSet checked_;
};

void check(const Context& ctx, const Program& program) {
  Vocabulary vocabulary(ctx, program.variables);
  absl::flat_hash_set<std::string> names;
  for (const Program::Location& location : program.locations) require_unique(names, location.name);
  require(program.initial < program.locations.size(), "the initial location does not exist");
  for (const Program::Edge& edge : program.edges) {
    require(std::max(edge.source, edge.target) < program.locations.size(),
            "an edge's location does not exist");
    vocabulary.check(edge.statement);
  }
}

void check(const Context& ctx, const ConcurrentProgram& program) {
  check(ctx, program.code);
  const threads::Sharing checks_the_threads(ctx, program);
}

void check(const Context& ctx, const TransitionSystem& system) {
  Vocabulary vocabulary(ctx, system.variables);
  for (const Term formula : {system.init, system.constraint, system.bad})
    vocabulary.expect(formula, Sort::boolean());
  for (const TransitionSystem::Transition& transition : system.transitions)
    vocabulary.check(transition.statement);
}

void check(const Context& ctx, const HornSystem& system) {
  const Vocabulary constants(ctx, system.constants);
  absl::flat_hash_set<std::string> names;
  for (const HornSystem::Predicate& predicate : system.predicates) {
    require_unique(names, predicate.name);
    constants.with(predicate.parameters);
  }
  for (const HornSystem::Clause& clause : system.clauses) {
    Vocabulary vocabulary = constants.with(clause.variables);
    vocabulary.expect(clause.constraint, Sort::boolean());
    const auto check_application = [&](const HornSystem::Application& application) {
      require(application.predicate < system.predicates.size(), "a predicate does not exist");
      const std::vector<Term>& parameters = system.predicates[application.predicate].parameters;
      require(parameters.size() == application.arguments.size(),
              "a predicate has the wrong number of arguments");
      for (std::size_t i = 0; i < parameters.size(); ++i)
        vocabulary.expect(application.arguments[i], ctx.sort(parameters[i]));
    };
    std::ranges::for_each(clause.body, check_application);
    if (clause.head) check_application(*clause.head);
  }
}

void check(const TimedNetwork::Condition& condition, Vocabulary& vocabulary) {
  vocabulary.check(condition.prelude);
  vocabulary.expect(condition.formula, Sort::boolean());
}

void check(const TimedNetwork::Process& process, Vocabulary& vocabulary) {
  absl::flat_hash_set<std::string> names;
  for (const TimedNetwork::Location& location : process.locations) {
    require_unique(names, location.name);
    check(location.invariant, vocabulary);
  }
  require(std::ranges::any_of(process.locations, &TimedNetwork::Location::initial),
          "a process has no initial location");
  for (const TimedNetwork::Edge& edge : process.edges) {
    require(std::max(edge.source, edge.target) < process.locations.size(),
            "an edge's location does not exist");
    check(edge.guard, vocabulary);
    vocabulary.check(edge.effect);
  }
}

void check(const Context& ctx, const TimedNetwork& network) {
  std::vector<Variable> variables{{network.fault}};
  for (const Term clock : network.clocks) variables.push_back({clock});
  for (const TimedNetwork::Process& process : network.processes) variables.push_back({process.location});
  for (const TimedNetwork::Data& variable : network.data) {
    variables.push_back({variable.term});
    require(ctx.sort(variable.term).is_array() || variable.cells.size() == 1, "an integer has not one cell");
    for (const TimedNetwork::Data::Cell& cell : variable.cells)
      require(variable.temporary || (cell.low <= cell.initial && cell.initial <= cell.high),
              "'" + cell.name + "' starts outside its range");
  }
  Vocabulary vocabulary(ctx, variables);
  for (const TimedNetwork::Process& process : network.processes) check(process, vocabulary);
  vocabulary.check(network.query.bad.prelude);
  vocabulary.with({&network.deadlock, 1}).expect(network.query.bad.formula, Sort::boolean());
  if (const auto& stays = network.query.stays) {
    vocabulary.check(stays->prelude);
    vocabulary.with({&network.deadlock, 1}).expect(stays->formula, Sort::boolean());
  }
  for (const TimedNetwork::Synchronisation& synchronisation : network.synchronisations) {
    absl::flat_hash_set<std::uint32_t> seen;
    for (const auto& participant : synchronisation.participants) {
      require(participant.process < network.processes.size() && seen.insert(participant.process).second,
              "a synchronisation names a process twice, or one that does not exist");
    }
  }
}

}  // namespace

void require_well_formed(const Context& ctx, const Form& form) {
  std::visit([&](const auto& model) { check(ctx, model); }, form);
}

}  // namespace hone
