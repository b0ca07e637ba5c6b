#include "hone/formalisms/sysml/model.h"

#include <algorithm>
#include <array>
#include <set>

#include <absl/strings/ascii.h>

#include "hone/formalisms/sysml/catalogue.h"
#include "hone/formalisms/sysml/content.h"

namespace hone::sysml {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    std::error_code ignored;
    const bool is_hidden = at->path().filename().string().starts_with('.');
    if (is_hidden) at.disable_recursion_pending();
    if (!is_hidden && absl::AsciiStrToLower(at->path().extension().string()) == ".sysml" &&
        at->is_regular_file(ignored) && at->file_size(ignored) > 0)
      files.push_back(at->path());
  }
  if (error) throw InputError(path, error.message());
  if (files.empty()) throw InputError(path, "this folder has no .sysml file");
  std::ranges::sort(files);
  return files;
}

std::vector<Source> read_new(std::span<const std::string> paths, std::set<fs::path>& seen) {
  std::vector<Source> sources;
  for (const std::string& path : paths) {
    for (const fs::path& file : files_in(path)) {
      std::error_code error;
      const fs::path real = fs::canonical(file, error);
      if (error || seen.insert(real).second) sources.push_back(Source::from_file(file));
    }
  }
  return sources;
}

}  // namespace

std::string_view to_string(Scope::Kind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"part", "part with variation points", "state machine", "requirement", "case", "package"});
  return names.at(static_cast<std::size_t>(kind));
}

Model::Model(std::vector<Source> sources, std::vector<Source> library) {
  const auto content = std::make_shared<Content>();
  content->own = sources.size();
  content->sources = std::move(sources);
  std::ranges::move(library, std::back_inserter(content->sources));
  for (const Source& source : content->sources)
    content->roots.push_back(content->trees.emplace_back(detail::parse(source)).root);
  content_ = content;
}

Model Model::from_files(std::span<const std::string> paths, std::span<const std::string> library) {
  std::set<fs::path> seen;
  std::vector<Source> own = read_new(paths, seen);
  return Model(std::move(own), read_new(library, seen));
}

std::vector<Scope> Model::scopes() const {
  detail::Catalogue catalogue(*this);
  std::vector<Scope> found;
  for (const detail::Element* element : catalogue.scopes()) found.push_back(catalogue.describe(*element));
  return found;
}

std::vector<std::string> Model::files() const {
  std::vector<std::string> names;
  names.reserve(content_->sources.size());
  for (const Source& source : content_->sources) names.push_back(source.name());
  return names;
}

}  // namespace hone::sysml
