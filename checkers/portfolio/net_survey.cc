// Walks, the state equation, searches for temporal formulas, searches for single goals and one decision
// diagram take turns that grow longer.

#include "hone/checkers/portfolio/net_survey.h"

#include <deque>

#include "hone/analysis/engines/nets/ctl_search.h"
#include "hone/analysis/engines/nets/lasso_search.h"
#include "hone/analysis/engines/nets/state_equation.h"
#include "hone/analysis/engines/nets/walks.h"
#include "hone/checkers/certifier/diagram_checker.h"
#include "hone/checkers/portfolio/net_goal.h"
#include "hone/checkers/portfolio/properties.h"
#include "hone/checkers/portfolio/scheduler.h"
#include "hone/formalisms/system_query.h"

namespace hone::detail {
namespace {

struct NetQuestion {
  Property::Kind kind() const { return found->property.kind; }
  bool is_temporal() const { return kind() == Property::Kind::Ctl || kind() == Property::Kind::Liveness; }

  std::shared_ptr<const SystemQuery> query;
  PropertyReport* found;
  std::vector<NetGoal*> goals = {};  ///< Its own, or for each part of `ctl` that it holds and that it fails.
  SharedQuery ctl = nullptr;         ///< The query itself, or one that implies it.
  std::optional<nets::CtlSearch> states = {};
  std::optional<nets::LassoSearch> lassos = {};
  bool is_closed = false;
  bool has_met_diagram = false;
};

class NetSurvey {
 public:
  /// Throws `Unsupported` if the system is no net.
  NetSurvey(Searcher& searcher, const SharedSystem& model)
      : searcher_(searcher),
        ctx_(searcher.session().ctx),
        budget_(searcher.session().budget),
        settings_(searcher.options().settings()),
        system_(model.system),
        net_(ctx_, system_),
        game_(ctx_, net_),
        chooser_(net_.transitions.size(), settings_.cegar.seed) {}

  void add(std::shared_ptr<const SystemQuery> query, PropertyReport& found) {
    NetQuestion& question = questions_.emplace_back(NetQuestion{std::move(query), &found});
    try {
      prepare(question);
    } catch (const Unsupported&) {
      question.is_closed = true;
    }
  }

  void run() {
    const std::optional<Seconds> whole = budget_.remaining();
    for (Seconds turn(0.01); is_worth_going_on(turn, whole); turn *= 1.5) {
      const bool has_plain = any_open([](const NetQuestion& each) { return !each.is_temporal(); });
      timed("nets.walks", has_plain ? turn : turn / 8, [&] { walk(); });
      conclude();
      timed("nets.temporal", Seconds::max(), [&] { search_temporal(2 * turn); });
      timed("nets.state-equation", turn, [&] { solve_equation(); });
      conclude();
      if (any_open([](const NetQuestion& each) { return !each.has_met_diagram; }))
        timed("nets.diagram", 3 * turn, [&] { use_diagram(); });
      // They cost something for each goal, and most goals are settled before long.
      if (turn > Seconds(0.1)) timed("nets.goals", turn, [&] { search_goals(turn); });
      conclude();
    }
  }

 private:
  bool any_open(auto test) const {
    return std::ranges::any_of(questions_,
                               [&](const NetQuestion& each) { return !each.is_closed && test(each); });
  }

  /// No race follows for CTL. For the rest, one has other engines, which pay most on a single property.
  bool is_worth_going_on(Seconds turn, std::optional<Seconds> whole) const {
    const Seconds patience(questions_.size() == 1 ? 0.15 : 3);
    if (any_open([](const NetQuestion& each) { return each.kind() == Property::Kind::Ctl; }))
      return whole || has_diagram_ || turn < patience;
    const auto has_hope = [&](const NetQuestion& each) {
      return !each.has_met_diagram || each.states || (each.lassos && !each.lassos->has_seen_all());
    };
    return any_open(has_hope) && turn < patience && (!whole || budget_.remaining() > *whole / 4);
  }

  void timed(const char* name, Seconds turn, auto work) {
    const Stopwatch stopwatch(searcher_.session().stats.seconds[name]);
    budget_.within(turn, work);
  }

  NetGoal* goal_for(Term term, bool maximises) {
    const Term formula = maximises ? ctx_.le(ctx_.integer(0), term) : term;
    bare_game_.watch(formula);
    return &goals_.try_emplace({formula, maximises}, NetGoal{.target = {formula, maximises}, .sum = term})
                .first->second;
  }

