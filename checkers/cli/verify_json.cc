#include "hone/checkers/cli/verify_format.h"
#include "hone/checkers/output/json.h"
#include "hone/formalisms/sysml/interval.h"
#include "hone/formalisms/sysml/spelling.h"

namespace hone::cli {
namespace {

constexpr int kVerifyVersion = 1;

/// A decimal gives the double that is nearest to it.
Json json_of(const Number& number) {
  if (const auto whole = number.to_int64()) return *whole;
  const Json written = Json::parse(sysml::detail::decimal(number), nullptr, false);
  return written.is_number() ? written : Json(sysml::detail::to_double(number));
}

Json json_of(const std::string& text) { return text; }
Json json_of(bool truth) { return truth; }
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(const std::optional<Number>& number) { return number ? json_of(*number) : Json(); }

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json by_name(const std::vector<sysml::Measure>& measures) {
  Json object = Json::object();
  for (const sysml::Measure& measure : measures)
    object[measure.name] = std::visit([](const auto& value) { return json_of(value); }, measure.value);
  return object;
}

Json counterexample_json(const sysml::Counterexample& found) {
  Json exact = Json::object();
  Json units = Json::object();
  for (const sysml::Measure& measure : found.values) {
    if (!measure.unit.empty()) units[measure.name] = measure.unit;
  }
  for (const sysml::Measure& binding : found.bindings) {
    if (const Number* number = std::get_if<Number>(&binding.value)) exact[binding.name] = number->to_string();
  }
  return {{"bindings", by_name(found.bindings)},
          {"exact_bindings", exact},
          {"events", list_of(found.events,
                             [](const sysml::Event& event) {
                               return std::visit([](const auto& value) { return json_of(value); }, event);
                             })},
          {"selection", by_name(found.selection)},
          {"violated", list_of(found.violated, [](const auto& violation) { return violation.name; })},
          {"source", to_string(found.source)},
          {"values", by_name(found.values)},
          {"value_units", units},
          {"unmeasured", found.unmeasured},
          {"details", list_of(found.violated, [](const sysml::Counterexample::Violation& violation) {
             return Json{{"name", violation.name},
                         {"position", violation.place},
                         {"text", violation.text},
                         {"values", by_name(violation.values)},
                         {"notes", violation.notes}};
           })}};
}

Json bound_json(const sysml::Bound& bound) {
  return {{"attribute", or_null(bound.attribute)},
          {"bound", or_null(bound.value ? bound.value->to_string() : "")},
          {"unit", or_null(bound.unit)},
          {"attained", bound.value ? Json(bound.is_attained) : Json()},
          {"binding_constraint", or_null(bound.binding_constraint)}};
}

Json proof_json(const sysml::Proof& proof) {
  Json json{{"requirement", proof.check},
            {"status", to_string(proof.outcome)},
            {"conditional", proof.is_conditional},
            {"source", to_string(proof.source)}};
  json.update(bound_json(proof.bound.value_or(sysml::Bound())));
  return json;
}

Json domain_json(const sysml::Domain& domain) {
  return {{"name", domain.name},
          {"kind", domain.kind},
          {"lo", or_null(domain.lo)},
          {"hi", or_null(domain.hi)},
          {"literals", domain.literals},
          {"unit", or_null(domain.unit)},
          {"mined_from", domain.mined_from},
          {"fallback", domain.is_fallback}};
}

Json boundary_json(const sysml::Boundary& boundary) {
  return {{"attribute", boundary.attribute},
          {"value", json_of(boundary.value)},
          {"unit", or_null(boundary.unit)},
          {"violated", boundary.violated}};
}

Json coverage_json(const sysml::Coverage& coverage) {
  return {{"t", coverage.strength},
          {"rows", list_of(coverage.rows, by_name)},
          {"violated_rows", coverage.violated_rows},
          {"tuples", coverage.tuples},
          {"recall", coverage.recall ? Json(*coverage.recall) : Json()},
          {"exhaustive", coverage.exhaustive ? Json(*coverage.exhaustive) : Json()},
          {"feasible", coverage.exhaustive ? Json(coverage.feasible) : Json()},
          {"failures", coverage.exhaustive ? Json(coverage.failures) : Json()}};
}

/// By the names of the command line. An option that may be repeated is a list.
Json options_json(const sysml::Report& report) {
  Json options = Json::object();
  for (const auto& [name, value] : report.options) {
    if (name == "scope" || name == "fallback") {
      options[name] = value;
    } else if (name == "seed" || name == "strength" || name.starts_with("max-")) {
      options[name] = Json::parse(value);
    } else {
      options[name].push_back(value);
    }
  }
  return options;
}

Json report_json(const sysml::Report& report) {
  return {{"version", kVerifyVersion},
          {"scope", report.scope},
          {"seed", report.seed},
          {"status", to_string(report.status)},
          {"conclusive", report.is_conclusive},
          {"tiers", list_of(report.tiers, [](sysml::Tier tier) { return to_string(tier); })},
          {"violations", report.violations},
          {"vacuous", report.vacuous},
          {"counterexamples", list_of(report.counterexamples, counterexample_json)},
          {"proofs", list_of(report.proofs, proof_json)},
          {"bounds", list_of(report.bounds, bound_json)},
          {"domains", list_of(report.domains, domain_json)},
          {"boundaries", list_of(report.boundaries, boundary_json)},
          {"coverage", report.coverage ? coverage_json(*report.coverage) : Json()},
          {"gaps", report.gaps},
          {"errors", report.errors},
          {"rejected_evidence", report.rejections.size()},
          {"unmeasured", list_of(report.unmeasured,
                                 [](const sysml::Unmeasured& waiting) {
                                   return Json{{"requirement", waiting.check},
                                               {"attributes", waiting.attributes}};
                                 })},
          {"files", report.files},
          {"options", options_json(report)}};
}

}  // namespace

std::string verify_json(const Settings& settings, std::span<const sysml::Report> reports,
                        const Statistics& stats) {
  const Json list = list_of(reports, [&](const sysml::Report& report) {
    Json json = report_json(report);
    if (settings.sysml.individuals_file == "-") json["individuals"] = report.individuals;
    if (settings.stats) json["stats"] = stats_json(stats);  // Times would make equal reports differ.
    return json;
  });
  return dump(settings.sysml.scope.empty() ? list : list[0]) + "\n";
}

std::string scopes_text(const Settings& settings, std::span<const sysml::Scope> scopes) {
  if (settings.json)
    return dump(list_of(scopes,
                        [](const sysml::Scope& scope) {
                          return Json{{"scope", scope.name}, {"kind", to_string(scope.kind)}};
                        })) +
           "\n";
  std::string text;
  for (const sysml::Scope& scope : scopes)
    text += scope.name + "\t" + std::string(to_string(scope.kind)) + "\n";
  return text;
}

}  // namespace hone::cli
