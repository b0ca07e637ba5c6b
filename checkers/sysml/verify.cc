#include "hone/checkers/sysml/verify.h"

#include <algorithm>

#include "hone/checkers/detail/settings.h"
#include "hone/checkers/sysml/detail/tiers.h"
#include "hone/formalisms/sysml/detail/datum.h"
#include "hone/formalisms/sysml/detail/lowering.h"

namespace hone::sysml {
namespace {

using namespace detail;

bool has_input(const Problem& problem, bool variant) {
  return std::ranges::any_of(
      problem.inputs, [&](const Input& input) { return (input.kind == Input::Kind::Variant) == variant; });
}

std::vector<std::string> checks_on_the_machine(Context& ctx, const Problem& problem) {
  std::vector<std::string> names;
  for (const Check& check : problem.checks) {
    if (problem.machine && mentions(ctx, passes(ctx, check), problem.machine->variables))
      names.push_back(check.name);
  }
  return names;
}

/// The check of one scope.
class Verification {
 public:
  Verification(Session& session, Catalogue& catalogue, const Options& options, Question question)
      : session_(session),
        catalogue_(catalogue),
        options_(options),
        question_(std::move(question)),
        report_{qualified_name(*question_.scope), options.settings().cegar.seed, Status::Clean} {
    report_.tiers = options.settings().sysml.tiers;
  }

  Report run() {
    bool is_whole = true;
    try {
      const bool has_machine = catalogue_.contents(*question_.scope).machine;
      const bool is_chosen = !report_.tiers.empty();
      if (is_chosen ? runs(Tier::Sequences) : has_machine) run_machine(is_chosen);
      run_configurations(is_chosen);
    } catch (const Interrupted& limit) {
      report_.gaps.emplace_back(limit.what());
      is_whole = false;
    } catch (const Gap& gap) {
      report_.gaps.emplace_back(gap.what());
      is_whole = false;
    }
    tally_.finish(report_, *question_.scope, catalogue_);
    const bool is_proven =
        is_whole && proofs_ > 0 && open_proofs_ == 0 && report_.errors.empty() && report_.vacuous.empty();
    report_.status = is_proven ? Status::Proven : Status::Clean;
    if (!report_.violations.empty()) report_.status = Status::Violated;
    report_.is_conclusive = report_.status != Status::Clean || (is_whole && tally_.has_checked);
    return std::move(report_);
  }

 private:
  bool runs(Tier tier) const { return std::ranges::count(report_.tiers, tier) > 0; }

  Problem lowered(bool runs_machines) {
    const Stopwatch stopwatch(session_.stats.seconds["lowering"]);
    question_.runs_machines = runs_machines;
    return lower(session_.ctx, session_.budget, catalogue_, question_);
  }

  void count_proof(bool is_proven, const Problem& problem) {
    ++proofs_;
    if (!is_proven || !problem.gaps.empty() || problem.checks.empty()) ++open_proofs_;
  }

  void run_machine(bool is_chosen) {
    const Problem problem = lowered(true);
    const bool is_machine = catalogue_.keyword(*question_.scope) == Element::Keyword::State;
    // The other tiers would judge these before the machine has started.
    question_.left_out = checks_on_the_machine(session_.ctx, problem);
    if (!is_chosen && !is_machine && question_.left_out.empty()) {
      has_unread_machine_ = problem.machine_has_gaps;
      if (has_unread_machine_) report_.gaps = problem.gaps;
      return;
    }
    if (!is_chosen) report_.tiers = {Tier::Sequences};
    Inquiry inquiry(session_, options_, problem, report_, tally_);
    if (!problem.machine && problem.gaps.empty()) inquiry.gap(report_.scope + " has no state machine");
    const Stopwatch stopwatch(session_.stats.seconds["sequences"]);
    count_proof(search_sequences(inquiry), problem);
  }

