#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "hone/formalisms/c/detail/clang/predicates.h"

namespace hone::c::front {

using clang::Expr;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

inline constexpr unsigned kMaxExpressionDepth = 1000;
inline constexpr unsigned kMaxStatementDepth = 10000;

/// Translates the entry function and all that it can come to use. Throws `Failure`.
ir::Unit translate(Linker& linker);

/// Translates all functions, with their contracts. Throws `Failure`.
void translate_contracts(Linker& linker, const std::vector<Reading>& files, const ir::ParsePredicate& parse,
                         Outcome& outcome);

/// Calls `visit` on a statement and on all that is in it.
void visit_all(const clang::Stmt* node, llvm::function_ref<void(const clang::Stmt&)> visit);
/// The variable that an expression just names, or null.
const clang::VarDecl* variable_in(const Expr* node);

/// The name of the function of CBMC's dialect that it calls, without `__CPROVER_`; or empty.
llvm::StringRef builtin_called(const clang::Stmt* node);
std::vector<const Expr*> conjuncts_of(const Expr& formula);
/// The clauses, if the body of a loop starts with some; otherwise null.
const clang::Stmt* contract_of_loop(const clang::Stmt* body);

Value offset_in_object(const Value& pointer);
Value size_of_object(const Value& pointer);
Value start_of_object(const Value& pointer);
Value same_object(const Value& a, const Value& b);
Value is_accessible(const Value& pointer, const Value& bytes);
Value is_freeable(const Value& pointer);
/// Whether a function whose contract is enforced has allocated its object.
Value is_new(const Value& pointer);

/// On integers, without overflow.
Value wrapping(Op op, const Value& left, const Value& right);

/// A `FILE` or a `DIR`, which the program only hands back.
bool is_stream(QualType target);

/// Translates one function.
///
/// An expression becomes instructions for its side effects, and a `Value` to be evaluated right after them.
/// The value of an aggregate is its address. After an `Unsupported` instruction, translation goes on with
/// made-up values of any type, which is harmless: that code cannot be reached, and is dropped.
class Body : public Graph {
 public:
  /// With this, it draws the obligations of the contracts too.
  struct Modular {
    Annotations& annotations;
    Predicates& predicates;
  };

  Body(Linker& linker, FunctionId id, const clang::ASTContext& file, const Modular* modular = nullptr);

  /// An evaluated argument, before any conversion to `void*` or `char*`.
  struct Argument {
    Value value;
    QualType type;
    const Expr* source;
    QualType passed_as = {};  ///< After those conversions.
  };
  struct Call {
    const clang::CallExpr* source;
    std::vector<Argument> arguments;
    bool used;  ///< Whether its result is.
  };

  // statements.cc
  void define(const clang::FunctionDecl& definition);

  // program.cc: the made-up first function
  void start(const clang::FunctionDecl& entry);
  void set_up(const Linker::Static& object);
  void close_start();
  /// These two are for the function that gives a thread its thread-local objects.
  void open_thread_set_up();
  void close_thread_set_up();
  void define_exit();

  // calls.cc
  /// Lets the calls through pointers reach the functions whose address has been taken since the last time.
  void extend_indirect_calls();
  void close_indirect_calls();

  // modular.cc
  /// Makes up the arguments of a function, assumes its contract and calls it.
  ir::Subject subject_for(const clang::FunctionDecl& checked);
  void set_up_alone(const Linker::Static& object);
  FunctionId add_function(llvm::function_ref<void(Body&)> draw);

