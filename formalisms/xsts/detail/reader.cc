#include "hone/formalisms/xsts/detail/reader.h"

#include <algorithm>
#include <array>
#include <map>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/stated_properties.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/xsts/detail/statements.h"

namespace hone::detail {
namespace xsts {
namespace {

constexpr auto kFixed = std::to_array<std::string_view>(
    {"type", "ctrl", "var",  "local", "trans", "init", "env", "prop", "havoc", "assume", "choice",
     "or",   "for",  "from", "to",    "do",    ":=",   ":",   "=",    ";",     "{",      "}"});

const Syntax& parse_braced_property(Parser& parser) {
  parser.expect("prop");
  parser.expect("{");
  const Syntax& condition = parser.parse(theta::kExpression);
  parser.expect("}");
  return condition;
}

constexpr LocationId kBeforeEnv = 2;

/// Its edges into the error location leave the locations between two steps.
class XstsQuery final : public Query {
 public:
  XstsQuery(Context& ctx, Property property, Program program)
      : Query(ctx, std::move(property), std::make_shared<const Form>(std::move(program))) {}

  SharedQuery any_run() const override {
    Program started = std::get<Program>(form(0));
    std::erase_if(started.edges,
                  [&](const Program::Edge& edge) { return started.locations[edge.target].error; });
    started.locations[kBeforeEnv].error = true;
    return make_query(ctx(), std::move(started));
  }

  // The first step only sets the declared values.
  Temporal about_form(Temporal formula) const override {
    const auto& locations = std::get<Program>(form(0)).locations;
    if (!locations.back().error)
      throw Unsupported("CTL on a transition with a loop", locations.back().origin);
    return {Temporal::Kind::All, {{Temporal::Kind::Next, {std::move(formula)}}}};
  }

  SharedQuery reaching(Term goal, std::string name) const override {
    Program program = std::get<Program>(form(0));
    for (Program::Edge& edge : program.edges) {
      if (!program.locations[edge.target].error) continue;
      edge = {edge.source, edge.target, Stmt::assume(goal), {}, name};
    }
    return make_query(ctx(), std::move(program), {std::move(name), Property::Kind::Reachability});
  }
};

class ModelReader {
 public:
  ModelReader(Context& ctx, const Source& source)
      : ctx_(&ctx),
        parser_(language_.grammar(), source),
        elaborator_(ctx, language_),
        statements_(ctx, parser_, elaborator_, program_.variables) {}

  SharedQuery read(const ReadOptions& options) {
    program_.initial = program_.add_location("start");
    const LocationId before_init = program_.add_location("before_init");
    const LocationId before_env = program_.add_location("before_env");  // kBeforeEnv
    const LocationId before_trans = program_.add_location("before_trans");
    const LocationId error = program_.add_error_location("error");

    const Position first = parser_.peek().position();
    program_.add_edge(program_.initial, before_init, read_declarations(), first, "declared values");
    read_sets({{before_trans, before_env, {}, {}, "trans"},
               {before_init, before_env, {}, {}, "init"},
               {before_env, before_trans, {}, {}, "env"}});
    const bool is_asked_otherwise = options.property || options.ignores_property || !options.needs_property;
    const std::optional<Temporal> own = read_ltl_block();
    const auto [property, origin] = read_property(options.property, options.needs_property && !own);
    elaborator_.add_unspecified(program_.variables);
    const Term bad = options.ignores_property ? kFalse : ctx_->negate(property);
    if (options.ltl || options.hoa || (own && !is_asked_otherwise)) {
      std::vector<bool> within_step(program_.locations.size(), true);
      within_step[before_env] = within_step[before_trans] = false;
      const auto ends = [&] {
        std::vector<Term> states(before_trans + 1, kFalse);
        for (const LocationId at : {before_env, before_trans})
          states[at] = ctx_->negate(Flow::choice(sets_[at]).enabling_condition(*ctx_));
        return states;
      };
      return monitored(*ctx_, program_, within_step, ends, options, XstsQuery(*ctx_, {}, program_).any_run(),
                       own);
    }
    for (const LocationId stable : {before_init, before_env, before_trans}) {
      program_.add_edge(stable, error, Stmt::assume(bad), origin, "the property fails");
    }
    return std::make_shared<const XstsQuery>(
        *ctx_, Property{.name = options.property.value_or("prop"), .position = origin}, std::move(program_));
  }

