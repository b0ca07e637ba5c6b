#include "hone/formalisms/uppaal/detail/automata.h"

#include <absl/strings/str_cat.h>

namespace hone::detail::uppaal {
namespace {

/// What an edge or a synchronisation costs, in the steps of `Code::spend`.
constexpr std::int64_t kEdgeSteps = 8;

TimedNetwork::Event event_of(std::uint32_t channel, bool sends) { return 2 * channel + (sends ? 0 : 1); }

}  // namespace

void for_each_choice(std::span<const Range> ranges, const Token& at,
                     absl::FunctionRef<void(std::span<const std::int64_t>)> visit) {
  std::int64_t count = 1;
  for (const Range& range : ranges) {
    count *= range.count();
    if (count > kMaxCount) unsupported(at, absl::StrCat("going through more than ", kMaxCount, " values"));
  }
  std::vector<std::int64_t> values(ranges.size());
  for (std::int64_t choice = 0; choice < count; ++choice) {
    std::int64_t rest = choice;
    for (std::size_t i = ranges.size(); i-- > 0; rest /= ranges[i].count())
      values[i] = ranges[i].low + rest % ranges[i].count();
    visit(values);
  }
}

void Automata::rank_channels(std::span<const ChannelPriority> priorities, const Scope& globals) {
  for (const auto [phrase, level] : priorities) {
    if (phrase == nullptr) {
      default_priority_ = level;
      continue;
    }
    Operand given;
    if (!code_->collect([&] { given = elaborator_->value(*phrase, globals); }).empty())
      throw phrase->start.error("expected a channel, with constant indices within its array");
    if (!std::holds_alternative<Place>(given)) throw phrase->start.error("expected a channel");
    for (const Place& cell : storage_->cells(std::get<Place>(given), phrase->start)) {
      if (cell.type->kind != Type::Kind::Channel || !cell.row.is_constant())
        throw phrase->start.error("expected a channel, with constant indices");
      if (!priorities_.emplace(cell.column().first_channel + cell.row.range.low, level).second)
        throw phrase->start.error("a channel has only one priority");
    }
  }
}

void Automata::add_location(const Template::Location& location, bool is_initial, const Scope& scope) {
  code_->spend(location.name, kEdgeSteps);
  std::vector<TimedNetwork::Rate> rates;
  std::vector<HeldFault> held;
  Formula formula;
  Code::Block prelude =
      code_->collect([&] { formula = elaborator_->invariant(location.invariant, scope, held, rates); });
  if (!formula.convex)
    throw location.invariant[0]->start.error("an invariant cannot have a disjunction of clock constraints");
  std::vector<TimedNetwork::Process>& processes = code_->network().processes;
  if (!held.empty())
    shielded_.push_back(
        {processes.size() - 1, processes.back().locations.size(), std::move(held), location.name});
  processes.back().locations.push_back({"",
                                        location.name.position(),
                                        is_initial,
                                        location.kind,
                                        {formula.term, Stmt::sequence(std::move(prelude))},
                                        std::move(rates)});
}

void Automata::add_process(const std::string& name, const Template& body, Scope& scope) {
  Context& ctx = code_->ctx();
  TimedNetwork::Process& process = code_->network().add_process(ctx, name);
  process.members = storage_->owner();
  for (const Template::Location& location : body.locations)
    add_location(location, process.locations.size() == body.initial, scope);
  for (const Template::Edge& edge : body.edges) add_selections(edge, scope);
  UniqueNames names;
  for (const bool is_named : {true, false}) {
    for (std::int64_t id = 0; id < std::ssize(body.locations); ++id) {
      const Token& given = body.locations[id].name;
      if ((given.kind != Token::Kind::Invalid) != is_named) continue;
      process.locations[id].name = names.claim(given.text);
      if (is_named || scope.find_own(given.text) == nullptr)
        scope.declare(given, Formula{ctx.eq(process.location, ctx.integer(id))});
    }
  }
}

void Automata::add_selections(const Template::Edge& edge, const Scope& scope) {
  std::vector<Binder> selects = edge.selects;
  selects.insert(selects.end(), edge.branch_selects.begin(), edge.branch_selects.end());
  std::vector<Range> ranges;
  ranges.reserve(selects.size());
  for (const Binder& select : selects) ranges.push_back(elaborator_->values_of(*select.type, scope));
  for_each_choice(ranges, edge.start, [&](std::span<const std::int64_t> values) {
    Scope inner(scope.view());
    Scope of_branch(scope.view());
    Selection selection;
    for (std::size_t i = 0; i < values.size(); ++i) {
      elaborator_->bind(selects[i].name, ranges[i], values[i], i < edge.selects.size() ? inner : of_branch);
      selection.members = ranges[i].with(selection.members, values[i]);
      absl::StrAppend(&selection.text, i == 0 ? "" : ", ", std::string(selects[i].name.text), " = ",
                      values[i]);
    }
    add_edge(edge, inner, of_branch, selection);
  });
}

/// A fault in an index is held, as there is then no channel on which the edge could wait for a partner.
Place Automata::channel_of(const Template::Edge& edge, const Scope& scope, std::vector<HeldFault>& held) {
  const std::size_t known = code_->network().faults.size();
  Place channel;
  Code::Block block = code_->collect([&] {
    channel = Elaborator::referent(elaborator_->value(*edge.channel, scope), {Type::Kind::Channel},
                                   edge.channel->start);
  });
  if (!block.empty() && code_->network().faults.size() > known)
    held.push_back(hold_faults(*code_, block, known));
  code_->emit(block);
  return channel;
}

void Automata::add_edge(const Template::Edge& edge, const Scope& scope, const Scope& of_branch,
                        const Selection& selection) {
  Context& ctx = code_->ctx();
  std::vector<HeldFault> held;
  std::optional<Place> channel;
  std::optional<Term> bad_index;
  Formula guard;
  const Stmt prelude = Stmt::sequence(code_->collect([&] {
    guard = elaborator_->condition(edge.guard, scope, "a guard or a channel", &held, [&] {
      const std::size_t known = held.size();
      if (edge.channel != nullptr) channel = channel_of(edge, scope, held);
      if (held.size() == known) return Formula();
      bad_index = held.back().number.term;
      return Formula{ctx.negate(held.back().condition)};
    });
  }));
  if (channel && channel->type->urgent && guard.timed)
    throw edge.guard[0]->start.error("an edge on an urgent channel cannot have a clock in its guard");

  const auto add_with = [&](Term formula, const Stmt& effect, bool alone) {
    TimedNetwork::Edge lowered{edge.source,
                               edge.target,
                               {},
                               {formula, prelude},
                               effect,
                               edge.start.position(),
                               selection.text,
                               default_priority_,
                               selection.members};
    if (alone || !channel) {
      add(std::move(lowered), edge.start);
    } else {
      add_on_channel(edge, std::move(lowered), *channel);
    }
  };
  add_with(guard.term, Stmt::sequence(code_->collect([&] {
             elaborator_->evaluate(edge.updates, scope);
             elaborator_->evaluate(edge.branch_updates, of_branch);
           })),
           false);
  for (const auto& [condition, number, is_conjunct] : held) {
    for (std::int64_t fault = number.range.low; fault <= number.range.high; ++fault) {
      add_with(ctx.all({ctx.eq(number.term, ctx.integer(fault)), condition}),
               Stmt::assign(code_->network().fault, ctx.integer(fault)), number.term == bad_index);
    }
  }
}

void Automata::add_on_channel(const Template::Edge& edge, TimedNetwork::Edge lowered, const Place& channel) {
  const auto process = static_cast<std::uint32_t>(code_->network().processes.size() - 1);
  const Term guard = lowered.guard.formula;
  const std::string selection = lowered.label.empty() ? "" : lowered.label + ", ";
  const TimedNetwork::Members selected = lowered.members;
  for (std::int64_t row = channel.row.range.low; row <= channel.row.range.high; ++row) {
    const auto id = static_cast<std::uint32_t>(channel.column().first_channel + row);
    lowered.event = event_of(id, edge.sends);
    lowered.priority = priorities_.contains(id) ? priorities_.at(id) : default_priority_;
    lowered.guard.formula =
        code_->ctx().all({compare(*code_, "==", channel.row, code_->constant(row)), guard});
    lowered.label = selection + storage_->channels()[id].name + (edge.sends ? "!" : "?");
    lowered.members = selected;
    std::ranges::copy(storage_->channels()[id].members, std::back_inserter(lowered.members));
    if (!add(lowered, edge.start)) continue;
    std::vector<std::uint32_t>& users = edge.sends ? users_[id].senders : users_[id].receivers;
    if (users.empty() || users.back() != process) users.push_back(process);
  }
}

bool Automata::add(TimedNetwork::Edge lowered, const Token& at) {
  code_->spend(at, kEdgeSteps);
  if (lowered.guard.formula.is_false() && lowered.guard.prelude.is_empty()) return false;
  code_->network().processes.back().edges.push_back(std::move(lowered));
  return true;
}

void Automata::add_synchronisations(const Token& at) {
  std::vector<TimedNetwork::Synchronisation>& all = code_->network().synchronisations;
  for (const auto& [id, users] : users_) {
    const Storage::Channel& channel = storage_->channels()[id];
    code_->spend(at, std::ssize(users.senders) * std::ssize(users.receivers));
    for (const std::uint32_t sender : users.senders) {
      const TimedNetwork::Synchronisation send{{{sender, event_of(id, true)}}, channel.urgent};
      if (channel.broadcast) all.push_back(send);
      for (const std::uint32_t receiver : users.receivers) {
        if (receiver == sender) continue;
        if (!channel.broadcast) all.push_back(send);
        all.back().participants.push_back({receiver, event_of(id, false), channel.broadcast});
      }
    }
  }
}

}  // namespace hone::detail::uppaal
