#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "hone/checkers/cli/verify_format.h"

namespace hone::cli {
namespace {

std::string listed(const std::vector<sysml::Measure>& measures, const char* sign, const char* separator) {
  return absl::StrJoin(measures, separator, [&](std::string* out, const sysml::Measure& measure) {
    absl::StrAppend(out, measure.name, sign, value_text(measure));
  });
}

std::string counted(std::uint64_t count, const char* one, const char* many) {
  return absl::StrCat(count, " ", count == 1 ? one : many);
}

std::string cause_of(const sysml::Counterexample& found) {
  std::vector<std::string> parts;
  if (!found.selection.empty()) parts.push_back(listed(found.selection, " = ", ", "));
  if (!found.bindings.empty()) parts.push_back(listed(found.bindings, " = ", ", "));
  const auto append = [](std::string* out, const sysml::Event& event) {
    out->append(sysml::to_string(event));
  };
  if (found.source == sysml::Tier::Sequences)
    parts.push_back(found.events.empty() ? "at the start"
                                         : "after " + absl::StrJoin(found.events, ", ", append));
  return parts.empty() ? "the model's own values" : absl::StrJoin(parts, "; ");
}

/// Each check once, with the first counterexample to it.
std::string violations_text(const sysml::Report& report) {
  std::string text;
  std::set<std::string> shown;
  for (const sysml::Counterexample& found : report.counterexamples) {
    for (const sysml::Counterexample::Violation& violation : found.violated) {
      if (!shown.insert(violation.name).second) continue;
      absl::StrAppend(&text, "\n", violation.place, ": ", violation.name, " is violated: ", violation.text,
                      "\n");
      for (const std::string& note : violation.notes) text += "  " + note + "\n";
      if (!violation.values.empty()) text += "  with " + listed(violation.values, " == ", ", ") + "\n";
      absl::StrAppend(&text, " --> Counterexample (", std::string(to_string(found.source)),
                      "): ", cause_of(found), "\n");
      if (!found.unmeasured.empty())
        absl::StrAppend(&text, "     The model leaves ", absl::StrJoin(found.unmeasured, ", "),
                        " unmeasured, so any value counts.\n");
    }
  }
  return text;
}

std::string proof_line(const sysml::Proof& proof) {
  const bool is_safe = proof.outcome == sysml::Proof::Outcome::ProvenSafe;
  return absl::StrCat(
      proof.check, ": ", std::string(to_string(proof.outcome)),
      proof.is_conditional ? ", on the condition that the other checks hold" : "",
      is_safe && proof.source == sysml::Tier::Sequences ? ", for sequences of any length" : "");
}

std::string bound_line(const sysml::Bound& bound) {
  if (!bound.value) return bound.attribute + " has no upper bound";
  return absl::StrCat(bound.attribute, bound.is_attained ? " <= " : " < ", bound.value->to_string(),
                      bound.unit.empty() ? "" : " [" + bound.unit + "]",
                      bound.is_attained ? " (attained)" : " (not attained)",
                      bound.binding_constraint.empty() ? "" : ", bound by ", bound.binding_constraint);
}

std::string domain_line(const sysml::Domain& domain) {
  std::string text = domain.name + ": " + domain.kind;
  if (domain.lo && domain.hi)
    absl::StrAppend(&text, " from ", sysml::value_text({"", *domain.lo}), " to ",
                    sysml::value_text({"", *domain.hi, domain.unit}));
  if (!domain.literals.empty()) absl::StrAppend(&text, " of ", absl::StrJoin(domain.literals, ", "));
  return text + "\n    " + absl::StrJoin(domain.mined_from, "\n    ");
}

std::string boundary_line(const sysml::Boundary& boundary) {
  return boundary.violated + " flips at " + boundary.attribute + " = " +
         sysml::value_text({"", boundary.value, boundary.unit});
}

template <class Items, class Line>
std::string section(const char* title, const Items& items, Line line) {
  std::string text = items.empty() ? "" : absl::StrCat("\n", title, ":\n");
  for (const auto& item : items) absl::StrAppend(&text, "  ", line(item), "\n");
  return text;
}

std::string coverage_text(const sysml::Coverage& coverage) {
  std::string text = absl::StrCat(
      "\nCoverage:\n  ", counted(coverage.rows.size(), "row covers", "rows cover"), " all ", coverage.tuples,
      " valid combinations at strength ", coverage.strength, "; ", coverage.violated_rows, " violated\n");
  for (const std::vector<sysml::Measure>& row : coverage.rows)
    text += "    " + listed(row, " = ", ", ") + "\n";
  if (!coverage.exhaustive)
    return text + "  There are too many mixes to evaluate them all, so recall is not measured.\n";
  absl::StrAppend(&text, "  ", counted(*coverage.exhaustive, "mix", "mixes"), ", ", coverage.feasible,
                  " feasible; recall ", absl::StrFormat("%.3g", coverage.recall.value_or(0)), "\n");
  for (const auto& [name, count] : coverage.failures)
    absl::StrAppend(&text, "    ", name, " fails in ", count, "\n");
  return text;
}

std::string summary_of(const sysml::Report& report) {
  if (report.status == sysml::Status::Violated) return "violates " + absl::StrJoin(report.violations, ", ");
  if (report.status == sysml::Status::Proven) return "the assumptions imply every check";
  if (report.is_conclusive)
    return "no violation in " + counted(report.evaluated, "configuration", "configurations") +
           ", which leaves the others open";
  if (!report.unmeasured.empty()) return "no violation, but some checks wait for values that are unmeasured";
  return report.vacuous.empty() ? "it could not be checked in full"
                                : "the search met vacuous ground, so it was not checked in full";
}

std::string report_text(const sysml::Report& report) {
  const auto itself = [](const std::string& line) { return line; };
  const auto append = [](std::string* out, sysml::Tier tier) { out->append(to_string(tier)); };
  return absl::StrCat(std::string(to_string(report.status)), "\n", report.scope, " (",
                      absl::StrJoin(report.tiers, ", ", append), report.tiers.empty() ? "" : "; ", "seed ",
                      report.seed, "): ", summary_of(report), "\n", violations_text(report),
                      section("Unmeasured", report.unmeasured,
                              [](const sysml::Unmeasured& waiting) {
                                return waiting.check + ": the model gives no value to " +
                                       absl::StrJoin(waiting.attributes, ", ");
                              }),
                      section("Vacuous", report.vacuous,
                              [](const std::string& name) { return name + ": its assumptions never held"; }),
                      section("Proofs", report.proofs, proof_line),
                      section("Bounds among valid configurations", report.bounds, bound_line),
                      section("Boundaries", report.boundaries, boundary_line),
                      section("Domains", report.domains, domain_line),
                      report.coverage ? coverage_text(*report.coverage) : "",
                      section("Gaps", report.gaps, itself), section("Errors", report.errors, itself));
}

std::string headline_of(std::span<const sysml::Report> reports) {
  const auto count = [&](sysml::Status status) {
    return std::ranges::count(reports, status, &sysml::Report::status);
  };
  const sysml::Status unviolated =
      count(sysml::Status::Clean) > 0 ? sysml::Status::Clean : sysml::Status::Proven;
  return absl::StrCat(
      std::string(to_string(count(sysml::Status::Violated) > 0 ? sysml::Status::Violated : unviolated)), "\n",
      counted(reports.size(), "scope", "scopes"), ": ", count(sysml::Status::Violated), " violated, ",
      count(sysml::Status::Proven), " proven, ", count(sysml::Status::Clean), " clean\n");
}

}  // namespace

std::string verify_text(std::span<const sysml::Report> reports, bool details) {
  constexpr std::ptrdiff_t most_lines = 400;
  if (reports.empty()) return "clean\nThe model has nothing to check.\n";
  std::string text = reports.size() == 1 ? "" : headline_of(reports);
  for (const sysml::Report& report : reports)
    text += (reports.size() == 1 ? "" : "\n=== ") + report_text(report);
  return details || std::ranges::count(text, '\n') <= most_lines
             ? text
             : headline_of(reports) + verify_summary(reports);
}

}  // namespace hone::cli
