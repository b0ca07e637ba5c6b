#include "hone/formalisms/horn_writer.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/applications.h"
#include "hone/core/liveness.h"
#include "hone/core/passes/blocks.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/print.h"
#include "hone/core/threads/interleaving.h"
#include "hone/core/timed/symbolic_network.h"
#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/smtlib/detail/datatype_text.h"
#include "hone/formalisms/smtlib/detail/standard_terms.h"

namespace hone {
namespace {

using Application = HornSystem::Application;
using Clause = HornSystem::Clause;

HornSystem clauses_of(Context& ctx, const Program& program, const Budget& budget,
                      Encoding encoding = Encoding::LargeBlock) {
  if (has_accepting_edges(program)) throw Unsupported("a liveness property, as Horn clauses");
  return to_horn_system(ctx, to_blocks(ctx, program, encoding, budget).form, budget).form;
}
HornSystem clauses_of(Context& ctx, const TransitionSystem& system, const Budget& budget) {
  return clauses_of(ctx, to_program(ctx, system, budget).form, budget, Encoding::SingleBlock);
}
HornSystem clauses_of(Context& ctx, const TimedNetwork& network, const Budget& budget) {
  return clauses_of(ctx, detail::SymbolicNetwork(ctx, network, budget).system(), budget);
}
HornSystem clauses_of(Context& ctx, const ConcurrentProgram& program, const Budget& budget) {
  if (std::ranges::any_of(program.threads, &ConcurrentProgram::Thread::is_replicated))
    throw Unsupported("any number of threads, as Horn clauses");
  return clauses_of(ctx, threads::interleave(ctx, program, {}, budget).program, budget);
}
HornSystem clauses_of(Context& /*ctx*/, const HornSystem& system, const Budget& /*budget*/) { return system; }

/// CHC-COMP wants exactly one query.
void join_queries(HornSystem& system) {
  if (std::ranges::count_if(system.clauses, [](const Clause& clause) { return !clause.head; }) == 1) return;
  const Application violated{static_cast<PredicateId>(system.predicates.size()), {}};
  system.predicates.push_back({"violated", {}});
  for (Clause& clause : system.clauses) {
    if (!clause.head) clause.head = violated;
  }
  system.clauses.push_back({{}, {violated}, kTrue, std::nullopt});
}

/// No word of a solver or a theory starts with one of our prefixes.
std::string plain_name(const char* prefix, std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return !absl::ascii_isalnum(c) && c != '.'; }, '_');
  return prefix + name;
}

/// Writes one clause. Predicates are applied to variables only, as CHC-COMP wants. That also leaves all
/// terms in one constraint, in which what they share is printed once.
class ClauseWriter {
 public:
  ClauseWriter(Context& ctx, const HornSystem& system, std::span<const std::string> predicates)
      : ctx_(ctx), system_(system), predicates_(predicates), standard_(ctx) {}

  std::string write(const Clause& clause) {
    for (const Term variable : clause.variables) declare(variable);
    for (const Variable& constant : system_.constants) declare(constant.term);
    std::vector<std::string> tail;
    for (const Application& application : clause.body) tail.push_back(premise(application));
    constraints_.push_back(standard_(clause.constraint));
    const std::string head = clause.head ? conclusion(*clause.head) : "false";
    if (const Term constraint = ctx_.all(constraints_); !constraint.is_true() || tail.empty())
      tail.push_back(to_smtlib(ctx_, constraint));
    const std::string rule =
        absl::StrCat("(=> ", tail.size() == 1 ? tail[0] : "(and " + absl::StrJoin(tail, "\n    ") + ")",
                     "\n    ", head, ")");
    if (binders_.empty()) return "(assert " + rule + ")\n";
    return absl::StrCat("(assert (forall (", absl::StrJoin(binders_, " "), ")\n  ", rule, "))\n");
  }

 private:
  Term declare(Term variable) {
    const Term renamed = standard_.rename(variable, names_.claim(plain_name("v_", ctx_.name(variable))));
    binders_.push_back("(" + to_smtlib(ctx_, renamed) + " " + smtlib_sort(ctx_.sort(renamed)) + ")");
    constraints_.push_back(standard_.range(variable));
    return renamed;
  }

  Term stand_in(const Application& application, std::size_t i, const char* suffix) {
    const Term parameter = system_.predicates[application.predicate].parameters[i];
    return ctx_.variable(ctx_.name(parameter) + suffix, ctx_.sort(parameter));
  }

