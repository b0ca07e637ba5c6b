#include "hone/core/threads/modular_clauses.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"
#include "hone/core/threads/liveness.h"
#include "hone/core/threads/sharing.h"
#include "hone/core/threads/transactions.h"

namespace hone::threads {
namespace {

using Application = HornSystem::Application;
using Terms = std::vector<Term>;

Terms concatenated(std::initializer_list<std::span<const Term>> parts) {
  Terms all;
  for (const std::span<const Term> part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

class ModularClauses {
 public:
  ModularClauses(Context& ctx, const ConcurrentProgram& program, const Budget& budget)
      : ctx_(ctx),
        program_(program),
        code_(program.code),
        sharing_(ctx, program),
        budget_(budget),
        predicates_(code_.locations.size()) {
    find_variables();
  }

  HornSystem run() {
    for (const ConcurrentProgram::Thread& thread : program_.threads) {
      const Terms identity = thread.identity ? Terms{*thread.identity} : Terms();
      add_predicate("step of " + thread.name + absl::StrCat(" #", system_.predicates.size()),
                    concatenated({identity, fixed_, before_, shared_}));
    }
    for (LocationId location = 0; location < predicates_.size(); ++location) {
      if (sharing_.thread_at(location) != kNobody)
        predicates_[location] = add_predicate("at " + code_.locations[location].name, state_at(location));
    }
    Terms none_yet;
    for (const auto& [started, ended] : phases_)
      none_yet.insert(none_yet.end(), {ctx_.negate(started), ctx_.negate(ended)});
    add_clause({}, ctx_.all(none_yet), at(code_.initial));
    for (LocationId location = 0; location < predicates_.size(); ++location) {
      if (sharing_.thread_at(location) == kNobody) continue;
      budget_.poll();
      for (const EdgeId edge : sharing_.edges_from(location)) add_edge(edge);
      add_end(location);
      if (meets_others(location)) add_interference(location);
    }
    return std::move(system_);
  }

 private:
  struct Phase {
    Term started;
    Term ended;
  };

  void find_variables() {
    std::vector<Relation> relations;
    for (EdgeId edge = 0; edge < code_.edges.size(); ++edge) relations.push_back(program_.relation(edge));
    live_ = live_variables(ctx_, program_, sharing_, code_.variables, [&](EdgeId edge) {
      return Uses{relations[edge].terms(), relations[edge].updates()};
    });
    std::vector<bool> is_written(code_.variables.size());
    std::vector<bool> is_read(code_.variables.size());
    for (EdgeId edge = 0; edge < code_.edges.size(); ++edge) {
      const LocationId source = code_.edges[edge].source;
      if (sharing_.is_alone(source) || sharing_.thread_at(source) == kNobody) continue;
      for (const Update& update : relations[edge].updates())
        is_written[sharing_.place_of(update.variable).value()] = true;
      for (const std::uint32_t variable : sharing_.footprint(edge).reads) is_read[variable] = true;
    }
    for (const ConcurrentProgram::Thread& thread : program_.threads) {
      for (const Term local : thread.locals) is_written[sharing_.place_of(local).value()] = true;
    }
    is_common_.resize(code_.variables.size());
    for (std::uint32_t i = 0; i < code_.variables.size(); ++i) {
      const auto needs_it = [&](const ConcurrentProgram::Thread& thread) {
        return thread.start != code_.initial && live_[thread.start].contains(i);
      };
      const bool is_fixed = !is_written[i] && std::ranges::any_of(program_.threads, needs_it);
      if (is_fixed || is_read[i]) (is_fixed ? fixed_ : shared_).push_back(code_.variables[i].term);
      is_common_[i] = is_fixed || is_read[i];
    }
    add_phases();
    for (const Term variable : shared_)
      before_.push_back(ctx_.variable("earlier " + ctx_.name(variable), ctx_.sort(variable)));
  }

  void add_phases() {
    for (ThreadId thread = 0; thread < program_.threads.size(); ++thread) {
      phases_.push_back({ctx_.variable(absl::StrCat("started ", thread), Sort::boolean()),
                         ctx_.variable(absl::StrCat("ended ", thread), Sort::boolean())});
      if (thread > 0) shared_.push_back(phases_.back().started);
      const auto joins_it = [&](const auto& entry) { return entry.second.joins == thread; };
      if (std::ranges::any_of(program_.actions, joins_it)) shared_.push_back(phases_.back().ended);
    }
  }

  bool is_in_section(LocationId location) const { return program_.atomic.contains(location); }

  /// Within an atomic section, it also has the shared variables as they were before it.
  Terms state_at(LocationId location) const {
    const std::optional<Term> identity = program_.threads[sharing_.thread_at(location)].identity;
    Terms own = identity ? Terms{*identity} : Terms();
    for (const std::uint32_t variable : live_[location]) {
      if (!is_common_[variable] && code_.variables[variable].term != identity)
        own.push_back(code_.variables[variable].term);
    }
    return concatenated(
        {fixed_, shared_, own, is_in_section(location) ? std::span(before_) : std::span<const Term>()});
  }

  PredicateId add_predicate(std::string name, const Terms& like) {
    constexpr std::size_t most = 3'000'000;
    parameter_count_ += like.size();
    if (parameter_count_ > most) throw Unsupported("thread-modular clauses with over 3 million parameters");
    Terms parameters;
    for (const Term variable : like)
      parameters.push_back(
          ctx_.variable(absl::StrCat(ctx_.name(variable), "'", parameters.size()), ctx_.sort(variable)));
    system_.predicates.push_back({std::move(name), std::move(parameters)});
    return static_cast<PredicateId>(system_.predicates.size() - 1);
  }

  Application at(LocationId location) const { return {predicates_[location], state_at(location)}; }

  Application step_of(ThreadId thread, std::optional<Term> identity) const {
    return {thread, concatenated({identity ? Terms{*identity} : Terms(), fixed_, before_, shared_})};
  }

  static Application changed(Application application, Substitution& change) {
    for (Term& argument : application.arguments) argument = change(argument);
    return application;
  }

  void add_clause(std::vector<Application> body, Term constraint, std::optional<Application> head) {
    Terms all{constraint};
    for (const Application& each : body) all.insert(all.end(), each.arguments.begin(), each.arguments.end());
    if (head) all.insert(all.end(), head->arguments.begin(), head->arguments.end());
    system_.clauses.push_back({variables_of(ctx_, all), std::move(body), constraint, std::move(head)});
  }

  /// From the state before a step out of `source` to the state after it.
  Substitution effect(LocationId source, std::span<const Update> updates) const {
    TermMap<Term> values;
    for (const Update& update : updates) values.emplace(update.variable, update.value);
    for (std::size_t i = 0; i < shared_.size() && !is_in_section(source); ++i)
      values.emplace(before_[i], shared_[i]);
    return {ctx_, std::move(values)};
  }

  void add_edge(EdgeId edge) {
    const auto& [source, target, statement, origin, label, accepting] = code_.edges[edge];
    const ThreadId thread = sharing_.thread_at(source);
    const Relation& relation = program_.relation(edge);
    const ConcurrentProgram::Action& action = program_.action(edge);
    Terms guards{relation.guard(), action.joins ? phases_[*action.joins].ended : kTrue};
    std::vector<Update> updates(relation.updates().begin(), relation.updates().end());
    if (action.starts) updates.push_back({phases_[*action.starts].started, kTrue});
    if (action.starts && !program_.threads[*action.starts].is_replicated)
      guards.push_back(ctx_.negate(phases_[*action.starts].started));
    const Term guard = ctx_.all(guards);
    if (program_.fails(edge)) {
      add_clause({at(source)}, guard, std::nullopt);
      return;
    }
    Substitution after = effect(source, updates);
    add_clause({at(source)}, guard, changed(at(target), after));
    if (action.starts)
      add_clause({at(source)}, guard, changed(at(program_.threads[*action.starts].start), after));
    // A thread that is started within a section must not see the rest of it as one step from its beginning.
    if (action.starts && is_in_section(target))
      throw Unsupported("starting a thread within an atomic section, in a thread-modular proof");
    const bool is_seen = is_in_section(source) || action.starts || !sharing_.footprint(edge).writes.empty();
    if (is_seen && !is_in_section(target) && !sharing_.is_alone(source))
      add_clause({at(source)}, guard, changed(step_of(thread, program_.threads[thread].identity), after));
  }

  bool is_joined_at(LocationId location) const {
    const ThreadId thread = sharing_.thread_at(location);
    return program_.threads[thread].end == location && std::ranges::count(shared_, phases_[thread].ended) > 0;
  }

  void add_end(LocationId location) {
    if (!is_joined_at(location)) return;
    const ThreadId thread = sharing_.thread_at(location);
    Substitution after = effect(location, std::array{Update{phases_[thread].ended, kTrue}});
    add_clause({at(location)}, kTrue, changed(step_of(thread, std::nullopt), after));
  }

  /// The steps of others commute with all else that a thread does, so they are let in only here.
  bool meets_others(LocationId location) const {
    const auto is_visible = [&](EdgeId edge) {
      return !sharing_.footprint(edge).is_empty() || is_in_section(code_.edges[edge].target) ||
             program_.action(edge).starts || program_.action(edge).joins;
    };
    return !sharing_.is_alone(location) && !is_in_section(location) &&
           (is_joined_at(location) || std::ranges::any_of(sharing_.edges_from(location), is_visible));
  }

  void add_interference(LocationId location) {
    const ThreadId own = sharing_.thread_at(location);
    TermMap<Term> earlier;
    for (std::size_t i = 0; i < shared_.size(); ++i) earlier.emplace(shared_[i], before_[i]);
    Substitution go_back(ctx_, std::move(earlier));
    const Application before = changed(at(location), go_back);
    for (ThreadId other = 0; other < program_.threads.size(); ++other) {
      const ConcurrentProgram::Thread& thread = program_.threads[other];
      if (other == own && !thread.is_replicated) continue;
      const std::optional<Term> identity =
          thread.identity ? std::optional(ctx_.variable("other", ctx_.sort(*thread.identity))) : std::nullopt;
      add_clause({before, step_of(other, identity)},
                 other == own && identity ? ctx_.negate(ctx_.eq(*identity, *thread.identity)) : kTrue,
                 at(location));
    }
  }

  Context& ctx_;
  const ConcurrentProgram& program_;
  const Program& code_;
  Sharing sharing_;
  const Budget& budget_;
  std::vector<std::set<std::uint32_t>> live_;
  Terms fixed_;   // No thread writes them once there are several.
  Terms shared_;  // With the phases.
  Terms before_;
  std::vector<bool> is_common_;
  std::vector<Phase> phases_;
  std::vector<PredicateId> predicates_;
  std::size_t parameter_count_ = 0;
  HornSystem system_;
};

}  // namespace

HornSystem modular_clauses(Context& ctx, const ConcurrentProgram& program, const Budget& budget) {
  if (program.memory_model)
    throw Unsupported("the memory model " + program.memory_model->name + ", in a thread-modular proof");
  return ModularClauses(ctx, with_transactions(ctx, program), budget).run();
}

std::optional<HornSystem::Invariant> as_solution(Context& ctx, const HornSystem& clauses,
                                                 const ConcurrentProgram::Modular& proof) {
  if (proof.predicates.size() != clauses.predicates.size() ||
      proof.definitions.size() != clauses.predicates.size())
    return std::nullopt;
  const auto sort_of = [&](Term term) { return ctx.sort(term); };
  HornSystem::Invariant solution;
  for (std::size_t i = 0; i < proof.definitions.size(); ++i) {
    const Terms& own = clauses.predicates[i].parameters;
    if (!std::ranges::equal(own, proof.predicates[i].parameters, {}, sort_of, sort_of)) return std::nullopt;
    TermMap<Term> renaming;
    for (std::size_t k = 0; k < own.size(); ++k) renaming.emplace(proof.predicates[i].parameters[k], own[k]);
    solution.definitions.push_back(Substitution(ctx, std::move(renaming))(proof.definitions[i]));
  }
  return solution;
}

}  // namespace hone::threads