 private:
  struct Place {
    Value pointer;
    QualType type;
    unsigned shift = 0;
    unsigned width = 0;                      ///< 0 unless it is a bit-field.
    const clang::ValueDecl* decl = nullptr;  ///< The variable or the field that it is, or is an element of.
    Value record = nullptr;                  ///< For a field, the address of its struct,
    std::string prefix = {};                 ///< and how that is written, as in `list->`.
    bool is_named = false;                   ///< It is a variable or part of one, reached through no pointer.
    std::int64_t member_bytes = 0;           ///< If a pointer to it can reach only so many.
    std::shared_ptr<const Place> whole = nullptr;  ///< For contracts: what it is a field or an element of.
  };
  /// A value that has to meet a refinement.
  struct Given {
    Operand operand;
    const Expr* source = nullptr;
    std::optional<ir::Where> where = {};
    std::string known = {};
  };
  /// A refinement, of some place.
  struct Said {
    Refinement refinement;
    Surroundings surroundings;
  };
  /// A struct under initialisation, at one of its statements.
  struct Filling {
    const clang::VarDecl* root = nullptr;
    std::string prefix = {};  ///< What comes before the name of a field.
    bool is_new = false;      ///< No other code can see it yet.
    bool is_blank = false;    ///< Its fields hold nothing.
    const clang::RecordDecl* record = nullptr;
    std::set<const clang::Decl*> unwritten = {};
    const Expr* target = nullptr;  ///< Of the assignment at hand.
    bool applies = false;          ///< What is being checked is that struct.
    bool has_put_off = false;
    bool is_unsettled = false;  ///< It need not meet its refinements before this statement.
  };
  /// A place with an extent, whose memory may have died since it was written or freed.
  struct Dangling {
    Place holder;
    ir::Phrase name;
    Value is_stale;  ///< The address of a flag.
    ir::Where where;
  };
  enum class Scope : std::uint8_t { Locals, Variables, All };
  using PartVisitor =
      llvm::function_ref<void(const Place&, const std::string& name, const Expr* initialiser)>;
  struct Name {
    const clang::VarDecl* variable;  ///< Null for a temporary that lives as long as its block.
    std::optional<ObjectId> object;
    unsigned block = 0;
    bool ends_with_expression = false;
    bool operator==(const Name&) const = default;
  };
  /// A label, or a jump to one, and the variables in scope there.
  struct Point {
    NodeId node;
    std::vector<Name> scope;
    ir::Where where;
    std::vector<unsigned> blocks;
  };
  /// Where `break` or `continue` goes, and how many names and blocks are in scope there.
  struct Exit {
    NodeId node = ir::Function::kEntry;
    std::size_t names = 0;
    std::size_t blocks = 0;
  };
  struct IndirectCall {
    Call call;
    Value callee;
    Value result;  ///< Where it goes; null if it is not used.
    NodeId untested;
    NodeId after;
    ir::Where where;
    std::uint32_t depth;
    std::size_t tried = 0;
  };
  enum class Claim : std::uint8_t { Asserted, Assumed };

  /// What an `assigns` or a `frees` clause names.
  struct Target {
    enum Kind : std::uint8_t { Typed, Bytes, Whole, Freed };
    Kind kind;
    Value start;
    Value bytes;
    QualType type;  ///< Of `start`.
  };

  /// Counts one level of recursion, and throws past the limit.
  class Level {
   public:
    Level(const Body& body, const clang::Stmt& node, unsigned& depth, unsigned limit);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    unsigned& depth_;
  };

  ir::Where locate(clang::SourceLocation location) { return linker_.where(*file_, location); }
  ir::Where locate(const clang::Stmt& node) {
    return modular_ ? notes().locate(*file_, node.getSourceRange()) : locate(node.getBeginLoc());
  }
  bool is_competition() const { return linker_.task.property.has_value(); }
  bool is_start() const { return sets_up_statics_; }
  /// Of a fault that is looked for only on demand, in the statement at hand.
  bool is_checked(ir::Fault fault) const { return (demanded_ & ir::set_of(fault)) != 0; }
  std::int64_t largest_allocation() const;
  static Value nothing() { return integer(0, kInt); }
  Value unsupported(const std::string& feature);
  Value unsupported(const std::string& feature, const clang::Stmt& node);

