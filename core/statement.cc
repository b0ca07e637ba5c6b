#include "hone/core/statement.h"

#include <algorithm>
#include <stdexcept>

#include <absl/strings/str_cat.h>

namespace hone {

Stmt::Stmt(Node node) {
  const auto contain = [&](const Stmt& part, const Number& times = 1) {
    node.nesting = std::max(node.nesting, part.node_->nesting + 1);
    const Number size = times * static_cast<std::int64_t>(part.node_->unrolled_size);
    node.unrolled_size += std::min(size, Number(kMaxUnrolledSize)).to_int64().value_or(0);
  };
  std::visit(Overloaded{[&](const Sequence& sequence) { std::ranges::for_each(sequence.parts, contain); },
                        [&](const Choice& choice) { std::ranges::for_each(choice.branches, contain); },
                        [&](const If& branch) {
                          contain(branch.then);
                          contain(branch.otherwise);
                        },
                        [&](const Loop& loop) {
                          contain(loop.body, std::max(Number(loop.to) - loop.from, Number(0)));
                        },
                        [&](const While& loop) { contain(loop.body); }, [](const auto& /*leaf*/) {}},
             node.content);
  if (node.nesting > kMaxNesting)
    throw std::length_error(absl::StrCat("statements nest at most ", kMaxNesting, " deep"));
  if (node.unrolled_size > kMaxUnrolledSize) {
    throw std::length_error(absl::StrCat("a statement unrolls to at most ", kMaxUnrolledSize, " steps"));
  }
  node_ = std::make_shared<const Node>(std::move(node));
}

Stmt::Stmt() : Stmt(Node{Sequence{}}) {}
Stmt::Stmt(Relation relation) : Stmt(Node{std::move(relation)}) {}
Stmt Stmt::assign(Term variable, Term value) { return Stmt(Node{Assign{variable, value}}); }
Stmt Stmt::assume(Term condition) { return Stmt(Node{Assume{condition}}); }
Stmt Stmt::havoc(Term variable) { return Stmt(Node{Havoc{variable}}); }

Stmt Stmt::sequence(std::vector<Stmt> parts) {
  return parts.size() == 1 ? parts[0] : Stmt(Node{Sequence{std::move(parts)}});
}

Stmt Stmt::choice(std::vector<Stmt> branches) { return Stmt(Node{Choice{std::move(branches)}}); }

Stmt Stmt::branch(Term condition, Stmt then, Stmt otherwise) {
  return Stmt(Node{If{condition, std::move(then), std::move(otherwise)}});
}

Stmt Stmt::loop(Term counter, std::int64_t from, std::int64_t to, Stmt body) {
  return Stmt(Node{Loop{counter, from, to, std::move(body)}});
}

Stmt Stmt::loop_while(Term condition, Stmt body) { return Stmt(Node{While{condition, std::move(body)}}); }

}  // namespace hone
