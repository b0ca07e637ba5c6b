#include "hone/formalisms/c/detail/clang/numerics.h"

#include <algorithm>

#include <llvm/ADT/StringSwitch.h>

namespace hone::c::front {
namespace {

using llvm::StringRef;

Value holds(Op op, const Value& x) { return make(op, kBool, {x}); }

/// `classes` are the results for NaN, infinite, normal, subnormal and zero.
Value classify(const Value& x, const std::vector<Value>& classes) {
  const Value small = choose(compare(Op::Equal, x, integer(0, x->type)), classes[4], classes[3]);
  return choose(
      holds(Op::IsNan, x), classes[0],
      choose(holds(Op::IsInfinite, x), classes[1], choose(holds(Op::IsNormal, x), classes[2], small)));
}

/// Solvers have one NaN, which has no sign.
Value sign_of(Graph& graph, const Value& x) {
  graph.refuse_if(holds(Op::IsNan, x), "the sign of a NaN");
  return holds(Op::IsNegative, x);
}

Value of_one_float(Graph& graph, StringRef name, const Value& x) {
  const auto op = llvm::StringSwitch<std::optional<Op>>(name)
                      .Case("fabs", Op::Abs)
                      .Case("sqrt", Op::Sqrt)
                      .Case("floor", Op::Floor)
                      .Case("ceil", Op::Ceil)
                      .Case("trunc", Op::Trunc)
                      .Case("round", Op::Round)
                      .Cases("rint", "nearbyint", Op::Rint)
                      .Default(std::nullopt);
  if (op) return make(*op, x->type, {x});
  if (name == "isnan") return holds(Op::IsNan, x);
  if (name == "isnormal") return holds(Op::IsNormal, x);
  if (name == "signbit") return sign_of(graph, x);
  if (name == "finite" || name == "isfinite")
    return negation(either(holds(Op::IsNan, x), holds(Op::IsInfinite, x)));
  const auto number = [](int n) { return integer(n, kInt); };
  if (name == "isinf" || name == "isinf_sign")
    return choose(holds(Op::IsInfinite, x), choose(holds(Op::IsNegative, x), number(-1), number(1)),
                  number(0));
  // glibc's numbers for the classes.
  if (name == "fpclassify") return classify(x, {number(0), number(1), number(4), number(3), number(2)});
  return nullptr;
}

Value of_two_floats(Graph& graph, StringRef name, const Value& x, const Value& y) {
  if (name == "isless") return compare(Op::Less, x, y);
  if (name == "isgreater") return compare(Op::Less, y, x);
  if (name == "islessequal") return compare(Op::LessEqual, x, y);
  if (name == "isgreaterequal") return compare(Op::LessEqual, y, x);
  if (name == "islessgreater") return either(compare(Op::Less, x, y), compare(Op::Less, y, x));
  if (name == "isunordered") return either(holds(Op::IsNan, x), holds(Op::IsNan, y));
  if (name == "fdim")
    return choose(compare(Op::LessEqual, x, y), integer(0, x->type), binary(Op::Subtract, x, y));
  if (name == "fmax") return choose(either(holds(Op::IsNan, x), compare(Op::Less, x, y)), y, x);
  if (name == "fmin") return choose(either(holds(Op::IsNan, x), compare(Op::Less, y, x)), y, x);
  if (name != "copysign") return nullptr;
  const Value size = make(Op::Abs, x->type, {x});
  return choose(sign_of(graph, y), unary(Op::Negate, size), size);
}

Value of_one_integer(StringRef name, const Value& x) {
  if (llvm::is_contained({"abs", "labs", "llabs", "imaxabs"}, name) && x->type.kind == Type::Kind::Signed)
    return choose(compare(Op::Less, x, integer(0, x->type)), unary(Op::Negate, x), x);
  if (name != "bswap" + std::to_string(x->type.bits) || x->type.kind != Type::Kind::Unsigned) return nullptr;
  const Type word{Type::Kind::Unsigned, std::max(x->type.bits, 32U)};
  Value result;
  for (unsigned low = 0; low < x->type.bits; low += 8) {
    const Value byte =
        binary(Op::BitAnd, binary(Op::ShiftRight, convert(x, word), integer(low, word)), integer(255, word));
    const Value part = binary(Op::ShiftLeft, byte, integer(x->type.bits - 8 - low, word));
    result = result ? binary(Op::BitOr, result, part) : part;
  }
  return result;
}

Value of_floats(Graph& graph, StringRef name, const std::vector<Value>& arguments) {
  if (arguments.size() == 1) return of_one_float(graph, name, arguments[0]);
  if (arguments.size() != 2 || arguments[0]->type != arguments[1]->type) return nullptr;
  return of_two_floats(graph, name, arguments[0], arguments[1]);
}

}  // namespace

Value numeric_model(Graph& graph, StringRef name, const std::vector<Value>& arguments) {
  if (arguments.empty()) return nullptr;
  const Value& last = arguments.back();
  if (!is_float(last->type)) return arguments.size() == 1 ? of_one_integer(name, last) : nullptr;
  if (name == "fpclassify" && arguments.size() == 6) return classify(last, arguments);
  name.consume_front("__");
  if (Value result = of_floats(graph, name, arguments)) return result;
  // The suffix repeats what the prototype has made of the arguments.
  const bool suffixed =
      last->type.bits == 32 ? name.consume_back("f") : last->type.bits > 64 && name.consume_back("l");
  return suffixed ? of_floats(graph, name, arguments) : nullptr;
}

}  // namespace hone::c::front
