// The thread with the highest priority runs, and at a few random points the one that runs loses its priority
// (Burckhardt, Kothari, Musuvathi and Nagarakatte, ASPLOS 2010). Most bugs need only one or two such points.
// Some runs have many more, for those that need the threads in step. A run follows from its seed, so only the
// one that fails is recorded.
#include "hone/analysis/engines/threads/schedules.h"

#include <algorithm>
#include <numeric>

#include <absl/strings/str_cat.h>

#include "hone/analysis/engines/detail/sampler.h"
#include "hone/core/diagnostics.h"
#include "hone/core/tape.h"
#include "hone/core/threads/control.h"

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
        code_(program.code.edges.size()) {
    for (const Variable& variable : program.code.variables)
      initial_.push_back(Value::zero(session.ctx.sort(variable.term)));
    for (EdgeId edge = 0; edge < code_.size(); ++edge) {
      const LocationId target = program.code.edges[edge].target;
      code_[edge].is_visible = !sharing_.footprint(edge).is_empty() || program.action(edge).starts ||
                               program.atomic.contains(target);
      code_[edge].only_watches = program.action(edge).only_watches;
    }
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
      if (steps_ == most_steps_ && most_steps_ < kLongestRun && seeds_() % (most_steps_ / kShortRun) == 0)
        most_steps_ *= 2;
    }
    return Unknown{absl::StrCat("no progress: ", patience, " schedules found nothing new")};
  }

 private:
  static constexpr std::size_t kShortRun = 2000;
  static constexpr std::size_t kLongestRun = 1'000'000;

  struct Compiled {
    std::vector<std::uint32_t> reads;
    detail::Tape tape;
  };
  struct Code {
    std::optional<Compiled> guard = {};
    std::optional<Compiled> updates = {};
    std::vector<std::uint32_t> writes = {};
    bool is_visible = false;
    bool only_watches = false;
    bool was_taken = false;
  };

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
    if (threads::readiness(program_, control_, edge) != threads::Readiness::Ready) return false;
    const Relation& relation = program_.relation(edge);
    for (int i = 0; i < (relation.locals().empty() ? 1 : tries); ++i) {
      locals_.clear();
      for (const Term local : relation.locals()) locals_.push_back(draw(session_.ctx.sort(local)));
      if (relation.guard().is_true() ||
          run(code_[edge].guard, relation, [&] { return std::vector{relation.guard()}; }).output(0).is_true())
        return true;
    }
    return false;
  }

  /// Programs test most inputs only for zero, or take them as small counts.
  Value draw(Sort sort) {
    const bool is_number = sort.is_int() || (sort.is_bit_vector() && sort.width() > 2);
    if (is_number && random_() % 4 < smallness_)
      return static_cast<std::int64_t>(random_() % (random_() % 2 == 0 ? 2 : 5));
    return sampler_.draw(sort, random_);
  }

  void take(ThreadId thread, EdgeId edge, Run* record) {
    const Relation& relation = program_.relation(edge);
    Code& code = code_[edge];
    if (record != nullptr) record->steps.push_back({edge, locals_});
    if (!std::exchange(code.was_taken, true)) idle_runs_ = 0;
    threads::advance(program_, control_, thread, edge);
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
  std::optional<EdgeId> move(ThreadId thread, bool is_last_resort, Run* record) {
    if (control_[thread] == threads::kIdle) return std::nullopt;
    const std::span<const EdgeId> edges = sharing_.edges_from(control_[thread]);
    const auto watches = [&](EdgeId edge) { return code_[edge].only_watches; };
    const auto goes_on = [&](EdgeId edge) { return !program_.fails(edge) && !watches(edge); };
    std::optional<EdgeId> edge = enabled_among(edges, [&](EdgeId each) { return program_.fails(each); });
    if (!edge && std::ranges::any_of(edges, watches) &&
        (is_last_resort || (random_() % watching_odds_ == 0 && enabled_among(edges, goes_on))))
      edge = enabled_among(edges, watches);
    if (!edge) edge = enabled_among(edges, goes_on);
    if (edge) take(thread, *edge, record);
    return edge;
  }

  void begin(std::uint64_t seed) {
    random_ = detail::Random(seed);
    control_ = threads::initial_control(program_);
    values_ = initial_;
    priorities_.resize(control_.size());
    std::iota(priorities_.begin(), priorities_.end(), 0);
    for (std::size_t i = priorities_.size(); i > 1; --i)
      std::swap(priorities_[i - 1], priorities_[random_() % i]);
    changing_odds_ = random_() % 3 == 0 ? 1 + (random_() % 6) : 1 + (usual_choices_ / (1 + (random_() % 3)));
    watching_odds_ = std::uint64_t{1} << (random_() % 12);
    smallness_ = 1 + (random_() % 4);
    steps_ = choices_ = 0;
  }

  bool fails(std::uint64_t seed, Run* record) {
    constexpr std::size_t between_polls = 512;
    // A thread that spins has to give way in the end.
    constexpr std::size_t longest_turn = 64;
    begin(seed);
    for (std::size_t turn = 0; steps_ < most_steps_; ++steps_) {
      if (steps_ % between_polls == 0 && record == nullptr) session_.budget.poll();
      const ThreadId alone = threads::thread_in_section(program_, control_);
      std::optional<EdgeId> edge = alone == threads::kNobody ? std::nullopt : move(alone, false, record);
      auto mover = priorities_.begin();
      for (const bool is_last_resort : {false, true}) {
        if (edge || alone != threads::kNobody) break;
        mover = std::ranges::find_if(priorities_, [&](ThreadId thread) {
          return (edge = move(thread, is_last_resort, record)).has_value();
        });
      }
      if (!edge) return false;
      if (program_.fails(*edge)) return true;
      if (alone != threads::kNobody || !code_[*edge].is_visible) continue;
      ++choices_;
      if (random_() % changing_odds_ != 0 && (++turn < longest_turn || random_() % longest_turn != 0))
        continue;
      std::rotate(mover, mover + 1, priorities_.end());
      turn = 0;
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
  std::size_t most_steps_ = kShortRun;
  std::size_t usual_choices_ = 16;

  // Of the run at hand.
  detail::Random random_{0};
  threads::Control control_;
  std::vector<Value> values_;
  std::vector<Value> locals_;
  std::vector<ThreadId> priorities_;  // The highest first.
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