  // statements.cc
  void statement(const clang::Stmt* node);
  void obey_pragmas(const clang::Stmt& node);
  void substatement(const clang::Stmt* node);
  void statements(const clang::Stmt& compound);
  void test(const Expr* condition, clang::SourceLocation keyword, NodeId then, NodeId otherwise);
  void if_statement(const clang::IfStmt& node);
  void loop(const clang::Stmt& node, const Expr* condition, const clang::Stmt* body, const Expr* step);
  void switch_statement(const clang::SwitchStmt& node);
  void return_statement(const Expr* result);
  void assembly(const clang::GCCAsmStmt& node);
  bool only_fails(const clang::Stmt* node, int depth = 3);
  void note_assertion();
  Value statement_expression(const clang::StmtExpr& node, bool used);

  // scopes.cc
  void block(llvm::function_ref<void()> draw);
  void clean_up(std::span<const Name> names);
  void end_lives(std::span<const Name> names);
  void end_with_expression(ObjectId latest);
  Value full_value(llvm::function_ref<Value()> draw);
  void full_expression(llvm::function_ref<void()> draw);
  void leave_for(Exit exit);
  void label(const clang::Stmt& node);
  void go_to(const clang::Stmt* target);
  bool outlives(const Name& name, const Point& to) const;
  void join_jump(const Point& from, const Point& to, const std::vector<Name>& lingering);
  void join_jumps();
  void find_addressed();
  void declaration(const clang::Decl& decl);
  ObjectId local(const clang::VarDecl& variable);
  /// An object without a name, which lives as long as the block at hand.
  ObjectId unnamed(QualType type);
  void add_checkpoint(NodeId node, const clang::Stmt& statement, std::span<const Name> scope, bool is_label);

  // expressions.cc
  Value value(const Expr* node) { return evaluate(node, true); }
  void effect(const Expr* node) { discard(evaluate(node, false)); }
  Value condition(const Expr* node);
  Value evaluate(const Expr* node, bool used);
  Value dispatch(const Expr& node, bool used);
  Value folded(const Expr& node);
  Value offset_of_member(const clang::OffsetOfExpr& node);
  Value size_or_alignment(const clang::UnaryExprOrTypeTraitExpr& node);
  Value unary_operator(const clang::UnaryOperator& node, bool used);
  Value binary_operator(const clang::BinaryOperator& node, bool used);
  Value logical(const clang::BinaryOperator& node, bool used);
  Value conditional(const clang::AbstractConditionalOperator& node, bool used);
  std::pair<Value, Value> operands(const Expr* left, const Expr* right);
  Value arithmetic(clang::BinaryOperatorKind op, const Argument& left, const Argument& right);
  Value demanding(Op op, const Value& left, const Value& right) const;
  Value inside(const Value& pointer);
  Value narrowed(const Value& value, Type type);
  Value overflowing(Op op, const Value& left, const Value& right);
  std::pair<Place, Value> sides_of(const clang::BinaryOperator& assignment);
  Value assignment(const clang::BinaryOperator& node, bool used);
  Value increment(const clang::UnaryOperator& node, bool used);
  Value assign(Place target, Value value, bool used);

