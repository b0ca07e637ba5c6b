#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/cli/verify_format.h"

namespace hone::cli {
namespace {

/// Lines that are alike, in the order in which they first came.
class Digest {
 public:
  /// `identity` tells apart the things of one kind.
  void add(const std::string& kind, const std::string& identity, const std::string& line) {
    const auto [place, is_new] = places_.try_emplace(kind, groups_.size());
    if (is_new) groups_.push_back({line});
    ++groups_[place->second].count;
    groups_[place->second].identities.insert(identity);
  }

  std::string text(const char* title, std::size_t most) {
    if (groups_.empty()) return "";
    std::ranges::stable_sort(groups_, std::greater(), &Group::count);
    std::size_t distinct = 0;
    for (const Group& group : groups_) distinct += group.identities.size();
    std::string text = absl::StrCat("\n", title, " (", distinct, "):\n");
    for (const Group& group : std::span(groups_).first(std::min(most, groups_.size()))) {
      absl::StrAppend(&text, absl::Dec(group.count, absl::kSpacePad6), "x ", clipped(group.line));
      if (group.identities.size() > 1)
        absl::StrAppend(&text, " (and ", group.identities.size() - 1, " like it)");
      text += "\n";
    }
    if (groups_.size() > most) absl::StrAppend(&text, "        and ", groups_.size() - most, " more\n");
    return text;
  }

 private:
  struct Group {
    std::string line;
    std::size_t count = 0;
    std::set<std::string> identities = {};
  };

  static std::string clipped(const std::string& line) {
    std::size_t end = 200;
    if (line.size() <= end) return line;
    while ((static_cast<unsigned char>(line[end]) & 0xC0U) == 0x80U) --end;  // Not within a character.
    return line.substr(0, end) + "...";
  }

  std::map<std::string, std::size_t> places_;
  std::vector<Group> groups_;
};

/// A message without the check that it stops, or the configuration in which it was met.
std::string without_context(const std::string& message) {
  const std::size_t end =
      message.ends_with(" is not checked") ? message.rfind(", so ") : message.find(" (with ");
  return message.substr(0, end);
}

/// Positions and names come early in a message or stand in quotes, so its last words tell its kind.
std::string kind_of_message(const std::string& message) {
  constexpr std::size_t telling_words = 3;
  std::string plain;
  bool in_quotes = false;
  for (const char letter : message) {
    if (letter == '\'') in_quotes = !in_quotes;
    if (!in_quotes && !absl::ascii_isdigit(static_cast<unsigned char>(letter))) plain += letter;
  }
  const std::vector<std::string> words = absl::StrSplit(plain, ' ');
  return absl::StrJoin(std::span(words).last(std::min(telling_words, words.size())), " ");
}

void add_messages(Digest& digest, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    const std::string core = without_context(message);
    digest.add(kind_of_message(core), core, core);
  }
}

void add_violations(const sysml::Report& report, Digest& as_given, Digest& with_open_values) {
  std::set<std::string> seen;
  for (const sysml::Counterexample& found : report.counterexamples) {
    for (const sysml::Counterexample::Violation& violation : found.violated) {
      if (!seen.insert(violation.name).second) continue;
      (found.unmeasured.empty() ? as_given : with_open_values)
          .add(violation.place, violation.place,
               absl::StrCat(violation.place, ": ", violation.name, " in ", report.scope, ": ",
                            violation.text));
    }
  }
}

}  // namespace

std::string verify_summary(std::span<const sysml::Report> reports) {
  Digest violations;
  Digest open_violations;
  Digest unmeasured;
  Digest vacuous;
  Digest gaps;
  Digest errors;
  for (const sysml::Report& report : reports) {
    add_violations(report, violations, open_violations);
    for (const sysml::Unmeasured& waiting : report.unmeasured) {
      const std::string names = absl::StrJoin(
          waiting.attributes, ", ",
          [](std::string* out, const std::string& name) { out->append(name.substr(name.rfind('.') + 1)); });
      unmeasured.add(names, names, waiting.check + ": no value for " + names);
    }
    for (const std::string& name : report.vacuous) vacuous.add(name, name, name);
    add_messages(gaps, report.gaps);
    add_messages(errors, report.errors);
  }
  return absl::StrCat(violations.text("Violated", 6),
                      open_violations.text("Violated for some values that the model leaves open", 4),
                      unmeasured.text("Unmeasured", 4), vacuous.text("Vacuous", 2), gaps.text("Gaps", 12),
                      errors.text("Errors", 3),
                      "\nThis is a summary. --details and --json give each report in full.\n");
}

}  // namespace hone::cli
