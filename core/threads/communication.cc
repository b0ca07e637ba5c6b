#include "hone/core/threads/communication.h"

#include <algorithm>
#include <numeric>

namespace hone::threads {

using symex::kNo;
using symex::kYes;
using Base = MemoryModel::Base;

namespace {

/// Whether a plain read can take its value from a later write of its own thread.
bool allows_reading_ahead(const MemoryModel& model) {
  static const ConcurrentProgram::Tags none;
  ExecutionGraph graph;
  const std::vector events{graph.add({Event::Kind::Write, kNobody, 0, 0, &none}),
                           graph.add({Event::Kind::Read, 0, 1, 1, &none}),
                           graph.add({Event::Kind::Write, 0, 2, 2, &none})};
  graph.relate(Base::Coherence, events[0], events[2]);
  graph.relate(Base::ReadsFrom, events[2], events[1]);
  for (const EventId a : events) {
    for (const EventId b : events) graph.relate(Base::SameLocation, a, b);
  }
  return Relations(model, graph, events, true, nullptr).violated() == nullptr;
}

}  // namespace

Communication::Communication(const ConcurrentProgram& program, const EventProgram& events,
                             Unrolling& unrolling, const Budget& budget)
    : program_(program),
      events_(events),
      unrolling_(unrolling),
      dag_(unrolling.dag()),
      accesses_(unrolling.accesses()),
      sources_(accesses_.size()),
      demands_(unrolling.demands().begin(), unrolling.demands().end()),
      goal_(unrolling.fails()),
      may_read_ahead_(allows_reading_ahead(events.model)) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_cell;
  for (std::uint32_t i = 0; i < accesses_.size(); ++i) {
    const Event& event = *accesses_[i].event;
    const bool is_hidden = program.action(unrolling.steps()[accesses_[i].step].edge).reads_last;
    const bool is_seen = event.kind != Event::Kind::Read || !is_hidden;
    events_of_.emplace_back();
    if (event.cell != Event::kHandOver) by_cell[event.cell].push_back(i);
    if (!is_seen) continue;
    const EventId own =
        graph_.add({event.kind, is_hidden ? kNobody : thread_of(i), order_of(event, i), accesses_[i].step,
                    &event.tags, accesses_[i].happens, events.can_race(event)});
    events_of_[i] = own;
    graph_.relate(Base::SameSection, own, own);
    if (event.cell == Event::kHandOver && event.kind == Event::Kind::Read) hand_over(own - 1, own);
    const std::uint32_t before = is_hidden ? 0 : i;
    for (std::uint32_t earlier = 0; earlier < before; ++earlier) {
      if (may_precede(earlier, i) && events_of_[earlier]) relate_within_thread(earlier, i);
    }
  }
  if (!program.memory_model && Precedence::suits(unrolling))
    precedence_.emplace(program, unrolling, demands_);
  for (const auto& [cell, accesses] : by_cell) {
    budget.poll();
    add_cell(cell, accesses);
  }
  if (unrolling.needs_race() != kNo) add_suspects();
  for (const Unrolling::Cut& cut : unrolling.cuts()) goal_ = dag_.either(goal_, cut.happens);
}

ThreadId Communication::thread_of(std::uint32_t access) const {
  return accesses_[access].event->thread.value_or(unrolling_.steps()[accesses_[access].step].thread);
}

bool Communication::may_precede(std::uint32_t earlier, std::uint32_t later) const {
  const std::vector<bool>& before = accesses_[later].may_follow;
  return earlier < before.size() && before[earlier] && !accesses_[later].event->thread;
}

bool Communication::may_meet(std::optional<std::uint32_t> a, std::uint32_t b) const {
  return !a || thread_of(*a) != thread_of(b) || may_precede(*a, b) || may_precede(b, *a);
}

void Communication::demand(Id premise, Id conclusion) {
  if (const Id holds = dag_.either(dag_.negate(premise), conclusion); holds != kYes)
    demands_.push_back(holds);
}

