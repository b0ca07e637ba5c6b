#pragma once

#include "hone/formalisms/uppaal/detail/arithmetic.h"
#include "hone/formalisms/uppaal/detail/scope.h"

namespace hone::detail::uppaal {

/// A value that hone does not follow: a double, or what was chosen by one.
struct Untracked {};

/// What an expression comes to. The first is what a `void` function gives.
using Operand = std::variant<std::monostate, Integer, Formula, ClockSum, Place, Untracked>;

/// Checks declarations, expressions and statements, and lowers them in the same walk, with calls inlined.
///
/// An expression becomes a term, and the code that must run just before the term is read. So whoever keeps
/// a term while it lowers something that may assign must take a snapshot.
class Elaborator {
 public:
  Elaborator(Code& code, Storage& storage) : code_(&code), storage_(&storage) {}

  // declarations.cc
  void declare_built_ins(Scope& scope);
  /// `prefix` is what the names of a process's variables start with.
  void declare(const Declaration& declaration, Scope& scope, const std::string& prefix);
  TypeRef type_of(const Declarator& declarator, const Scope& scope);
  /// The values of a type that one can go through.
  Range values_of(const Syntax& type, const Scope& scope);
  void bind(const Token& name, const Range& range, std::int64_t value, Scope& scope);
  /// Presets each cell of a variable that is being made.
  void preset(const Place& place, const Syntax& initialiser, const Scope& scope);
  std::vector<std::int64_t> compute(const Token& at, absl::FunctionRef<std::vector<Integer>()> build);

  // expressions.cc
  Operand value(const Syntax& phrase, const Scope& scope);
  /// An integer or clocks, with a value that the code after it leaves alone.
  ClockSum quantity(const Syntax& phrase, const Scope& scope);
  /// For its effects alone.
  void evaluate(std::span<const Syntax* const> phrases, const Scope& scope);
  /// What a reference of the type may stand for.
  static Place referent(const Operand& operand, const Type& type, const Token& at);

  // conditions.cc
  Formula formula(const Syntax& phrase, const Scope& scope);
  /// Lowers the phrases as one conjunction, and `last` if they are true. `what` names it in errors.
  Formula condition(
      std::span<const Syntax* const> phrases, const Scope& scope, std::string_view what,
      std::vector<HeldFault>* held, absl::FunctionRef<Formula()> last = [] { return Formula(); });
  /// It holds where a fault that it holds counts, so that the state exists in which the fault can be
  /// reported.
  Formula invariant(std::span<const Syntax* const> phrases, const Scope& scope, std::vector<HeldFault>& held,
                    std::vector<TimedNetwork::Rate>& rates);
  void allow_deadlock() { allows_deadlock_ = true; }

  // functions.cc
  /// Calls a function that has no parameters.
  void call_plain(const Callable& callable);

 private:
  enum class Jump : std::uint8_t { None, Return, Break, Continue };

  /// A call that is being inlined.
  struct Frame {
    const Callable* callable = nullptr;
    Operand result = {};
    /// The `Jump` that is under way, unless the only one is a `return` at the end.
    std::optional<Integer> jump = {};
    std::size_t jumps = 0;                     ///< How many have been lowered.
    std::optional<Token> test_of_double = {};  ///< The first that code depends on.
  };

  // declarations.cc
  TypeRef type_of(const TypeSyntax& syntax, const Scope& scope);
  TypeRef base_type(const Syntax& phrase, const Scope& scope);
  Range indices(const Syntax& dimension, const Scope& scope);
  std::int64_t constant(const Syntax& phrase, const Scope& scope);
  void for_each_part(const Place& place, const Syntax& initialiser,
                     absl::FunctionRef<void(const Place&, const Syntax&)> visit);
  TypeRef variable_type(const Declarator& declarator, const Scope& scope);
  void declare_local(const Declarator& declarator, Scope& scope);

  // names.cc
  const Symbol* symbol(const Syntax& phrase, const Scope& scope);
  const Scope* process(const Syntax& phrase, const Scope& scope);
  Operand named(const Syntax& phrase, const Scope& scope);
  Operand element(const Syntax& phrase, const Scope& scope);
  bool may_assign(const Syntax& phrase, const Scope& scope);

