#include "hone/core/threads/accesses.h"

#include <algorithm>
#include <ranges>

#include "hone/core/diagnostics.h"

namespace hone::threads {
namespace {

class AccessSplitter {
 public:
  AccessSplitter(Context& ctx, std::span<const ConcurrentProgram::Cell> cells, const CellMap& cell_of)
      : ctx_(ctx), cells_(cells), cell_of_(cell_of) {}

  EventProgram::Step split(const Relation& relation) {
    std::vector<Update> updates;
    need(relation.guard(), kTrue);
    for (const Update& update : relation.updates()) {
      if (cell_of_.contains(update.variable)) {
        add_writes(update.variable, update.value, kTrue);
      } else {
        need(updates.emplace_back(update).value, kTrue);
      }
    }
    for (const Event& write : writes_) {
      if (std::ranges::count(given_[&write - writes_.data()], false) > 0)
        refuse(cells_[write.cell].variables[0], "a write to a part");
      need(write.when, kTrue);
      if (write.index) need(*write.index, write.when);
      for (const Term part : write.value) need(part, write.when);
    }
    std::vector<Term> locals(relation.locals().begin(), relation.locals().end());
    std::vector<Event> events = find_reads();
    TermMap<Term> values;
    for (Event& read : events) {
      for (const Term variable : cells_[read.cell].variables) {
        const Term used = read.index ? ctx_.make(Op::Select, {variable, *read.index}) : variable;
        values.emplace(used, read.value.emplace_back(locals.emplace_back(
                                 ctx_.variable("read " + ctx_.name(variable), ctx_.sort(used)))));
      }
    }
    Substitution as_read(ctx_, std::move(values));
    events.insert(events.end(), writes_.begin(), writes_.end());
    for (Event& event : events) {
      event.when = as_read(event.when);
      if (event.index) event.index = as_read(*event.index);
      for (Term& part : event.value) part = as_read(part);
    }
    for (Update& update : updates) update.value = as_read(update.value);
    return {Relation(as_read(relation.guard()), std::move(updates), std::move(locals)), std::move(events)};
  }

 private:
  [[noreturn]] void refuse(Term variable, const char* what) const {
    throw Unsupported(std::string(what) + " of the shared '" + ctx_.name(variable) + "', as an event");
  }

  /// When a value is another than `old`, and what it is then. It recurses only as deep as choices nest that
  /// put `old` back.
  std::pair<Term, Term> change(Term value, Term old) {
    if (value == old) return {kFalse, value};
    if (ctx_.op(value) != Op::Ite || !puts_back(value, old)) return {kTrue, value};
    const Term condition = ctx_.argument(value, 0);
    const auto [then_changes, then] = change(ctx_.argument(value, 1), old);
    const auto [else_changes, otherwise] = change(ctx_.argument(value, 2), old);
    const Term when =
        ctx_.any({ctx_.all({condition, then_changes}), ctx_.all({ctx_.negate(condition), else_changes})});
    return {when, then_changes.is_false()   ? otherwise
                  : else_changes.is_false() ? then
                                            : ctx_.ite(condition, then, otherwise)};
  }

  bool puts_back(Term value, Term old) const {
    constexpr int most_choices = 64;
    std::vector open{value};
    for (int count = 0; !open.empty() && count < most_choices; ++count) {
      const Term next = open.back();
      open.pop_back();
      if (next == old) return true;
      if (ctx_.op(next) == Op::Ite) open.insert(open.end(), {ctx_.argument(next, 1), ctx_.argument(next, 2)});
    }
    return false;
  }

