#include "hone/formalisms/circuit/detail/aiger_file.h"

#include <numeric>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/circuit/detail/line_cursor.h"

namespace hone::detail {
namespace {

class Parser {
 public:
  Parser(const Source& source, AigerFile& file) : source_(source), in_(source), file_(file) {}

  void parse() {
    header();
    for (std::uint32_t i = 0; i < count('i'); ++i) file_.inputs.push_back(is_binary_ ? implicit() : line());
    for (std::uint32_t i = 0; i < count('l'); ++i) latch();
    file_.outputs = lines(count('o'));
    file_.bads = lines(count('b'));
    file_.constraints = lines(count('c'));
    std::vector<std::uint32_t> sizes;
    for (; sizes.size() < count('j'); in_.end_line()) sizes.push_back(in_.number<std::uint32_t>("a size"));
    for (const std::uint32_t size : sizes) file_.justice.push_back(lines(size));
    file_.fairness = lines(count('f'));
    file_.gates.reserve(count('a'));
    while (file_.gates.size() < count('a')) file_.gates.push_back(is_binary_ ? packed_gate() : gate());
    while (!in_.is_at_end() && symbol()) {
    }
    file_.comments = source_.text().substr(std::min(in_.offset(), source_.text().size()));
  }

 private:
  using Literal = AigerFile::Literal;
  static constexpr std::string_view kSections = "iloabcjf";

  std::uint32_t count(char section) const { return counts_[kSections.find(section)]; }

  void header() {
    const std::string_view kind = in_.word("the header");
    if (kind != "aag" && kind != "aig") throw in_.error("an AIGER file starts with 'aag' or 'aig'");
    is_binary_ = kind == "aig";
    file_.largest = in_.number<std::uint32_t>("the largest variable");
    if (file_.largest > AigerFile::kMaxVariables)
      throw in_.error(absl::StrCat("a circuit has at most ", AigerFile::kMaxVariables, " variables"));
    for (std::size_t i = 0; i < counts_.size() && (i < 4 || in_.peek() != '\n'); ++i)
      counts_[i] = in_.number<std::uint32_t>("a count");
    in_.end_line();
    const std::uint64_t defined = std::uint64_t{count('i')} + count('l') + count('a');
    if (is_binary_ ? defined != file_.largest : defined > file_.largest)
      throw source_.error(0, absl::StrCat("the header has ", defined, " inputs, latches and gates, but ",
                                          file_.largest, " variables"));
    if (count('i') > AigerFile::kMaxInputs)
      throw source_.error(0, absl::StrCat("a circuit has at most ", AigerFile::kMaxInputs, " inputs"));
    const std::uint64_t written =
        std::accumulate(counts_.begin() + (is_binary_ ? 1 : 0), counts_.end(), std::uint64_t{0});
    if (2 * written > source_.text().size())
      throw source_.error(0, "the header promises more than the file holds; it may be cut short");
  }

  static Literal at(std::uint32_t value, std::size_t offset) {
    return {value, static_cast<std::uint32_t>(offset)};
  }
  Literal implicit() { return at(2 * ++implied_, 0); }

  Literal literal() {
    const auto value = in_.number<std::uint32_t>("a literal");
    if (value / 2 > file_.largest) throw in_.error("this is past the header's largest variable");
    return at(value, in_.start());
  }

  Literal line() {
    const Literal only = literal();
    in_.end_line();
    return only;
  }

  AigerFile::Literals lines(std::uint32_t size) {
    AigerFile::Literals all;
    while (all.size() < size) all.push_back(line());
    return all;
  }

  void latch() {
    const Literal own = is_binary_ ? implicit() : literal();
    const Literal next = literal();
    const Literal reset = in_.peek() == '\n' ? at(0, 0) : literal();
    in_.end_line();
    file_.latches.push_back({is_binary_ ? at(own.value, next.offset) : own, next, reset});
  }

  AigerFile::Definition gate() { return {literal(), literal(), line()}; }

  InputError packed_error(const char* what) const {
    return {source_.name(),
            absl::StrCat("gate ", file_.gates.size() + 1, ", at byte ", in_.offset(), ", ", what)};
  }

  /// A difference of seven bits a byte, the lowest first.
  std::uint32_t below(std::uint32_t literal) {
    std::uint64_t difference = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      if (in_.is_at_end()) throw packed_error("is cut short");
      byte = in_.take_byte();
      difference |= std::uint64_t{byte & 0x7fU} << shift;
      if (difference > literal || shift > 28) throw packed_error("has an operand below zero");
    }
    return literal - static_cast<std::uint32_t>(difference);
  }

  AigerFile::Definition packed_gate() {
    const Literal own = implicit();
    const std::uint32_t left = below(own.value);
    if (left == own.value) throw packed_error("depends on itself");
    return {own, at(left, 0), at(below(left), 0)};
  }

  /// False at the comments.
  bool symbol() {
    if (in_.peek() == '\n') return in_.rest_of_line().empty();
    const std::string_view word = in_.word("a symbol");
    if (word == "c") return false;
    std::size_t place = 0;
    const auto [end, fault] = std::from_chars(word.data() + 1, word.data() + word.size(), place);
    if (word[0] == 'a' || kSections.find(word[0]) == std::string_view::npos || fault != std::errc() ||
        end != word.data() + word.size())
      throw in_.error(
          "expected a symbol such as 'i0 name', or 'c' and comments; are the header's counts too small?");
    if (place >= count(word[0])) throw in_.error("there is no such signal to name");
    // A binary file has not been decoded.
    std::string name(in_.rest_of_line());
    std::erase(name, '\0');
    file_.symbols[{word[0], place}] = as_utf8(std::move(name));
    return true;
  }

  const Source& source_;
  LineCursor in_;
  AigerFile& file_;
  bool is_binary_ = false;
  std::array<std::uint32_t, kSections.size()> counts_{};
  std::uint32_t implied_ = 0;
};

}  // namespace

AigerFile::AigerFile(const Source& source) { Parser(source, *this).parse(); }

}  // namespace hone::detail
