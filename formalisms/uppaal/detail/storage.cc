#include "hone/formalisms/uppaal/detail/storage.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/uppaal/detail/arithmetic.h"

namespace hone::detail::uppaal {
namespace {

using Role = Column::Role;
using TypeKind = Type::Kind;
using Cell = TimedNetwork::Data::Cell;

/// `rows` has the name and the members of each row so far.
void add_columns(const TypeRef& type, const std::string& name, std::vector<Cell> rows,
                 std::vector<Column>& columns) {
  if (type->kind == TypeKind::Array) {
    std::vector<Cell> longer;
    for (const Cell& row : rows) {
      for (std::int64_t i = type->range.low; i <= type->range.high; ++i)
        longer.push_back(
            {.name = absl::StrCat(row.name, "[", i, "]"), .members = type->range.with(row.members, i)});
    }
    add_columns(type->element, name + "[]", std::move(longer), columns);
  } else if (type->kind == TypeKind::Struct) {
    for (const Type::Field& field : type->fields) {
      const std::string suffix = "." + std::string(field.name);
      std::vector<Cell> longer = rows;
      for (Cell& row : longer) row.name += suffix;
      add_columns(field.type, name + suffix, std::move(longer), columns);
    }
  } else {
    for (Cell& cell : rows) {
      cell.low = static_cast<std::int32_t>(type->range.low);
      cell.high = static_cast<std::int32_t>(type->range.high);
    }
    columns.push_back({.name = name, .type = type, .cells = std::move(rows)});
  }
}

/// The name of the cell if the indices are known, and else that of its column.
const std::string& name_of(const Place& cell) {
  return cell.row.is_constant() ? cell.column().cells[cell.row.range.low].name : cell.column().name;
}

/// The name of the array, without what its columns add.
std::string array_name(const Place& array) {
  std::string name = array.column().name;
  for (const Type* type = array.type.get(); type->is_compound();) {
    const bool is_array = type->kind == TypeKind::Array;
    name.resize(name.size() - (is_array ? 2 : type->fields[0].name.size() + 1));
    type = is_array ? type->element.get() : type->fields[0].type.get();
  }
  return name;
}

}  // namespace

Place Storage::create(const TypeRef& type, const std::string& name, Role role, const Token& at,
                      absl::FunctionRef<void(const Place&)> initialise) {
  constexpr std::int64_t steps_a_cell = 4;
  code_->spend(at, steps_a_cell * type->cells);
  std::vector<Column>& columns = variables_.emplace_back();
  add_columns(type, name, {{.name = name, .members = owner_}}, columns);
  if (const Range* empty = empty_range_in(*type))
    throw at.error("the range " + empty->to_string() + " is empty");
  const Place place{type, columns, code_->constant(0), role == Role::Table};
  initialise(place);
  for (Column& column : columns) {
    column.role = role;
    allocate(column, at);
  }
  return place;
}

void Storage::preset(const Place& cell, std::int64_t value, const Token& at) {
  const Range& range = cell.type->range;
  if (cell.type->kind == TypeKind::Bool) value = static_cast<int>(value != 0);
  if (!range.contains({value, value}))
    throw at.error(absl::StrCat(in_quotes(name_of(cell)), " starts at ", value, ", outside its range ",
                                range.to_string()));
  cell.column().cells[cell.row.range.low].initial = static_cast<std::int32_t>(value);
}

void Storage::preset_default(const Place& cell) {
  const Range& range = cell.type->range;
  if (range.contains({0, 0}) || range.count() == 1) return;
  Cell& own = cell.column().cells[cell.row.range.low];
  own.low = std::min(own.low, 0);
  own.high = std::max(own.high, 0);
  cell.column().starts_unset = true;
}

void Storage::allocate(Column& column, const Token& at) {
  Context& ctx = code_->ctx();
  TimedNetwork& network = code_->network();
  if (column.type->kind == TypeKind::Channel) {
    column.first_channel = static_cast<std::uint32_t>(channels_.size());
    for (const Cell& cell : column.cells)
      channels_.push_back({cell.name, column.type->urgent, column.type->broadcast, cell.members});
  } else if (column.type->kind == TypeKind::Clock && column.role == Role::Unknown) {
    column.clocks.assign(column.cells.size(), ctx.variable(column.name, Sort::real()));
  } else if (column.type->kind == TypeKind::Clock) {
    if (network.clocks.size() + column.cells.size() > TimedNetwork::kMaxClocks)
      unsupported(at, absl::StrCat("more than ", TimedNetwork::kMaxClocks, " clocks"));
    for (const Cell& cell : column.cells) {
      network.clock_members[Clock(network.clocks.size())] = cell.members;
      column.clocks.push_back(network.add_clock(ctx, code_->unique_name(cell.name)));
    }
  } else if (column.role != Role::Table && column.type->kind != TypeKind::Double) {
    const bool temporary = column.role != Role::State;
    std::vector<Cell> cells = column.cells;
    for (Cell& cell : cells) {
      cell.name = code_->unique_name(temporary ? "@" + cell.name : cell.name);
      cell.initial = std::clamp(cell.initial, cell.low, cell.high);
    }
    column.value = {cells.size() == 1 ? network.add_integer(ctx, cells[0], temporary)
                                      : network.add_array(ctx, code_->unique_name(column.name),
                                                          std::move(cells), temporary),
                    column.type->range};
    network.data.back().holds = column.type->range.set;
  }
}

Place Storage::alias(const TypeRef& type, std::string_view name, const Integer& value) {
  return {type, variables_.emplace_back(1, Column{std::string(name), type, Role::Alias, {}, value}),
          code_->constant(0), true};
}

Place Storage::element(const Place& array, const Integer& index, const Token& at) {
  const Range& indices = array.type->range;
  const Integer checked =
      indices.contains(index.range)
          ? index
          : confine(*code_, index, indices, at, "the index of " + in_quotes(array_name(array)));
  const Integer offset = apply(*code_, "-", at, checked, code_->constant(indices.low));
  const Integer start = apply(*code_, "*", at, array.row, code_->constant(indices.count()));
  return {array.type->element, array.columns, apply(*code_, "+", at, start, offset), array.read_only};
}

Place Storage::field(const Place& record, std::size_t index) {
  std::size_t first = 0;
  for (const Type::Field& earlier : std::span(record.type->fields).first(index))
    first += earlier.type->columns;
  const TypeRef& type = record.type->fields[index].type;
  return {type, record.columns.subspan(first, type->columns), record.row, record.read_only || type->constant};
}

std::vector<Place> Storage::cells(const Place& place, const Token& at) {
  code_->spend(at);
  if (place.type->kind == TypeKind::Double) return {};
  if (!place.type->is_compound()) return {place};
  const bool is_array = place.type->kind == TypeKind::Array;
  std::vector<Place> result;
  for (std::int64_t i = 0; i < (is_array ? place.type->range.count() : std::ssize(place.type->fields)); ++i) {
    const Place part =
        is_array ? element(place, code_->constant(place.type->range.low + i), at) : field(place, i);
    std::ranges::move(cells(part, at), std::back_inserter(result));
  }
  return result;
}

Place Storage::pinned(Place place) {
  place.row = code_->snapshot(place.row);
  return place;
}

Integer Storage::read_table(Column& column, const Integer& row, const Token& at) {
  constexpr std::size_t most_entries = 4096;
  if (row.is_constant()) return code_->constant(column.cells[row.range.low].initial);
  if (column.cells.size() > most_entries)
    unsupported(at, absl::StrCat("a variable index into more than ", most_entries, " constants"));
  Context& ctx = code_->ctx();
  const Sort sort = ctx.array_sort(Sort::integer(), Sort::integer());
  const auto reachable = std::span(column.cells).subspan(row.range.low, row.range.count());
  code_->spend(at, row.range.count());
  // The engine searches the table, so it holds only the rows that the index can reach.
  Value table = Value::filled(reachable[0].initial);
  Range range{reachable[0].initial, reachable[0].initial};
  for (std::int64_t i = 1; i < std::ssize(reachable); ++i) {
    table = table.store(sort, row.range.low + i, reachable[i].initial);
    range = {std::min<std::int64_t>(range.low, reachable[i].initial),
             std::max<std::int64_t>(range.high, reachable[i].initial)};
  }
  if (range.count() == 1) return code_->constant(range.low);
  return {ctx.make(Op::Select, {ctx.constant(sort, table), row.term}), range};
}

Integer Storage::read(const Place& number, const Token& at) {
  Column& column = number.column();
  if (column.role == Role::Table) return read_table(column, number.row, at);
  if (column.value->is_constant()) return code_->constant(column.value->range.low);
  if (column.role == Role::State || column.role == Role::Unknown) ++accesses_.reads;
  Context& ctx = code_->ctx();
  const Term term = column.cells.size() <= 1 ? column.value->term
                                             : ctx.make(Op::Select, {column.value->term, number.row.term});
  // Versions of UPPAAL disagree on whether it starts at 0, at its lower bound, or not at all.
  if (column.starts_unset) {
    code_->require_defined(ctx.negate(ctx.eq(term, ctx.integer(0))), at,
                           "reading " + in_quotes(name_of(number)) +
                               " before it is set, where its range lacks 0 and it has no initial value,");
  }
  return {term, column.value->range};
}

ClockSum Storage::read_clock(const Place& clock) {
  ++accesses_.reads;
  ClockSum result{.cases = {}, .added = 1};
  for (std::int64_t row = clock.row.range.low; row <= clock.row.range.high; ++row)
    result.cases.push_back(
        {compare(*code_, "==", clock.row, code_->constant(row)), clock.column().clocks[row]});
  return result;
}

Integer Storage::convert(const Type& type, const Integer& value, const Token& at, std::string_view subject) {
  if (type.kind == TypeKind::Bool && !kBoolRange.contains(value.range))
    return as_integer(*code_, is_nonzero(*code_, value));
  return confine(*code_, value, type.range, at, subject);
}

void Storage::note_write(const Place& place, const Token& at) {
  if (place.read_only) throw at.error(in_quotes(place.column().name) + " is constant");
  if (place.column().role != Role::Local)
    accesses_ = {accesses_.reads, accesses_.writes + 1, at, place.column().name};
}

void Storage::write(const Place& number, const Integer& value, const Token& at) {
  note_write(number, at);
  const Integer checked =
      convert(*number.type, value, at, "the value assigned to " + in_quotes(name_of(number)));
  // A trace should show the value that broke the range.
  store(number, number.type->kind == TypeKind::Bool ? checked.term : value.term);
}

void Storage::write_default(const Place& cell) {
  const Range& range = cell.type->range;
  store(cell, code_->ctx().integer(range.count() == 1 ? range.low : 0));
}

void Storage::store(const Place& number, Term value) {
  const Term variable = number.column().value->term;
  code_->assign(variable, number.column().cells.size() == 1
                              ? value
                              : code_->ctx().make(Op::Store, {variable, number.row.term, value}));
}

void Storage::write_clock(const Place& clock, const ClockSum& value, const Token& at) {
  note_write(clock, at);
  if (value.added > 1 || value.subtracted > 0)
    unsupported(at, "setting a clock to other than a clock plus an integer");
  for (const auto& [chosen, target] : read_clock(clock).cases) {
    code_->spend(at, std::ssize(value.cases));
    for (const auto& [condition, real] : value.cases)
      code_->branch(code_->ctx().all({chosen, condition}), {Stmt::assign(target, real)});
  }
}

}  // namespace hone::detail::uppaal
