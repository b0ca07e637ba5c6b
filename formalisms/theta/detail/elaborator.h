#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/theta/detail/language.h"

namespace hone::detail::theta {

/// `name : type`.
struct Declaration {
  Token name;
  const Syntax* type;
};

Declaration parse_declaration(Parser& parser);
/// `(name : type, ...)`, which may be empty or absent.
std::vector<Declaration> parse_parameters(Parser& parser);

/// Resolves the names in expressions and types, checks them, and gives their terms and sorts.
class Elaborator {
 public:
  /// Gives the value of a term in the next state; the token is the prime.
  using NextState = std::function<Term(Term, const Token&)>;

  Elaborator(Context& ctx, const Language& language) : ctx_(&ctx), language_(&language), terms_(ctx) {}

  void open_scope() { names_.open(); }
  void close_scope() { names_.close(); }
  void declare(const Token& name, Term meaning);
  /// Adds a variable that no text can name to a model.
  Term add_temporary(std::vector<Variable>& model, std::string_view name, Sort sort, Position origin);
  /// Declares a variable and adds it to a model, where it is renamed if another has its name.
  Term declare_variable(std::vector<Variable>& model, const Declaration& declaration,
                        Variable::Role role = Variable::Role::Data);
  /// Adds the variables that stand for the results of division by zero and its like. Call it last.
  void add_unspecified(std::vector<Variable>& model) const;
  void declare_enumeration(const Token& name, std::span<const Token> literals);
  bool is_literal(std::string_view name) const { return literals_.contains(name); }

  Term resolve(const Token& name) const { return resolve(name, std::nullopt); }
  Sort type(const Syntax& syntax) { return type(syntax, 0); }
  /// Without `next_state`, a prime is unsupported.
  Term term(const Syntax& syntax, Sort sort, const NextState& next_state = {});
  Term formula(const Syntax& syntax) { return term(syntax, Sort::boolean()); }
  std::string type_name(Sort sort) const { return language_->type_name(sort); }

 private:
  /// An expression whose operands are being elaborated.
  struct Frame {
    const Syntax* syntax;
    std::optional<Sort> hint;  ///< The sort that the context wants; it tells literals of one name apart.
    std::vector<const Syntax*> operands = {};
    std::vector<Sort> types = {};
    std::vector<Term> values = {};
    std::size_t next = 0;
    bool swapped = false;
  };

  Construct::Shape shape(const Syntax& syntax) const { return language_->construct(syntax).shape; }
  Sort type(const Syntax& syntax, std::uint32_t depth);
  Term resolve(const Token& name, std::optional<Sort> hint) const;
  Frame enter(const Syntax& syntax, std::optional<Sort> hint);
  bool is_bare_literal(const Syntax* syntax) const;
  std::optional<Sort> hint_for_next(const Frame& frame) const;
  Term finish(Frame& frame, const NextState& next_state);
  InputError mismatch(const Frame& frame) const;

  Context* ctx_;
  const Language* language_;
  TermFactory terms_;
  Scopes<Term> names_;
  UniqueNames variable_names_;
  NameMap<Sort> enumerations_;
  NameMap<std::vector<Term>> literals_;  // By their bare and their qualified names.
  std::deque<std::string> qualified_names_;
};

}  // namespace hone::detail::theta
