// The thread with the highest priority runs, and at a few random points the one that runs loses its priority
// (Burckhardt, Kothari, Musuvathi and Nagarakatte, ASPLOS 2010). Most bugs need only one or two such points.
// Some runs have many more, for those that need the threads in step, and some keep one thread back. A run
// follows from its seed, so only the one that fails is recorded.
#include "hone/analysis/engines/threads/schedules.h"

#include <algorithm>
#include <deque>
#include <list>

#include <absl/strings/str_cat.h>

#include "hone/analysis/engines/detail/sampler.h"
#include "hone/core/diagnostics.h"
#include "hone/core/tape.h"
#include "hone/core/threads/control.h"
#include "hone/core/threads/liveness.h"

namespace hone {
namespace {

class SchedulingEngine final : public Engine<ConcurrentProgram> {
 public:
  SchedulingEngine(Session& session, const ConcurrentProgram& program, std::uint64_t seed)
      : session_(session),
        program_(program),
        sharing_(session.ctx, program),
        sampler_(session.ctx, all_terms(program)),
        seeds_(seed),
        code_(program.code.edges.size()),
        own_variables_(program.code.locations.size()) {
    for (const Variable& variable : program.code.variables)
      initial_.push_back(Value::zero(session.ctx.sort(variable.term)));
    for (EdgeId edge = 0; edge < code_.size(); ++edge) {
      const LocationId target = program.code.edges[edge].target;
      code_[edge].is_visible = !sharing_.footprint(edge).is_empty() || program.action(edge).starts ||
                               program.atomic.contains(target);

      code_[edge].action = &program.action(edge);
    }
    find_identities();
    find_own_variables();
  }

  Result<ConcurrentProgram> check() override {
    constexpr std::size_t patience = 30'000;
    for (; idle_runs_ < patience; ++idle_runs_) {
      ++session_.stats.counts["schedules.runs"];
      if (const std::uint64_t seed = seeds_(); fails(seed, nullptr)) {
        Run run{initial_, {}};
        fails(seed, &run);
        return Unsafe<Run>{std::move(run)};
      }
      usual_choices_ = std::max<std::size_t>(choices_, 2);
      if (steps_ == kShortRun << longest_ && longest_ < kLongest) ++longest_;
    }
    return Unknown{absl::StrCat("no progress: ", patience, " schedules found nothing new")};
  }

 private:
  static constexpr std::size_t kShortRun = 2000;
  static constexpr int kLongest = 9;

  struct Compiled {
    std::vector<std::uint32_t> reads;
    detail::Tape tape;
  };
  struct Code {
    std::optional<Compiled> guard = {};
    std::optional<Compiled> updates = {};
    std::vector<std::uint32_t> writes = {};
    const ConcurrentProgram::Action* action = nullptr;
    bool is_visible = false;

    bool was_taken = false;
    bool draws_identity = false;
  };
  /// A thread, or one instance of it.
  struct Runner {
    ThreadId thread;
    LocationId at;
    std::int64_t instance = 0;
    std::vector<Value> locals = {};
  };
  using Runners = std::list<Runner>;
  /// Only a few instances of a replicated thread take part at a time. The others wait for those to end.
  struct Crowd {
    std::deque<Runner> waiting;
    std::size_t running = 0;
    Runner* loaded = nullptr;
    Runner unborn = {};
    std::int64_t started = 0;
    std::set<Number> identities;
  };

  void find_identities() {
    TermSet sources;

    for (const auto& [edge, action] : program_.actions) {
      const std::optional<Term> identity =
          action.starts ? program_.threads[*action.starts].identity : std::nullopt;
      for (const auto& [variable, value] : program_.relation(edge).updates()) {
        if (variable != identity) continue;
        sources.insert(variable);
        for (const Term source : variables_of(session_.ctx, value)) sources.insert(source);
      }
    }
    for (EdgeId edge = 0; edge < code_.size(); ++edge)
      code_[edge].draws_identity =
          std::ranges::any_of(program_.relation(edge).updates(),
                              [&](const Update& update) { return sources.contains(update.variable); });
  }