  // pointers.cc
  /// Unless it is `accessed`, only its address is wanted, and a subscript may be one past the end.
  Place place(const Expr* node, bool accessed = true);
  Value variable(const clang::DeclRefExpr& node);
  Value within_bounds(const Value& index, const Expr& array, bool accessed);
  Place element(const clang::ArraySubscriptExpr& node, bool accessed);
  Place member(const Value& record, const clang::FieldDecl& field);
  Value aligned(const Value& pointer, QualType target, bool accessed);
  Value address_of(const Expr& node);
  Value byte_of(const Place& place, unsigned index);
  /// Demands that it is not constant.
  Place for_writing(Place target);
  Value read(const Place& source);
  void write(const Place& target, const Value& value);
  static std::vector<std::int64_t> neighbouring_bytes(const Place& target, unsigned own_bytes);
  Value conversion(const clang::CastExpr& node, bool used);
  Value loaded_by(const clang::CastExpr& node, bool used);
  void drop(const Expr& operand);
  Value converted(const Value& value, QualType from, QualType to);
  Value recast(const Value& pointer, QualType from, QualType to);
  Value advance(const Value& pointer, QualType target, const Value& count, bool backwards = false);
  Value distance(const Value& left, const Value& right, QualType target);
  const Expr* pointer_in_integer(const Expr* node) const;
  Value integer_as_pointer(const clang::CastExpr& node);
  Value on_pointers_in_integers(const clang::BinaryOperator& node);
  Value array_length(const Expr& length, QualType element);
  void evaluate_lengths(QualType type);
  Value size_of(QualType type);

  // aggregates.cc
  Value scratch(QualType type);
  void declare(ObjectId object, QualType type, const Expr* initialiser);
  void initialise(const Place& target, const Expr* initialiser);
  void initialise_array(const Place& target, const clang::InitListExpr& list, std::vector<Piece>& pieces);
  void initialise_string(const Value& pointer, QualType type, const clang::StringLiteral& literal);
  Value compound_literal(const clang::CompoundLiteralExpr& node);
  /// Calls `visit` with the addresses of each scalar in `count` objects that lie at each of `bases`.
  using Visit = llvm::function_ref<void(std::span<const Value>, Type)>;
  void each_scalar(std::vector<Value> bases, QualType type, const Value& count, Visit visit);
  void each_scalar_of_one(const std::vector<Value>& bases, QualType type, Visit visit);
  void copy_each(const Value& target, const Value& source, QualType type, const Value& count);
  void copy(const Value& target, const Value& source, QualType type);
  void copy_volatile(const Value& target, const Value& source, QualType type, bool reads);
  Value pin_whole(const Value& value, QualType type);
  void forget_padding(const Value& pointer, const clang::RecordDecl& record);
  void initialise_record(const Place& target, const clang::InitListExpr& list, std::vector<Piece>& pieces);
  Value initialise_leaf(const Place& target, const Expr* initialiser);
  void initialise_part(const Place& target, const Expr* initialiser, std::vector<Piece>& pieces);

  // memory_functions.cc
  /// Some bytes as a count of elements. A null type is a raw byte.
  struct Elements {
    QualType type;
    Value count;
  };
  static bool is_multiple(const Value& bytes, std::uint64_t size);
  Elements elements(const Argument& pointer, const Value& bytes);
  void require_span(const Value& pointer, const Value& bytes, bool writes, bool is_typed = false);
  void require_apart(const Value& a, const Value& a_bytes, const Value& b, const Value& b_bytes);
  void require_same_or_apart(const Place& target, const Value& source);
  Value copy_memory(const Call& call, bool may_overlap);
  Value set_memory(const Argument& target, const Value& value, const Value& bytes);
  void fill_with_input(const Argument& target, const Value& bytes, const std::string& function);
  Value allocate(const std::string& function, const Value& bytes, std::int64_t alignment = 0);
  Value allocate_zeros(const Value& count, const Value& each);
  Value reallocate(const Argument& pointer, const Value& bytes);
  Value deallocate(const Argument& pointer);
  Value memory_model(llvm::StringRef name, const Call& call);

  // variadics.cc
  Value pack(std::span<const Argument> arguments);
  Value kind_of_slot(std::uint64_t place, QualType type);
  Value next_argument(const clang::VAArgExpr& node);
  Value variadic_model(llvm::StringRef name, const Call& call);

  // formats.cc
  class Printing;
  class Scanning;
  bool is_literal(const Value& pointer) const;
  /// Of a function of the system that prints. Says how many of the arguments are left to be checked.
  std::size_t check_printed(const clang::FunctionDecl& callee, const Call& call);
  Value start_format(llvm::StringRef name, const Call& held);
  Value format_model(llvm::StringRef name, const Call& call);

