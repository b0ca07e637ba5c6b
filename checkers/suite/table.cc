#include "hone/checkers/suite/table.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

namespace hone::cli::suite {
namespace {

class TableReader {
 public:
  explicit TableReader(const Source& source) : source_(source), text_(source.text()) {
    at_ = text_.find_first_not_of('\n');
    const std::string_view first = text_.substr(at_, text_.find('\n', at_) - at_);
    // Excel names the separator this way.
    if (first.size() == 5 && first.starts_with("sep=")) {
      separator_ = first.back();
      at_ += first.size();
    } else {
      separator_ =
          std::ranges::max({'\t', ',', ';'}, {}, [&](char c) { return std::ranges::count(first, c); });
    }
  }

  std::vector<Row> rows() {
    std::vector<Row> rows;
    while (at_ < text_.size()) {
      Row row;
      do {
        row.push_back(cell());
      } while (at_ < text_.size() && text_[std::exchange(at_, at_ + 1)] == separator_);
      if (!std::ranges::all_of(row, &std::string::empty, &Cell::text)) rows.push_back(std::move(row));
    }
    return rows;
  }

 private:
  bool ends_cell(std::size_t place) const {
    return place == text_.size() || text_[place] == separator_ || text_[place] == '\n';
  }

  std::size_t closing_quote() const {
    std::size_t end = text_.find('"', at_ + 1);
    while (end != std::string_view::npos && text_.substr(end).starts_with("\"\""))
      end = text_.find('"', end + 2);
    return end;
  }

  Cell cell() {
    const std::size_t start = at_;
    if (text_.substr(at_).starts_with('"')) {
      if (const std::size_t end = closing_quote(); end != std::string_view::npos && ends_cell(end + 1)) {
        at_ = end + 1;
        const std::string quoted(text_.substr(start + 1, end - start - 1));
        return {absl::StrReplaceAll(quoted, {{"\"\"", "\""}}), start};
      }
      // Between tabs, programs write quotes as they are.
      if (separator_ != '\t') throw source_.error(start, "this quote is not closed at the end of its cell");
    }
    while (!ends_cell(at_)) ++at_;
    Cell cell{std::string(text_.substr(start, at_ - start)), start};
    absl::StripAsciiWhitespace(&cell.text);
    return cell;
  }

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  char separator_ = '\t';
};

}  // namespace

std::vector<Row> read_table(const Source& source) { return TableReader(source).rows(); }

}  // namespace hone::cli::suite
