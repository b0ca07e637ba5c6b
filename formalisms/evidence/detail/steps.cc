#include "hone/formalisms/evidence/detail/steps.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::detail::evidence {
namespace {

/// A reader of the file would trust these members, so they must be true even though replay ignores them.
void check_description(const Field& step, const StepInfo& info) {
  if (const auto line = step.find("line"); line && line->index() != info.line) {
    throw EvidenceMismatch(
        absl::StrCat(line->place(), " is ", line->index(), ", but in the model it is ", info.line));
  }
  for (const auto& [key, name] : {std::pair("from", &info.from),
                                  {"to", &info.to},
                                  {"label", &info.label},
                                  {"derives", &info.derives}}) {
    if (const auto field = step.find(key); field && field->text() != *name) {
      throw EvidenceMismatch(absl::StrCat(field->place(), " is ", in_quotes(field->text()),
                                          ", but in the model it is ", in_quotes(*name)));
    }
  }
}

}  // namespace

std::vector<std::string> step_members(std::span<const StepInfo> infos, const char* index_key) {
  std::vector<std::string> members;
  for (const StepInfo& info : infos) {
    std::string text = absl::StrCat(json_quote(index_key), ": ", members.size());
    if (info.line > 0) absl::StrAppend(&text, ", \"line\": ", info.line);
    for (const auto& [key, name] :
         {std::pair("from", info.from), {"to", info.to}, {"label", info.label}, {"derives", info.derives}}) {
      if (!name.empty()) absl::StrAppend(&text, ", ", json_quote(key), ": ", json_quote(name));
    }
    members.push_back(std::move(text));
  }
  return members;
}

std::uint32_t step_index(const Field& step, const char* key, std::span<const StepInfo> infos) {
  const std::uint32_t index = step.at(key).index();
  if (index >= infos.size())
    throw EvidenceMismatch(absl::StrCat(step.place(), ": the model has no ", key, " ", index));
  check_description(step, infos[index]);
  return index;
}

}  // namespace hone::detail::evidence
