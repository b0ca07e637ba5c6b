#include "hone/checkers/cli/reading.h"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_cat.h>

#include "hone/checkers/portfolio/reading.h"
#include "hone/formalisms/paths.h"

namespace hone::cli {
namespace {

const Format* other_format(const Source& source) {
  const std::string extension = detail::extension_of(source.name());
  const auto is_named = [&](const Format& format) {
    return std::ranges::count(format.extensions, extension) > 0;
  };
  if (extension != ".sysml" && std::ranges::none_of(builtin_formats(), is_named)) return nullptr;
  const Format* found = nullptr;
  for (const Format& format : builtin_formats()) {
    if (!format.recognise(source)) continue;
    if (is_named(format)) return nullptr;
    // XTA is told only by the word `state`, which other languages have too.
    if (found == nullptr && format.name != "xta") found = &format;
  }
  return found;
}

}  // namespace

Form read_form(Session& session, const Messenger& messenger, const Options& options, PropertyUse use) {
  const Source source = Source::from_file(options.settings().model);
  ReadOptions read = detail::read_options(source, options, messenger.observer());
  read.needs_property = use == PropertyUse::Needed;
  read.ignores_property = use == PropertyUse::Ignored;
  return read_model(session.ctx, source, read, options.registry().formats);
}

std::string with_format_note(const InputError& error) {
  std::string report = error.what();
  const auto [line, column] = error.position();
  const std::string path = report.substr(0, report.find(absl::StrCat(":", line, ":", column, ": error: ")));
  try {
    // A pipe cannot be read again.
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return report;
    const Format* format = other_format(Source::from_file(path));
    if (format == nullptr) return report;
    const std::string name(format->name);
    return absl::StrCat(report, "\nnote: the content looks like the format ", name,
                        "; 'hone check' takes it with --format ", name);
  } catch (const InputError&) {
    return report;
  }
}

}  // namespace hone::cli
