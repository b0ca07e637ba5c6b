#include "hone/formalisms/sysml/measure.h"

#include <absl/strings/str_format.h>

#include "hone/formalisms/sysml/interval.h"
#include "hone/formalisms/sysml/spelling.h"

namespace hone::sysml {

std::string value_text(const Measure& measure) {
  constexpr std::size_t longest_fraction = 7;
  if (const bool* truth = std::get_if<bool>(&measure.value)) return *truth ? "true" : "false";
  const Number* number = std::get_if<Number>(&measure.value);
  if (number == nullptr) return std::get<std::string>(measure.value);
  std::string text = detail::decimal(*number);
  if (!measure.is_exact || (text.find('/') != std::string::npos && text.size() > longest_fraction))
    text = absl::StrFormat("about %.12g", detail::to_double(*number));
  return measure.unit.empty() ? text : text + " [" + measure.unit + "]";
}

}  // namespace hone::sysml
