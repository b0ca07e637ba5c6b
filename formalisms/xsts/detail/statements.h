#pragma once

#include <vector>

#include "hone/formalisms/theta/detail/elaborator.h"
#include "hone/formalisms/xsts/detail/flow.h"

namespace hone::detail::xsts {

/// Parses and lowers statements. Their local variables are added to `variables`.
class StatementReader {
 public:
  StatementReader(Context& ctx, Parser& parser, theta::Elaborator& elaborator,
                  std::vector<Variable>& variables)
      : ctx_(&ctx), parser_(&parser), elaborator_(&elaborator), variables_(&variables) {}

  /// One statement, with a scope of its own.
  Flow read();

 private:
  Flow read_in_scope();
  Flow read_compound();
  Flow read_block();
  Flow read_choice();
  Flow read_if();
  Flow read_for(const Token& keyword);
  Flow counting_loop(const Token& keyword, Term counter, Term from, Term to, Flow body);
  Stmt read_simple();
  Stmt read_local();
  Stmt read_assignment();
  Term read_target();
  Term read_term(Sort sort) { return elaborator_->term(parser_->parse(theta::kExpression), sort); }

  Context* ctx_;
  Parser* parser_;
  theta::Elaborator* elaborator_;
  std::vector<Variable>* variables_;
  TermSet written_;
  std::uint32_t depth_ = 0;
};

}  // namespace hone::detail::xsts