void Communication::relate_within_thread(std::uint32_t earlier, std::uint32_t later) {
  const Access& a = accesses_[earlier];
  const Access& b = accesses_[later];
  const EventId from = events_of_[earlier].value();
  const EventId to = events_of_[later].value();
  if (!program_.memory_model) {
    const Id together = same_index(a.section, b.section);
    graph_.relate(Base::SameSection, from, to, together);
    graph_.relate(Base::SameSection, to, from, together);
    return;
  }
  const bool may_pair = a.event->kind == Event::Kind::Read && b.event->kind == Event::Kind::Write &&
                        a.event->cell == b.event->cell && a.event->cell != Event::kHandOver;
  const Id is_pair = may_pair ? same_index(a.index, b.index) : kNo;
  if (a.step == b.step && program_.action(unrolling_.steps()[a.step].edge).is_update)
    graph_.relate(Base::Update, from, to, is_pair);
  for (std::size_t kind = 0;
       kind < b.dependencies.size() && a.event->own_bit && a.event->cell != Event::kHandOver; ++kind) {
    const auto base = static_cast<Base>(static_cast<std::size_t>(Base::Address) + kind);
    const Id common = dag_.apply(Op::BvAnd, a.own_bit, b.dependencies[kind]);
    const Id depends = dag_.negate(dag_.equal(common, dag_.constant(dag_.width(common), 0)));
    graph_.relate(base, from, to, base == Base::Exclusive ? dag_.both(depends, is_pair) : depends);
  }
}

/// One for each index that is used. Of those that turn out equal, the first counts.
std::vector<Communication::Write> Communication::initial_writes(std::uint32_t cell,
                                                                std::span<const std::uint32_t> accesses) {
  std::map<std::pair<bool, Id>, Id> used;
  for (const std::uint32_t access : accesses) {
    const Id index = accesses_[access].index;
    Id& when = used.try_emplace({!dag_.is_constant(index), index}, dag_.is_constant(index) ? kYes : kNo)
                   .first->second;
    when = dag_.either(when, accesses_[access].happens);
  }
  std::vector<Write> writes;
  for (auto [key, happens] : used) {
    const Id index = key.second;
    for (const Write& earlier : writes)
      happens = dag_.both(happens, dag_.negate(dag_.both(graph_.events[earlier.event].happens,
                                                         same_index(earlier.index, index))));
    Write& write = writes.emplace_back(
        Write{std::nullopt,
              graph_.add({Event::Kind::Write, kNobody, 0, 0, &events_.cells[cell].initial_tags, happens}),
              index,
              {}});
    graph_.relate(Base::SameSection, write.event, write.event);
    for (const Term variable : events_.cells[cell].variables)
      write.value.push_back(unrolling_.initial_in_memory(
          variable, accesses_[accesses[0]].event->index ? std::optional(index) : std::nullopt));
  }
  return writes;
}

void Communication::add_cell(std::uint32_t cell, std::span<const std::uint32_t> accesses) {
  std::vector<Write> writes = initial_writes(cell, accesses);
  std::vector<std::pair<EventId, Id>> all;
  for (const Write& write : writes) all.emplace_back(write.event, write.index);
  for (const std::uint32_t i : accesses) {
    if (events_of_[i]) all.emplace_back(events_of_[i].value(), accesses_[i].index);
    if (accesses_[i].event->kind == Event::Kind::Write)
      writes.push_back({i, events_of_[i].value(), accesses_[i].index, accesses_[i].value});
  }
  for (const auto& [a, at_a] : events_.model.uses(Base::SameLocation) ? all : decltype(all)()) {
    for (const auto& [b, at_b] : all) graph_.relate(Base::SameLocation, a, b, same_index(at_a, at_b));
  }
  order_writes(writes);
  for (const std::uint32_t i : accesses) {
    if (accesses_[i].event->kind == Event::Kind::Read) add_sources(i, writes);
  }
}