  void run_configurations(bool is_chosen) {
    const bool has_run_machine = runs(Tier::Sequences);
    if (is_chosen ? report_.tiers.size() == (has_run_machine ? 1 : 0)
                  : has_run_machine && !catalogue_.contents(*question_.scope).variation)
      return;
    const Problem problem = lowered(false);
    if (has_run_machine && problem.checks.empty()) return;
    if (!is_chosen && has_input(problem, true)) report_.tiers.push_back(Tier::Cover);
    if (!is_chosen && !has_run_machine && (has_input(problem, false) || !has_input(problem, true)))
      report_.tiers.insert(report_.tiers.end(), {Tier::Hunt, Tier::Prove});
    Inquiry inquiry(session_, options_, problem, report_, tally_);
    const auto timed = [&](Tier tier, const auto& work) {
      if (!runs(tier)) return;
      const Stopwatch stopwatch(session_.stats.seconds[std::string(to_string(tier))]);
      work(inquiry);
    };
    timed(Tier::Cover, cover);
    timed(Tier::Hunt, hunt);
    // A machine that was not run may change the attributes.
    const bool may_change = has_unread_machine_ ||
                            (is_chosen && !has_run_machine && catalogue_.contents(*question_.scope).machine);
    if (may_change && is_chosen) inquiry.gap("the state machines are run only by --tier sequences");
    timed(Tier::Prove, [&](Inquiry& at) { count_proof(prove(at) && !may_change, problem); });
  }

  Session& session_;
  Catalogue& catalogue_;
  const Options& options_;
  Question question_;
  Report report_;
  Tally tally_;
  int proofs_ = 0;
  int open_proofs_ = 0;
  bool has_unread_machine_ = false;
};

/// With no scope: each that has checks, or that one of the named requirements is about.
std::vector<Question> questions_for(Catalogue& catalogue, const Question& common) {
  std::vector<Question> questions;
  Elements homeless = common.requirements;
  for (const Element* scope : catalogue.scopes()) {
    Question question = common;
    question.scope = scope;
    std::erase_if(question.requirements,
                  [&](const Element* requirement) { return !catalogue.is_about(*requirement, *scope); });
    for (const Element* placed : question.requirements) std::erase(homeless, placed);
    if (common.requirements.empty() ? catalogue.describe(*scope).has_checks : !question.requirements.empty())
      questions.push_back(std::move(question));
  }
  for (const Element* requirement : homeless) {
    questions.push_back(common);
    questions.back().scope = requirement;
    questions.back().requirements.clear();
  }
  return questions;
}

void require_known(const std::set<std::string>& known, const std::vector<std::string>& names,
                   const char* option) {
  for (const std::string& name : names) {
    if (!known.contains(name)) throw InputError(option, "no scope has '" + name + "'");
  }
}

}  // namespace

std::vector<Report> verify(Session& session, const Model& model, const Options& options) {
  const Settings::ForSysml& settings = options.settings().sysml;
  const Budget::Narrowed limits(session.budget, options.settings().timeout, options.settings().memory_bytes);
  Catalogue catalogue(model);
  Question common{.free = settings.free, .inputs = settings.inputs, .rules = settings.assumed};
  for (const std::string& name : settings.requirements) {
    common.requirements.push_back(&catalogue.find(name, "--requirement"));
    if (catalogue.keyword(*common.requirements.back()) != Element::Keyword::Requirement)
      throw InputError("--requirement", "'" + name + "' is not a requirement");
  }
  if (!settings.scope.empty()) {
    common.scope = &catalogue.find(settings.scope, "--scope");
    catalogue.require_verifiable(*common.scope);
    return {Verification(session, catalogue, options, common).run()};
  }
  std::set<std::string> known;
  common.frees_valueless = true;
  common.known_names = &known;
  std::vector<Report> reports;
  for (Question& question : questions_for(catalogue, common))
    reports.push_back(Verification(session, catalogue, options, std::move(question)).run());
  if (session.budget.exhausted()) return reports;
  require_known(known, settings.free, "--free");
  require_known(known, settings.inputs, "--input");
  require_known(known, settings.assumed, "--assume");
  return reports;
}

}  // namespace hone::sysml
