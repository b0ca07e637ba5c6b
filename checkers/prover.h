#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/checkers/enumerator/terms.h"
#include "hone/checkers/verifier.h"

namespace hone {

/// What becomes of an obligation.
struct Finding {
  enum class Status : std::uint8_t { Proven, Violated, Unknown };

  Status status = Status::Unknown;
  /// It is proven only because the assumptions contradict each other.
  bool vacuous = false;
  /// If it is violated: a value for each variable, initially. The interpreter has confirmed it.
  std::map<Term, Value> witness = {};
  /// The class of each input's value, if the enumerator found the witness.
  std::map<Term, witness::ValueClass> classes = {};
  /// For a program, the run from the witness to the violation.
  std::optional<Run> run = {};
  std::string reason = {};                   ///< Why it is unknown.
  std::vector<std::string> rejections = {};  ///< See `Report`.
};

/// Attacks an obligation with the enumerator's values, and takes what survives to the engines. Proofs are
/// certified. The options are those of `Verifier`, and their limits hold for each call.
class Prover {
 public:
  explicit Prover(Session& session, Options options = {}) : session_(session), options_(std::move(options)) {}

  /// Whether the obligation holds for all values that meet the assumptions.
  Finding prove(Term assumptions, Term obligation);
  /// Whether no run reaches an error location from initial values that meet the assumptions.
  Finding prove(const Program& program, Term assumptions = kTrue);
  /// The same, and whether the obligation holds each time that a run is at `location`.
  Finding prove(const Program& program, Term assumptions, LocationId location, Term obligation);

  /// The first stage alone: it runs the program on at most `bound` combinations of values for the inputs, and
  /// is never proven. Other variables start at zero.
  Finding attack(const Program& program, std::span<const witness::Input> inputs, Term assumptions,
                 std::size_t bound);

 private:
  Finding decide(const Program& program, Term assumptions, bool has_loops);
  bool is_contradictory(Term assumptions);

  Session& session_;
  Options options_;
};

}  // namespace hone
