#pragma once

#include "hone/formalisms/tchecker/detail/expressions.h"

namespace hone::detail::tchecker {

/// Reads and lowers the value of one `do` attribute.
class Statements {
 public:
  static constexpr std::size_t kMaxNesting = 200;

  Statements(Context& ctx, const TimedNetwork& network, Variables& variables, Expressions& expressions,
             Parser& parser)
      : ctx_(&ctx),
        network_(&network),
        variables_(&variables),
        expressions_(&expressions),
        parser_(&parser),
        arithmetic_(ctx) {}

  Stmt block();

 private:
  using Parts = std::vector<Stmt>;

  void add_statement(Parts& parts);
  void add_branch(Parts& parts);
  void add_loop(Parts& parts);
  void add_local(Parts& parts);
  void add_assignment(Parts& parts);
  void add_store(Parts& parts, const Place& target, const Integer& value);
  void add_checks(Parts& parts);
  const Syntax& expression() { return parser_->parse(kExpression); }

  Context* ctx_;
  const TimedNetwork* network_;
  Variables* variables_;
  Expressions* expressions_;
  Parser* parser_;
  Arithmetic arithmetic_;
  std::size_t nesting_ = 0;
};

}  // namespace hone::detail::tchecker
