#pragma once

#include <deque>
#include <map>
#include <set>

#include "hone/formalisms/cat/architecture.h"
#include "hone/formalisms/cat/scanner.h"

namespace hone::detail::litmus {

/// A litmus test as it is being read. All values have 32 bits, and all start at 0 unless the test says
/// otherwise.
class Test {
 public:
  using Action = ConcurrentProgram::Action;

  class Process {
   public:
    Process(Test& test, std::string name)
        : at(test.add_location()), test_(&test), name_(std::move(name)), start_(at) {}

    /// Made on first use.
    Term variable(const std::string& name);
    bool has(const std::string& name) const { return registers_.contains(name); }
    /// From `at`, to a new location unless one is given. `at` is then the target.
    void add(const Relation& relation, Action action = {}, std::optional<LocationId> target = {});
    /// Goes to `target` if the condition holds, and otherwise on.
    void branch(Term condition, LocationId target);

    LocationId at;
    Position position = {};

   private:
    friend Test;
    Test* test_;
    std::string name_;
    LocationId start_;
    std::map<std::string, Term> registers_;
  };

  Test(Context& context, Architecture kind) : ctx(context), architecture(kind) { add_location(); }
  Test(const Test&) = delete;
  Test& operator=(const Test&) = delete;

  Term word(std::int64_t value);
  /// Its values are still those of a machine with 64 bits, as long as none is large, and none is negative
  /// among registers of both widths. `finish` refuses any other test.
  void note_width(bool is_wide) { (is_wide ? has_wide_ : has_narrow_) = true; }
  void note_negative() { has_negative_ = true; }
  Process& process(Scanner& in, std::int64_t number);
  bool has_process(std::int64_t number) const { return number < std::ssize(processes_); }
  LocationId add_location();

  /// These make the location if it is new. An array has a location for each element, whose addresses follow
  /// each other.
  Term address_of(const std::string& name, std::size_t elements = 1, bool is_wide = false);
  Term variable_of(const std::string& name, std::size_t element = 0);
  bool is_whole_elements(std::int64_t offset) const { return stride_ != 0 && offset % stride_ == 0; }
  void mark_not_atomic(const std::string& name);
  Term load(Term address);
  std::vector<Update> store(Term address, Term value);
  void set_initial(Term variable, Term value) { initial_[variable] = value; }
  /// What the final condition reads in place of a register.
  Term final_value(Process& owner, const std::string& name);

  /// It fails if the condition holds when all processes have ended.
  ConcurrentProgram finish(Term condition, Position position);

  Context& ctx;
  const Architecture architecture;

 private:
  static constexpr std::uint32_t kBits = 32;

  struct Location {
    Term address;
    Term variable;
  };

  Term add_variable(const std::string& name, Sort sort);
  Term elsewhere();
  Term exactly(std::int64_t value) const;

  ConcurrentProgram program_;
  std::deque<Process> processes_;
  std::vector<Location> locations_;
  std::map<std::string, std::pair<std::size_t, std::size_t>> named_;  // The first location, and how many.
  std::optional<Term> elsewhere_;                                     // The memory at all other addresses.
  std::map<Term, Term> initial_;
  std::map<Term, Term> finals_;
  std::set<Term> not_atomic_;
  std::int64_t stride_ = 0;  // The greatest, of all arrays.
  bool has_wide_ = false;
  bool has_narrow_ = false;
  bool has_negative_ = false;
  bool has_large_ = false;
};

/// These read the processes, after the initial state.
void read_assembly(Scanner& in, Test& test);
void read_c_processes(Scanner& in, Test& test);

/// The name under which a register is kept, such as `X3` for `w3`. Empty if the architecture has no such
/// register.
std::string register_named(Architecture architecture, const std::string& name);

}  // namespace hone::detail::litmus
