#include "hone/analysis/engines/walker.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace hone::detail {
namespace {

/// Numbers that grow without end would take all the time there is.
bool is_huge(const Number& number) {
  constexpr std::int64_t most_digits = 2 * std::int64_t{Sort::kMaxSignificandBits};
  return !number.to_int64() &&
         number.numerator().bit_length() + number.denominator().bit_length() > most_digits;
}

}  // namespace

Walker::Walker(Context& ctx, const Program& program, const Budget& budget, bool leaps)
    : ctx_(ctx),
      program_(program),
      exits_(program.locations.size()),
      terms_(add_steps(budget)),
      sampler_(ctx, terms_),
      leaps_(leaps),
      probe_(ctx, program) {
  std::vector<Term> all;
  for (const Variable& variable : program.variables) all.push_back(variable.term);
  for (const Step& step : exits_[program.initial].steps) {
    std::vector<Term> guard{step.simplified.relation.guard()};
    beginnings_.push_back(eliminate_defined(ctx, guard, all));
  }
}

std::vector<Term> Walker::add_steps(const Budget& budget) {
  for (const Variable& variable : program_.variables) variables_.emplace(variable.term, variables_.size());
  const auto distances = distances_to_error(program_);
  std::vector<Term> terms;
  for (EdgeId edge = 0; edge < program_.edges.size(); ++edge) {
    if (distances[program_.edges[edge].target] == kUnreachable) continue;
    Block block(ctx_, program_, edge, budget);
    Specialised simplified = specialise(ctx_, block.relation());
    Exits& exits = exits_[block.source()];
    Step& step = exits.steps.emplace_back(edge, std::move(block), std::move(simplified));
    const Relation& relation = step.simplified.relation;
    step.habits.resize(relation.locals().size());
    for (const Update& update : relation.updates()) step.writes.push_back(variables_.at(update.variable));
    const Term first_guard = exits.steps[0].simplified.relation.guard();
    const bool is_else = exits.steps.size() == 2 && relation.guard() == ctx_.negate(first_guard);
    exits.has_choice = exits.has_choice || !step.habits.empty() || (exits.steps.size() > 1 && !is_else);
    std::ranges::copy(relation.terms(), std::back_inserter(terms));
  }
  return terms;
}

void Walker::start(std::uint64_t seed) {
  resume({program_.initial, {}}, seed);
  const bool all_zero = random_() % 4 == 0;
  for (const Variable& variable : program_.variables) {
    const Sort sort = ctx_.sort(variable.term);
    place_.values.push_back(all_zero ? Value::zero(sort) : sampler_.draw(sort, random_));
  }
  if (beginnings_.empty()) return;
  const std::vector<Update>& demanded = beginnings_[random_() % beginnings_.size()];
  const auto value_of = [&](Term term) {
    return variables_.contains(term) ? place_.values[variables_.at(term)] : Value::zero(ctx_.sort(term));
  };
  for (const auto& update : std::views::reverse(demanded))
    place_.values[variables_.at(update.variable)] = Evaluator(ctx_, value_of)(update.value);
}

void Walker::resume(Place place, std::uint64_t seed) {
  place_ = std::move(place);
  random_ = Random(seed);
  ++walk_;
  // A leap passes every other way out of its loop, so some walks take none.
  probe_.reset(leaps_ && seed % 8 != 0);
  steps_ = furthest_ = 0;
  retreats_ = 0;
  went_back_ = false;
  choice_points_.clear();
  overwritten_.clear();
}

Walker::Code Walker::compile(const Relation& relation, std::span<const Term> outputs) const {
  std::vector<Term> inputs(relation.locals().begin(), relation.locals().end());
  std::vector<std::uint32_t> reads;
  for (const Term variable : variables_of(ctx_, outputs)) {
    if (!variables_.contains(variable)) continue;
    inputs.push_back(variable);
    reads.push_back(variables_.at(variable));
  }
  return {std::move(reads), Tape(ctx_, inputs, outputs)};
}

Tape& Walker::run(Code& code, const Step& step) {
  std::size_t input = 0;
  for (const Habit& habit : step.habits) code.tape.input(input++) = habit.value;
  for (const std::uint32_t variable : code.reads) code.tape.input(input++) = place_.values[variable];
  code.tape.run();
  return code.tape;
}

bool Walker::is_due(Habit& habit, bool anew) {
  constexpr std::array<std::uint64_t, 6> steadiness{1, 1, 1, 16, UINT64_MAX, UINT64_MAX};
  if (std::exchange(habit.walk, walk_) == walk_) return anew || random_() % habit.steadiness == 0;
  habit.steadiness = steadiness.at(random_() % steadiness.size());
  return true;
}

bool Walker::is_enabled(Step& step, bool anew) {
  const Relation& relation = step.simplified.relation;
  for (std::size_t i = 0; i < step.habits.size(); ++i) {
    if (is_due(step.habits[i], anew))
      step.habits[i].value = sampler_.draw(ctx_.sort(relation.locals()[i]), random_);
  }
  if (relation.guard().is_true()) return true;
  if (!step.guard) step.guard = compile(relation, std::array{relation.guard()});
  return run(*step.guard, step).output(0).is_true();
}

