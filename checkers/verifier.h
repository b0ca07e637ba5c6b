#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hone/analysis/domains/any_domain.h"
#include "hone/analysis/observer.h"
#include "hone/analysis/refinement/refuters.h"
#include "hone/checkers/certifier/certifier.h"
#include "hone/checkers/options.h"
#include "hone/checkers/portfolio.h"
#include "hone/formalisms/formats.h"

namespace hone {

enum class Verdict : std::uint8_t { Safe, Unsafe, Unknown };

/// `safe`, `unsafe` or `unknown`.
std::string_view to_string(Verdict verdict);

struct Report {
  Verdict verdict = Verdict::Unknown;
  std::optional<Evidence> evidence = {};  ///< For the model as it was given.
  std::size_t form = 0;  ///< Of several forms, the place of the one that the evidence is for.
  bool certified = false;
  std::string certified_by = {};
  std::string engine = {};
  std::string configuration = {};  ///< The options that hone chose for the engine that ran last.
  std::string reason = {};         ///< Why the verdict is unknown.
  /// A verdict that an engine proposed, but that has not been confirmed.
  std::optional<Verdict> unconfirmed = {};
  /// Why evidence was rejected. Each entry is a bug in an engine, a pass or an extension.
  std::vector<std::string> rejections = {};

  /// Makes the verdict unknown. The reason also names the unconfirmed verdict, if there is one.
  void give_up(std::string_view why);
};

/// Your own parts for CEGAR, and ways to watch it.
struct Extensions {
  std::function<AnyDomain(Backend&)> domain = nullptr;
  std::function<Refuter(Backend&)> refuter = nullptr;
  Observer* observer = nullptr;
  /// Called with the report so far: before each turn of an engine, and before certification.
  std::function<void(const Report&)> on_progress = nullptr;
};

/// The whole check: passes, engines, lifts and the certifier. It never forks, prints or exits.
class Verifier {
 public:
  /// The `timeout` and `memory` options narrow the session's budget during each `check`.
  explicit Verifier(Session& session, Options options = {}, Extensions extensions = {});
  ~Verifier();

  /// Limits and unsupported features give an unknown verdict. Throws `InputError` on options that
  /// conflict, and `std::invalid_argument` on an ill-formed model.
  Report check(const Form& form);
  /// The same, with these configurations instead of the `portfolio`. They take turns. The forms say the same
  /// thing in different ways, so a verdict on one is the verdict.
  Report check(std::span<const Form> forms, std::span<const Configuration> configurations);
  /// Checks evidence from anywhere, as `check` checks its own.
  Certification validate(const Form& form, const Evidence& evidence);
  /// After `check`: the search of the engine that ran last, as a DOT graph.
  std::string search_to_dot();

 private:
  class Implementation;
  std::unique_ptr<Implementation> self_;
};

}  // namespace hone
