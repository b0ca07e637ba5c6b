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
ir::Unit translate(const Task& task, const std::vector<clang::ASTContext*>& files);

/// Translates all functions, with their contracts. Throws `Failure`.
void translate_contracts(const Task& task, const std::vector<Reading>& files, const ir::ParsePredicate& parse,
                         Outcome& outcome);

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
  };
  /// A value that has to meet a refinement.
  struct Given {
    Operand operand;
    const Expr* source = nullptr;
    std::optional<ir::Where> where = {};
    std::string known = {};
  };
  using PartVisitor =
      llvm::function_ref<void(const Place&, const std::string& name, const Expr* initialiser)>;
  struct Name {
    const clang::VarDecl* variable;
    std::optional<ObjectId> object;
    bool operator==(const Name&) const = default;
  };
  /// A label, or a jump to one, and the variables in scope there.
  struct Point {
    NodeId node;
    std::vector<Name> scope;
    ir::Where where;
  };
  struct IndirectCall {
    Call call;
    Value callee;
    Value result;  ///< Where it goes; null if it is not used.
    NodeId untested;
    NodeId after;
    ir::Where where;
    std::size_t tried = 0;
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
  bool is_start() const { return sets_up_statics_; }
  static Value nothing() { return integer(0, kInt); }
  Value unsupported(const std::string& feature);
  Value unsupported(const std::string& feature, const clang::Stmt& node);

  // statements.cc
  void statement(const clang::Stmt* node);
  void test(const Expr* condition, clang::SourceLocation keyword, NodeId then, NodeId otherwise);
  void if_statement(const clang::IfStmt& node);
  void loop(const clang::Stmt& node, const Expr* condition, const clang::Stmt* body, const Expr* step);
  void switch_statement(const clang::SwitchStmt& node);
  void return_statement(const Expr* result);
  void label(const clang::Stmt& node);
  void go_to(const clang::Stmt* target);
  void join_jumps();
  Value statement_expression(const clang::StmtExpr& node, bool used);
  void declaration(const clang::Decl& decl);
  ObjectId local(const clang::VarDecl& variable);
  std::vector<ObjectId> visible() const;

  // expressions.cc
  Value value(const Expr* node) { return evaluate(node, true); }
  void effect(const Expr* node) { discard(evaluate(node, false)); }
  Value condition(const Expr* node);
  Value evaluate(const Expr* node, bool used);
  Value dispatch(const Expr& node, bool used);
  Value folded(const Expr& node);
  Value size_or_alignment(const clang::UnaryExprOrTypeTraitExpr& node);
  Value unary_operator(const clang::UnaryOperator& node, bool used);
  Value binary_operator(const clang::BinaryOperator& node, bool used);
  Value logical(const clang::BinaryOperator& node, bool used);
  Value conditional(const clang::AbstractConditionalOperator& node, bool used);
  std::pair<Value, Value> operands(const Expr* left, const Expr* right);
  Value arithmetic(clang::BinaryOperatorKind op, const Argument& left, const Argument& right);
  Value assignment(const clang::BinaryOperator& node, bool used);
  Value increment(const clang::UnaryOperator& node, bool used);
  Value assign(Place target, Value value, bool used);

  // pointers.cc
  /// Unless it is `accessed`, only its address is wanted, and a subscript may be one past the end.
  Place place(const Expr* node, bool accessed = true);
  Value variable(const clang::DeclRefExpr& node);
  Place element(const clang::ArraySubscriptExpr& node, bool accessed);
  Place member(const Value& record, const clang::FieldDecl& field);
  Value read(const Place& source);
  void write(const Place& target, const Value& value);
  Value conversion(const clang::CastExpr& node, bool used);
  Value converted(const Value& value, QualType from, QualType to);
  Value viewed(const Value& pointer, QualType target);
  Value advance(const Value& pointer, QualType target, const Value& count, bool backwards = false);
  Value distance(const Value& left, const Value& right, QualType target);
  const Expr* pointer_in_integer(const Expr* node) const;
  Value integer_as_pointer(const clang::CastExpr& node);
  Value on_pointers_in_integers(const clang::BinaryOperator& node);
  void evaluate_lengths(QualType type);
  Value size_of(QualType type);

  // aggregates.cc
  Value scratch(QualType type);
  void declare(ObjectId object, QualType type, const Expr* initialiser);
  void initialise(const Place& target, const Expr* initialiser);
  void initialise_array(const Place& target, const clang::InitListExpr& list);
  void initialise_string(const Value& pointer, QualType type, const clang::StringLiteral& literal);
  Value compound_literal(const clang::CompoundLiteralExpr& node);
  /// Calls `visit` with the addresses of each scalar in `count` objects that lie at each of `bases`.
  using Visit = llvm::function_ref<void(std::span<const Value>, Type)>;
  void each_scalar(std::vector<Value> bases, QualType type, const Value& count, Visit visit);
  void each_scalar_of_one(const std::vector<Value>& bases, QualType type, Visit visit);
  void copy(const Value& target, const Value& source, QualType type, const Value& count);
  void copy(const Value& target, const Value& source, QualType type);
  Value pin_whole(const Value& value, QualType type);
  Value whole_elements(const Argument& pointer, const Value& bytes);
  Value as_bytes(const Argument& pointer);
  Value copy_memory(const Call& call, bool may_overlap);
  Value set_memory(const Call& call);

  // calls.cc
  Value call(const clang::CallExpr& node, bool used);
  Call arguments(const clang::CallExpr& node, bool used, bool only_effects, Value* callee);
  bool accepts(const clang::FunctionDecl& callee, const Call& call, bool exactly) const;
  Value invoke(const clang::FunctionDecl& callee, const Call& call);
  Value invoke_plainly(const clang::FunctionDecl& callee, const Call& call);
  static bool is_read_only(const clang::FunctionDecl& callee, unsigned index);
  Value call_defined(const clang::FunctionDecl& callee, const Call& call);
  Value call_external(const clang::FunctionDecl& callee, const Call& call);
  Value any_result(const clang::FunctionDecl& callee, QualType type);

  // library.cc; each gives null for a function that it has no model of
  static bool ignores_arguments(llvm::StringRef name);
  static bool needs_model(const clang::FunctionDecl& callee);
  Value model(const clang::FunctionDecl& callee, const Call& call);
  Value verification_model(llvm::StringRef name, const clang::FunctionDecl& callee, const Call& call);
  Value output_model(const clang::FunctionDecl& callee, const Call& call);
  Value memory_model(llvm::StringRef name, const Call& call);
  Value string_model(llvm::StringRef name, const Call& call);
  Value comparison_model(const Call& call, bool ends_at_zero);
  void fail_assertion(const std::string& text);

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

  // refined_places.cc
  std::string prefix_of(const clang::MemberExpr& access) const;
  decltype(Surroundings::names) locals(std::function<Value(const Value&)> hold = nullptr);
  Refinements refinements_of(const Place& place);
  Surroundings around(const Place& place, const ir::Phrase& name);
  std::vector<Meaning> duties(const Place& place, const Surroundings& own);
  void trust(const Place& place);
  void require_of(const Place& place, const std::vector<Meaning>& all, const Given& subject);
  Value assign_modular(Place target, Value value, bool used, const Expr& left, const Expr* right);
  void note_pointer(const Place& target, const Expr* source);
  void each_part(const Place& place, const std::string& name, const Expr* initialiser,
                 const PartVisitor& visit);
  void each_element(const Place& array, const std::string& name, const clang::InitListExpr* list,
                    const PartVisitor& visit);
  void check_initial(const Place& place, const std::string& name, const Expr* initialiser);
  void declare_modular(const clang::VarDecl& variable, ObjectId object);

  // watches.cc
  Value add_ghost(Type type);
  void watch(Place place, const std::string& name);
  Value address_modular(const Expr& node);
  /// Watches what a pointer leads to, if the type that it is given `to` drops a refinement.
  void check_gain(const Value& pointer, const Expr& source, QualType before, QualType after);
  void check_by_type(const Call& call);
  void hand_over(const Value& pointer, const Expr& source, QualType to);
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
  NodeId break_ = 0;
  NodeId continue_ = 0;
  std::vector<IndirectCall> indirect_calls_;

  // The first function grows at two places: where it declares, and where it initialises.
  NodeId declared_ = ir::Function::kEntry;
  NodeId initialisers_ = 0;
  NodeId run_ = 0;
};

}  // namespace hone::c::front