  void prepare(NetQuestion& question) {
    if (!question.is_temporal()) {
      question.goals = {goal_for(question.found->property.term, question.kind() == Property::Kind::Bound)};
      question.goals[0]->is_property = true;
      return;
    }
    question.ctl = question.kind() == Property::Kind::Ctl ? question.query : question.query->implied_by();
    if (question.kind() == Property::Kind::Liveness)
      question.lassos.emplace(ctx_, game_, question.query->monitor(), chooser_, budget_);
    if (!question.ctl) return;
    for (const CtlPart& part :
         question.states.emplace(game_, question.ctl->properties()[0].formula, chooser_, budget_).parts()) {
      const bool varies = !part.atom.is_true() && !part.atom.is_false();
      for (const Term goal : {part.atom, ctx_.negate(part.atom)})
        question.goals.push_back(varies ? goal_for(goal, false) : nullptr);
    }
  }

  std::vector<NetGoal*> open_goals() const {
    std::vector<NetGoal*> open;
    absl::flat_hash_set<const NetGoal*> seen;
    for (const NetQuestion& question : questions_) {
      if (question.is_closed || (question.is_temporal() && !question.states)) continue;
      std::ranges::copy_if(question.goals, std::back_inserter(open), [&](const NetGoal* goal) {
        return goal != nullptr && !goal->target.is_closed && seen.insert(goal).second;
      });
    }
    return open;
  }

  nets::Walks& start_walks() {
    std::vector<nets::Target*> targets;
    for (NetGoal* goal : open_goals()) targets.push_back(&goal->target);
    return walks_.emplace(game_, targets, chooser_, budget_);
  }

  void walk() {
    nets::Walks& walks = start_walks();
    while (!walks.is_done()) walks.walk(nets::Walks::length_of(++walk_count_));
  }

  Term beyond(const NetGoal& goal) const {
    return goal.target.maximises ? ctx_.le(ctx_.integer(Number(goal.target.greatest) + 1), goal.sum)
                                 : goal.target.formula;
  }

  void solve_equation() try {
    std::vector<NetGoal*> open = open_goals();
    if (!has_equation_ || open.empty() || !walks_) return;
    if (!equation_) equation_.emplace(searcher_.solvers().named(settings_.solver), system_, net_);
    // One that is hard must not keep the others waiting.
    std::ranges::rotate(open, open.begin() + static_cast<std::ptrdiff_t>(chooser_.below(open.size())));
    for (NetGoal* goal : open) {
      while (!goal->target.is_closed && goal->examined != beyond(*goal)) {
        const auto [invariant, counts] = equation_->examine(beyond(*goal));
        goal->examined = beyond(*goal);
        if (invariant) {
          goal->proof = {*invariant};
          goal->engine = "state-equation";
        }
        goal->target.is_closed = invariant.has_value();
        walks_->follow(counts);
      }
    }
  } catch (const Unsupported&) {
    has_equation_ = false;
  }

  void search_goals(Seconds turn) {
    std::vector<NetGoal*> open = open_goals();
    std::erase_if(open, [&](const NetGoal* goal) {
      return goal->searches && goal->searches->goal() == beyond(*goal) && !goal->searches->has_hope();
    });
    constexpr std::size_t most_in_a_turn = 8;
    const Seconds each = turn / std::clamp<std::size_t>(open.size(), 1, most_in_a_turn);
    for (std::size_t i = 0; i < open.size(); ++i) {
      NetGoal& goal = *open[next_for_searches_++ % open.size()];
      if (!goal.target.is_closed) search_goal(goal, each);
      if (goal.target.is_closed) goal.searches.reset();
    }
  }

  void search_goal(NetGoal& goal, Seconds turn) {
    if (!goal.searches || goal.searches->goal() != beyond(goal))
      goal.searches.emplace(searcher_.solvers().named(settings_.solver), system_, net_, beyond(goal),
                            goal.is_property, settings_.mdd);
    Result<TransitionSystem> found = goal.searches->take_turn(turn);
    if (const auto* unsafe = std::get_if<Unsafe<Run>>(&found)) start_walks().repeat(unsafe->counterexample);
    if (auto* safe = std::get_if<Safe<TransitionSystem::Invariant>>(&found)) {
      goal.proof = std::move(safe->proof);
      goal.engine = goal.proof->stubborn_steps ? "stubborn" : "mdd";
      goal.target.is_closed = true;
    }
  }

