#include "hone/tests/formalisms/evidence_support.h"

#include "hone/formalisms/evidence/evidence.h"

namespace hone::test {

std::string fixture(const std::string& kind) {
  return std::string(
      Source::from_file(HONE_SOURCE_DIR "/tests/formalisms/fixtures/" + kind + ".json").text());
}

std::string evidence_refusal(Context& ctx, const Form& form, const std::string& text) {
  try {
    read_evidence(ctx, form, Source("e.json", text));
    return "accepted";
  } catch (const EvidenceMismatch& error) {
    return std::string("mismatch: ") + error.what();
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace hone::test
