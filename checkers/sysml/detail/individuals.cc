#include "hone/checkers/sysml/detail/individuals.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "hone/formalisms/sysml/instance.h"

namespace hone::sysml::detail {
namespace {

/// A feature to redefine.
struct Node {
  std::string value;
  std::string count;
  std::map<std::pair<std::string, std::optional<std::size_t>>, Node> members;
};

std::string comment(const std::string& text) {
  return "        // " + absl::StrReplaceAll(text, {{"\n", " "}, {"\r", " "}}) + "\n";
}

std::string spelled(const Problem& problem, const Input& input, const Number& value) {
  if (input.kind == Input::Kind::String)
    return '"' +
           absl::StrReplaceAll(text_at(problem, value), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}) +
           '"';
  if (!input.literals.empty()) return qualified_name(input.literal(value));
  if (input.kind == Input::Kind::Boolean) return value != 0 ? "true" : "false";
  std::string number = decimal(value);
  if (input.unit.empty()) return number;
  return (number.find('/') == std::string::npos ? number : "(" + number + ")") + " [" + input.unit + "]";
}

/// Whether every variant on the way to the input is a chosen one.
bool is_present(const Problem& problem, const Configuration& configuration, std::span<const Access> path) {
  for (std::size_t length = 1; length <= path.size(); ++length) {
    std::vector<Access> point(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(length));
    const Element* variant = std::exchange(point.back().variant, nullptr);
    for (Access& step : point) step.index.reset();
    const auto input = std::ranges::find(problem.inputs, point, &Input::path);
    if (variant != nullptr && input != problem.inputs.end() &&
        &input->literal(configuration[static_cast<std::size_t>(input - problem.inputs.begin())]) != variant)
      return false;
  }
  return true;
}

/// Whether the input lies within an optional value that the configuration does without.
bool is_left_out(const Problem& problem, const Configuration& configuration, const Input& input) {
  for (std::size_t at = 0; at < problem.inputs.size(); ++at) {
    const std::vector<Access>& counted = problem.inputs[at].path;
    if (problem.inputs[at].origin != Input::Origin::Count || &problem.inputs[at] == &input ||
        counted.empty() || counted.size() > input.path.size() ||
        !std::equal(counted.begin(), counted.end() - 1, input.path.begin()))
      continue;
    const Access& step = input.path[counted.size() - 1];
    if (step.name == counted.back().name &&
        configuration[at] <= static_cast<std::int64_t>(step.index.value_or(0)))
      return true;
  }
  return false;
}

Node& node_at(Node& root, std::span<const Access> path) {
  Node* node = &root;
  for (const Access& step : path) node = &node->members[{step.name, step.index}];
  return *node;
}

void write(const Node& node, const std::string& indent, std::string& out) {
  for (const auto& [key, member] : node.members) {
    const auto& [name, index] = key;
    const std::string head = index ? "part " + as_name(absl::StrCat(name, "_", *index + 1)) + " :> " : ":>> ";
    absl::StrAppend(&out, indent, head, as_name(name), member.count.empty() ? "" : "[" + member.count + "]",
                    member.value.empty() ? "" : " = ", member.value, member.members.empty() ? ";\n" : " {\n");
    write(member, indent + "    ", out);
    if (!member.members.empty()) out += indent + "}\n";
  }
}

}  // namespace

std::string individual_body(const Problem& problem, const Configuration& configuration,
                            const Counterexample& found) {
  std::string body;
  for (const Counterexample::Violation& violation : found.violated)
    body += comment("violates " + violation.name);
  const auto append = [](std::string* out, const Event& event) { out->append(to_string(event)); };
  if (!found.events.empty()) body += comment("after " + absl::StrJoin(found.events, ", ", append));
  for (const Measure& measured : found.values)
    body += comment("measured " + measured.name + " = " + value_text(measured));
  Node root;
  for (const auto& [path, value] : problem.given) node_at(root, path).value = value;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    const std::string value = spelled(problem, input, configuration[i]);
    if (input.path.empty()) body += comment("with " + input.name + " = " + value + ", which lies outside it");
    if (input.path.empty() || !is_present(problem, configuration, input.path) ||
        is_left_out(problem, configuration, input))
      continue;
    Node& node = node_at(root, input.path);
    (input.origin == Input::Origin::Count ? node.count : node.value) = value;
  }
  write(root, "        ", body);
  for (const Requirement& requirement : problem.requirements) {
    const Element* outside = requirement.element;
    if (outside != nullptr && outside->role == Element::Role::None && !name_of(*outside).empty())
      body += (outside->kind == Element::Kind::Definition ? "        satisfy requirement : "
                                                          : "        satisfy ") +
              qualified_name(*outside) + ";\n";
  }
  return body;
}

std::string individuals_package(const Element& scope, Catalogue& catalogue,
                                const std::vector<std::string>& bodies) {
  if (bodies.empty()) return "";
  const std::string name = qualified_name(scope);
  if (scope.kind == Element::Kind::Package || name_of(scope).empty())
    return comment("No individual can stand for " + name + ".").substr(8);
  std::string text = "package " + as_name(absl::StrJoin(segments_of(name), "_") + "_Catches") +
                     " {\n    private import SI::*;\n";
  // The units in the values may be the model's own.
  if (scope.owner->owner != nullptr) text += "    private import " + qualified_name(*scope.owner) + "::*;\n";
  const std::map<Element::Keyword, std::string> words{{Element::Keyword::Part, "part "},
                                                      {Element::Keyword::Item, "item "},
                                                      {Element::Keyword::State, "state "},
                                                      {Element::Keyword::Action, "action "}};
  const auto word = words.find(catalogue.keyword(scope));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    absl::StrAppend(&text, "\n    individual ", word == words.end() ? "" : word->second, "catch", i + 1,
                    scope.kind == Element::Kind::Definition ? " : " : " :> ", name, " {\n", bodies[i],
                    "    }\n");
  }
  return text + "}\n";
}

}  // namespace hone::sysml::detail
