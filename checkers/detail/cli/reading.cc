#include "hone/checkers/detail/cli/reading.h"

#include <algorithm>

namespace hone::cli {

std::vector<std::string> queries_of(const Source& source, const ReadOptions& read) {
  std::vector<std::string> queries = list_queries(source, read);
  if (read.query >= std::max<std::size_t>(queries.size(), 1))
    throw InputError("--query", "there are not so many queries");
  return queries;
}

Form read_without_property(Session& session, const Source& source, const Settings& settings) {
  ReadOptions read = settings.read;
  read.needs_property = false;
  return read_model(session.ctx, source, read);
}

}  // namespace hone::cli