  // calls.cc
  Value call(const clang::CallExpr& node, bool used);
  Call arguments(const clang::CallExpr& node, bool used, bool only_effects, Value* callee);
  bool accepts(const clang::FunctionDecl& callee, const Call& call, bool exactly) const;
  Value invoke(const clang::FunctionDecl& callee, const Call& call);
  Value invoke_plainly(const clang::FunctionDecl& callee, const Call& call);
  Value call_in_section(const clang::FunctionDecl& callee, Call call);
  static bool is_read_only(const clang::FunctionDecl& callee, unsigned index);
  Value call_defined(const clang::FunctionDecl& callee, const Call& call);
  /// With operands that are as its parameters are held. Gives the result if that is a scalar.
  Value call_function(const clang::FunctionDecl& callee, std::vector<Value> operands,
                      llvm::StringRef as = {});
  void require_nonnull(const clang::FunctionDecl& callee, const Call& call);

  // outside_calls.cc
  Value call_external(const clang::FunctionDecl& callee, const Call& call);
  Value call_standard(const clang::FunctionDecl& callee, const Call& call);
  void allow_more_unless(const Value& is_real, const std::string& what);
  void give_to_system(const Argument& argument, QualType target, const std::string& function);
  void fill_from_system(const Argument& target, const Value& bytes, const std::string& function);
  Value finish_external(const clang::FunctionDecl& callee, const Call& call);
  Value any_result(const clang::FunctionDecl& callee, const clang::CallExpr& call);
  void let_point_outside(const Value& aggregate, const std::string& function);

  // library.cc; each gives null for a function that it has no model of
  bool ignores_arguments(llvm::StringRef name) const;
  static bool is_assertion_failure(llvm::StringRef name);
  static bool needs_model(const clang::FunctionDecl& callee);
  /// Whether the arguments are of the kinds that `kinds` spells: `p` for a pointer and `i` for an integer.
  static bool takes(const Call& call, llvm::StringRef kinds);
  Value call_library(llvm::StringRef name, std::vector<Value> operands, llvm::StringRef as);
  Value model(const clang::FunctionDecl& callee, const Call& given);
  Value heed_thread_safety(llvm::StringRef name);
  Value math_model(llvm::StringRef name, const Call& call);
  Value model_in_c(llvm::StringRef name, const Call& call);
  Value builtin_model(llvm::StringRef name, const Call& call);
  Value overflow_model(llvm::StringRef name, const Call& call);
  Value intrinsic_model(llvm::StringRef name, const Call& call);
  Value verification_model(llvm::StringRef name, const clang::FunctionDecl& callee, const Call& call);
  Value ending_model(llvm::StringRef name, const Call& call);
  Value input_model(llvm::StringRef name, const clang::FunctionDecl& callee, const Call& call);
  Value character_table(const clang::ArraySubscriptExpr& node);
  void note_sign_tests(const clang::Stmt& node);
  void note_enum_conversions(const clang::Stmt& node);
  void set_errno_if(const Value& condition, std::optional<int> number = {});
  void fail_assertion(const std::string& text);
  void exit_program();

  // cbmc_builtins.cc; a model gives null for what it is not for
  void fail_unless(const Value& holds, const std::string& text);
  std::string text_of(const Expr& node) const;
  /// For those whose arguments are not just evaluated.
  Value cbmc_statement(llvm::StringRef name, const clang::CallExpr& call);
  Value cbmc_model(llvm::StringRef name, const clang::FunctionDecl& callee, const Call& call);
  Value cbmc_pointer_model(llvm::StringRef name, const Call& call);
  Value cbmc_overflow_model(llvm::StringRef name, const Call& call);
  Value cbmc_float_model(llvm::StringRef name, const Value& argument);
  Value cbmc_array_model(llvm::StringRef name, const Call& call);
  Value are_equal(const Argument& a, const Argument& b);
  Value uninterpreted(const clang::FunctionDecl& callee, const Call& call);
  Value allocate_surely(const Value& bytes, const Value& zeroed);

