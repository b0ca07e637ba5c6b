#include "hone/checkers/portfolio/reading.h"

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/registry.h"

namespace hone::detail {

ReadOptions read_options(const Source& source, const Options& options, FileObserver observer) {
  ReadOptions read = options.settings().read;
  read.observer = std::move(observer);
  const std::span<const Format> formats = options.registry().formats;
  const Format& own = format_of(source, read, formats);
  for (const Format& other : formats) {
    for (const Option& option : other.options) {
      if (!options.is_set(option.name) || std::ranges::count(own.options, option.name, &Option::name) > 0)
        continue;
      const std::string taker = other.summary.empty() ? "the format " + other.name : other.summary;
      if (option.name == "link")
        throw InputError(read.c.more_files[0], "only " + taker + " can have several files");
      throw InputError("--" + option.name, "it applies only to " + taker);
    }
  }
  return read;
}

}  // namespace hone::detail
