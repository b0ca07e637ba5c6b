#include "hone/checkers/cli/reading.h"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/paths.h"

namespace hone::cli {
namespace {

const Format* other_format(const Source& source) {
  const std::string extension = detail::extension_of(source.name());
  const auto is_named = [&](const Format& format) {
    return std::ranges::count(format.extensions, extension) > 0;
  };
  if (extension != ".sysml" && std::ranges::none_of(formats(), is_named)) return nullptr;
  const Format* found = nullptr;
  for (const Format& format : formats()) {
    if (!format.recognise(source)) continue;
    if (is_named(format)) return nullptr;
    // XTA is told only by the word `state`, which other languages have too.
    if (found == nullptr && format.name != "xta") found = &format;
  }
  return found;
}

}  // namespace

std::vector<std::string> queries_of(const Source& source, const ReadOptions& read) {
  std::vector<std::string> queries = list_queries(source, read);
  if (read.query >= std::max<std::size_t>(queries.size(), 1))
    throw InputError("--query", "there are not so many queries");
  return queries;
}

void require_one_query(const Source& source, const Options& options) {
  const std::size_t queries = queries_of(source, options.settings().read).size();
  if (queries > 1 && !options.is_set("query"))
    throw InputError(source.name(), absl::StrCat("there are ", queries, " queries; choose one with --query"));
}

ReadOptions observed_options(const Settings& settings, const Messenger& messenger) {
  ReadOptions read = settings.read;
  read.observer = messenger.observer();
  return read;
}

Form read_without_property(Session& session, const Messenger& messenger, const Source& source,
                           const Options& options) {
  ReadOptions read = observed_options(options.settings(), messenger);
  if (format_of(source, read).queries_are_models) require_one_query(source, options);
  read.needs_property = false;
  return read_model(session.ctx, source, read);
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
