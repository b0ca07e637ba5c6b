#include "hone/checkers/sysml/report.h"

#include <array>

namespace hone::sysml {

std::string_view to_string(Tier tier) {
  return std::array{"hunt", "sequences", "cover", "prove"}.at(static_cast<std::size_t>(tier));
}

std::string_view to_string(Status status) {
  return std::array{"violated", "proven", "clean"}.at(static_cast<std::size_t>(status));
}

std::string_view to_string(Proof::Outcome outcome) {
  return std::array{"proven-safe", "violation", "unknown"}.at(static_cast<std::size_t>(outcome));
}

std::string to_string(const Event& event) {
  if (const Number* time = std::get_if<Number>(&event)) return "advance " + value_text({"", *time});
  return std::get<std::string>(event);
}

}  // namespace hone::sysml
