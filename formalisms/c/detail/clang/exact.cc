#include "hone/formalisms/c/detail/clang/exact.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

namespace hone::c::front::exact {
namespace {

constexpr std::uint32_t kMostBits = 300;
constexpr std::int64_t kLongestShift = 64;

Type signed_type(std::uint32_t bits) {
  if (bits > kMostBits)
    throw std::invalid_argument("this needs more than " + std::to_string(kMostBits) + " bits");
  return {Type::Kind::Signed, bits};
}

/// How many bits the value needs, with a sign.
std::uint32_t bits_of(const Value& value) {
  if (!is_integer(value->type))
    throw std::invalid_argument(is_float(value->type) ? "this takes no floats" : "this takes no pointers");
  if (const auto constant = known(value)) return std::max(constant->getSignificantBits(), 2U);
  return value->type.bits + (value->type.kind == Type::Kind::Unsigned ? 1 : 0);
}

/// The type in which two values meet.
Type common(const Value& left, const Value& right) {
  if (is_pointer(left->type) && (is_pointer(right->type) || is_zero(right))) return left->type;
  if (is_pointer(right->type) && is_zero(left)) return right->type;
  const auto float_bits = [](const Value& value) { return is_float(value->type) ? value->type.bits : 0; };
  const std::uint32_t widest = std::max(float_bits(left), float_bits(right));
  if (widest > 0 && !is_pointer(left->type) && !is_pointer(right->type)) return {Type::Kind::Float, widest};
  return signed_type(std::max(bits_of(left), bits_of(right)));
}

Value in(Type type, Op op, const Value& left, const Value& right) {
  return binary(op, convert(left, type), convert(right, type));
}

Value comparison(const std::string& op, const Value& left, const Value& right) {
  const Type type = common(left, right);
  const Value a = convert(left, type);
  const Value b = convert(right, type);
  if (op == "==" || op == "!=")
    return op == "==" ? compare(Op::Equal, a, b) : negation(compare(Op::Equal, a, b));
  const Op order = op.size() == 1 ? Op::Less : Op::LessEqual;
  return op[0] == '<' ? compare(order, a, b) : compare(order, b, a);
}

Value shift(bool left, const Value& value, const Value& amount) {
  const Value fits = both(comparison(">=", amount, integer(0, kInt)),
                          comparison("<=", amount, integer(kLongestShift, kInt)));
  const Value steps = choose(fits, convert(amount, kInt), integer(kLongestShift, kInt));
  const Type wide = signed_type(std::max<std::uint32_t>(kLongestShift + 2, bits_of(value)));
  if (left)
    return infix("*", value, binary(Op::ShiftLeft, integer(1, signed_type(kLongestShift + 2)), steps));
  return binary(
      Op::ShiftRight,
      convert(value, known(steps) && known(steps)->ult(bits_of(value)) ? signed_type(bits_of(value)) : wide),
      steps);
}

Value division(Op op, const Value& left, const Value& right) {
  const Type type = signed_type(std::max(bits_of(left), bits_of(right)) + 1);
  return choose(truth(right), in(type, op, left, right),
                op == Op::Divide ? integer(0, type) : convert(left, type));
}

Value floating_literal(llvm::StringRef text) {
  const bool single = text.consume_back_insensitive("f");
  llvm::APFloat value(single ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble());
  auto status = value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven);
  if (llvm::errorToBool(status.takeError())) throw std::invalid_argument("this is no number");
  return floating(value, {Type::Kind::Float, single ? 32U : 64U});
}

}  // namespace

Value number(const llvm::APSInt& value) {
  const llvm::APSInt wide(value.extend(value.getBitWidth() + 1), false);
  return integer(wide, signed_type(std::max(wide.getSignificantBits(), 2U)));
}

std::string unquoted(const std::string& text) {
  constexpr llvm::StringRef letters = "abfnrtv";
  constexpr llvm::StringRef controls = "\a\b\f\n\r\t\v";
  std::string bytes;
  for (llvm::StringRef rest = llvm::StringRef(text).drop_front().drop_back(); !rest.empty();) {
    const bool escaped = rest.consume_front("\\");
    const bool hexadecimal = escaped && rest.consume_front("x");
    llvm::StringRef digits = hexadecimal ? rest : rest.take_front(3);
    const std::size_t before = digits.size();
    if (unsigned code = 0; escaped && !digits.consumeInteger(hexadecimal ? 16 : 8, code)) {
      bytes += static_cast<char>(code);
      rest = rest.drop_front(before - digits.size());
    } else if (!rest.empty()) {
      bytes += escaped && letters.contains(rest[0]) ? controls[letters.find(rest[0])] : rest[0];
      rest = rest.drop_front();
    }
  }
  return bytes;
}

Value literal(const std::string& text) {
  if (text.starts_with('\'')) {
    const std::string bytes = unquoted(text);
    if (bytes.empty() || bytes.size() > 4) throw std::invalid_argument("this is no character");
    std::int64_t code = 0;
    for (const char byte : bytes) code = (code << 8) | static_cast<unsigned char>(byte);
    return number(llvm::APSInt::get(bytes.size() == 1 ? bytes[0] : code));
  }
  const llvm::StringRef word = text;
  if (word.find_first_of(word.starts_with_insensitive("0x") ? ".pP" : ".eE") != llvm::StringRef::npos)
    return floating_literal(word);
  llvm::APInt value;
  if (word.rtrim("uUlL").getAsInteger(0, value)) throw std::invalid_argument("this is no number");
  return number(llvm::APSInt(value, true));
}

Value prefix(const std::string& op, const Value& operand) {
  if (op == "!") return negation(truth(operand));
  if (is_float(operand->type) && op != "~") return op == "-" ? unary(Op::Negate, operand) : operand;
  const Value wide = convert(operand, signed_type(bits_of(operand) + 1));
  return op == "+" ? wide : unary(op == "-" ? Op::Negate : Op::Complement, wide);
}

Value infix(const std::string& op, const Value& left, const Value& right) {
  if (op == "&&") return both(truth(left), truth(right));
  if (op == "||") return either(truth(left), truth(right));
  if (op == "<<" || op == ">>") return shift(op == "<<", left, right);
  const std::map<std::string, Op> operations{{"+", Op::Add},    {"-", Op::Subtract},  {"*", Op::Multiply},
                                             {"/", Op::Divide}, {"%", Op::Remainder}, {"&", Op::BitAnd},
                                             {"|", Op::BitOr},  {"^", Op::BitXor}};
  if (!operations.contains(op)) return comparison(op, left, right);
  const Op operation = operations.at(op);
  if (const Type type = common(left, right); is_float(type) && op.find_first_of("+-*/") == 0)
    return in(type, operation, left, right);
  if (op == "/" || op == "%") return division(operation, left, right);
  const std::uint32_t widest = std::max(bits_of(left), bits_of(right));
  if (op == "*") return in(signed_type(bits_of(left) + bits_of(right)), operation, left, right);
  return in(signed_type(widest + (op == "+" || op == "-" ? 1 : 0)), operation, left, right);
}

Value conditional(const Value& condition, const Value& then, const Value& otherwise) {
  const Type type = then->type == otherwise->type ? then->type : common(then, otherwise);
  return choose(truth(condition), convert(then, type), convert(otherwise, type));
}

}  // namespace hone::c::front::exact
