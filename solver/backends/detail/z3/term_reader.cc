#include "hone/solver/backends/detail/z3/term_reader.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "hone/core/datatypes.h"
#include "hone/core/diagnostics.h"
#include "hone/solver/backends/detail/z3/model_reader.h"

namespace hone::detail::z3 {
namespace {

struct Counterpart {
  Z3_decl_kind kind;
  Op op;
  bool swapped = false;
};

// Z3 uses the `_I` forms where it knows that the divisor is not zero, or means SMT-LIB's result there.
constexpr auto kCounterparts = std::to_array<Counterpart>({
    // clang-format off
    {Z3_OP_XOR, Op::Xor}, {Z3_OP_ITE, Op::Ite}, {Z3_OP_IFF, Op::Eq}, {Z3_OP_EQ, Op::Eq},
    {Z3_OP_LE, Op::Le}, {Z3_OP_LT, Op::Lt}, {Z3_OP_GE, Op::Le, true}, {Z3_OP_GT, Op::Lt, true},
    {Z3_OP_ADD, Op::Add}, {Z3_OP_SUB, Op::Sub}, {Z3_OP_UMINUS, Op::Neg}, {Z3_OP_MUL, Op::Mul},
    {Z3_OP_IDIV, Op::IntDiv}, {Z3_OP_MOD, Op::Mod}, {Z3_OP_DIV, Op::RealDiv},
    {Z3_OP_TO_REAL, Op::ToReal}, {Z3_OP_TO_INT, Op::ToInt}, {Z3_OP_SELECT, Op::Select}, {Z3_OP_STORE, Op::Store},
    {Z3_OP_BNOT, Op::BvNot}, {Z3_OP_BAND, Op::BvAnd}, {Z3_OP_BOR, Op::BvOr}, {Z3_OP_BXOR, Op::BvXor},
    {Z3_OP_BNEG, Op::BvNeg}, {Z3_OP_BADD, Op::BvAdd}, {Z3_OP_BSUB, Op::BvSub}, {Z3_OP_BMUL, Op::BvMul},
    {Z3_OP_BUDIV, Op::BvUdiv}, {Z3_OP_BUREM, Op::BvUrem}, {Z3_OP_BUDIV_I, Op::BvUdiv}, {Z3_OP_BUREM_I, Op::BvUrem},
    {Z3_OP_BSDIV, Op::BvSdiv}, {Z3_OP_BSREM, Op::BvSrem}, {Z3_OP_BSDIV_I, Op::BvSdiv}, {Z3_OP_BSREM_I, Op::BvSrem},
    {Z3_OP_BSMOD, Op::BvSmod}, {Z3_OP_BSMOD_I, Op::BvSmod},
    {Z3_OP_BSHL, Op::BvShl}, {Z3_OP_BLSHR, Op::BvLshr}, {Z3_OP_BASHR, Op::BvAshr},
    {Z3_OP_ULEQ, Op::BvUle}, {Z3_OP_ULT, Op::BvUlt}, {Z3_OP_UGEQ, Op::BvUle, true}, {Z3_OP_UGT, Op::BvUlt, true},
    {Z3_OP_SLEQ, Op::BvSle}, {Z3_OP_SLT, Op::BvSlt}, {Z3_OP_SGEQ, Op::BvSle, true}, {Z3_OP_SGT, Op::BvSlt, true},
    {Z3_OP_CONCAT, Op::Concat}, {Z3_OP_EXTRACT, Op::Extract}, {Z3_OP_ZERO_EXT, Op::ZeroExtend},
    {Z3_OP_SIGN_EXT, Op::SignExtend}, {Z3_OP_BV2INT, Op::BvToNat}, {Z3_OP_INT2BV, Op::IntToBv},
    // clang-format on
});

class TermReader {
 public:
  TermReader(Library& library, std::span<const Term> vocabulary)
      : library_(library), ctx_(library.ctx), z3_(library.z3) {
    for (const Term variable : vocabulary) results_.emplace(library.translate(variable), variable);
  }

  Term read(Z3_ast formula) {
    for (std::vector<Z3_ast> open{formula}; !open.empty();) {
      Z3_ast ast = open.back();
      if (results_.contains(ast)) {
        open.pop_back();
        continue;
      }
      std::vector<Term> arguments;
      for (Z3_ast part : Z3_is_app(z3_, ast) ? arguments_of(z3_, ast) : opened(ast)) {
        if (const auto known = results_.find(part); known != results_.end()) {
          arguments.push_back(known->second);
        } else {
          open.push_back(part);
        }
      }
      if (open.back() == ast) results_.emplace(ast, build(ast, std::move(arguments)));
    }
    return results_.at(formula);
  }

