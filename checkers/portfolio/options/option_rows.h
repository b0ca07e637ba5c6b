#pragma once

#include <charconv>
#include <limits>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/portfolio/options/option_table.h"
#include "hone/checkers/portfolio/options/spelling.h"

/// What the rows of the option table are made with.
namespace hone::detail::rows {

using Group = OptionInfo::Group;

/// `names` are separated by spaces. `field` gives a reference into the settings.
OptionInfo row(Group group, const char* names, const char* value_name, const char* help, auto field,
               const auto& parse) {
  return {group, absl::StrSplit(names, ' '), value_name, help,
          [=](Settings& settings, std::string_view value) { field(settings) = parse(value); }};
}

template <class T>
struct Alternative {
  const char* names;
  T value;
  const char* help;
};

/// `value_at` gives the value for a place among the choices.
OptionInfo choice_among(Group group, const char* names, const char* help, auto field,
                        const std::vector<OptionInfo::Choice>& choices, const auto& value_at) {
  OptionInfo option = row(group, names, "CHOICE", help, field, [=](std::string_view word) {
    std::vector<std::string> usual;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (detail::is_spelled(choices[i].names, word)) return value_at(i);
      usual.push_back(choices[i].names[0]);
    }
    throw std::invalid_argument("one of " + absl::StrJoin(usual, ", "));
  });
  option.choices = choices;
  return option;
}

template <class T>
OptionInfo one_of(Group group, const char* names, const char* help, auto field,
                  const std::vector<Alternative<T>>& alternatives) {
  std::vector<OptionInfo::Choice> choices;
  for (const auto& alternative : alternatives)
    choices.push_back({absl::StrSplit(alternative.names, ' '), alternative.help});
  return choice_among(group, names, help, field, choices,
                      [alternatives](std::size_t i) { return alternatives[i].value; });
}

inline std::string text(std::string_view value) {
  if (value.empty()) throw std::invalid_argument("a name or a text");
  return std::string(value);
}

inline bool truth(std::string_view value) {
  if (detail::is_spelled({"true", "on"}, value)) return true;
  if (detail::is_spelled({"false", "off"}, value)) return false;
  throw std::invalid_argument("true or false");
}

template <class T>
T number(std::string_view value, T least, T most, const char* expected) {
  T parsed{};
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), parsed);
  if (error != std::errc() || end != value.data() + value.size() || !(parsed >= least && parsed <= most))
    throw std::invalid_argument(expected);
  return parsed;
}

inline std::uint64_t count(std::string_view value) {
  return number<std::uint64_t>(value, 0, std::numeric_limits<std::uint64_t>::max(), "a whole number");
}
inline std::uint64_t positive(std::string_view value) {
  return number<std::uint64_t>(value, 1, std::uint64_t{1} << 40, "a positive whole number");
}
inline Seconds seconds(std::string_view value) {
  return Seconds(number(value, std::numeric_limits<double>::min(), 1e12, "a positive number of seconds"));
}
inline std::size_t megabytes(std::string_view value) { return positive(value) << 20; }
inline bool untruth(std::string_view value) { return !truth(value); }

/// Each use adds to a list. With `are_names`, one use may name several between commas.
OptionInfo repeated(Group group, const char* names, const char* value_name, const char* help, auto field,
                    bool are_names = false) {
  OptionInfo option{group, absl::StrSplit(names, ' '), value_name, help, nullptr};
  option.apply = [=](Settings& settings, std::string_view value) {
    std::vector<std::string> items{text(value)};
    if (are_names && value.find('\'') == std::string_view::npos) items = absl::StrSplit(text(value), ',');
    for (const std::string& item : items) field(settings).push_back(text(item));
  };
  option.adds_up = true;
  return option;
}

/// Standing alone, it writes to standard output. Only a word that can be no input is then taken as its file.
OptionInfo optional_output(Group group, const char* name, const char* help, auto field,
                           std::vector<std::string> inputs) {
  const auto path = [inputs = std::move(inputs)](std::string_view value) {
    const bool is_input = std::ranges::any_of(inputs, [&](const std::string& ending) {
      return absl::EndsWithIgnoreCase(std::string(value), ending);
    });
    if (is_input || (value.starts_with('-') && value.size() > 1) || value.empty())
      throw std::invalid_argument("the name of a file to write");
    return std::string(value);
  };
  OptionInfo option = row(group, name, "[OUT]", help, field, path);
  option.if_bare = "-";
  return option;
}

#define HONE_FIELD(path) ([](Settings& settings) -> auto& { return settings.path; })

OptionInfo format_row(const Registry& registry);
/// The engine, the domain and the refinement.
std::vector<OptionInfo> part_rows(const Registry& registry);
void add_options_of_rows(const Registry& registry, std::vector<OptionInfo>& table);
std::vector<OptionInfo> search_rows();
std::vector<OptionInfo> state_space_rows();
std::vector<OptionInfo> c_rows();
std::vector<OptionInfo> cbmc_rows();
std::vector<OptionInfo> sysml_rows();
std::vector<OptionInfo> suite_rows();

OptionInfo list_of(const char* names, const char* value_name, const char* help, auto field,
                   const std::string& prefix, Group group = Group::Compiler) {
  return {
      group,
      absl::StrSplit(names, ' '),
      value_name,
      help,
      [=](Settings& settings, std::string_view value) { field(settings).push_back(prefix + text(value)); },
      {},
      "",
      true};
}

}  // namespace hone::detail::rows
