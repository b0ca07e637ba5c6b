#include "hone/tests/support/printers.h"

namespace hone {

std::ostream& operator<<(std::ostream& out, const Number& number) { return out << number.to_string(); }

std::ostream& operator<<(std::ostream& out, const Value& value) {
  if (!value.is_array()) return out << value.number();
  out << '[';
  for (const auto& [index, element] : value.entries()) out << index << " <- " << element << ", ";
  return out << "default <- " << value.fill() << ']';
}

}  // namespace hone