  // quantifiers.cc
  /// Its condition, as far as that matters where it is claimed so.
  Value claimed(const Expr& formula, Claim claim);
  std::pair<Value, Value> range_of(const clang::VarDecl& variable, std::span<const Expr* const> guard);
  Value quantifier(const clang::CallExpr& call, bool is_universal);

  // cbmc_contracts.cc
  void assume_claim(const Expr& formula, bool from_elsewhere);
  void learn_targets(const Expr& fact, bool from_elsewhere);
  void remember_history(const clang::Stmt& clauses, llvm::StringRef marker);
  void apply_clauses(std::span<const clang::CallExpr* const> clauses, Claim claim, const std::string& text);
  void add_target(const clang::CallExpr& clause, const Value& applies, std::vector<Target>& targets);
  void add_targets(const clang::Stmt& clauses, const Value& applies, std::vector<Target>& targets);
  std::vector<Target> guess_targets(const clang::Stmt& loop);
  std::vector<Target> static_locals_under(const clang::FunctionDecl& callee);
  void forget_targets(std::span<const Target> targets);
  void within_frame(std::span<const Target> targets, ir::Instruction::Framed framed,
                    llvm::function_ref<void()> draw);
  void call_enforced(const clang::FunctionDecl& callee, const Value& result);
  void define_by_contract(bool enforces);
  void loop_by_contract(const clang::Stmt& loop, const clang::Stmt& clauses,
                        llvm::function_ref<void()> draw_round);

  // memory_predicates.cc
  Value any_truth();
  Value variable_behind(const Argument& argument);
  Value memory_predicate(llvm::StringRef name, const Call& call);
  void note_required(const Expr& formula);
  Value call_predicate(const clang::CallExpr& call, llvm::function_ref<Value()> draw);
  void hand_back_pointers();
  void take_back_pointers(const clang::FunctionDecl& callee, const Call& call);

  // atomics.cc
  struct Exchange {
    Value pointer;
    Value expected;
    Value desired;
    Value is_weak;
    Value found;  ///< These two are where the results go.
    Value succeeds;
  };
  void emit_atomic(std::vector<ir::Instruction> parts, ir::Order order, bool is_update);
  void with_order(const Value& order, llvm::function_ref<void(ir::Order)> draw);
  Value atomic_load(const Value& pointer, Type type, ir::Order order);
  void atomic_store(const Value& pointer, const Value& value, ir::Order order);
  Value atomic_update(const Value& pointer, Type type, ir::Order order,
                      llvm::function_ref<Value(const Value&)> next);
  void compare_and_exchange(const Exchange& exchange, ir::Order on_success, ir::Order on_failure);
  std::pair<Value, Value> update_atomic(const Place& target, clang::BinaryOperatorKind kind,
                                        const Argument& operand);
  Value atomic_result(const Value& holder, Type held, const Value& order,
                      llvm::function_ref<Value(ir::Order)> operation);
  Value atomic_operation(const clang::AtomicExpr& node);
  Value fetch_and_apply(llvm::StringRef name, const Place& target, const Value& amount, const Value& order,
                        bool gives_new);
  Value sync_builtin(llvm::StringRef name, const Call& call);
  Value atomic_builtin(llvm::StringRef name, const Call& call);

  // threads.cc
  std::uint32_t usual_rounds(const clang::Stmt& loop, const Expr* condition) const;
  void define_thread(const clang::FunctionDecl* start, bool is_of_c11);
  void stop_thread(const Value& result);
  Value start_thread(const Call& call, bool is_of_c11);
  Value join_thread(const Call& call);
  Value thread_model(llvm::StringRef name, const Call& call);
  bool marks_destroyed_mutexes() const;
  void await(llvm::StringRef name, const Value& place, const Value& given);
  bool mark_section(llvm::StringRef name);
  Value thread_intrinsic(llvm::StringRef name, const Call& call);

