#pragma once

#include <deque>

#include "hone/formalisms/uppaal/detail/types.h"

namespace hone::detail::uppaal {

/// The cells of a variable that differ only in their indices, such as each `queue[i].id`. Splitting by field
/// gives all cells of a column one range, and makes plain integers of a struct without arrays.
struct Column {
  enum class Role : std::uint8_t {
    State,
    Local,    ///< Of a function.
    Table,    ///< Constants.
    Alias,    ///< One value that nothing changes while the name lives.
    Unknown,  ///< Stands for whatever a reference may be, while a function is checked.
  };

  std::string name;
  TypeRef type;
  Role role = Role::State;
  std::vector<TimedNetwork::Data::Cell> cells = {};
  std::optional<Integer> value = {};  ///< The term is an array if there are several cells.
  std::vector<Term> clocks = {};
  std::uint32_t first_channel = 0;
  /// Its range lacks 0 and it has no initial value. A cell holds 0 until it is first written.
  bool starts_unset = false;
};

/// A variable or a part of one.
struct Place {
  Column& column() const { return columns.front(); }

  TypeRef type;
  std::span<Column> columns;
  Integer row;  ///< All indices so far, as one number from 0.
  bool read_only = false;
};

/// Clocks, integers or a sum of them, with a case for each clock that an index may choose.
struct ClockSum {
  struct Case {
    Term condition;
    Term real;
  };

  std::vector<Case> cases;
  int added = 0;  ///< Clocks in each case.
  int subtracted = 0;
};

/// Makes variables, and reads and writes them with the checks that UPPAAL makes.
class Storage {
 public:
  struct Channel {
    std::string name;
    bool urgent = false;
    bool broadcast = false;
    TimedNetwork::Members members = {};
  };

  explicit Storage(Code& code) : code_(&code) {}

  /// `initialise` may `preset` the cells before they enter the network.
  Place create(
      const TypeRef& type, const std::string& name, Column::Role role, const Token& at,
      absl::FunctionRef<void(const Place&)> initialise = [](const Place& /*place*/) {});
  static void preset(const Place& cell, std::int64_t value, const Token& at);
  /// For a cell without an initial value.
  static void preset_default(const Place& cell);
  Place alias(const TypeRef& type, std::string_view name, const Integer& value);

  Place element(const Place& array, const Integer& index, const Token& at);
  static Place field(const Place& record, std::size_t index);
  /// Each integer, clock and channel within, in the order of the declaration.
  std::vector<Place> cells(const Place& place, const Token& at);
  /// The same place, whatever is assigned later to the variables in its indices.
  Place pinned(Place place);

  Integer read(const Place& number, const Token& at);
  ClockSum read_clock(const Place& clock);
  /// `value` as a number of the type, where `subject` names it in a fault.
  Integer convert(const Type& type, const Integer& value, const Token& at, std::string_view subject);
  void write(const Place& number, const Integer& value, const Token& at);
  /// Gives a cell of a local the value of `preset_default` again.
  void write_default(const Place& cell);
  void write_clock(const Place& clock, const ClockSum& value, const Token& at);

  const std::vector<Channel>& channels() const { return channels_; }
  /// The members of scalar sets that the process belongs to whose variables are made next.
  void set_owner(TimedNetwork::Members members) { owner_ = std::move(members); }
  const TimedNetwork::Members& owner() const { return owner_; }

  /// What has touched the state, as opposed to constants and the locals of functions.
  struct Accesses {
    std::size_t reads = 0;
    std::size_t writes = 0;
    Token last_write = {};
    std::string_view last_written = {};
  };
  const Accesses& accesses() const { return accesses_; }

 private:
  void allocate(Column& column, const Token& at);
  Integer read_table(Column& column, const Integer& row, const Token& at);
  void store(const Place& number, Term value);
  void note_write(const Place& place, const Token& at);

  Code* code_;
  std::deque<std::vector<Column>> variables_;
  std::vector<Channel> channels_;
  TimedNetwork::Members owner_;
  Accesses accesses_;
};

}  // namespace hone::detail::uppaal
