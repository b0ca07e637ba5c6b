#include "hone/checkers/verilog/preprocessed.h"

#include <algorithm>

namespace hone::detail {

std::string_view preprocessed_text(std::string_view log) {
  constexpr std::string_view heading = "-- Verilog code after preprocessor --\n";
  const std::size_t start = log.find(heading);
  if (start == std::string_view::npos) return {};
  return log.substr(0, log.rfind("-- END OF DUMP --")).substr(start + heading.size());
}

std::vector<Source> preprocessed_files(std::string_view text) {
  constexpr std::string_view push = "`file_push \"";
  std::vector<Source> files;
  std::vector<std::pair<std::string, std::string>> open{{}};
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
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

Position position_in_preprocessed(std::string_view text, std::size_t offset) {
  const std::vector<Source> files = preprocessed_files(std::string(text.substr(0, offset)) + "\n`file_pop");
  return files.empty() ? Position() : files.back().position(files.back().text().rfind('\n'));
}

}  // namespace hone::detail
