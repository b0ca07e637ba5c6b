#include "hone/checkers/c_verifier.h"

#include "hone/checkers/detail/c_contest.h"
#include "hone/checkers/detail/settings.h"

namespace hone {
namespace {

std::optional<std::string> unsupported_in(const CReport& result) {
  const auto& evidence = result.report.evidence;
  const Run* run = evidence ? std::get_if<Run>(&*evidence) : nullptr;
  return run == nullptr ? std::nullopt : result.model.unsupported_at(*run);
}

}  // namespace

CReport check_c(Session& session, const c::Task& task, const Options& options, const Search& search) {
  const Settings& settings = options.settings();
  const Budget::Narrowed limits(session.budget, settings.timeout, settings.memory_bytes);
  const Search in_process = [&](auto forms, auto configurations) {
    return Verifier(session, options).check(forms, configurations);
  };
  std::vector<c::Model> models = [&] {
    const Stopwatch stopwatch(session.stats.seconds["reading"]);
    std::vector integers{c::Integers::Mathematical, c::Integers::BitVectors};
    if (settings.c.integers) integers = {*settings.c.integers};
    return c::Model::read(session.ctx, task, settings.c.semantics, integers);
  }();
  CReport first = detail::contest(session, models, options, search ? search : in_process);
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
    CReport second = detail::contest(session, models, options, search ? search : in_process);
    std::vector<std::string>& rejections = first.report.rejections;
    rejections.insert(rejections.end(), second.report.rejections.begin(), second.report.rejections.end());
    second.report.rejections = rejections;
    return second.report.verdict == Verdict::Unsafe ? second : first;
  } catch (const Interrupted&) {
    return first;
  }
}

}  // namespace hone