  void find_own_variables() {
    if (std::ranges::none_of(program_.threads, &ConcurrentProgram::Thread::is_replicated)) return;
    const auto live =
        threads::live_variables(session_.ctx, program_, sharing_, program_.code.variables, [&](EdgeId edge) {
          return threads::Uses{program_.relation(edge).terms(), program_.relation(edge).updates()};
        });
    for (LocationId location = 0; location < live.size(); ++location) {
      const ThreadId thread = sharing_.thread_at(location);
      if (thread == threads::kNobody || !program_.threads[thread].is_replicated) continue;
      std::ranges::copy_if(live[location], std::back_inserter(own_variables_[location]),
                           [&](std::uint32_t variable) {
                             return std::ranges::count(program_.threads[thread].locals,
                                                       program_.code.variables[variable].term) > 0;
                           });
    }
  }

  static std::vector<Term> all_terms(const ConcurrentProgram& program) {
    std::vector<Term> terms;
    for (EdgeId edge = 0; edge < program.code.edges.size(); ++edge)
      std::ranges::copy(program.relation(edge).terms(), std::back_inserter(terms));
    return terms;
  }

  /// The first inputs are the locals.
  detail::Tape& run(std::optional<Compiled>& compiled, const Relation& relation, auto outputs_of) {
    if (!compiled) {
      const std::vector<Term> outputs = outputs_of();
      std::vector<Term> inputs(relation.locals().begin(), relation.locals().end());
      std::vector<std::uint32_t> reads;
      for (const Term variable : variables_of(session_.ctx, outputs)) {
        const auto place = sharing_.place_of(variable);
        if (!place) continue;
        reads.push_back(*place);
        inputs.push_back(variable);
      }
      compiled.emplace(Compiled{std::move(reads), {session_.ctx, inputs, outputs}});
    }
    std::size_t next = 0;
    for (const Value& chosen : locals_) compiled->tape.input(next++) = chosen;
    for (const std::uint32_t variable : compiled->reads) compiled->tape.input(next++) = values_[variable];
    compiled->tape.run();
    return compiled->tape;
  }

  bool is_enabled(EdgeId edge) {
    constexpr int tries = 4;
    if ((code_[edge].action->starts || code_[edge].action->joins) &&
        threads::readiness(program_, control_, edge) == threads::Readiness::Waits)
      return false;
    const Relation& relation = program_.relation(edge);
    for (int i = 0; i < (relation.locals().empty() ? 1 : tries); ++i) {
      locals_.clear();
      for (const Term local : relation.locals())
        locals_.push_back(draw(session_.ctx.sort(local), code_[edge].draws_identity));
      if (relation.guard().is_true() ||
          run(code_[edge].guard, relation, [&] { return std::vector{relation.guard()}; }).output(0).is_true())
        return true;
    }
    return false;
  }

  /// Programs test most inputs only for zero, or take them as small counts.
  Value draw(Sort sort, bool is_identity) {
    const bool is_number = sort.is_int() || (sort.is_bit_vector() && sort.width() > 2);
    if (is_number && is_identity && Value(identities_ + 1).has_sort(sort)) return ++identities_;
    if (is_number && random_() % 4 < smallness_)
      return static_cast<std::int64_t>(random_() % (random_() % 2 == 0 ? 2 : 5));
    return sampler_.draw(sort, random_);
  }

  void take(Runner& runner, EdgeId edge, Run* record) {
    const Relation& relation = program_.relation(edge);
    Code& code = code_[edge];
    if (record != nullptr) record->steps.push_back({edge, locals_});
    if (record != nullptr && runner.instance > 0) record->steps.back().choices.emplace_back(runner.instance);
    if (!std::exchange(code.was_taken, true)) idle_runs_ = 0;
    runner.at = control_[runner.thread] = program_.code.edges[edge].target;
    if (relation.updates().empty()) return;
    const detail::Tape& tape = run(code.updates, relation, [&] {
      std::vector<Term> outputs;
      for (const Update& update : relation.updates()) {
        outputs.push_back(update.value);
        code.writes.push_back(sharing_.place_of(update.variable).value());
      }
      return outputs;
    });
    for (std::size_t i = 0; i < code.writes.size(); ++i) values_[code.writes[i]] = tape.output(i);
  }