 private:
  /// A constant for each variable of a quantifier, then its body over these.
  std::vector<Z3_ast> opened(Z3_ast quantifier) {
    if (Z3_get_ast_kind(z3_, quantifier) != Z3_QUANTIFIER_AST || Z3_is_lambda(z3_, quantifier))
      throw Unsupported("a lambda or a loose variable in a formula from Z3");
    std::vector<Ast>& parts = opened_[quantifier];
    if (parts.empty()) {
      const unsigned count = Z3_get_quantifier_num_bound(z3_, quantifier);
      for (unsigned i = 0; i < count; ++i) {
        const Sort sort = library_.builder.core_sort(Z3_get_quantifier_bound_sort(z3_, quantifier, i));
        const Term bound = ctx_.bound_variable("q" + std::to_string(++bound_count_), sort);
        results_.emplace(parts.emplace_back(library_.translate(bound)), bound);
      }
      const std::vector<Z3_ast> by_index(parts.rbegin(), parts.rend());
      parts.emplace_back(
          z3_, Z3_substitute_vars(z3_, Z3_get_quantifier_body(z3_, quantifier), count, by_index.data()));
    }
    return {parts.begin(), parts.end()};
  }

  Sort sort_of(Z3_ast ast) const { return library_.builder.core_sort(Z3_get_sort(z3_, ast)); }
  Term construction(Sort sort, Z3_func_decl constructor, std::span<const Term> fields) {
    const int index = Z3_get_symbol_int(z3_, Z3_get_decl_name(z3_, constructor));
    return sort.is_enum() ? ctx_.constant(sort, index) : ctx_.construct(sort, index, fields);
  }
  Term test(Term operand, Z3_func_decl constructor) {
    if (ctx_.sort(operand).is_enum())
      return ctx_.eq(operand, construction(ctx_.sort(operand), constructor, {}));
    return test_of(ctx_, operand, Z3_get_symbol_int(z3_, Z3_get_decl_name(z3_, constructor)));
  }
  Term field(Term operand, Z3_func_decl selector) {
    const std::string name = Z3_get_symbol_string(z3_, Z3_get_decl_name(z3_, selector));
    return field_of(ctx_, operand, std::stoul(name), std::stoul(name.substr(name.find(' '))));
  }
  std::uint32_t index(Z3_ast ast, unsigned i) const {
    return static_cast<std::uint32_t>(Z3_get_decl_int_parameter(z3_, function_of(z3_, ast), i));
  }

  Term build(Z3_ast ast, std::vector<Term> a) {
    if (!Z3_is_app(z3_, ast))
      return ctx_.make(Z3_is_quantifier_forall(z3_, ast) ? Op::Forall : Op::Exists, a);
    switch (kind_of(z3_, ast)) {
      case Z3_OP_TRUE:
      case Z3_OP_AND: return ctx_.all(a);
      case Z3_OP_FALSE:
      case Z3_OP_OR: return ctx_.any(a);
      case Z3_OP_NOT: return ctx_.negate(a[0]);
      case Z3_OP_IMPLIES: return ctx_.implies(a[0], a[1]);
      case Z3_OP_ANUM:
      case Z3_OP_BNUM: return ctx_.constant(sort_of(ast), read_numeral(z3_, ast));
      case Z3_OP_CONST_ARRAY: return ctx_.constant_array(sort_of(ast), a[0]);
      case Z3_OP_DT_CONSTRUCTOR: return construction(sort_of(ast), function_of(z3_, ast), a);
      case Z3_OP_DT_ACCESSOR: return field(a[0], function_of(z3_, ast));
      case Z3_OP_DT_IS:
      case Z3_OP_DT_RECOGNISER:
        return test(a[0], Z3_get_decl_func_decl_parameter(z3_, function_of(z3_, ast), 0));
      default: return from_table(ast, std::move(a));
    }
  }

  Term from_table(Z3_ast ast, std::vector<Term> a) {
    const auto* row = std::ranges::find(kCounterparts, kind_of(z3_, ast), &Counterpart::kind);
    if (row == kCounterparts.end()) {
      const std::string name = Z3_get_symbol_string(z3_, Z3_get_decl_name(z3_, function_of(z3_, ast)));
      if (name != "bit2bool") throw Unsupported("the symbol '" + name + "' in a formula from Z3");
      return ctx_.eq(ctx_.make(Op::Extract, a, {index(ast, 0), index(ast, 0)}), ctx_.bit_vector(1, 1));
    }
    if (row->swapped) std::ranges::reverse(a);
    const OperatorInfo& wanted = info(row->op);
    if (wanted.arity == 2 || a.size() < std::min<std::size_t>(wanted.arity, 2)) {
      // Z3 takes any number of arguments for what associates.
      Term result = a.at(0);
      for (const Term next : std::span(a).subspan(1)) result = ctx_.make(row->op, {result, next});
      return result;
    }
    return ctx_.make(
        row->op, a, {wanted.index_count > 0 ? index(ast, 0) : 0, wanted.index_count > 1 ? index(ast, 1) : 0});
  }

  Library& library_;
  Context& ctx_;
  Z3_context z3_;
  absl::flat_hash_map<Z3_ast, Term> results_;
  absl::flat_hash_map<Z3_ast, std::vector<Ast>> opened_;
  std::size_t bound_count_ = 0;
};

}  // namespace

Term read_term(Library& library, Z3_ast formula, std::span<const Term> vocabulary) {
  try {
    return TermReader(library, vocabulary).read(formula);
  } catch (const SortError& error) {
    throw Unsupported(error.what());
  }
}

}  // namespace hone::detail::z3