 private:
  /// Gives the statement that sets the declared values.
  Stmt read_declarations() {
    std::vector<Stmt> values;
    while (parser_.at("type") || parser_.at("ctrl") || parser_.at("var")) {
      if (parser_.accept("type")) {
        read_enumeration();
      } else {
        read_variable(values);
      }
    }
    for (const Token& name : globals_) {
      if (elaborator_.is_literal(name.text))
        throw name.error(in_quotes(name.text) + " is also the name of a literal");
    }
    return located(*parser_.peek().source, 0, [&] { return Stmt::sequence(std::move(values)); });
  }

  void read_enumeration() {
    const Token name = parser_.expect_name();
    parser_.expect(":");
    parser_.expect("{");
    std::vector literals{parser_.expect_name()};
    while (parser_.accept(",")) literals.push_back(parser_.expect_name());
    parser_.expect("}");
    elaborator_.declare_enumeration(name, literals);
  }

  void read_variable(std::vector<Stmt>& values) {
    const auto role = parser_.accept("ctrl") ? Variable::Role::Control : Variable::Role::Data;
    parser_.expect("var");
    const theta::Declaration declaration = theta::parse_declaration(parser_);
    std::optional<Term> value;
    if (parser_.accept("="))
      value = elaborator_.term(parser_.parse(theta::kExpression), elaborator_.type(*declaration.type));
    const Term variable = elaborator_.declare_variable(program_.variables, declaration, role);
    if (value) values.push_back(Stmt::assign(variable, *value));
    globals_.push_back(declaration.name);
  }

  /// Reads one set of transitions for each of the edges, whose labels are their keywords, in any order.
  void read_sets(std::vector<Program::Edge> missing) {
    while (!missing.empty()) {
      const auto found = std::ranges::find(missing, parser_.peek().text, &Program::Edge::label);
      if (found == missing.end())
        throw parser_.expected(in_quotes(missing[0].label) + " (its block may be empty)");
      parser_.take();
      for (bool more = true; more; more = parser_.accept("or")) {
        found->origin = parser_.peek().position();
        sets_[found->source].emplace_back(statements_.read()).add_to(program_, *found);
      }
      missing.erase(found);
    }
  }

  /// The formula is in a language of its own, so its end is found by the brace.
  std::optional<Temporal> read_ltl_block() {
    if (!parser_.accept("ltl")) return std::nullopt;
    const Token brace = parser_.expect("{");
    while (!parser_.at("}") && !parser_.at_end()) parser_.take();
    const std::size_t start = brace.offset() + 1;
    const std::size_t length = parser_.expect("}").offset() - start;
    if (!parser_.at_end()) throw parser_.expected("the end of the text");
    return read_formula(*ctx_, *brace.source, start, length, program_.variables, Logic::Ltl);
  }

  std::pair<Term, Position> read_property(const std::optional<std::string>& given, bool needed) {
    const Syntax* inline_property = parser_.at("prop") ? &parse_braced_property(parser_) : nullptr;
    if (inline_property != nullptr && parser_.at("ltl"))
      throw parser_.peek().error("a model has either 'prop' or 'ltl'");
    if (!parser_.at_end())
      throw parser_.expected(inline_property == nullptr ? "'prop', 'ltl' or the end of the text"
                                                        : "the end of the text");
    if (!given) {
      if (inline_property == nullptr && !needed) return {kTrue, Position()};
      if (inline_property == nullptr)
        throw parser_.expected("a property, as 'prop { ... }' or by --property");
      return {elaborator_.formula(*inline_property), inline_property->start.position()};
    }
    const Source source = property_source(*given);
    Parser parser(language_.grammar(), source);
    const Syntax& condition =
        parser.at("prop") ? parse_braced_property(parser) : parser.parse(theta::kExpression);
    if (!parser.at_end()) throw parser.expected("the end of the property");
    // It has no line in the model.
    return {elaborator_.formula(condition), Position()};
  }

  Context* ctx_;
  theta::Language language_{theta::kXsts, kFixed};
  Program program_;
  Parser parser_;
  theta::Elaborator elaborator_;
  StatementReader statements_;
  std::vector<Token> globals_;
  std::map<LocationId, std::vector<Flow>> sets_;  // By where they start.
};

}  // namespace
}  // namespace xsts

Problem read_xsts(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--errorloc", "an XSTS model has no locations; see --property");
  return Problem(xsts::ModelReader(ctx, source).read(options));
}

bool looks_like_xsts(const Source& source) {
  constexpr std::array<std::string_view, 6> openers{"type", "ctrl", "var", "trans", "init", "env"};
  return std::ranges::count(openers, first_word(source)) > 0;
}

}  // namespace hone::detail
