#include "hone/core/threads/events.h"

#include <algorithm>

#include "hone/core/graph.h"
#include "hone/core/threads/accesses.h"

namespace hone::threads {
namespace {

using Action = ConcurrentProgram::Action;
using Step = EventProgram::Step;

Term add_variable(Context& ctx, EventProgram& events, const std::string& name, Sort sort) {
  return events.variables.emplace_back(Variable{ctx.variable(name, sort)}).term;
}

Relation with_updates(const Relation& relation, std::span<const Update> more) {
  std::vector<Update> updates(relation.updates().begin(), relation.updates().end());
  updates.insert(updates.end(), more.begin(), more.end());
  return Relation(relation.guard(), std::move(updates), {relation.locals().begin(), relation.locals().end()});
}

/// An atomic section works on copies of the shared scalars. It reads them when it begins, and writes back
/// those that it has changed.
class Sections {
 public:
  Sections(Context& ctx, const ConcurrentProgram& program, const Sharing& sharing, EventProgram& events)
      : ctx_(ctx), program_(program) {
    const Program& code = program.code;
    Graph neighbours(code.locations.size());
    for (const Program::Edge& edge : code.edges) {
      if (!program.atomic.contains(edge.source) || !program.atomic.contains(edge.target)) continue;
      neighbours[edge.source].push_back(edge.target);
      neighbours[edge.target].push_back(edge.source);
    }
    section_at_ = strong_components(neighbours);
    for (EdgeId edge = 0; edge < code.edges.size(); ++edge) {
      const std::optional<std::uint32_t> id = section_of(edge);
      if (!id) continue;
      Section& section = sections_[*id];
      section.has_copies = section.has_copies && !sharing.is_alone(code.edges[edge].source);
      const auto& [reads, writes] = sharing.footprint(edge);
      for (const std::uint32_t variable : reads) section.is_written.try_emplace(variable, false);
      for (const std::uint32_t variable : writes) section.is_written[variable] = true;
    }
    for (auto& [id, section] : sections_) {
      std::erase_if(section.is_written,
                    [&](const auto& entry) { return ctx.sort(code.variables[entry.first].term).is_array(); });
      for (const auto& [place, is_written] : section.is_written) {
        const Term variable = code.variables[place].term;
        if (!copies_.contains(variable))
          copies_.emplace(variable, Copy{add_variable(ctx, events, ctx.name(variable), ctx.sort(variable)),
                                         add_variable(ctx, events, ctx.name(variable), ctx.sort(variable))});
      }
    }
  }

  Relation on_copies(EdgeId edge) const {
    const Relation& relation = program_.relation(edge);
    const std::optional<std::uint32_t> id = section_of(edge);
    if (!id || !sections_.at(*id).has_copies) return relation;
    const bool begins = !program_.atomic.contains(program_.code.edges[edge].source);
    const bool ends = !program_.atomic.contains(program_.code.edges[edge].target) && !program_.fails(edge);
    Substitution inside(ctx_, [&](Term variable) {
      return !begins && copies_.contains(variable) ? copies_.at(variable).latest : variable;
    });
    Substitution after = relation.after(ctx_);
    std::vector<Update> updates;
    for (const auto& [variable, value] : relation.updates()) {
      if (!copies_.contains(variable)) updates.push_back({variable, inside(value)});
    }
    for (const auto& [place, is_written] : sections_.at(*id).is_written) {
      const Term variable = program_.code.variables[place].term;
      const auto [latest, first] = copies_.at(variable);
      const Term value = inside(after(variable));
      if (begins && is_written) updates.push_back({first, variable});
      if (!ends && value != latest) updates.push_back({latest, value});
      if (ends && is_written) updates.push_back({variable, ctx_.ite(ctx_.eq(value, first), variable, value)});
    }
    return Relation(inside(relation.guard()), std::move(updates),
                    {relation.locals().begin(), relation.locals().end()});
  }

 private:
  struct Section {
    std::map<std::uint32_t, bool> is_written;  // For each scalar that it uses.
    bool has_copies = true;
  };
  struct Copy {
    Term latest;
    Term first;
  };

  std::optional<std::uint32_t> section_of(EdgeId edge) const {
    for (const LocationId location : {program_.code.edges[edge].source, program_.code.edges[edge].target}) {
      if (program_.atomic.contains(location)) return section_at_[location];
    }
    return std::nullopt;
  }

  Context& ctx_;
  const ConcurrentProgram& program_;
  std::vector<std::uint32_t> section_at_;
  std::map<std::uint32_t, Section> sections_;
  TermMap<Copy> copies_;
};

/// Gives each variable of a thread a second one, with a bit for each earlier step that its value is computed
/// from.
class Dependencies {
 public:
  Dependencies(Context& ctx, EventProgram& events) : ctx_(ctx), none_(ctx.bit_vector(kSteps, 0)) {
    const auto add = [&](const std::string& name, int first) {
      return events.initial
          .emplace_back(
              Update{add_variable(ctx, events, name, ctx.sort(none_)), ctx.bit_vector(kSteps, first)})
          .variable;
    };
    for (std::size_t i = 0; i < events.without_dependencies; ++i) {
      const Term variable = events.variables[i].term;
      sources_.emplace(variable, add("sources of " + ctx.name(variable), 0));
    }
    next_ = add("next source", 1);
    control_ = add("control", 0);
    exclusive_ = add("exclusive", 0);
  }

