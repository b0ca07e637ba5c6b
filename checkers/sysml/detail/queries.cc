#include "hone/checkers/sysml/detail/queries.h"

#include <algorithm>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/solver/backends/backends.h"

namespace hone::sysml::detail {

Queries::Queries(Session& session, Options options, const Problem& problem,
                 std::vector<std::string>& rejections)
    : session_(session),
      ctx_(session.ctx),
      options_(std::move(options)),
      problem_(problem),
      rejections_(rejections) {
  std::vector<Term> facts = problem.flags;
  for (const Input& input : problem.inputs) facts.push_back(is_well_typed(ctx_, input));
  types_ = ctx_.all(facts);
}

Seconds Queries::slice(double part) const {
  const std::optional<Seconds> left = session_.budget.remaining();
  return left ? std::clamp(*left * part, Seconds(1e-3), kLongest) : kLongest;
}

bool Queries::is_encodable(Term formula) const {
  return std::ranges::none_of(hone::variables_of(ctx_, formula), [&](Term variable) {
    return problem_.functions.contains(variable) && problem_.functions.at(variable) != Function::Sqrt;
  });
}

Term Queries::encoded(Term formula) {
  std::vector<Term> parts{types_, rules_hold(ctx_, problem_), formula};
  TermMap<Term> results;
  for (const Term term : subterms(ctx_, std::vector(parts))) {
    if (ctx_.op(term) != Op::Select || !ctx_.sort(term).is_real()) continue;
    const Term result = results[term] =
        ctx_.variable("result" + std::to_string(results.size()), Sort::real());
    const Term applied = ctx_.argument(term, 0);
    if (problem_.functions.at(ctx_.argument(applied, 0)) != Function::Sqrt) continue;
    const Term square = ctx_.argument(applied, 1);
    parts.push_back(ctx_.le(ctx_.real(0), result));
    parts.push_back(ctx_.any({ctx_.lt(square, ctx_.real(0)), ctx_.eq(ctx_.mul(result, result), square)}));
  }
  return Substitution(ctx_, std::move(results))(ctx_.all(parts));
}

Solver& Queries::solver() {
  if (!backend_) backend_ = make_backend(options_.settings().solver, session_);
  if (!solver_) solver_ = backend_->make_solver();
  return *solver_;
}

Answer Queries::check(Term encoded_formula) {
  Answer answer = Answer::Unknown;
  session_.budget.within(slice(0.5), [&] { answer = solver().check({encoded_formula}); });
  return answer;
}

Queries::Result Queries::solve(Term formula) {
  Result result{check(encoded(formula))};
  try {
    for (const Input& input : problem_.inputs) {
      if (result.answer == Answer::Sat) result.model.push_back(solver().value(input.variable).number());
    }
  } catch (const Unsupported&) {
    return {};
  }
  return result;
}

Queries::Result Queries::decide(Term formula) {
  options_.set("timeout", std::to_string(slice(0.5).count()));
  const Finding finding = Prover(session_, options_).prove(kTrue, ctx_.negate(encoded(formula)));
  session_.budget.poll();
  std::ranges::copy(finding.rejections, std::back_inserter(rejections_));
  if (finding.status == Finding::Status::Proven) return {Answer::Unsat};
  if (finding.status == Finding::Status::Unknown) return {};
  Result result{Answer::Sat};
  for (const Input& input : problem_.inputs) {
    const auto found = finding.witness.find(input.variable);
    result.model.push_back(found != finding.witness.end() ? found->second.number() : input.usual.value_or(0));
  }
  return result;
}

}  // namespace hone::sysml::detail
