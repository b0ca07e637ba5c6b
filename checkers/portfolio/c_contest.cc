#include "hone/checkers/portfolio/c_contest.h"

#include "hone/checkers/portfolio/plans.h"
#include "hone/checkers/portfolio/selection.h"

namespace hone::detail {
namespace {

class Contest {
 public:
  Contest(Session& session, std::span<const c::Model> models) : session_(session) {
    const bool needs_bits = std::ranges::any_of(models, &c::Model::needs_bits);
    for (const c::Model& model : models) {
      const bool bits = model.integers() == c::Integers::BitVectors;
      const unsigned shared = FromC | (bits ? Bits : 0) | (needs_bits ? BitOperations : 0) |
                              (model.has_procedures() ? Procedures : 0) | (models.size() == 1 ? Alone : 0);
      add(model, model.program(), shared);
      if (model.has_procedures()) add(model, model.clauses(session.ctx, session.budget), shared | Clauses);
    }
  }

  CReport run(const Options& options, const Search& search) {
    Report report = search(forms_, schedule(features_, options, {}));
    const c::Model& model = models_.at(report.form);
    const auto* derivation =
        report.evidence ? std::get_if<HornSystem::Counterexample>(&*report.evidence) : nullptr;
    if (derivation == nullptr) return {report, model, std::move(forms_[report.form])};
    report.evidence = model.to_run(session_.ctx, std::get<HornSystem>(forms_[report.form]), *derivation);
    CReport result{std::move(report), model, model.program()};
    if (result.report.certified) confirm(result);
    return result;
  }

 private:
  void add(const c::Model& model, Form form, unsigned features) {
    features_.push_back(features | (features_of(session_.ctx, form) & (Arrays | Finite)));
    models_.push_back(model);
    forms_.push_back(std::move(form));
  }

  /// The run that users see is replayed too, not only the derivation that it was made from.
  void confirm(CReport& result) {
    Report& report = result.report;
    const auto [status, detail] = certify(session_, result.form, report.evidence.value_or(Run()), {});
    if (status == Certification::Status::Accepted) return;
    if (status == Certification::Status::Rejected)
      report.rejections.push_back("the run of a derivation: " + detail);
    report.unconfirmed = report.verdict;
    report.certified = false;
    report.evidence.reset();
    report.give_up(detail);
  }

  Session& session_;
  std::vector<c::Model> models_;
  std::vector<Form> forms_;
  std::vector<unsigned> features_;
};

std::optional<std::string> unsupported_in(const CReport& result) {
  const auto& evidence = result.report.evidence;
  const Run* run = evidence ? std::get_if<Run>(&*evidence) : nullptr;
  return run == nullptr ? std::nullopt : result.model.unsupported_at(*run);
}

}  // namespace

CReport contest(Session& session, std::span<const c::Model> models, const Options& options,
                const Search& search) {
  return Contest(session, models).run(options, search);
}

CReport decide(Session& session, std::vector<c::Model> models, const Options& options, const Search& search) {
  const Search in_process = [&](auto forms, auto configurations) {
    return Verifier(session, options).check(forms, configurations);
  };
  CReport first = contest(session, models, options, search ? search : in_process);
  const auto construct = unsupported_in(first);
  if (!construct) return first;

  // No proof is possible any more, but another execution may still fail.
  constexpr Seconds patience(10);
  first.report.evidence.reset();
  first.report.certified = false;
  first.report.give_up("unsupported: " + *construct);
  for (c::Model& model : models) model = model.without_unsupported();
  try {
    const Budget::Narrowed share(
        session.budget, std::min(patience, session.budget.remaining().value_or(Seconds::max()) * 0.9));
    CReport second = contest(session, models, options, search ? search : in_process);
    std::vector<std::string>& rejections = first.report.rejections;
    rejections.insert(rejections.end(), second.report.rejections.begin(), second.report.rejections.end());
    second.report.rejections = rejections;
    return second.report.verdict == Verdict::Unsafe ? second : first;
  } catch (const Interrupted&) {
    return first;
  }
}

}  // namespace hone::detail
