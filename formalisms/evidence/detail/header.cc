#include "hone/formalisms/evidence/detail/header.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone::detail::evidence {

void require_known_format(const Source& source, const Field& root) {
  const auto format = root.find("format");
  if (!format || format->text() != kFormat) {
    throw InputError(source.name(), "this is no evidence file: its 'format' is not " + in_quotes(kFormat));
  }
  if (const std::uint32_t version = root.at("version").index(); version != kVersion) {
    throw InputError(source.name(),
                     absl::StrCat("the evidence has version ", version, ", but this hone reads version ",
                                  kVersion, version > kVersion ? "; use a newer hone" : ""));
  }
}

std::vector<Field> optional_list(const Field& object, const char* key) {
  const auto list = object.find(key);
  return list ? list->items() : std::vector<Field>();
}

std::vector<Repetition> repetitions_of(const Field& root) {
  std::vector<Repetition> loops;
  for (const Field& loop : optional_list(root, "repetitions")) {
    const auto rounds = loop.at("rounds").integer();
    if (!rounds || *rounds < 0) throw loop.at("rounds").error("is no count");
    loops.push_back({loop.at("first").index(), loop.at("length").index(), loop.at("written").index(),
                     static_cast<std::uint64_t>(*rounds)});
  }
  return loops;
}

Induction induction_of(const Field& root) {
  Induction induction;
  if (const auto depth = root.find("k")) induction.depth = depth->index();
  if (const auto step = root.find("induction")) {
    const auto* known = std::ranges::find(kInductionSteps, step->text());
    if (known == kInductionSteps.end()) throw step->error("is the unknown " + in_quotes(step->text()));
    induction.step = static_cast<Induction::Step>(known - kInductionSteps.begin());
  }
  return induction;
}

}  // namespace hone::detail::evidence
