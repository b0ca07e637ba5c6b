#include "hone/tests/support/random_terms.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string>

namespace hone {
namespace {

int from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 1 : std::stoi(text);
}

/// The indices with which an operator can lead from one of the sorts to another.
std::vector<std::uint32_t> useful_numerals(std::span<const Sort> sorts) {
  std::set<std::uint32_t> found{0};
  for (const Sort sort : sorts) {
    if (sort.is_float()) found.insert({sort.exponent_bits(), sort.significand_bits()});
    if (!sort.is_bit_vector()) continue;
    found.insert({sort.width(), sort.width() - 1});
    for (const Sort other : sorts) {
      if (other.is_bit_vector() && other.width() < sort.width()) found.insert(sort.width() - other.width());
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace

int test_rounds(int usual) { return usual * from_environment("HONE_TEST_EFFORT"); }
std::uint64_t test_seed() { return static_cast<std::uint64_t>(from_environment("HONE_TEST_SEED")); }

RandomTerms::RandomTerms(Context& ctx, std::uint64_t seed, Options options)
    : ctx_(ctx), engine_(seed), options_(std::move(options)), signatures_(operators().size()) {
  for (const Sort sort : options_.sorts) {
    for (const char* letter : {"x", "y", "z"})
      variables_.push_back(ctx.variable(letter + std::to_string(variables_.size()), sort));
    if (sort.is_array() && options_.allows(Op::ConstArray)) {
      signatures_[static_cast<std::size_t>(Op::ConstArray)].push_back(
          {Op::ConstArray, {sort.element()}, {}, sort});
    }
    for (std::uint32_t index = 0; sort.is_datatype() && index < sort.constructors().size(); ++index) {
      std::vector<Sort> fields;
      for (const Selector& selector : sort.constructors()[index].selectors) fields.push_back(selector.sort);
      if (!fields.empty() && options_.allows(Op::Construct))
        signatures_[static_cast<std::size_t>(Op::Construct)].push_back(
            {Op::Construct, fields, {index}, sort});
    }
  }
  const std::vector<std::uint32_t> numerals = useful_numerals(options_.sorts);
  for (const OperatorInfo& row : operators()) {
    std::vector<Sort> arguments;
    if (row.type != nullptr && options_.allows(row.op)) learn(row, arguments, numerals);
  }
}

std::vector<Sort> RandomTerms::datatypes(Context& ctx) {
  const std::vector sorts{ctx.datatype_sort("Entry"), ctx.datatype_sort("Slot"), ctx.datatype_sort("Slots"),
                          ctx.datatype_sort("Tree")};
  ctx.define_datatypes(
      {{sorts[0], {{"entry", {{"key", Sort::integer()}, {"is-set", Sort::boolean()}}}}},
       {sorts[1], {{"full", {{"content", sorts[0]}}}, {"empty"}, {"moved", {{"to", Sort::integer()}}}}},
       {sorts[2], {{"more", {{"first", sorts[1]}, {"rest", sorts[2]}}}, {"end"}}},
       {sorts[3],
        {{"leaf", {{"weight", Sort::integer()}}}, {"fork", {{"left", sorts[3]}, {"right", sorts[3]}}}}}});
  return sorts;
}

std::vector<Sort> RandomTerms::varied_sorts(Context& ctx) {
  const std::vector<Sort> declared = datatypes(ctx);
  const Sort light = ctx.enum_sort("Light", {"red", "amber", "green"});
  const Sort row = ctx.array_sort(Sort::integer(), Sort::integer());
  const Sort pair = Sort::bit_vector(2);
  const Sort byte = Sort::bit_vector(8);
  const Sort half = Sort::floating(5, 11);
  return {Sort::boolean(),
          Sort::integer(),
          Sort::real(),
          light,
          Sort::bit_vector(1),
          pair,
          byte,
          Sort::bit_vector(16),
          half,
          row,
          ctx.array_sort(pair, Sort::boolean()),
          ctx.array_sort(light, row),
          ctx.array_sort(byte, half),
          ctx.array_sort(half, byte),
          declared[0],
          declared[1],
          declared[2],
          declared[3]};
}

/// Tries every way to complete `arguments`.
void RandomTerms::learn(const OperatorInfo& row, std::vector<Sort>& arguments,
                        std::span<const std::uint32_t> numerals) {
  const bool many = row.arity == OperatorInfo::kMany;
  if (many ? arguments.size() >= 2 : arguments.size() == row.arity) {
    for (const std::uint32_t first : numerals.first(row.index_count > 0 ? numerals.size() : 1)) {
      for (const std::uint32_t second : numerals.first(row.index_count > 1 ? numerals.size() : 1))
        consider(row, arguments, {first, second});
    }
  }
  if (arguments.size() == (many ? 3 : row.arity)) return;
  for (const Sort sort : options_.sorts) {
    arguments.push_back(sort);
    learn(row, arguments, numerals);
    arguments.pop_back();
  }
}

void RandomTerms::consider(const OperatorInfo& row, const std::vector<Sort>& arguments, Indices indices) {
  // The evaluator tries every value of a bound variable.
  const auto is_tiny = [](Sort sort) { return sort.cardinality().value_or(5) <= 4 && !sort.is_array(); };
  if (row.evaluate == nullptr && !std::ranges::all_of(arguments, is_tiny)) return;
  std::optional<Sort> result;
  try {
    result = row.type(arguments, indices);
  } catch (const SortError&) {
    return;
  }
  if (!result || std::ranges::find(options_.sorts, *result) == options_.sorts.end()) return;
  signatures_[static_cast<std::size_t>(row.op)].push_back({row.op, arguments, indices, *result});
}

Term RandomTerms::term(Sort sort, int depth) {
  if (depth <= 0 || below(8) == 0) return leaf(sort);
  if (!recent_.empty() && below(3) == 0) {
    if (const Term again = pick(recent_); ctx_.sort(again) == sort) return again;
  }
  constexpr int attempts = 1000;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const auto& candidates = signatures_[engine_() % signatures_.size()];
    if (candidates.empty()) continue;
    const Signature& signature = candidates[engine_() % candidates.size()];
    if (signature.result != sort) continue;
    const Term made = apply(signature, depth - 1);
    if (recent_.size() == 4) recent_.erase(recent_.begin());
    if (depth <= 2 && subterms(ctx_, {&made, 1}).size() < 10) recent_.push_back(made);
    return made;
  }
  return leaf(sort);
}

Term RandomTerms::application(Op op, int depth) {
  return apply(pick(signatures_[static_cast<std::size_t>(op)]), depth);
}

Term RandomTerms::apply(const Signature& signature, int depth) {
  const Op op = signature.op;
  const bool scales =
      options_.linear && (op == Op::Mul || op == Op::IntDiv || op == Op::Mod || op == Op::RealDiv);
  std::vector<Term> arguments;
  for (const Sort sort : signature.arguments) {
    arguments.push_back(scales && !arguments.empty() ? ctx_.constant(sort, below(9) - 4) : term(sort, depth));
  }
  if (op == Op::ConstArray) return ctx_.constant_array(signature.result, arguments[0]);
  if (op == Op::Construct) return ctx_.construct(signature.result, signature.indices.first, arguments);
  if (op == Op::Forall || op == Op::Exists) {
    TermMap<Term> binders;
    for (Term& binder : std::span(arguments).first(arguments.size() - 1)) {
      const Term free = leaf(ctx_.sort(binder));
      binder = ctx_.bound_variable("b" + std::to_string(ctx_.size()), ctx_.sort(free));
      if (ctx_.is_variable(free)) binders.emplace(free, binder);
    }
    arguments.back() = Substitution(ctx_, std::move(binders))(arguments.back());
  }
  Indices indices = signature.indices;
  indices.rounding = static_cast<Rounding>(below(5));
  return ctx_.make(op, arguments, indices);
}

Term RandomTerms::leaf(Sort sort) {
  if (below(4) == 0) return ctx_.constant(sort, value(sort));
  const auto first = std::ranges::find(variables_, sort, [&](Term variable) { return ctx_.sort(variable); });
  return first[below(3)];
}

Value RandomTerms::construction(Sort sort, int depth) {
  if (depth == 0) return Value::zero(sort);
  const auto constructor = static_cast<std::uint32_t>(below(sort.constructors().size()));
  std::vector<Value> fields;
  for (const Selector& selector : sort.constructors()[constructor].selectors)
    fields.push_back(selector.sort.is_recursive() ? construction(selector.sort, depth - 1)
                                                  : value(selector.sort));
  return Value::constructed(constructor, std::move(fields));
}

Value RandomTerms::value(Sort sort) {
  switch (sort.kind()) {
    case Sort::Kind::Bool: return below(2);
    case Sort::Kind::Enum: return below(sort.literals().size());
    case Sort::Kind::Int: return integer();
    case Sort::Kind::Real: {
      const Number denominator = 1 + below(4);
      return integer() / denominator;
    }
    case Sort::Kind::BitVector: return bits(sort.width());
    case Sort::Kind::Float: return float_bits(sort);
    case Sort::Kind::Datatype: return construction(sort, 3);
    case Sort::Kind::Array: break;
  }
  Value array = Value::filled(value(sort.element()));
  for (auto stores = below(4); stores > 0; --stores) {
    const Value index = value(sort.index());
    array = array.store(sort, index, value(sort.element()));
  }
  return array;
}

Valuation RandomTerms::valuation() {
  Valuation values;
  for (const Term variable : variables_) values.emplace(variable, value(ctx_.sort(variable)));
  return values;
}

/// Half of them are next to zero, to the sign bit or to another power of two.
Number RandomTerms::bits(std::uint32_t width) {
  Number number = below(5) - 2;
  switch (below(6)) {
    case 0: break;
    case 1: number += Number::power_of_two(width - 1); break;
    case 2: number += Number::power_of_two(below(width)); break;
    default:
      for (std::uint32_t filled = 0; filled < width; filled += 16) number = (number * 65536) + below(65536);
  }
  return number.mod(Number::power_of_two(width));
}

Number RandomTerms::integer() {
  if (below(8) != 0) return below(11) - 5;
  const auto width = pick<std::uint32_t>({8, 32, 64, 65, 100});
  return bits(width) - Number::power_of_two(width - 1);
}

Number RandomTerms::float_bits(Sort format) {
  const std::uint32_t fraction_bits = format.significand_bits() - 1;
  const Number fraction = below(4) == 0 ? 0 : bits(fraction_bits);
  const Number sign_and_exponent = bits(format.exponent_bits() + 1);
  // Around one, sums cancel and conversions to integers have work to do.
  const Number moderate = (Number::power_of_two(format.exponent_bits() - 1) + below(12) - 4)
                              .mod(Number::power_of_two(format.exponent_bits()));
  const Number high =
      below(2) == 0 ? sign_and_exponent
                    : moderate + (Number::power_of_two(format.exponent_bits()) * (sign_and_exponent.mod(2)));
  return Float(format, (high * Number::power_of_two(fraction_bits)) + fraction).bits();
}

}  // namespace hone