void Communication::order_writes(std::span<const Write> writes) {
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const Write& b = writes[i];
    for (const Write& a : b.access ? writes.first(i) : std::span<const Write>()) {
      const Id same = may_meet(a.access, b.access.value()) ? same_index(a.index, b.index) : kNo;
      if (same == kNo) continue;
      // A memory model may be as odd as it likes, but sequential consistency keeps the order of a thread.
      const bool is_known =
          !a.access || (!program_.memory_model && thread_of(*a.access) == thread_of(b.access.value()));
      const Id is_first = is_known      ? kYes
                          : precedence_ ? precedence_->before(*a.access, b.access.value())
                                        : dag_.symbol(1);
      graph_.relate(Base::Coherence, a.event, b.event, dag_.both(same, is_first));
      graph_.relate(Base::Coherence, b.event, a.event, dag_.both(same, dag_.negate(is_first)));
    }
  }
}

void Communication::add_sources(std::uint32_t read, std::span<const Write> writes) {
  const Access& access = accesses_[read];
  Id none_yet = access.happens;
  for (const Write& write : writes) {
    if (write.access && thread_of(*write.access) == thread_of(read) && !may_precede(*write.access, read) &&
        !(may_read_ahead_ && may_precede(read, *write.access)))
      continue;
    Id fits = dag_.both(graph_.events[write.event].happens, same_index(write.index, access.index));
    for (std::size_t i = 0; i < access.value.size() && fits != kNo; ++i)
      fits = dag_.both(fits, dag_.equal(access.value[i], write.value[i]));
    for (const auto& [later, is_later] : events_of_[read] ? std::span<const ExecutionGraph::Link>()
                                                          : graph_.links(Base::Coherence, write.event))
      fits = dag_.both(fits, dag_.negate(dag_.both(is_later, graph_.events[later].happens)));
    if (fits == kNo) continue;
    const Id chosen = dag_.symbol(1);
    demand(chosen, dag_.both(none_yet, fits));
    none_yet = dag_.both(none_yet, dag_.negate(chosen));
    sources_[read].push_back({write.access, chosen});
    if (precedence_) keep_last_write(read, write, chosen, writes);
    if (events_of_[read]) graph_.relate(Base::ReadsFrom, write.event, events_of_[read].value(), chosen);
  }
  demand(none_yet, kNo);
}

/// The source comes before the read, and no other write comes between.
void Communication::keep_last_write(std::uint32_t read, const Write& source, Id is_read,
                                    std::span<const Write> writes) {
  constexpr std::size_t most_demands = 400'000;
  const auto before = [&](std::uint32_t a, std::uint32_t b) {
    return thread_of(a) != thread_of(b) ? precedence_.value().before(a, b) : a < b ? kYes : kNo;
  };
  if (source.access) demand(is_read, before(*source.access, read));
  for (const Write& other : demands_.size() < most_demands ? writes : std::span<const Write>()) {
    if (!other.access || other.access == source.access) continue;
    const Id is_earlier = dag_.both(
        dag_.both(graph_.events[other.event].happens, same_index(other.index, accesses_[read].index)),
        before(*other.access, read));
    demand(dag_.both(is_read, is_earlier), source.access ? before(*other.access, *source.access) : kNo);
  }
}

void Communication::hand_over(EventId write, EventId read) {
  graph_.relate(Base::ReadsFrom, write, read);
  for (const EventId a : {write, read}) {
    for (const EventId b : {write, read}) graph_.relate(Base::SameLocation, a, b);
  }
}

void Communication::add_suspects() {
  std::vector<EventId> all(graph_.events.size());
  std::iota(all.begin(), all.end(), 0);
  Relations relations(events_.model, graph_, std::move(all), true,
                      [](Id /*condition*/) { return Relations::Truth::Open; });
  Id any = kNo;
  Pairs(relations.perhaps(events_.model.races.value())).for_each([&](std::size_t a, std::size_t b) {
    if (!graph_.events[a].can_race || !graph_.events[b].can_race) return;
    const Id is_suspect = dag_.symbol(1);
    graph_.relate(Base::Suspects, static_cast<EventId>(a), static_cast<EventId>(b), is_suspect);
    demand(is_suspect,
           dag_.both(unrolling_.needs_race(), dag_.both(graph_.events[a].happens, graph_.events[b].happens)));
    any = dag_.either(any, is_suspect);
  });
  demand(unrolling_.needs_race(), any);
}

}  // namespace hone::threads
