#include "hone/analysis/engines/threads/solution.h"

#include <algorithm>

namespace hone::threads {
namespace {

/// Puts the steps of an execution in an order that can be replayed.
class Solution {
 public:
  Solution(const Context& ctx, const ConcurrentProgram& program, const EventProgram& events,
           const Unrolling& unrolling, const Communication& communication, symex::Model& model)
      : ctx_(ctx),
        program_(program),
        events_(events),
        unrolling_(unrolling),
        communication_(communication),
        model_(model),
        steps_(unrolling.steps()),
        group_of_(steps_.size()) {}

  Run run() {
    find_groups();
    order_by_accesses();
    Run result;
    for (std::uint32_t i = 0; i < program_.code.variables.size(); ++i)
      result.initial.push_back(
          model_.value(ctx_.sort(program_.code.variables[i].term), unrolling_.initial(i)));
    const std::vector<std::size_t> order = schedule();
    for (const std::size_t step : order) {
      const EdgeId edge = steps_[step].edge;
      const std::span<const Term> locals =
          (program_.memory_model ? events_.steps[edge].relation : program_.relation(edge)).locals();
      Run::Step& taken = result.steps.emplace_back(Run::Step{edge, {}});
      for (std::size_t i = 0; i < locals.size(); ++i)
        taken.choices.push_back(model_.value(ctx_.sort(locals[i]), steps_[step].choices[i]));
    }
    if (program_.memory_model) result.communication = communication(order);
    return result;
  }

 private:
  /// Steps that nothing comes between.
  struct Group {
    std::vector<std::size_t> steps = {};
    std::vector<std::size_t> after = {};
    std::vector<std::size_t> better_after = {};  // Under a memory model, only people care for that.
    bool is_placed = false;
  };

  bool fails(const Group& group) const { return program_.fails(steps_[group.steps.back()].edge); }

  void find_groups() {
    std::vector<std::optional<std::size_t>> last(program_.threads.size());
    std::vector<std::pair<std::size_t, ThreadId>> joins;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const auto& [edge, thread, taken, choices] = steps_[i];
      if (!model_.holds(taken)) continue;
      if (!program_.atomic.contains(program_.code.edges[edge].source)) {
        Group& group = groups_.emplace_back();
        if (last[thread]) group.after.push_back(last[thread].value());
        last[thread] = groups_.size() - 1;
      }
      groups_[group_of_[i] = last[thread].value()].steps.push_back(i);
      if (const auto started = program_.action(edge).starts) last[*started] = group_of_[i];
      if (const auto joined = program_.action(edge).joins) joins.emplace_back(group_of_[i], *joined);
    }
    for (const auto& [group, thread] : joins) groups_[group].after.push_back(last[thread].value());
  }

  bool happens(std::uint32_t access) { return model_.holds(unrolling_.accesses()[access].happens); }

  std::optional<std::uint32_t> source_of(std::uint32_t read) {
    const auto sources = communication_.sources_of(read);
    return std::ranges::find_if(
               sources, [&](const Communication::Source& source) { return model_.holds(source.is_read); })
        ->access;
  }

  bool is_before(std::uint32_t write, std::uint32_t other) {
    return model_.holds(communication_.graph().condition(MemoryModel::Base::Coherence,
                                                         communication_.event_of(write).value(),
                                                         communication_.event_of(other).value()));
  }

  void order(std::uint32_t first, std::uint32_t second) {
    const std::size_t from = group_of_[unrolling_.accesses()[first].step];
    const std::size_t to = group_of_[unrolling_.accesses()[second].step];
    if (from != to) (program_.memory_model ? groups_[to].better_after : groups_[to].after).push_back(from);
  }

  void order_by_accesses() {
    const auto accesses = unrolling_.accesses();
    for (std::uint32_t i = 0; i < accesses.size(); ++i) {
      if (accesses[i].event->cell == Event::kHandOver || !happens(i)) continue;
      accesses_.push_back(i);
      if (accesses[i].event->kind == Event::Kind::Write) writes_[location_of(i)].push_back(i);
    }
    for (auto& [location, writes] : writes_) {
      std::ranges::sort(writes, [&](std::uint32_t a, std::uint32_t b) { return a != b && is_before(a, b); });
      for (std::size_t i = 1; i < writes.size() && !program_.memory_model; ++i)
        order(writes[i - 1], writes[i]);
    }
    for (const std::uint32_t read : accesses_) {
      if (accesses[read].event->kind != Event::Kind::Read) continue;
      const std::optional<std::uint32_t> source = source_of(read);
      if (source) order(*source, read);
      const std::vector<std::uint32_t>& writes = writes_[location_of(read)];
      const auto next = source ? std::ranges::find(writes, *source) + 1 : writes.begin();
      if (next != writes.end() && !program_.memory_model) order(read, *next);
    }
  }