  // program.cc
  Value entry_argument(const clang::ParmVarDecl& parameter);
  Value arguments_of_main(const Value& count);
  void call_hooks(std::span<const clang::FunctionDecl* const> hooks);

  // obligations.cc
  Annotations& notes() const { return modular_->annotations; }
  Predicates& predicates() const { return modular_->predicates; }
  ir::Phrase phrase(const Expr& node) const;
  std::vector<ir::Claim> known_of(const Expr& node);
  Given given(const Value& value, QualType type, const Expr* source, const std::string& name);
  void require(const std::vector<Meaning>& meanings, const Given& subject,
               llvm::function_ref<void()> repair = nullptr);
  void require(ir::Obligation obligation, const Value& holds, const std::vector<Operand>& shown,
               llvm::function_ref<void()> repair);
  /// Its condition. If that may be weaker than the predicate, no later failure of the run is certain.
  Value granted(const Assumption& assumption);
  /// Before it is required: if that rests on an alias that is not expanded, a failure is not certain.
  void allow_for_recursion(const Meaning& meaning);
  /// It assumes their facts.
  std::vector<Meaning> meanings(const Refinements& refinements, const Surroundings& where);
  void take_for_granted(const Refinements& refinements, const Surroundings& where);
  std::vector<Operand> own_parameters();
  void assume_contract(const clang::FunctionDecl& function);
  void assume_apart(const Operand& one, const Operand& other);
  void begin_contract();
  void check_result(const Expr* result);
  Value invoke_modular(const clang::FunctionDecl& callee, const Call& call);
  Value call_by_contract(const clang::FunctionDecl& callee, const Call& call);

  Value call_summary(const clang::FunctionDecl& callee, const Call& call);

  // result_witness.cc
  Value has_witness(const Refinements& refinements, Surroundings where);

  // passed_pointers.cc
  void require_usable(const Argument& pointer, QualType target);
  Value release(const clang::FunctionDecl& callee, Call call);
  bool promises_extent(const Place& holder);
  void watch_extent(const Place& holder, const ir::Phrase& name);
  void check_dangling();

  // refined_places.cc
  std::string prefix_of(const clang::MemberExpr& access) const;
  decltype(Surroundings::names) locals(std::function<Value(const Value&)> hold = nullptr);
  Refinements refinements_of(const Place& place);
  Surroundings around(const Place& place, const ir::Phrase& name);
  std::vector<Meaning> duties(const Place& place, const Surroundings& own);
  void trust(const Place& place);
  void require_of(const Place& place, const std::vector<Meaning>& all, const Given& subject);
  void add_naming(const Place& target, std::vector<Said>& at_stake);
  Value assign_modular(Place target, Value value, bool used, const Expr& left, const Expr* right);
  void note_pointer(const Place& target, const Expr* source);
  void each_part(const Place& place, const std::string& name, const Expr* initialiser,
                 const PartVisitor& visit);
  void each_element(const Place& array, const std::string& name, const clang::InitListExpr* list,
                    const PartVisitor& visit);
  void check_initial(const Place& place, const std::string& name, const Expr* initialiser);
  Place held(Place place, llvm::function_ref<Value(const Value&)> hold);
  void check_parts(const Place& place, const std::string& name);
  void declare_modular(const clang::VarDecl& variable, ObjectId object);

  // named_places.cc
  static bool is_in_union(const Place& place);
  /// The refinements of what a place is part of, and the unstable ones beside it that read it.
  std::vector<Said> enclosing(const Place& place);
  Said said_of(const Refinement& refinement, Place place, const std::string& name);
  Said any_instance(const Refinement& refinement);
  bool may_change(const Footprint& read, const Place* target) const;
  /// The refinements of other objects that may read a place.
  std::vector<Said> naming(const Place* target, Scope scope);
  /// After the `change`, they have to hold if they did before it; the first so many in any case.
  void preserve(const std::vector<Said>& predicates_at_stake, std::size_t unconditional,
                llvm::function_ref<void()> change);

