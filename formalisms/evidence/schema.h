#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core/form.h"

/// What the writer, the reader and the explanation of evidence must agree on.
namespace hone::detail::evidence {

inline constexpr std::string_view kFormat = "hone-evidence";
/// By `Induction::Step`.
inline constexpr std::array kInductionSteps{"all-paths", "simple-paths", "no-longer-run"};
/// By the alternatives of the proof of a `ConcurrentProgram`.
inline constexpr std::array kThreadMethods{"interleavings", "modular", "bounded"};
/// By `Ranking::Point::is_disjunctive`.
inline constexpr std::array kRankOrders{"lexicographic", "disjunctive"};
inline constexpr std::uint32_t kVersion = 1;
/// In the order of the alternatives of `Evidence`.
inline constexpr auto kKinds =
    std::to_array<std::string_view>({"run", "derivation", "location-invariants", "state-invariant",
                                     "definitions", "timed-run", "zones", "threads", "labelling"});
static_assert(kKinds.size() == std::variant_size_v<Evidence>);

inline std::string_view verdict_of(const Evidence& evidence) {
  return is_invariant(evidence) ? "safe" : "unsafe";
}

inline Unwinding as_unwinding(const ConcurrentProgram::Bounded& proof) {
  Unwinding unwinding;
  for (const auto& [head, rounds] : proof.rounds) unwinding.bounds[head] = {rounds};
  return unwinding;
}

/// How the user knows an edge, a transition or a clause. A name that does not apply is empty.
struct StepInfo {
  std::uint32_t line = 0;
  std::string from = {};
  std::string to = {};
  std::string label = {};
  std::string derives = {};
};

/// The program itself, or the code of its threads; or else null.
const Program* code_of(const Form& form);

/// One for each edge, transition or clause.
std::vector<StepInfo> step_infos(const Form& form);
/// One for each edge.
std::vector<StepInfo> step_infos(const TimedNetwork::Process& process);
/// The variables that make up a state, or the constants of a Horn system.
std::vector<Variable> variables_of(const Form& form);

/// Variables with the names that their values go by, which differ even if their own do not.
struct Named {
  std::vector<std::string> names;
  std::vector<Sort> sorts;
};
Named named(const Context& ctx, std::span<const Term> variables);
Named named(const Context& ctx, std::span<const Variable> variables);

/// With the parameters that a ranking adds.
std::vector<HornSystem::Predicate> predicates_for(const HornSystem& system,
                                                  const std::optional<Ranking>& ranking);

/// `(define-fun ...)`.
std::string definition_text(const Context& ctx, const HornSystem::Predicate& predicate, Term definition);

/// Throws `std::invalid_argument` unless the kind, the counts and the indices of the evidence suit the form.
void require_fit(const Form& form, const Evidence& evidence);

/// A decision diagram is only named, as nobody could read it.
std::string invariant_text(const Context& ctx, std::span<const Variable> variables, Term formula);

}  // namespace hone::detail::evidence