  void conclude() {
    for (NetQuestion& question : questions_) {
      if (question.is_closed || question.is_temporal() || !question.goals[0]->target.is_closed) continue;
      const NetGoal& goal = *question.goals[0];
      const std::optional<nets::Firings>& firings = goal.target.run;
      answer(question, firings ? std::optional(net_.run_of(*firings)) : std::nullopt, goal.proof,
             goal.target.greatest, goal.engine);
    }
  }

  /// A bound has both a run and an invariant.
  void answer(NetQuestion& question, std::optional<Run> run,
              std::optional<TransitionSystem::Invariant> invariant, const Number& greatest,
              const char* engine, const std::optional<Certification>& of_invariant = {}) {
    const bool is_bound = question.kind() == Property::Kind::Bound;
    const auto asking = [&](const Number& least) {
      return is_bound ? question.query->at_least(least) : question.query;
    };
    std::vector<QueryEvidence> all;
    if (invariant) all.push_back({asking(greatest + 1), 0, std::move(*invariant)});
    if (run) all.push_back({asking(greatest), 0, std::move(*run)});
    if (all.size() != (is_bound ? 2 : 1) || !report(question, all, engine, of_invariant) || !is_bound) return;
    question.found->bound = question.found->level = greatest;
    question.found->proof_of_bound = std::make_shared<const QueryEvidence>(std::move(all[0]));
  }

  /// The last piece gives the verdict. The first may have been judged already.
  bool report(NetQuestion& question, std::span<const QueryEvidence> pieces, const std::string& engine,
              std::optional<Certification> judged = {}) {
    Report result{.verdict = is_invariant(pieces.back().evidence) ? Verdict::Safe : Verdict::Unsafe,
                  .certified = true,
                  .engine = engine,
                  .configuration = "engine=" + engine};
    for (const auto& [query, form, evidence] : pieces) {
      const auto [status, detail] =
          judged ? *judged : searcher_.solvers().certify(query->form(form), evidence, settings_);
      judged.reset();
      if (status == Certification::Status::Rejected)
        question.found->report.rejections.push_back(absl::StrCat(engine, ": ", detail));
      if (status != Certification::Status::Accepted) result.certified = false;
      absl::StrAppend(&result.certified_by, result.certified_by.empty() ? "" : " and ", detail);
    }
    question.is_closed = true;
    if (!result.certified) return false;
    question.found->report = std::move(result);
    question.found->evidence = std::make_shared<const QueryEvidence>(pieces.back());
    return true;
  }

  void search_temporal(Seconds turn) {
    const auto is_searched = [](const NetQuestion& each) { return !each.is_closed && each.is_temporal(); };
    const Seconds each = turn / std::max<std::ptrdiff_t>(std::ranges::count_if(questions_, is_searched), 1);
    for (NetQuestion& question : questions_) {
      if (is_searched(question) && question.lassos) find_lasso(question, each);
      if (is_searched(question) && question.states) label_states(question, question.lassos ? each / 3 : each);
    }
  }

  void find_lasso(NetQuestion& question, Seconds turn) {
    std::optional<nets::LassoSearch::Lasso> lasso;
    budget_.within(turn, [&] {
      while (!(lasso = question.lassos->attempt()) && !question.lassos->has_seen_all()) continue;
    });
    if (!lasso) return;
    const Run run = question.query->lasso(net_.initial_values(), lasso->moves, lasso->loop_from);
    report(question, std::array{QueryEvidence{question.query, 0, run}}, "walk");
  }

  void label_states(NetQuestion& question, Seconds turn) {
    nets::CtlSearch& search = question.states.value();
    std::vector<Term> facts;
    for (std::uint32_t i = 0; i < question.goals.size(); ++i) {
      if (question.goals[i] == nullptr) continue;
      const std::optional<TransitionSystem::Invariant>& proof = question.goals[i]->proof;
      if (!proof || proof->stubborn_steps) continue;
      search.set_constant(i / 2, i % 2 == 1);
      facts.push_back(proof->formula);
    }
    std::optional<bool> holds;
    budget_.within(turn, [&] {
      while (!(holds = search.attempt())) continue;
    });
    if (!holds) return;
    if (!*holds && question.lassos) {
      question.states.reset();
      question.has_met_diagram = true;
      return;
    }
    TransitionSystem::Labelling labelling = search.evidence();
    labelling.invariant = ctx_.all(conjuncts(ctx_, ctx_.all(facts)));
    report(question, std::array{QueryEvidence{question.ctl, 0, std::move(labelling)}}, "walk");
  }

