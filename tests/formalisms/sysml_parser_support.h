#pragma once

#include <array>
#include <string>

#include "hone/formalisms/sysml/detail/tree.h"

/// Writes SysML trees as one line, with only the fields that are set, so that a test can spell out a shape.
namespace hone::test::sysml_trees {

using sysml::detail::Element;
using sysml::detail::Expression;
using sysml::detail::Path;
using sysml::detail::Tree;

inline std::string show(const Element* element);

inline std::string show(const Path& path) {
  std::string result;
  for (const std::string& segment : path.segments) result += (result.empty() ? "" : "/") + segment;
  return (path.is_global ? "/" : "") + result;
}

inline std::string show(const Expression* node) {
  using enum Expression::Kind;
  if (node == nullptr) return "";
  std::string head =
      node->text + (node->text.empty() || node->name.segments.empty() ? "" : " ") + show(node->name);
  switch (node->kind) {
    case Boolean:
    case Number:
    case Name: return head;
    case String: return '"' + head + '"';
    case Infinity: return "inf";
    case Body: return show(node->body);
    case Sequence: head = "seq"; break;
    case Member: head = "." + head; break;
    case Call: head = "call " + head; break;
    case Construct: head = "new " + head; break;
    case Quantity: head = "unit"; break;
    default: break;
  }
  for (std::size_t i = 0; i < node->operands.size(); ++i) {
    head += node->operand_names.empty() ? " " : " " + show(node->operand_names.at(i)) + "=";
    head += show(node->operands[i]);
  }
  return "(" + head + ")";
}

template <class Item>
std::string show(const std::vector<Item>& items) {
  std::string result;
  for (const Item& item : items) result += (result.empty() ? "" : ", ") + show(item);
  return result;
}

inline std::string show(const std::optional<sysml::detail::Trigger>& trigger) {
  if (!trigger) return "";
  constexpr std::array kinds{"signal", "after", "at", "when"};
  return kinds.at(static_cast<std::size_t>(trigger->kind)) + ("(" + trigger->name) + ":" +
         show(trigger->type) + "|" + show(trigger->value) + "|" + show(trigger->via) + ")";
}

inline std::string show(const Element* element) {
  if (element == nullptr) return "";
  const Element& e = *element;
  std::string result;
  const auto field = [&](const std::string& label, const std::string& text) {
    if (!text.empty()) result += (result.empty() ? "" : " ") + label + text;
  };
  const auto choice = [&](auto value, const std::vector<std::string>& words) {
    field("", words.at(static_cast<std::size_t>(value)));
  };
  choice(e.kind, {"Package", "Import", "Alias", "Def", "", "Transition", "Annotation"});
  choice(e.role, {"", "Subject", "Actor", "Objective", "Return", "Assert", "Assume", "Require", "Satisfy",
                  "Verify", "Entry", "Do", "Exit", "Exhibit", "Perform"});
  choice(e.keyword, {"",     "Attribute",  "Enum",        "Part", "Item",    "Port",    "Occurrence",
                     "Calc", "Constraint", "Requirement", "Case", "State",   "Action",  "Assign",
                     "Send", "Accept",     "If",          "Loop", "Control", "Binding", "Other"});
  choice(e.direction, {"", "in", "out", "inout"});
  choice(e.reach, {"", "members", "itself-within", "within"});
  choice(e.is_private, {"", "private"});
  choice(e.is_abstract, {"", "abstract"});
  choice(e.is_reference, {"", "ref"});
  choice(e.is_variation, {"", "variation"});
  choice(e.is_variant, {"", "variant"});
  choice(e.is_individual, {"", "individual"});
  choice(e.is_portion, {"", "portion"});
  choice(e.is_parallel, {"", "parallel"});
  choice(e.is_negated, {"", "negated"});
  choice(e.is_else, {"", "else"});
  choice(e.follows, {"", "follows"});
  choice(e.is_filtered, {"", "filtered"});
  field("<", e.short_name);
  field("", e.name);
  field(":", show(e.types));
  field(":>", show(e.specialises));
  field(":>>", show(e.redefines));
  field("::>", show(e.references));
  field("lower=", show(e.lower));
  field("upper=", show(e.upper));
  choice(e.binds, {"", "initially", "default"});
  field("=", show(e.value));
  field("operands=", show(e.operands));
  field("branches=", show(e.branches));
  field("source=", show(e.source));
  field("", show(e.trigger));
  field("guard=", show(e.guard));
  field("effect=", show(e.effect));
  field("target=", show(e.target));
  field("members=", show(e.members));
  field("result=", show(e.result));
  return "{" + result + "}";
}

/// The members of the file.
inline std::string parsed(const std::string& text, const std::string& name = "m.sysml") {
  const Source source(name, text);
  return show(sysml::detail::parse(source).root->members);
}

/// `line:column: error: message`, or "accepted".
inline std::string fault(const std::string& text) {
  try {
    const Source source("m", text);
    sysml::detail::parse(source);
  } catch (const InputError& error) {
    const std::string message = error.what();
    return message.substr(2, message.find('\n') - 2);
  }
  return "accepted";
}

}  // namespace hone::test::sysml_trees
