// A checker of its own: hone's whole command line, with one more domain and one more format.
#include <set>
#include <sstream>

#include <hone/checkers/cli/run.h>
#include <hone/formalisms/expression.h>

using namespace hone;

namespace {

/// Knows the remainder of each tracked integer, by a divisor that an option gives.
class Remainders {
 public:
  using State = std::set<Term>;  // Facts such as x mod 2 = 1.
  using Prec = std::set<Term>;   // The tracked variables.

  Remainders(Backend& backend, int divisor)
      : ctx_(backend.ctx()), solver_(backend.make_solver()), divisor_(divisor) {}

  static void init(const Prec& /*tracked*/, Sink<State> out) { out({}); }
  void post(const State& state, const Relation& step, const Prec& tracked, Sink<State> out) {
    const Scope scope(*solver_);
    solver_->add(ctx_.all({formula(state), step.guard()}));
    if (solver_->check() == Answer::Unsat) return;
    State next;
    for (const Term variable : tracked) {
      for (int rest = 0; rest < divisor_; ++rest) {
        const Term fact = ctx_.eq(ctx_.make(Op::Mod, {variable, ctx_.integer(divisor_)}), ctx_.integer(rest));
        if (solver_->check({ctx_.negate(step.after(ctx_)(fact))}) == Answer::Unsat) next.insert(fact);
      }
    }
    out(next);
  }
  static bool leq(const State& state, const State& other) { return std::ranges::includes(state, other); }
  Term formula(const State& state) { return ctx_.all(std::vector(state.begin(), state.end())); }
  Prec refine(Prec tracked, const Hint& hint) {
    for (const Term variable : hint.variables) {
      if (ctx_.sort(variable).is_int()) tracked.insert(variable);
    }
    return tracked;
  }

 private:
  Context& ctx_;
  std::unique_ptr<Solver> solver_;
  int divisor_;
};

AnyDomain make_remainders(const PartContext& part) {
  int divisor = 0;
  if (!(std::istringstream(part.options.value("divisor")) >> divisor) || divisor < 2)
    throw InputError("--divisor", "it takes a whole number from 2 on");
  return AnyDomain(Remainders(part.backend, divisor));
}

/// Reads counters that start at zero. Each line is one of these, and each `never` is a property:
///
///     counter NAME
///     set NAME to EXPRESSION
///     never CONDITION
Problem read_counters(Context& ctx, const Source& source, const ReadOptions& options) {
  if (options.property) throw InputError("--property", "the properties of counters are their 'never' lines");
  TransitionSystem system;
  std::vector<std::string> names;
  std::vector<Term> bad_states;
  std::istringstream lines{std::string(source.text())};
  std::size_t start = 0;
  for (std::string line; std::getline(lines, line); start += line.size() + 1) {
    std::istringstream words(line + ' ');
    const auto rest = [&](Sort sort) {
      const auto used = static_cast<std::size_t>(words.tellg());
      return read_expression(ctx, source, start + used, line.size() - used, system.variables, sort);
    };
    std::string keyword;
    std::string name;
    std::string next;
    if (!(words >> keyword)) continue;
    if (keyword == "never") {
      bad_states.push_back(rest(Sort::boolean()));
      names.push_back(line);
      continue;
    }
    words >> name >> next;
    const auto counter = std::ranges::find(system.variables, name,
                                           [&](const Variable& known) { return ctx.name(known.term); });
    if (keyword == "counter" && !name.empty() && next.empty() && counter == system.variables.end()) {
      system.variables.push_back({ctx.variable(name, Sort::integer()), source.position(start)});
      system.init = ctx.all({system.init, ctx.eq(system.variables.back().term, ctx.integer(0))});
    } else if (keyword == "set" && next == "to" && counter != system.variables.end()) {
      system.transitions.push_back(
          {Stmt::assign(counter->term, rest(Sort::integer())), source.position(start), line});
    } else {
      throw source.error(start, "expected 'counter' with a new name, 'set' with a known one, or 'never'");
    }
  }
  if (names.empty()) throw InputError(source.name(), "there is no 'never' line");
  return read_queries(names, options, [&](std::size_t i) {
    system.bad = bad_states[i];
    return make_query(ctx, system, {names[i]});
  });
}

}  // namespace

int main(int count, char** words) {
  Registry registry = builtin_registry();
  registry.domains.push_back({.name = "remainders",
                              .summary = "the remainder of each tracked integer",
                              .make = make_remainders,
                              .options = {{"divisor", "N", "What the domain remainders divides by", "2"}}});
  registry.formats.push_back({.name = "counters",
                              .extensions = {".counters"},
                              .read = read_counters,
                              .summary = "counters and their steps"});
  return run(count, words, registry);
}