  std::pair<std::uint32_t, Number> location_of(std::uint32_t access) {
    return {unrolling_.accesses()[access].event->cell, model_.number(unrolling_.accesses()[access].index)};
  }

  /// Places the group after all that it needs. Where reads go round in a cycle, one of them comes before its
  /// write.
  void place(std::size_t last, std::vector<std::size_t>& order) {
    for (std::vector open{last}; !open.empty();) {
      Group& group = groups_[open.back()];
      const auto is_open = [&](std::size_t other) { return !groups_[other].is_placed; };
      std::erase_if(group.after, std::not_fn(is_open));
      if (!group.after.empty()) {
        if (open.size() > 2 * (groups_.size() + accesses_.size()) * (accesses_.size() + 1))
          throw std::logic_error("an execution has no order");
        open.push_back(group.after.front());
      } else if (!group.better_after.empty()) {
        const std::size_t source = group.better_after.back();
        group.better_after.pop_back();
        open.push_back(source);
      } else {
        if (!std::exchange(group.is_placed, true))
          order.insert(order.end(), group.steps.begin(), group.steps.end());
        open.pop_back();
      }
    }
  }

  std::vector<std::size_t> schedule() {
    std::optional<std::size_t> failing;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      if (fails(groups_[i]) &&
          (!failing || program_.action(steps_[groups_[*failing].steps.back()].edge).needs_race))
        failing = i;
    }
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < groups_.size() && program_.memory_model; ++i) {
      if (!fails(groups_[i])) place(i, order);
    }
    place(failing.value(), order);
    order.erase(
        std::ranges::find_if(order, [&](std::size_t step) { return program_.fails(steps_[step].edge); }) + 1,
        order.end());
    return order;
  }

  std::vector<std::uint32_t> communication(std::span<const std::size_t> order) {
    std::map<std::size_t, std::size_t> ranks;
    for (const std::size_t step : order) ranks.emplace(step, ranks.size());
    std::erase_if(accesses_,
                  [&](std::uint32_t access) { return !ranks.contains(unrolling_.accesses()[access].step); });
    std::ranges::stable_sort(
        accesses_, {}, [&](std::uint32_t access) { return ranks.at(unrolling_.accesses()[access].step); });
    const auto place_in = [](const std::vector<std::uint32_t>& list, std::uint32_t access) {
      return static_cast<std::uint32_t>(std::ranges::find(list, access) - list.begin()) + 1;
    };
    std::vector<std::uint32_t> numbers;
    for (const std::uint32_t access : accesses_) {
      if (unrolling_.accesses()[access].event->kind == Event::Kind::Write) {
        numbers.push_back(place_in(writes_.at(location_of(access)), access));
      } else {
        const std::optional<std::uint32_t> source = source_of(access);
        numbers.push_back(source ? place_in(accesses_, *source) : 0);
      }
    }
    return numbers;
  }

  const Context& ctx_;
  const ConcurrentProgram& program_;
  const EventProgram& events_;
  const Unrolling& unrolling_;
  const Communication& communication_;
  symex::Model& model_;
  std::span<const Unrolling::Step> steps_;
  std::vector<Group> groups_;
  std::vector<std::size_t> group_of_;
  std::vector<std::uint32_t> accesses_;  // Those to memory that happen.
  std::map<std::pair<std::uint32_t, Number>, std::vector<std::uint32_t>> writes_;  // In coherence.
};

}  // namespace

Run run_of(const Context& ctx, const ConcurrentProgram& program, const EventProgram& events,
           const Unrolling& unrolling, const Communication& communication, symex::Model& model) {
  return Solution(ctx, program, events, unrolling, communication, model).run();
}

}  // namespace hone::threads