  void follow(Step& step, const Action& action) const {
    TermSet read;
    for (Event& event : step.events) {
      if (event.kind == Event::Kind::Read) read.insert(event.value.begin(), event.value.end());
      if (event.kind == Event::Kind::Read || action.depends_on_write) event.own_bit = next_;
      const bool writes = event.kind == Event::Kind::Write;
      const Term address = sources_of(std::array{event.when, event.index.value_or(kTrue)}, {});
      event.dependencies = {address, writes ? sources_of(event.value, read) : none_, control_,
                            writes && action.is_exclusive ? exclusive_ : none_};
    }
    std::vector<Update> more;
    for (const auto& [variable, value] : step.relation.updates()) {
      more.push_back(
          {sources_.at(variable), action.depends_on_write ? next_ : sources_of({&value, 1}, read)});
    }
    if (action.branches)
      more.push_back(
          {control_, ctx_.make(Op::BvOr, {control_, sources_of(std::array{step.relation.guard()}, read)})});
    if (action.is_exclusive) more.push_back({exclusive_, read.empty() ? none_ : next_});
    if (!read.empty() || action.depends_on_write)
      more.push_back({next_, ctx_.make(Op::BvShl, {next_, ctx_.bit_vector(kSteps, 1)})});
    step.relation = with_updates(step.relation, more);
  }

 private:
  static constexpr std::uint32_t kSteps = 128;

  Term sources_of(std::span<const Term> terms, const TermSet& read) const {
    Term all = none_;
    for (const Term term : subterms(ctx_, terms)) {
      const auto found = sources_.find(term);
      if (found != sources_.end() || read.contains(term))
        all = ctx_.make(Op::BvOr, {all, found == sources_.end() ? next_ : found->second});
    }
    return all;
  }

  Context& ctx_;
  Term none_;
  TermMap<Term> sources_;
  Term next_;
  Term control_;
  Term exclusive_;
};

/// Without a memory model, writing back what the step has read is no write.
void drop_idle_writes(Context& ctx, std::vector<Event>& events) {
  for (Event& write : events) {
    for (const Event& read : events) {
      if (write.kind == Event::Kind::Write && read.kind == Event::Kind::Read && read.cell == write.cell &&
          !read.index)
        write.when =
            ctx.all({write.when, ctx.negate(ctx.all({read.when, ctx.eq(read.value[0], write.value[0])}))});
    }
  }
}

void add_action(std::vector<Event>& events, const Action& action, bool has_model) {
  for (Event& event : events)
    event.tags = event.kind == Event::Kind::Read ? action.read_tags : action.write_tags;
  const bool hands_over = !has_model || !action.read_tags.empty() || !action.write_tags.empty();
  const auto hand_over = [&](std::optional<ThreadId> from, std::optional<ThreadId> to) {
    return std::array{Event{.kind = Event::Kind::Write, .tags = action.write_tags, .thread = from},
                      Event{.kind = Event::Kind::Read, .tags = action.read_tags, .thread = to}};
  };
  if (action.joins && hands_over) {
    const auto pair = hand_over(action.joins, std::nullopt);
    events.insert(events.begin(), pair.begin(), pair.end());
  }
  if (action.starts && hands_over)
    std::ranges::copy(hand_over(std::nullopt, action.starts), std::back_inserter(events));
  if (!action.fence_before.empty() && has_model)
    events.insert(events.begin(), {.kind = Event::Kind::Fence, .tags = action.fence_before});
  if (!action.fence_after.empty() && has_model)
    events.push_back({.kind = Event::Kind::Fence, .tags = action.fence_after});
}

CellMap add_cells(const ConcurrentProgram& program, const Sharing& sharing,
                  std::vector<ConcurrentProgram::Cell>& cells) {
  CellMap cell_of;
  const auto add = [&](ConcurrentProgram::Cell cell) {
    std::erase_if(cell.variables, [&](Term variable) {
      return !sharing.is_shared(sharing.place_of(variable).value()) || cell_of.contains(variable);
    });
    for (const Term variable : cell.variables) cell_of.emplace(variable, cells.size());
    if (!cell.variables.empty()) cells.push_back(std::move(cell));
  };
  if (program.memory_model) std::ranges::for_each(program.cells, add);
  for (const Variable& variable : program.code.variables) add({{variable.term}});
  return cell_of;
}

}  // namespace

EventProgram::EventProgram(Context& ctx, const ConcurrentProgram& program, const Sharing& sharing)
    : variables(program.code.variables),
      model(with_common_axioms(program.memory_model ? *program.memory_model : sequential_consistency())) {
  using enum MemoryModel::Base;
  const CellMap cell_of = add_cells(program, sharing, cells);
  const Sections sections(ctx, program, sharing, *this);
  without_dependencies = variables.size();
  std::optional<Dependencies> dependencies;
  const auto is_exclusive = [](const auto& entry) { return entry.second.is_exclusive; };
  if (model.uses(Address) || model.uses(Data) || model.uses(Control) ||
      std::ranges::any_of(program.actions, is_exclusive))
    dependencies.emplace(ctx, *this);
  for (EdgeId edge = 0; edge < program.code.edges.size(); ++edge) {
    const LocationId source = program.code.edges[edge].source;
    const bool is_alone = sharing.is_alone(source) || sharing.thread_at(source) == kNobody;
    Step& step = steps.emplace_back(is_alone ? Step{program.relation(edge)}
                                             : split_accesses(ctx, sections.on_copies(edge), cells, cell_of));
    if (!program.memory_model) drop_idle_writes(ctx, step.events);
    if (!is_alone || program.action(edge).starts)
      add_action(step.events, program.action(edge), program.memory_model != nullptr);
    if (dependencies && !is_alone && !program.action(edge).reads_last)
      dependencies->follow(step, program.action(edge));
  }
}

}  // namespace hone::threads
