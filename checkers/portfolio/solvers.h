#pragma once

#include <map>

#include "hone/checkers/certifier/certifier.h"
#include "hone/checkers/portfolio/options/settings.h"

namespace hone::detail {

/// The back ends of a check, each made on first use.
class Solvers {
 public:
  explicit Solvers(Session& session) : session_(session) {}

  Backend& named(const std::string& name);
  Backend& for_abstraction(const Settings& settings) {
    return named(settings.abstraction_solver.value_or(settings.solver));
  }
  Backend& for_refinement(const Settings& settings) {
    return named(settings.refinement_solver.value_or(settings.solver));
  }
  /// Ends them, and their threads.
  void clear() { backends_.clear(); }

  /// Which solvers check a proof follows from it, its form and the settings, wherever it comes from.
  Certification certify(const Form& form, const Evidence& evidence, const Settings& settings);

 private:
  Session& session_;
  std::map<std::string, std::unique_ptr<Backend>> backends_;
};

}  // namespace hone::detail
