#include "hone/checkers/verilog/preprocessed.h"

#include <algorithm>

namespace hone::detail {

std::vector<Source> preprocessed_files(std::string_view log) {
  constexpr std::string_view push = "`file_push \"";
  std::vector<Source> files;
  std::vector<std::pair<std::string, std::string>> open{{}};
  while (!log.empty()) {
    const std::string_view line = log.substr(0, std::min(log.find('\n'), log.size() - 1) + 1);
    log.remove_prefix(line.size());
    if (const std::size_t mark = line.find(push); mark != std::string_view::npos) {
      open.back().second.append(line.substr(0, mark)).append("`include ");
      const std::string_view name = line.substr(mark + push.size());
      open.emplace_back(name.substr(0, name.find('"')), "");
    } else if (line.starts_with("`file_pop") && open.size() > 1) {
      // A blank file is no source.
      files.emplace_back(std::move(open.back().first), open.back().second + ";");
      open.pop_back();
    } else {
      open.back().second += line;
    }
  }
  return files;
}

}  // namespace hone::detail