Run::Step Walker::as_written(Step& step) const {
  if (step.always) return *step.always;
  std::vector<Term> terms = step.block.branch_conditions();
  const bool has_choice = !terms.empty() || !step.block.relation().locals().empty();
  std::ranges::copy(step.block.relation().terms(), std::back_inserter(terms));
  Valuation values;
  for (const Term variable : variables_of(ctx_, terms)) {
    if (variables_.contains(variable)) values[variable] = place_.values[variables_.at(variable)];
  }
  for (std::size_t i = 0; i < step.habits.size(); ++i)
    values[step.simplified.relation.locals()[i]] = step.habits[i].value;
  step.simplified.restore(ctx_, values);
  Run::Step written = step.block.steps(ctx_, values).at(0);
  if (!has_choice) step.always = written;
  return written;
}

bool Walker::take(Step& step, RunRecorder* recorder) {
  constexpr std::size_t most_undone = 1024;
  const Relation& relation = step.simplified.relation;
  if (!step.updates) {
    const std::vector<Term> terms = relation.terms();
    step.updates = compile(relation, std::span(terms).subspan(1));
  }
  const Tape& results = step.writes.empty() ? step.updates->tape : run(*step.updates, step);
  for (std::size_t i = 0; i < step.writes.size(); ++i) {
    if (is_huge(results.output(i).number()) && ctx_.sort(relation.updates()[i].variable).is_numeric())
      return false;
  }
  if (recorder != nullptr) recorder->add(recorder->id_of(as_written(step)));
  const auto watched = probe_.wants_step() ? std::optional(as_written(step)) : std::nullopt;
  if (overwritten_.size() + choice_points_.size() > most_undone) {
    choice_points_.clear();
    overwritten_.clear();
  }
  if (has_choice()) choice_points_.push_back({place_.location, steps_, overwritten_.size()});
  for (std::size_t i = 0; i < step.writes.size(); ++i) {
    Value& variable = place_.values[step.writes[i]];
    if (!choice_points_.empty()) overwritten_.emplace_back(step.writes[i], std::move(variable));
    variable = results.output(i);
  }
  place_.location = step.block.target();
  last_edge_ = step.edge;
  ++steps_;
  if (watched) watch_for_loop(*watched, recorder);
  return true;
}

void Walker::watch_for_loop(const Run::Step& taken, RunRecorder* recorder) {
  const auto [length, rounds] = probe_.watch(taken, place_.values);
  if (rounds == 0) return;
  if (recorder != nullptr) recorder->repeat(length, rounds);
  choice_points_.clear();
  overwritten_.clear();
}

bool Walker::go_back(RunRecorder* recorder) {
  constexpr int most_retreats = 12;
  if (steps_ > furthest_) retreats_ = 0;
  furthest_ = std::max(furthest_, steps_);
  if (choice_points_.empty() || ++retreats_ > most_retreats) return false;
  const std::size_t reach = std::min<std::size_t>(choice_points_.size(), 1 + (retreats_ / 2));
  const std::size_t chosen = choice_points_.size() - 1 - (random_() % reach);
  const ChoicePoint point = choice_points_[chosen];
  choice_points_.resize(chosen);
  for (; overwritten_.size() > point.overwritten; overwritten_.pop_back())
    place_.values[overwritten_.back().first] = std::move(overwritten_.back().second);
  if (recorder != nullptr) recorder->take_back(steps_ - point.steps);
  probe_.forget();
  steps_ = point.steps;
  place_.location = point.location;
  return went_back_ = true;
}

Walker::Outcome Walker::move(RunRecorder* recorder) {
  constexpr int most_draws = 8;
  Exits& exits = exits_[place_.location];
  const std::size_t count = exits.steps.size();
  const bool anew = std::exchange(went_back_, false);
  // Without a choice, the second of two steps is the `else` of the first.
  if (!exits.has_choice && count == 2 &&
      take(exits.steps[is_enabled(exits.steps[0], anew) ? 0 : 1], recorder))
    return Outcome::Stepped;
  if (exits.has_choice && is_due(exits.first, anew))
    exits.first.value = static_cast<std::int64_t>(random_() % count);
  const std::size_t first = exits.first.value.number().to_int64().value_or(0);
  for (int draw = 0; draw < (exits.has_choice ? most_draws : 1); ++draw) {
    for (std::size_t i = 0; i < count; ++i) {
      Step& step = exits.steps[(first + i) % count];
      if (draw > 0 && step.habits.empty()) continue;
      if (is_enabled(step, anew || draw > 0) && take(step, recorder)) return Outcome::Stepped;
    }
  }
  return go_back(recorder) ? Outcome::WentBack : Outcome::Stuck;
}

}  // namespace hone::detail