  std::optional<EdgeId> enabled_among(std::span<const EdgeId> edges, auto is_wanted) {
    const std::size_t first = edges.size() > 1 ? random_() : 0;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (const EdgeId edge = edges[(first + i) % edges.size()]; is_wanted(edge) && is_enabled(edge))
        return edge;
    }
    return std::nullopt;
  }

  /// An edge that fails is taken wherever it can be. A thread stops to watch now and then, or as a last
  /// resort.
  std::optional<EdgeId> move(Runner& runner, bool is_last_resort, Run* record) {
    const std::span<const EdgeId> edges = sharing_.edges_from(runner.at);
    load(runner.thread, &runner);
    const auto watches = [&](EdgeId edge) { return code_[edge].action->only_watches; };
    const auto goes_on = [&](EdgeId edge) { return !program_.fails(edge) && !watches(edge); };
    std::optional<EdgeId> edge = enabled_among(edges, [&](EdgeId each) { return program_.fails(each); });
    if (!edge && std::ranges::any_of(edges, watches) &&
        (is_last_resort || (random_() % watching_odds_ == 0 && enabled_among(edges, goes_on))))
      edge = enabled_among(edges, watches);
    if (!edge) edge = enabled_among(edges, goes_on);
    const auto started = edge ? code_[*edge].action->starts : std::nullopt;
    if (started) load(*started, nullptr);
    if (edge) take(runner, *edge, record);
    if (started) start(*started);
    return edge;
  }

  /// Puts the locals of an instance into the state; or, for null, those that a new one would get.
  void load(ThreadId thread, Runner* runner) {
    Crowd& crowd = crowds_[thread];
    if (crowd.loaded == runner || !program_.threads[thread].is_replicated) return;
    save(crowd.loaded == nullptr ? crowd.unborn : *crowd.loaded);
    crowd.loaded = runner;
    const Runner& next = runner == nullptr ? crowd.unborn : *runner;
    for (std::size_t i = 0; i < next.locals.size(); ++i) values_[own_variables_[next.at][i]] = next.locals[i];
  }

  void save(Runner& runner) {
    runner.locals.clear();
    for (const std::uint32_t variable : own_variables_[runner.at]) runner.locals.push_back(values_[variable]);
  }

  void start(ThreadId thread) {
    Crowd& crowd = crowds_[thread];
    crowd.unborn = {thread, program_.threads[thread].start, crowd.started++};
    save(crowd.waiting.emplace_back(crowd.unborn));
    control_[thread] = crowd.unborn.at;
    const std::optional<Term> identity = program_.threads[thread].identity;
    if (identity && !crowd.identities.insert(values_[sharing_.place_of(*identity).value()].number()).second)
      is_spoilt_ = true;
    admit(crowd);
  }

  void admit(Crowd& crowd) {
    if (crowd.waiting.empty() || crowd.running == most_running_) return;
    ++crowd.running;
    const auto rank = static_cast<std::ptrdiff_t>(random_() % (runners_.size() + 1));
    runners_.insert(std::next(runners_.begin(), rank), std::move(crowd.waiting.front()));
    crowd.waiting.pop_front();
  }

  void begin(std::uint64_t seed) {
    constexpr std::uint64_t longest_lead = 8;
    random_ = detail::Random(seed);
    control_ = threads::initial_control(program_);
    values_ = initial_;
    runners_ = {{0, control_[0]}};
    crowds_.assign(control_.size(), {});
    crowds_[0].running = 1;
    changing_odds_ = random_() % 3 == 0 ? 1 + (random_() % 3) : 1 + (usual_choices_ / (1 + (random_() % 3)));
    watching_odds_ = std::uint64_t{1} << (random_() % 12);
    smallness_ = 1 + (random_() % 4);
    most_running_ = 1 + (random_() % 3);
    laggard_ = random_() % 2 == 0 ? threads::kNobody : random_() % 2 == 0 ? 0 : random_() % control_.size();
    lead_ = random_() % longest_lead;
    // Each length gets about the same time.
    most_steps_ = kShortRun << std::min(std::countr_zero(random_()), longest_);
    steps_ = choices_ = turn_ = 0;
    identities_ = 0;
    is_spoilt_ = false;
  }