  void use_diagram() try {
    if (!has_diagram_) return;

    if (!reached_) reached_.emplace(searcher_.solvers().named(settings_.solver), system_, settings_.mdd);
    if (!checker_) checker_ = DiagramChecker::of(ctx_, system_, reached_->invariant(), budget_);
    if (!closure_) {
      const Fault fault = checker_ ? checker_->fault() : "it is no decision diagram";
      closure_ = {fault ? Certification::Status::Rejected : Certification::Status::Accepted,
                  fault.value_or("the diagram checker")};
    }
    for (std::size_t i = 0; i < questions_.size(); ++i) {
      NetQuestion& question = questions_[next_for_diagram_++ % questions_.size()];
      if (!question.is_closed && !question.has_met_diagram) ask_diagram(question);
      question.has_met_diagram = true;
    }
  } catch (const Unsupported&) {
    has_diagram_ = false;
    checker_.reset();
    reached_.reset();
  }

  void ask_diagram(NetQuestion& question) {
    ReachableStates& reached = reached_.value();
    if (question.is_temporal()) {
      if (!question.ctl) return;
      const bool holds = checker_->satisfies(question.ctl->properties()[0].formula);
      if (holds || !question.lassos)
        report(question,
               std::array{
                   QueryEvidence{question.ctl, 0, TransitionSystem::Labelling{holds, reached.invariant()}}},
               "mdd", closure_);
      question.states.reset();
      return;
    }
    const NetGoal& goal = *question.goals[0];
    if (!goal.target.maximises) {
      const bool is_excluded = checker_->excludes(goal.target.formula);
      answer(question, is_excluded ? std::nullopt : reached.run_to(goal.target.formula),
             is_excluded ? std::optional(TransitionSystem::Invariant{reached.invariant()}) : std::nullopt, 0,
             "mdd", is_excluded ? closure_ : std::nullopt);
      return;
    }
    const std::optional<Number> greatest = reached.greatest(goal.sum);
    if (!greatest || !checker_->excludes(ctx_.le(ctx_.integer(*greatest + 1), goal.sum))) return;
    const bool is_walked = goal.target.run && *greatest == goal.target.greatest;
    answer(question,
           is_walked ? net_.run_of(*goal.target.run)
                     : reached.run_to(ctx_.le(ctx_.integer(*greatest), goal.sum)),
           TransitionSystem::Invariant{reached.invariant()}, *greatest, "mdd", closure_);
  }

  Searcher& searcher_;
  Context& ctx_;
  Budget& budget_;
  const Settings& settings_;
  const TransitionSystem& system_;
  nets::CounterSystem net_;
  nets::TokenGame game_;
  nets::TokenGame bare_game_ = game_;  ///< It only finds out whether a formula can be watched.
  nets::Chooser chooser_;
  std::map<std::pair<Term, bool>, NetGoal> goals_;
  std::deque<NetQuestion> questions_;
  std::optional<nets::Walks> walks_;
  std::size_t walk_count_ = 0;
  bool has_equation_ = true;
  std::optional<nets::StateEquation> equation_;
  bool has_diagram_ = true;
  std::optional<ReachableStates> reached_;
  std::unique_ptr<DiagramChecker> checker_;
  std::optional<Certification> closure_;
  std::size_t next_for_diagram_ = 0;
  std::size_t next_for_searches_ = 0;
};

}  // namespace

void survey_nets(Searcher& searcher, const Problem& problem, std::span<PropertyReport> reports) try {
  const Settings& settings = searcher.options().settings();
  if ((settings.engine != "auto" && settings.engine != "own") || !settings.portfolio.empty() ||
      searcher.options().is_set("domain") || searcher.options().is_set("refinement") ||
      searcher.options().is_set("liveness"))
    return;
  std::vector<std::pair<std::shared_ptr<const SystemQuery>, PropertyReport*>> asked;
  for (PropertyReport& each : reports) {
    auto query = std::dynamic_pointer_cast<const SystemQuery>(problem.queries[each.query].query);
    if (query && (asked.empty() || query->model() == asked[0].first->model()))
      asked.emplace_back(std::move(query), &each);
  }
  if (asked.empty() || (asked.size() == 1 && asked[0].second->property.kind == Property::Kind::Safety))
    return;
  NetSurvey survey(searcher, *asked[0].first->model());
  for (auto& [query, found] : asked) survey.add(std::move(query), *found);
  survey.run();
} catch (const Unsupported&) {
  return;
} catch (const Interrupted&) {
  return;
}

}  // namespace hone::detail
