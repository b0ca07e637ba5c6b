#include "hone/formalisms/contracts/wording.h"

#include <algorithm>
#include <deque>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/contracts/predicate.h"
#include "hone/formalisms/detail/decoding.h"
#include "hone/formalisms/detail/one_line.h"

namespace hone::c::detail {
namespace {

using Node = ir::Predicate::Node;

int level_of(const std::string& text) {
  const ir::Predicate parsed = parse_predicate(text, false);
  return parsed.fault ? 0 : parsed.nodes.back().level;
}

std::string within(const std::string& text, int least_level) {
  return level_of(text) < least_level ? "(" + text + ")" : text;
}

/// How tightly an operand has to bind, to go without parentheses.
int level_needed(const Node& parent, std::size_t child) {
  if (parent.kind == Node::Kind::Call || parent.kind == Node::Kind::Group ||
      (parent.kind == Node::Kind::Index && child > 0))
    return 0;
  const bool chains =
      parent.kind == Node::Kind::Member || parent.kind == Node::Kind::Index ||
      (child == 0 && parent.kind == Node::Kind::Binary && (parent.word == "+" || parent.word == "-"));
  return parent.level + (chains ? 0 : 1);
}

/// Clang counts bytes.
std::uint32_t column_in_characters(const ir::Unit& unit, ir::Where where) {
  const std::string_view before = source_line(unit, where, false).substr(0, std::max(where.column, 1U) - 1);
  return where.column - std::ranges::count_if(before, hone::detail::continues_character);
}

SourcePosition range_of(const ir::Unit& unit, ir::Where start, ir::Where end) {
  return {unit.files.at(start.file).path, start.line, column_in_characters(unit, start), end.line,
          column_in_characters(unit, end)};
}

class Wording {
 public:
  Wording(const ir::Unit& unit, const ir::Contracts& contracts) : unit_(unit), contracts_(contracts) {}

  std::string conjunction(const std::vector<ir::Claim>& claims) const {
    if (claims.size() == 1) return said(claims[0], root(claims[0])).text;
    return absl::StrJoin(claims, " && ", [&](std::string* out, const ir::Claim& claim) {
      out->append(within(said(claim, root(claim)).text, level_of("a && b")));
    });
  }

  /// The invocations as they occur, and then those in their definitions.
  std::vector<AliasUse> uses(const std::vector<ir::Claim>& claims) const {
    std::vector<AliasUse> found;
    std::set<std::string> seen;
    // Each comes with the aliases that it stands within, which are not expanded again.
    std::deque<std::pair<ir::Claim, std::set<std::uint32_t>>> open;
    for (const ir::Claim& claim : claims) open.push_back({claim, {}});
    for (; !open.empty(); open.pop_front()) {
      const auto& [claim, enclosing] = open.front();
      for (const auto& [call, id] : invocations(claim.predicate)) {
        if (enclosing.contains(id)) continue;
        const ir::Phrase invocation = said(claim, *call);
        if (!seen.insert(invocation.identity).second) continue;
        const ir::Predicate& alias = contracts_.predicates[id];
        ir::Claim inner{id, {}};
        for (std::size_t i = 0; i < alias.parameters.size(); ++i)
          inner.names[alias.parameters[i]] = said(claim, predicate(claim).nodes[call->children[i]]);
        found.push_back({invocation.text, said(inner, root(inner)).text, alias.name, alias.parameters,
                         definition(id), position_of(unit_, contracts_, alias.where)});
        open.emplace_back(std::move(inner), enclosing).second.insert(id);
      }
    }
    return found;
  }

  /// One line for each alias that is not yet explained, with those that it relies on right after it.
  void explain(std::uint32_t predicate, std::vector<Diagnostic::Note>& notes) const {
    for (const auto& [call, id] : invocations(predicate)) {
      const ir::Predicate& alias = contracts_.predicates[id];
      const std::string line = absl::StrCat("where ", alias.name, "(", absl::StrJoin(alias.parameters, ", "),
                                            ") = ", definition(id));
      if (std::ranges::count(notes, line, &Diagnostic::Note::text) > 0) continue;
      notes.push_back({line, position_of(unit_, contracts_, alias.where)});
      explain(id, notes);
    }
  }

