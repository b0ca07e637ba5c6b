#include "hone/formalisms/c/evidence_file.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/evidence/detail/json.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::c {
namespace {

/// Evidence names the edges and variables of the lowered program, so it is tied to how that is made.
constexpr std::uint32_t kLowering = 1;

}  // namespace

std::string write_evidence(const Context& ctx, const Model& model, const Form& form,
                           const Evidence& evidence) {
  const char* const integers = model.integers() == Integers::BitVectors ? "bits" : "math";
  return hone::write_evidence(ctx, form, evidence)
      .insert(1,
              absl::StrCat("\n  \"c\": {\"lowering\": ", kLowering, R"(, "integers": ")", integers, "\"},"));
}

StoredEvidence read_evidence(Context& ctx, const Task& task, const Semantics& semantics, const Source& file,
                             const Budget& budget) {
  const auto skip = [](const hone::detail::Field& /*item*/) {};
  const hone::detail::JsonFile json(file, skip, skip);
  const bool of_clauses = json.root().at("kind").text() == "definitions";
  const auto about = json.root().find("c");
  if (!about) throw EvidenceMismatch("the evidence is not for a C program");
  if (about->at("lowering").index() != kLowering)
    throw about->at("lowering").error("is unknown; use a newer hone");
  const std::string& integers = about->at("integers").text();
  if (integers != "bits" && integers != "math")
    throw about->at("integers").error("is neither 'math' nor 'bits'");

  const Model model =
      Model::read(ctx, task, semantics,
                  std::array{integers == "bits" ? Integers::BitVectors : Integers::Mathematical})[0];
  Form form = of_clauses ? Form(model.clauses(ctx, budget)) : Form(model.program());
  Evidence evidence = hone::read_evidence(ctx, form, file);
  if (const auto* run = std::get_if<Run>(&evidence)) {
    if (const auto construct = model.unsupported_at(*run))
      throw EvidenceMismatch("the run shows no failure, since hone cannot model " + *construct);
  }
  return {model, std::move(form), std::move(evidence)};
}

}  // namespace hone::c
