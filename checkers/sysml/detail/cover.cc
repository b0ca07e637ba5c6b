#include "hone/checkers/covering/covering_array.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

class Cover {
 public:
  explicit Cover(Inquiry& inquiry) : inquiry_(inquiry), problem_(inquiry.problem()), mix_(inquiry.usual()) {
    for (std::size_t at = 0; at < problem_.inputs.size(); ++at) {
      if (problem_.inputs[at].kind != Input::Kind::Variant) continue;
      points_.push_back(at);
      levels_.push_back(static_cast<int>(problem_.inputs[at].literals.size()));
    }
  }

  void run() {
    if (points_.empty()) {
      inquiry_.gap(inquiry_.report().scope + " has no variation points to cover");
      inquiry_.judge(mix_);
      inquiry_.record(mix_, Tier::Cover);
      return;
    }
    const covering::Array array = generate();
    if (array.rows.empty()) inquiry_.gap("no mix keeps the rules");
    Coverage& coverage = inquiry_.report().coverage.emplace(Coverage{inquiry_.settings().strength});
    coverage.tuples = array.covered;
    std::set<std::string> caught;
    for (const covering::Row& row : array.rows) {
      const std::set<std::string> violated = violations_of(row);
      caught.insert(violated.begin(), violated.end());
      coverage.rows.push_back(inquiry_.inputs_of(mix_, true));
      if (inquiry_.record(mix_, Tier::Cover)) ++coverage.violated_rows;
    }
    Number mixes = 1;
    for (const int level : levels_) mixes *= level;
    if (mixes > static_cast<std::int64_t>(inquiry_.settings().max_mixes)) return;
    evaluate_all(coverage);
    coverage.recall = coverage.failures.empty() ? 1
                                                : static_cast<double>(caught.size()) /
                                                      static_cast<double>(coverage.failures.size());
  }

 private:
  covering::Array generate() {
    covering::Request request{levels_, inquiry_.settings().strength, nullptr, inquiry_.report().seed};
    if (!problem_.rules.empty()) request.allows = [&](std::span<const int> row) { return allows(row); };
    try {
      return covering::generate(request, inquiry_.session().budget);
    } catch (const std::length_error& limit) {
      throw InputError("--strength", limit.what());
    }
  }

  void choose(std::span<const int> row) {
    for (std::size_t i = 0; i < row.size(); ++i) mix_[points_[i]] = row[i];
  }

  bool allows(std::span<const int> row) {
    Context& ctx = inquiry_.ctx();
    if (std::ranges::count(row, covering::kOpen) == 0) {
      choose(row);
      inquiry_.oracle().judge(mix_);
      return inquiry_.oracle().keeps_rules();
    }
    choose(row);
    std::vector<Term> fixed;
    for (std::size_t at = 0; at < mix_.size(); ++at) {
      const Input& input = problem_.inputs[at];
      if (input.kind != Input::Kind::Variant || mix_[at] != covering::kOpen)
        fixed.push_back(ctx.eq(input.variable, ctx.constant(ctx.sort(input.variable), mix_[at])));
    }
    const Answer answer = inquiry_.queries().solve(ctx.all(fixed)).answer;
    if (answer == Answer::Unsat ||
        (answer == Answer::Sat && inquiry_.queries().is_encodable(rules_hold(ctx, problem_))))
      return answer == Answer::Sat;
    // The solver cannot tell, so the interpreter tries the ways to go on.
    covering::Row longer(row.begin(), row.end());
    const auto open = std::ranges::find(longer, covering::kOpen);
    for (*open = 0; *open < levels_[static_cast<std::size_t>(open - longer.begin())]; ++*open) {
      if (allows(longer)) return true;
    }
    return false;
  }

  std::set<std::string> violations_of(std::span<const int> row) {
    choose(row);
    const std::vector<Outcome>& outcomes = inquiry_.judge(mix_);
    std::set<std::string> names;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i] == Outcome::Violated) names.insert(problem_.checks[i].name);
    }
    is_feasible_ =
        names.empty() && std::ranges::count(outcomes, Outcome::Error) == 0 && inquiry_.oracle().keeps_rules();
    return names;
  }

  void evaluate_all(Coverage& coverage) {
    covering::Row row(levels_.size());
    std::uint64_t evaluated = 0;
    for (std::size_t carry = 0; carry < row.size(); ++evaluated) {
      for (const std::string& name : violations_of(row)) {
        ++coverage.failures[name];
        if (std::ranges::count(inquiry_.report().violations, name) == 0) inquiry_.record(mix_, Tier::Cover);
      }
      if (is_feasible_) ++coverage.feasible;
      for (carry = 0; carry < row.size() && ++row[carry] == levels_[carry]; ++carry) row[carry] = 0;
    }
    coverage.exhaustive = evaluated;
  }

  Inquiry& inquiry_;
  const Problem& problem_;
  Configuration mix_;
  std::vector<std::size_t> points_;  ///< Among the inputs.
  std::vector<int> levels_;
  bool is_feasible_ = false;
};

}  // namespace

void cover(Inquiry& inquiry) { Cover(inquiry).run(); }

}  // namespace hone::sysml::detail