 private:
  const ir::Predicate& predicate(const ir::Claim& claim) const {
    return contracts_.predicates[claim.predicate];
  }
  const Node& root(const ir::Claim& claim) const { return predicate(claim).nodes.back(); }
  std::string definition(std::uint32_t alias) const {
    return said({alias, {}}, contracts_.predicates[alias].nodes.back()).text;
  }

  /// From left to right, each with the predicate of its alias.
  std::vector<std::pair<const Node*, std::uint32_t>> invocations(std::uint32_t id) const {
    const ir::Predicate& of = contracts_.predicates[id];
    std::vector<std::pair<const Node*, std::uint32_t>> found;
    for (const Node& node : of.nodes) {
      const auto alias = contracts_.aliases.find({of.scope, node.word});
      if (node.kind == Node::Kind::Call && alias != contracts_.aliases.end())
        found.emplace_back(&node, alias->second);
    }
    std::ranges::sort(found, {}, [](const auto& entry) { return entry.first->begin; });
    return found;
  }

  /// The author's own text, with what the names stand for.
  ir::Phrase said(const ir::Claim& claim, const Node& node, int least_level = 0) const {
    const std::string_view text = predicate(claim).text;
    if (const auto bound = claim.names.find(node.word);
        node.kind == Node::Kind::Name && bound != claim.names.end())
      return {within(hone::detail::on_one_line(bound->second.text), least_level), bound->second.identity};
    if (node.children.empty())
      return {hone::detail::on_one_line(text.substr(node.begin, node.end - node.begin)), node.word};
    ir::Phrase result{"", node.word + "("};
    std::uint32_t done = node.begin;
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      const Node& child = predicate(claim).nodes[node.children[i]];
      const ir::Phrase part = said(claim, child, level_needed(node, i));
      absl::StrAppend(&result.text, hone::detail::on_one_line(text.substr(done, child.begin - done)),
                      part.text);
      absl::StrAppend(&result.identity, part.identity, ",");
      done = child.end;
    }
    return {result.text + hone::detail::on_one_line(text.substr(done, node.end - done)),
            result.identity + ")"};
  }

  const ir::Unit& unit_;
  const ir::Contracts& contracts_;
};

}  // namespace

SourcePosition position_of(const ir::Unit& unit, ir::Where where) {
  const std::string_view line = source_line(unit, where, false);
  const std::string_view rest = line.substr(std::min<std::size_t>(where.column - 1, line.size()));
  const auto is_in_name = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '$' || !absl::ascii_isascii(byte);
  };
  const auto length = static_cast<std::uint32_t>(std::ranges::find_if_not(rest, is_in_name) - rest.begin());
  return range_of(unit, where, {where.file, where.line, where.column + std::max(length, 1U)});
}

SourcePosition position_of(const ir::Unit& unit, const ir::Contracts& contracts, ir::Where where) {
  const auto end = contracts.ends.find({where.file, where.line, where.column});
  return end == contracts.ends.end() ? position_of(unit, where) : range_of(unit, where, end->second);
}

void word(const ir::Unit& unit, const ir::Contracts& contracts, const ir::Obligation& obligation,
          Diagnostic& diagnostic) {
  const Wording wording(unit, contracts);
  const std::string expected = wording.conjunction(obligation.expected);
  const std::string found = obligation.found.empty() ? hone::detail::on_one_line(obligation.known)
                                                     : wording.conjunction(obligation.found);
  diagnostic.message = found.empty() ? "expected " + expected + " but could not prove it"
                                     : found + " is not a subtype of " + expected;
  if (!diagnostic.reason.empty()) diagnostic.message = expected;
  for (const auto* side : {&obligation.found, &obligation.expected}) {
    for (const ir::Claim& claim : *side) wording.explain(claim.predicate, diagnostic.notes);
  }
  diagnostic.found_aliases = wording.uses(obligation.found);
  diagnostic.expected_aliases = wording.uses(obligation.expected);
}

}  // namespace hone::c::detail