  /// The laggard goes first for some steps, and after those only if no other can.
  std::pair<Runners::iterator, std::optional<EdgeId>> move_first(Run* record) {
    const std::array<std::pair<bool, bool>, 4> passes{
        {{lead_ > 0, false}, {lead_ == 0, false}, {false, true}, {true, true}}};
    for (const auto& [is_of_laggard, is_last_resort] : passes) {
      for (auto runner = runners_.begin(); runner != runners_.end(); ++runner) {
        if ((runner->thread == laggard_) != is_of_laggard) continue;
        if (const auto edge = move(*runner, is_last_resort, record)) return {runner, edge};
      }
    }
    return {runners_.end(), std::nullopt};
  }

  void change_priorities(Runners::iterator mover) {
    // A thread that spins has to give way in the end.
    constexpr std::size_t longest_turn = 64;
    ++choices_;
    if (mover->thread == laggard_ && lead_ > 0) --lead_;
    if (random_() % changing_odds_ != 0 && (++turn_ < longest_turn || random_() % longest_turn != 0)) return;
    runners_.splice(runners_.end(), runners_, mover);
    turn_ = 0;
  }

  bool fails(std::uint64_t seed, Run* record) {
    constexpr std::size_t between_polls = 512;
    begin(seed);
    auto mover = runners_.end();
    for (bool is_in_section = false; steps_ < most_steps_; ++steps_) {
      if (steps_ % between_polls == 0 && record == nullptr) session_.budget.poll();
      std::optional<EdgeId> edge;
      std::tie(mover, edge) =
          is_in_section ? std::pair(mover, move(*mover, false, record)) : move_first(record);
      if (!edge || is_spoilt_) return false;
      if (program_.fails(*edge)) return true;
      if (!is_in_section && code_[*edge].is_visible) change_priorities(mover);
      is_in_section = program_.atomic.contains(mover->at);
      if (is_in_section || !sharing_.edges_from(mover->at).empty()) continue;
      Crowd& crowd = crowds_[mover->thread];
      load(mover->thread, nullptr);
      runners_.erase(mover);
      --crowd.running;
      admit(crowd);
    }
    return false;
  }

  Session& session_;
  const ConcurrentProgram& program_;
  threads::Sharing sharing_;
  detail::Sampler sampler_;
  detail::Random seeds_;
  std::vector<Code> code_;
  std::vector<Value> initial_;
  std::size_t idle_runs_ = 0;
  int longest_ = 0;  // How often the length of a run may be doubled.
  std::vector<std::vector<std::uint32_t>>
      own_variables_;  // That a replicated thread still needs at a location.
  std::size_t usual_choices_ = 16;

  // Of the run at hand.
  detail::Random random_{0};
  threads::Control control_;
  std::vector<Value> values_;
  std::vector<Value> locals_;
  Runners runners_;  // The highest priority first.
  std::vector<Crowd> crowds_;
  std::size_t most_running_ = 1;
  ThreadId laggard_ = threads::kNobody;
  std::size_t lead_ = 0;
  std::size_t most_steps_ = 0;
  std::size_t turn_ = 0;
  std::int64_t identities_ = 0;
  bool is_spoilt_ = false;
  std::uint64_t changing_odds_ = 1;
  std::uint64_t watching_odds_ = 1;
  std::uint64_t smallness_ = 0;
  std::size_t steps_ = 0;
  std::size_t choices_ = 0;  // The steps after which another thread could take over.
};

}  // namespace

std::unique_ptr<Engine<ConcurrentProgram>> make_scheduling_engine(Session& session,
                                                                  const ConcurrentProgram& program,
                                                                  std::uint64_t seed) {
  if (program.memory_model)
    throw Unsupported("the memory model " + program.memory_model->name + ", for random schedules");
  return std::make_unique<SchedulingEngine>(session, program, seed);
}

}  // namespace hone