  // expressions.cc
  static InputError mismatch(const Token& at, const std::string& wanted, const Operand& found);
  Operand value_by_shape(const Syntax& phrase, const Scope& scope);
  static bool is_clock(const Operand& operand);
  static const Place* compound(const Operand& operand);
  Integer integer(const Operand& operand, const Token& at);
  Integer integer(const Syntax& phrase, const Scope& scope) {
    return integer(value(phrase, scope), phrase.start);
  }
  ClockSum clock_sum(const Operand& operand, const Token& at);
  /// The numbers of an operand that must fit the type.
  std::vector<Integer> numbers(const Operand& operand, const Type& type, const Token& at);
  Operand snapshot(const Operand& operand, const Token& at);
  Operand combine(std::string_view sign, const Token& at, const Operand& left, const Operand& right);
  Operand arithmetic(const Syntax& phrase, const Scope& scope);
  Operand with_sign(const Syntax& phrase, const Scope& scope);
  Operand update(const Syntax& phrase, const Scope& scope, bool is_used);
  void assign(const Place& target, const Operand& source, const Token& at);

  // conditions.cc
  Formula formula(const Operand& operand, const Token& at);
  /// A formula that a statement can test.
  Term test(const Syntax& phrase, const Scope& scope);
  /// The negation of what `build` gives, which it lowers with the other polarity.
  Formula opposite(absl::FunctionRef<Formula()> build);
  Conjunction conjunction() { return {*code_, held_, polarity_ > 0}; }
  void add_operand(Conjunction& chain, const Syntax& phrase, const Scope& scope, bool positive);
  Formula junction(const Syntax& phrase, const Scope& scope);
  Formula comparison(const Syntax& phrase, const Scope& scope);
  void add_rate(const Syntax& equation, const Scope& scope);
  Operand quantified(const Syntax& phrase, const Scope& scope);
  Operand conditional(const Syntax& phrase, const Scope& scope);
  Operand either(Term condition, const Operand& then, const Operand& otherwise, const Token& at);

  // doubles.cc
  static bool is_untracked(const Operand& operand);
  [[noreturn]] static void refuse_double(const Token& at);
  /// Whether it names a built-in constant or function of doubles.
  static bool is_floating(const Token& name, const Scope& scope);
  /// It grows with each piece of code that is lowered and may fail or not end.
  std::size_t hazards() const { return code_->network().faults.size() + loops_; }
  bool tests_double(const Phrases& test, const Scope& scope);
  /// Refuses a phrase that is not evaluated, if evaluating it could fail or assign.
  void pass_over(const Syntax& phrase, const Scope& scope);
  void lower_operands(const Syntax& phrase, const Scope& scope);
  Operand chosen_by_double(const Syntax& conditional, const Scope& scope);
  void lower_on_double(const Statement& statement, const Scope& scope);

  // functions.cc
  void declare_function(const Function& function, Scope& scope);
  Operand call(const Syntax& phrase, const Scope& scope);
  Place pass(const Callable& callable, std::size_t index, const Operand& argument, const Token& at,
             bool is_stable);
  Place local(const TypeRef& type, const Token& name, const Operand& initial, const Token& at,
              bool is_stable);
  Operand inline_body(const Callable& callable, Scope& scope, const Token& at);
  void lower_body(const Callable& callable, Scope& scope);

  // statements.cc
  void lower(const Statement& statement, Scope& scope);
  void lower_block(const Statement& block, Scope& scope);
  Code::Block lower_apart(const Statement& statement, const Scope& scope);
  Term test_last(const Phrases& phrases, const Scope& scope);
  void lower_loop(const Statement& loop, const Scope& scope);
  void lower_for_each(const Statement& loop, const Scope& scope);
  void lower_return(const Statement& statement, const Scope& scope);
  void start_jump(Jump jump);
  /// Where a jump of this kind comes to rest.
  void end_jump(Jump jump, std::size_t known);
  /// True if no jump was lowered after the first `known`.
  Term still_runs(std::size_t known) const;

  Code* code_;
  Storage* storage_;
  std::deque<Frame> frames_;
  std::vector<HeldFault>* held_ = nullptr;
  std::vector<TimedNetwork::Rate>* rates_ = nullptr;  // Within an invariant.
  int depth_ = 0;
  std::size_t loops_ = 0;  // Those that have been lowered, and may not end.
  bool is_dead_ = false;   // Constants have decided that what is being lowered never runs.
  bool allows_deadlock_ = false;
  int polarity_ = 0;  // Within an invariant: 1 under an even number of negations, and -1 under an odd one.
};

}  // namespace hone::detail::uppaal
