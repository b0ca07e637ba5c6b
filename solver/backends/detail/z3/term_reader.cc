#include "hone/solver/backends/detail/z3/term_reader.h"

#include <algorithm>
#include <vector>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/detail/z3/model_reader.h"

namespace hone::detail::z3 {
namespace {

Term read_application(Context& ctx, Z3_context z3, Z3_ast ast, std::vector<Term> a) {
  const auto make = [&](Op op) { return ctx.make(op, a); };
  const auto swapped = [&](Op op) {
    std::ranges::reverse(a);
    return make(op);
  };
  switch (kind_of(z3, ast)) {
    case Z3_OP_TRUE:
    case Z3_OP_AND: return ctx.all(a);
    case Z3_OP_FALSE:
    case Z3_OP_OR: return ctx.any(a);
    case Z3_OP_NOT: return ctx.negate(a[0]);
    case Z3_OP_IMPLIES: return ctx.implies(a[0], a[1]);
    case Z3_OP_XOR: return make(Op::Xor);
    case Z3_OP_ITE: return make(Op::Ite);
    case Z3_OP_IFF:
    case Z3_OP_EQ: return make(Op::Eq);
    case Z3_OP_LE: return make(Op::Le);
    case Z3_OP_LT: return make(Op::Lt);
    case Z3_OP_GE: return swapped(Op::Le);
    case Z3_OP_GT: return swapped(Op::Lt);
    case Z3_OP_ADD: return make(Op::Add);
    case Z3_OP_SUB: return make(Op::Sub);
    case Z3_OP_UMINUS: return make(Op::Neg);
    case Z3_OP_MUL: return make(Op::Mul);
    case Z3_OP_IDIV: return make(Op::IntDiv);
    case Z3_OP_MOD: return make(Op::Mod);
    case Z3_OP_DIV: return make(Op::RealDiv);
    case Z3_OP_TO_REAL: return make(Op::ToReal);
    case Z3_OP_TO_INT: return make(Op::ToInt);
    case Z3_OP_ANUM: {
      const bool whole = Z3_get_sort_kind(z3, Z3_get_sort(z3, ast)) == Z3_INT_SORT;
      return ctx.constant(whole ? Sort::integer() : Sort::real(), read_numeral(z3, ast));
    }
    default: throw Unsupported("a foreign symbol in a formula from Z3");
  }
}

}  // namespace

Term read_term(Library& library, Z3_ast formula, std::span<const Term> vocabulary) {
  absl::flat_hash_map<Z3_ast, Term> results;
  for (const Term variable : vocabulary) results.emplace(library.translate(variable), variable);
  for (std::vector<Z3_ast> open{formula}; !open.empty();) {
    Z3_ast ast = open.back();
    if (results.contains(ast)) {
      open.pop_back();
      continue;
    }
    if (!Z3_is_app(library.z3, ast)) throw Unsupported("a quantifier in a formula from Z3");
    std::vector<Term> arguments;
    for (Z3_ast argument : arguments_of(library.z3, ast)) {
      if (const auto known = results.find(argument); known != results.end()) {
        arguments.push_back(known->second);
      } else {
        open.push_back(argument);
      }
    }
    if (open.back() != ast) continue;
    try {
      results.emplace(ast, read_application(library.ctx, library.z3, ast, std::move(arguments)));
    } catch (const SortError& error) {
      throw Unsupported(error.what());
    }
  }
  return results.at(formula);
}

}  // namespace hone::detail::z3
