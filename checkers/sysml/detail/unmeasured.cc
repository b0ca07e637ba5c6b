#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

/// The inputs that the check waits for. One that an assumption or a rule speaks of ranges over what that
/// allows.
std::vector<std::size_t> unmeasured_in(Context& ctx, const Problem& problem, const Check& check) {
  const std::vector<Term> read = hone::variables_of(ctx, check.holds);
  const std::vector<Term> framed =
      hone::variables_of(ctx, std::array{check.assumed, rules_hold(ctx, problem)});
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < problem.inputs.size(); ++at) {
    const Input& input = problem.inputs[at];
    if (input.origin == Input::Origin::Unmeasured && std::ranges::count(read, input.variable) > 0 &&
        std::ranges::count(framed, input.variable) == 0)
      found.push_back(at);
  }
  return found;
}

/// Whether the check can fail, but no configuration is found in which it fails whatever is measured. The
/// solver only sorts the checks here: one that is set aside is neither violated nor proven.
bool waits_for(Context& ctx, Queries& queries, const Problem& problem, const Check& check,
               const std::vector<std::size_t>& unmeasured) {
  constexpr int most_rounds = 4;
  const auto with_values = [&](Term formula, const Configuration& values, bool of_the_unmeasured) {
    TermMap<Term> fixed;
    for (std::size_t at = 0; at < values.size(); ++at) {
      const Term variable = problem.inputs[at].variable;
      if ((std::ranges::count(unmeasured, at) > 0) == of_the_unmeasured)
        fixed[variable] = ctx.constant(ctx.sort(variable), values[at]);
    }
    return Substitution(ctx, std::move(fixed))(formula);
  };
  Term always_fails = fails(ctx, check);
  for (int round = 0; round < most_rounds; ++round) {
    const Queries::Result failing = queries.solve(always_fails);
    if (failing.answer != Answer::Sat) return round > 0 || failing.answer != Answer::Unsat;
    const Queries::Result rescue =
        queries.solve(with_values(ctx.negate(fails(ctx, check)), failing.model, false));
    if (rescue.answer != Answer::Sat) return rescue.answer != Answer::Unsat;
    always_fails = ctx.all({always_fails, with_values(fails(ctx, check), rescue.model, true)});
  }
  return true;
}

bool shows_any(const Context& ctx, const Reading& reading, std::span<const Term> variables) {
  const auto reads = [&](Term term) { return mentions(ctx, term, variables); };
  return reads(reading.shown) || reads(reading.term.value_or(kTrue)) ||
         std::ranges::any_of(reading.choices, [&](const auto& choice) { return reads(choice.first); }) ||
         std::ranges::any_of(reading.items,
                             [&](const Reading& item) { return shows_any(ctx, item, variables); });
}

/// Nothing is gained by searching their values.
void drop_unread_inputs(Context& ctx, Problem& problem) {
  if (problem.machine) return;
  std::vector<Term> roots{problem.broken, rules_hold(ctx, problem)};
  for (const Check& check : problem.checks)
    roots.insert(roots.end(), {check.applies, check.fault, check.assumed, check.holds});
  for (const Requirement& requirement : problem.requirements)
    roots.insert(roots.end(), {requirement.applies, requirement.assumed});
  const std::vector<Term> read = hone::variables_of(ctx, roots);
  std::vector<Term> dropped;
  std::erase_if(problem.inputs, [&](const Input& input) {
    if (input.origin != Input::Origin::Unmeasured || std::ranges::count(read, input.variable) > 0)
      return false;
    dropped.push_back(input.variable);
    return true;
  });
  const auto is_lost = [&](const Reading& reading) { return shows_any(ctx, reading, dropped); };
  std::erase_if(problem.attributes, is_lost);
  for (Check& check : problem.checks) std::erase_if(check.readings, is_lost);
}

}  // namespace

void set_unmeasured_aside(Session& session, const Options& options, Problem& problem) {
  if (std::ranges::count(problem.inputs, Input::Origin::Unmeasured, &Input::origin) == 0) return;
  std::vector<std::string> rejections;
  Queries queries(session, options, problem, rejections);
  std::erase_if(problem.checks, [&](const Check& check) {
    const std::vector<std::size_t> unmeasured = unmeasured_in(session.ctx, problem, check);
    if (unmeasured.empty() || !waits_for(session.ctx, queries, problem, check, unmeasured)) return false;
    problem.unchecked.push_back(check.name);
    for (const std::size_t at : unmeasured)
      problem.unmeasured.emplace_back(check.name, problem.inputs[at].name);
    return true;
  });
  drop_unread_inputs(session.ctx, problem);
}

}  // namespace hone::sysml::detail