  /// An array with an enumeration has many spellings, so a premise must take whichever was derived.
  std::string premise(const Application& application) {
    std::vector<Term> arguments = application.arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (ctx_.is_variable(arguments[i]) && is_first_use(arguments[i])) continue;
      const Term variable = stand_in(application, i, "");
      declare(variable);
      constraints_.push_back(standard_(ctx_.eq(variable, std::exchange(arguments[i], variable))));
    }
    for (Term& argument : arguments) argument = standard_(argument);
    return applied(application.predicate, std::move(arguments));
  }

  std::string conclusion(const Application& application) {
    in_use_.clear();
    std::vector<Term> arguments;
    for (const Term argument : application.arguments) {
      Term written = standard_(argument);
      if (!ctx_.is_variable(argument) || !is_first_use(argument)) {
        const Term variable = declare(stand_in(application, arguments.size(), ".next"));
        constraints_.push_back(ctx_.eq(variable, std::exchange(written, variable)));
      }
      arguments.push_back(written);
    }
    return applied(application.predicate, std::move(arguments));
  }

  bool is_first_use(Term variable) {
    return std::ranges::count(system_.constants, variable, &Variable::term) == 0 &&
           in_use_.insert(variable).second;
  }

  /// Every predicate passes the constants on, which keeps them the same in a whole derivation.
  std::string applied(PredicateId predicate, std::vector<Term> arguments) {
    for (const Variable& constant : system_.constants) arguments.push_back(standard_(constant.term));
    std::string text = predicates_[predicate];
    for (const Term argument : arguments) absl::StrAppend(&text, " ", to_smtlib(ctx_, argument));
    return arguments.empty() ? text : "(" + text + ")";
  }

  Context& ctx_;
  const HornSystem& system_;
  std::span<const std::string> predicates_;
  detail::smtlib::StandardTerms standard_;
  detail::UniqueNames names_;
  TermSet in_use_;
  std::vector<std::string> binders_;
  std::vector<Term> constraints_;
};

std::vector<bool> used_predicates(const HornSystem& system) {
  std::vector<bool> used(system.predicates.size());
  for (const Clause& clause : system.clauses) {
    for (const Application& application : clause.body) used[application.predicate] = true;
    if (clause.head) used[clause.head->predicate] = true;
  }
  return used;
}

std::string signature(Context& ctx, const HornSystem& system, PredicateId predicate) {
  std::vector<Term> parameters = system.predicates[predicate].parameters;
  for (const Variable& constant : system.constants) parameters.push_back(constant.term);
  detail::smtlib::StandardTerms standard(ctx);
  return absl::StrJoin(parameters, " ", [&](std::string* out, Term parameter) {
    out->append(smtlib_sort(standard.sort(ctx.sort(parameter))));
  });
}

std::vector<Sort> sorts_in(const Context& ctx, const HornSystem& system) {
  std::vector<Sort> sorts;
  for (const Term term : all_terms(ctx, system)) {
    if (std::ranges::count(sorts, ctx.sort(term)) == 0) sorts.push_back(ctx.sort(term));
  }
  return sorts;
}

}  // namespace

std::string write_horn(Context& ctx, const Form& form, const Budget& budget) {
  require_well_formed(ctx, form);
  if (const auto* horn = std::get_if<HornSystem>(&form)) {
    for (const auto& [name, term] : horn->declared_constants) {
      if (!name.empty() && ctx.is_variable(term))
        throw Unsupported("the declared constant '" + name + "', in an export");
    }
  }
  HornSystem system = std::visit([&](const auto& model) { return clauses_of(ctx, model, budget); }, form);
  join_queries(system);
  std::string text = "(set-logic HORN)\n" + detail::smtlib::datatype_declarations(sorts_in(ctx, system));
  detail::UniqueNames unique;
  std::vector<std::string> names(system.predicates.size());
  const std::vector<bool> used = used_predicates(system);
  for (PredicateId predicate = 0; predicate < names.size(); ++predicate) {
    if (!used[predicate]) continue;
    names[predicate] = smtlib_symbol(unique.claim(plain_name("p_", system.predicates[predicate].name)));
    absl::StrAppend(&text, "(declare-fun ", names[predicate], " (", signature(ctx, system, predicate),
                    ") Bool)\n");
  }
  std::ranges::stable_partition(system.clauses, [](const Clause& clause) { return clause.head.has_value(); });
  for (const Clause& clause : system.clauses) {
    budget.poll();
    text += ClauseWriter(ctx, system, names).write(clause);
  }
  return text + "(check-sat)\n(exit)\n";
}

}  // namespace hone
