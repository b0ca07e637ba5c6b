#include "hone/solver/backends/detail/z3/model_reader.h"

#include <algorithm>
#include <ranges>

#include "hone/core/diagnostics.h"

namespace hone::detail::z3 {
namespace {

[[noreturn]] void refuse_array() {
  throw Unsupported("an array that is not constant but for finitely many places");
}

Value index_outside(const std::vector<Value>& taken, Sort sort) {
  Value index = 0;
  while (std::ranges::find(taken, index) != taken.end()) index = index.number() + 1;
  if (!index.has_sort(sort)) refuse_array();
  return index;
}

}  // namespace

Number read_numeral(Z3_context z3, Z3_ast numeral) {
  if (std::int64_t small = 0; Z3_get_numeral_int64(z3, numeral, &small)) return small;
  const auto number = Number::parse(Z3_get_numeral_string(z3, numeral));
  if (!number) throw Unsupported("a value that is not a rational number");
  return *number;
}

ModelReader::ModelReader(Library& library, Model model)
    : library_(library), z3_(library.z3), model_(std::move(model)) {}

std::optional<Value> ModelReader::variable_value(Term variable) {
  const Ast value(z3_,
                  Z3_model_get_const_interp(z3_, model_, function_of(z3_, library_.translate(variable))));
  if (value == nullptr) return std::nullopt;
  return read(value, library_.ctx.sort(variable));
}

Value ModelReader::evaluate(Term term) { return read(library_.translate(term), library_.ctx.sort(term)); }

Value ModelReader::read(Z3_ast ast, Sort sort) {
  if (auto value = read_literal(ast, sort)) return *std::move(value);
  if (auto value = read_literal(evaluated(z3_, model_, ast), sort)) return *std::move(value);
  throw Unsupported(sort.is_real() ? "an irrational number"
                                   : "a value of " + sort.to_string() + " that Z3 leaves symbolic");
}

std::optional<Value> ModelReader::read_literal(Z3_ast ast, Sort sort) {
  if (sort.is_array()) return read_stores(ast, sort);
  switch (kind_of(z3_, ast)) {
    case Z3_OP_TRUE: return Value::boolean(true);
    case Z3_OP_FALSE: return Value::boolean(false);
    case Z3_OP_ANUM:
    case Z3_OP_BNUM: return read_numeral(z3_, ast);
    case Z3_OP_DT_CONSTRUCTOR: {
      const int index = Z3_get_symbol_int(z3_, Z3_get_decl_name(z3_, function_of(z3_, ast)));
      if (sort.is_enum()) return index;
      std::vector<Value> fields;
      for (Z3_ast field : arguments_of(z3_, ast))
        fields.push_back(read(field, sort.constructors()[index].selectors[fields.size()].sort));
      return Value::constructed(index, std::move(fields));
    }
    case Z3_OP_FPA_NAN: return Float::nan(sort).bits();
    case Z3_OP_FPA_PLUS_INF:
    case Z3_OP_FPA_MINUS_INF:
    case Z3_OP_FPA_PLUS_ZERO:
    case Z3_OP_FPA_MINUS_ZERO:
    case Z3_OP_FPA_NUM:
      if (Z3_fpa_is_numeral_nan(z3_, ast)) return Float::nan(sort).bits();
      return read(Ast(z3_, Z3_mk_fpa_to_ieee_bv(z3_, ast)), Sort::bit_vector(sort.width()));
    default: return std::nullopt;
  }
}

std::optional<Value> ModelReader::read_stores(Z3_ast ast, Sort sort) {
  std::vector<std::vector<Z3_ast>> stores;
  while (kind_of(z3_, ast) == Z3_OP_STORE) ast = stores.emplace_back(arguments_of(z3_, ast))[0];
  Value array;
  if (kind_of(z3_, ast) == Z3_OP_CONST_ARRAY) {
    array = Value::filled(read(arguments_of(z3_, ast)[0], sort.element()));
  } else if (Z3_is_as_array(z3_, ast)) {
    array = read_table(Z3_get_as_array_func_decl(z3_, ast), sort);
  } else if (Z3_get_ast_kind(z3_, ast) == Z3_QUANTIFIER_AST) {
    array = read_function(Z3_get_quantifier_body(z3_, ast), sort);
  } else {
    return std::nullopt;
  }
  for (const auto& store : std::views::reverse(stores)) {
    array = array.store(sort, read(store[1], sort.index()), read(store[2], sort.element()));
  }
  return array;
}

Value ModelReader::read_table(Z3_func_decl function, Sort sort) {
  const Table table(z3_, Z3_model_get_func_interp(z3_, model_, function));
  if (table == nullptr) return Value::zero(sort);
  const Ast otherwise(z3_, Z3_func_interp_get_else(z3_, table));
  Value array = otherwise == nullptr ? Value::zero(sort) : read_function(inlined(otherwise), sort);
  for (unsigned i = Z3_func_interp_get_num_entries(z3_, table); i-- > 0;) {
    const TableEntry entry(z3_, Z3_func_interp_get_entry(z3_, table, i));
    const Value index = read(Z3_func_entry_get_arg(z3_, entry, 0), sort.index());
    array = array.store(sort, index, read(Z3_func_entry_get_value(z3_, entry), sort.element()));
  }
  return array;
}

/// With quantifiers, a model defines its functions through auxiliary ones.
Ast ModelReader::inlined(const Ast& body) {
  return Z3_is_numeral_ast(z3_, body) ? body : evaluated(z3_, model_, body);
}

/// The array that holds `body` at the index that is its one bound variable.
Value ModelReader::read_function(Z3_ast body, Sort sort) {
  const std::vector<Value> special = special_indices(body, sort.index());
  if (special.empty()) return Value::filled(read(body, sort.element()));
  const auto element_at = [&](const Value& index) {
    Z3_ast argument = library_.translate(library_.ctx.constant(sort.index(), index));
    return read(Ast(z3_, Z3_substitute_vars(z3_, body, 1, &argument)), sort.element());
  };
  const bool complete = special.size() == sort.index().cardinality();
  Value array = Value::filled(element_at(complete ? special[0] : index_outside(special, sort.index())));
  for (const Value& index : special) array = array.store(sort, index, element_at(index));
  return array;
}

/// Indices outside of which `body` is constant.
std::vector<Value> ModelReader::special_indices(Z3_ast body, Sort index_sort) {
  constexpr std::uint64_t most_listed = 1024;
  const auto is_index = [&](Z3_ast ast) { return Z3_get_ast_kind(z3_, ast) == Z3_VAR_AST; };
  std::vector<Value> special;
  absl::flat_hash_set<Z3_ast> seen;
  for (std::vector<Z3_ast> open{body}; !open.empty();) {
    Z3_ast ast = open.back();
    open.pop_back();
    if (!seen.insert(ast).second) continue;
    if (!Z3_is_app(z3_, ast)) {
      if (index_sort.cardinality().value_or(most_listed + 1) > most_listed) refuse_array();
      return Value::all(index_sort);
    }
    std::vector<Z3_ast> arguments = arguments_of(z3_, ast);
    const bool compares_index = kind_of(z3_, ast) == Z3_OP_EQ && std::ranges::any_of(arguments, is_index);
    const auto index =
        compares_index ? read_literal(arguments[is_index(arguments[0]) ? 1 : 0], index_sort) : std::nullopt;
    if (!index) open.insert(open.end(), arguments.begin(), arguments.end());
    if (index && std::ranges::find(special, *index) == special.end()) special.push_back(*index);
  }
  return special;
}

}  // namespace hone::detail::z3