  // initialisation.cc
  std::size_t initialisation(std::span<const clang::Stmt* const> statements);
  bool is_put_off(const Refinement& refinement);
  bool is_untouched(const clang::MemberExpr& access) const;
  Filling filling_after_wipe(const clang::CallExpr& wipe) const;
  Filling filling_from(const clang::Stmt* statement);
  std::vector<const clang::MemberExpr*> writes_of(const Filling& filling,
                                                  std::span<const clang::Stmt* const> statements) const;
  void draw_filling(std::span<const clang::Stmt* const> statements,
                    std::span<const clang::MemberExpr* const> writes);

  // watches.cc
  Value add_ghost(Type type);
  void watch(Place place, const std::string& name);
  void watch_address(const Place& target, const Expr& node);
  /// Watches what a pointer leads to, if the type that it is given `to` drops a refinement.
  void check_gain(const Value& pointer, const Expr& source, QualType before, QualType after, bool lasts);
  Value any_element(const Value& pointer, QualType type);
  void leave_undecided(const std::string& feature);
  void check_by_type(const Call& call);
  /// If the new pointer `lasts`, what it gains has to stay true.
  void hand_over(const Value& pointer, const Expr& source, QualType to, bool lasts = false);
  Value cast_modular(const clang::CastExpr& node, const Value& value);
  void before_call(const clang::FunctionDecl& callee, const Call& call);
  void after_call(const clang::FunctionDecl& callee, const Call& call);

  Linker& linker_;
  Layout& layout_;
  const clang::ASTContext* file_;
  const Modular* modular_;
  bool sets_up_statics_;
  const clang::FunctionDecl* definition_ = nullptr;
  unsigned expression_depth_ = 0;
  unsigned statement_depth_ = 0;

  std::map<const clang::VarDecl*, ObjectId> locals_;
  std::set<const clang::VarDecl*> mentioned_;
  std::set<const clang::VarDecl*> changed_;  // After their declaration, as far as the text tells.
  std::vector<Operand> on_entry_;            // The parameters.
  std::vector<Name> scope_;
  std::map<const Expr*, Value> evaluated_;  // Lengths of arrays, and the left side of `a ?: b`.
  std::map<const clang::Stmt*, Point> labels_;
  std::vector<std::pair<Point, const clang::Stmt*>> jumps_;
  std::vector<std::pair<Point, NodeId>>
      exits_;  // Each `break` and `continue`, with the blocks that it leaves.
  bool has_labels_ = false;
  ir::Faults demanded_ = 0;
  std::set<const Expr*> required_;   // The calls without whose truth a predicate is false.
  std::set<const Expr*> witnessed_;  // The quantifiers for which one value is enough.
  std::set<const clang::Stmt*> tested_for_sign_;
  std::set<const clang::Stmt*> enum_conversions_;
  bool is_evaluated_again_ = false;  // In a loop, or after a label.
  Exit break_;
  Exit continue_;
  std::vector<unsigned> blocks_{0};  // The open ones, by number.
  unsigned block_count_ = 1;
  std::set<const clang::VarDecl*> addressed_;
  std::set<const clang::Decl*> addressed_fields_;
  std::vector<Dangling> dangling_;
  std::optional<Filling> filling_;
  std::optional<Filling> goes_on_inside_;  // The `if` that tests a new struct for null.
  Value variadic_arguments_;
  std::vector<IndirectCall> indirect_calls_;

  // The first function grows at two places: where it declares, and where it initialises.
  NodeId declared_ = ir::Function::kEntry;
  NodeId initialisers_ = 0;
  NodeId run_ = 0;
};

}  // namespace hone::c::front