  void add_writes(Term variable, Term value, Term when) {
    if (!ctx_.sort(variable).is_array()) {
      const auto [changes, changed] = change(value, variable);
      add_write(variable, std::nullopt, changed, ctx_.all({when, changes}));
      return;
    }
    std::vector<Term> stores;
    for (; value != variable; value = ctx_.argument(value, 0)) {
      if (ctx_.op(value) != Op::Store || ctx_.sort(variable).element().is_array())
        refuse(variable, "a write to all");
      stores.push_back(value);
    }
    for (const Term store : std::views::reverse(stores)) {
      const Term index = ctx_.argument(store, 1);
      const auto [changes, changed] =
          change(ctx_.argument(store, 2), ctx_.make(Op::Select, {ctx_.argument(store, 0), index}));
      add_write(variable, index, changed, ctx_.all({when, changes}));
    }
  }

  void add_write(Term variable, std::optional<Term> index, Term value, Term when) {
    if (when.is_false()) return;
    const std::uint32_t cell = cell_of_.at(variable);
    const std::vector<Term>& parts = cells_[cell].variables;
    const auto part = static_cast<std::size_t>(std::ranges::find(parts, variable) - parts.begin());
    std::size_t place = 0;
    while (place < writes_.size() && (writes_[place].cell != cell || writes_[place].index != index ||
                                      writes_[place].when != when || given_[place][part]))
      ++place;
    if (place == writes_.size()) {
      writes_.push_back({Event::Kind::Write, when, cell, index, std::vector<Term>(parts.size())});
      given_.emplace_back(parts.size());
    }
    writes_[place].value[part] = value;
    given_[place][part] = true;
  }

  void need(Term term, Term when) {
    const auto [place, is_new] = needs_.try_emplace(term, when);
    if (is_new) roots_.push_back(term);
    if (place->second != when) place->second = ctx_.any({place->second, when});
  }

  /// A term comes before its arguments here, and so a read before those that its address needs.
  std::vector<Event> find_reads() {
    std::vector<Event> reads;
    const std::vector<Term> all = subterms(ctx_, std::vector(roots_));
    for (const Term term : std::views::reverse(all)) {
      if (!needs_.contains(term)) continue;
      const Term when = needs_.at(term);
      const std::vector<Term> parts(ctx_.arguments(term).begin(), ctx_.arguments(term).end());
      if (ctx_.op(term) == Op::Select && cell_of_.contains(parts[0]) && !ctx_.sort(term).is_array()) {
        add_read(reads, parts[0], parts[1], when);
        need(parts[1], when);
      } else if (cell_of_.contains(term)) {
        if (ctx_.sort(term).is_array()) refuse(term, "a read of all");
        add_read(reads, term, std::nullopt, when);
      } else if (ctx_.op(term) == Op::Ite) {
        need(parts[0], when);
        need(parts[1], ctx_.all({when, parts[0]}));
        need(parts[2], ctx_.all({when, ctx_.negate(parts[0])}));
      } else {
        for (const Term part : parts) need(part, when);
      }
    }
    std::ranges::reverse(reads);
    return reads;
  }

  void add_read(std::vector<Event>& reads, Term variable, std::optional<Term> index, Term when) {
    const std::uint32_t cell = cell_of_.at(variable);
    const auto known = std::ranges::find_if(
        reads, [&](const Event& read) { return read.cell == cell && read.index == index; });
    if (known == reads.end()) {
      reads.push_back({Event::Kind::Read, when, cell, index});
    } else if (known->when != when) {
      known->when = ctx_.any({known->when, when});
    }
  }

  Context& ctx_;
  std::span<const ConcurrentProgram::Cell> cells_;
  const CellMap& cell_of_;
  std::vector<Event> writes_;
  std::vector<std::vector<bool>> given_;  // For each write, the parts of its value.
  TermMap<Term> needs_;                   // When each term is evaluated.
  std::vector<Term> roots_;
};

}  // namespace

EventProgram::Step split_accesses(Context& ctx, const Relation& relation,
                                  std::span<const ConcurrentProgram::Cell> cells, const CellMap& cell_of) {
  return AccessSplitter(ctx, cells, cell_of).split(relation);
}

}  // namespace hone::threads
