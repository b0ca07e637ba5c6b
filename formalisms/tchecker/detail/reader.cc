#include "hone/formalisms/tchecker/detail/reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/tchecker/detail/declarations.h"
#include "hone/formalisms/tchecker/detail/members.h"
#include "hone/formalisms/tchecker/detail/statements.h"

namespace hone::detail {
namespace tchecker {
namespace {

void expect_end_of_value(const Parser& parser) {
  if (parser.at("||")) throw parser.peek().error("this format has no '||'; write an edge for each case");
  if (!at_end_of_value(parser)) throw parser.expected("':' or '}'");
}

TimedNetwork::Condition lower_condition(Code& code, Expressions& expressions) {
  std::vector<const Syntax*> parts;
  for (Parser& parser : code.conditions) {
    parts.push_back(&parser.parse(kExpression));
    expect_end_of_value(parser);
  }
  const Formula formula = expressions.conjunction(parts);
  if (!code.of_edge && formula.timing == Formula::Timing::Union)
    throw Unsupported("an invariant that is no conjunction of bounds on clocks", parts[0]->start.position());
  return {formula.term, Stmt::sequence(expressions.take_checks())};
}

void lower(Context& ctx, TimedNetwork& network, Variables& variables, Code& code) {
  Expressions expressions(ctx, network, variables);
  TimedNetwork::Process& process = network.processes[code.process];
  (code.of_edge ? process.edges[code.index].guard : process.locations[code.index].invariant) =
      lower_condition(code, expressions);
  if (!code.effect) return;
  Parser& parser = *code.effect;
  process.edges[code.index].effect = located(*parser.peek().source, parser.peek().offset(), [&] {
    return Statements(ctx, network, variables, expressions, parser).block();
  });
  expect_end_of_value(parser);
}

}  // namespace
}  // namespace tchecker

Form read_tchecker(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--errorloc", "a TChecker model takes labels, with --property");
  const Source text = tchecker::without_comments(source);
  const Grammar grammar = tchecker::make_grammar();
  Parser parser(grammar, text);
  const Token start = parser.peek();
  TimedNetwork network(ctx);
  tchecker::Variables variables(ctx, network);
  tchecker::Labels labels;
  for (auto code = read_declarations(ctx, parser, network, variables, labels); !code.empty();
       code.pop_front())
    tchecker::lower(ctx, network, variables, code.front());
  tchecker::mark_members(ctx, network);
  if (!options.property) {
    if (!options.needs_property) return network;
    throw start.error("there is no property; give --property with the labels that must not hold together; " +
                      labels.choices());
  }
  network.query = labels.query(ctx, property_source(*options.property));
  return network;
}

bool looks_like_tchecker(const Source& source) {
  for (absl::string_view line :
       absl::StrSplit(absl::string_view{source.text().data(), source.text().size()}, '\n')) {
    line = absl::StripLeadingAsciiWhitespace(line);
    if (line.empty() || line[0] == '#') continue;
    return absl::ConsumePrefix(&line, "system") &&
           absl::StartsWith(absl::StripLeadingAsciiWhitespace(line), ":");
  }
  return false;
}

}  // namespace hone::detail
