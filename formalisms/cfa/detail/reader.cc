#include "hone/formalisms/cfa/detail/reader.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/cfa/detail/syntax.h"
#include "hone/formalisms/detail/existentials.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/stated_properties.h"
#include "hone/formalisms/temporal/detail/enabling.h"

namespace hone::detail {
namespace cfa {
namespace {

class Lowering {
 public:
  Lowering(Context& ctx, const theta::Language& language, bool splits_edges)
      : ctx_(&ctx), elaborator_(ctx, language), splits_edges_(splits_edges) {}

  Program lower(const Specification& specification, const std::optional<std::string>& error_location) {
    for (const auto& global : specification.globals) elaborator_.declare_variable(program_.variables, global);
    elaborator_.open_scope();
    for (const auto& local : specification.main.variables)
      elaborator_.declare_variable(program_.variables, local);
    add_locations(specification.main);
    unsplit_.locations = program_.locations;
    for (const Edge& edge : specification.main.edges) add_edge(edge);
    elaborator_.add_unspecified(program_.variables);
    if (error_location) move_error_to(*error_location);
    return std::move(program_);
  }

  /// An edge is taken whole or not at all, so a run does not end within one.
  const Program& unsplit() const { return unsplit_; }

 private:
  void add_locations(const Process& process) {
    bool has_initial = false;
    for (const auto& [first, name] : process.locations) {
      const LocationId id = program_.add_location(std::string(name.text), name.position());
      if (!locations_.emplace(name.text, id).second)
        throw name.error("the location " + in_quotes(name.text) + " is declared already");
      program_.locations[id].error = first.text == "error";
      if (first.text != "init") continue;
      if (std::exchange(has_initial, true)) throw first.error("there is an initial location already");
      program_.initial = id;
    }
    if (!has_initial) throw process.name.error("the process has no 'init loc'");
  }

  void move_error_to(const std::string& name) {
    if (!locations_.contains(name))
      throw InputError("--errorloc", "the main process has no location " + in_quotes(name));
    for (Program::Location& location : program_.locations) location.error = location.name == name;
  }

  LocationId location(const Token& name) const {
    const auto found = locations_.find(name.text);
    if (found == locations_.end()) throw name.error("unknown location " + in_quotes(name.text));
    return found->second;
  }

  void add_edge(const Edge& edge) {
    LocationId source = location(edge.source);
    const LocationId target = location(edge.target);
    const std::size_t first = program_.edges.size();
    std::vector<Stmt> parts;
    for (const Statement& statement : edge.statements) {
      append(statement, parts);
      if (!splits_edges_ || &statement == &edge.statements.back()) continue;
      const Position origin = statement.token.position();
      const LocationId next = program_.add_location(
          absl::StrCat(std::string(edge.source.text), "+", program_.locations.size()), origin);
      program_.add_edge(std::exchange(source, next), next, Stmt::sequence(std::exchange(parts, {})), origin);
    }
    const Stmt whole =
        located(*edge.source.source, edge.source.offset(), [&] { return Stmt::sequence(std::move(parts)); });
    program_.add_edge(source, target, whole, edge.source.position());
    if (!splits_edges_) return;
    std::vector<Stmt> pieces;
    for (const Program::Edge& piece : std::span(program_.edges).subspan(first))
      pieces.push_back(piece.statement);
    unsplit_.add_edge(location(edge.source), target, Stmt::sequence(std::move(pieces)));
  }

  void append(const Statement& statement, std::vector<Stmt>& parts) {
    switch (statement.kind) {
      case Statement::Kind::Assign: {
        const Term variable = elaborator_.resolve(statement.token);
        parts.push_back(
            Stmt::assign(variable, elaborator_.term(*statement.expression, ctx_->sort(variable))));
        break;
      }
      case Statement::Kind::Assume: append_assumption(statement, parts); break;
      case Statement::Kind::Havoc: parts.push_back(Stmt::havoc(elaborator_.resolve(statement.token))); break;
      case Statement::Kind::Return: throw Unsupported("'return'", statement.token.position());
    }
  }

  void append_assumption(const Statement& statement, std::vector<Stmt>& parts) {
    const Term condition =
        open_existentials(*ctx_, elaborator_.formula(*statement.expression), [&](Term bound) {
          const Term witness = elaborator_.add_temporary(program_.variables, ctx_->name(bound),
                                                         ctx_->sort(bound), statement.token.position());
          parts.push_back(Stmt::havoc(witness));
          return witness;
        });
    parts.push_back(Stmt::assume(condition));
  }

  Context* ctx_;
  theta::Elaborator elaborator_;
  bool splits_edges_;  // A monitor reads the state after each statement.
  Program program_;
  Program unsplit_;
  NameMap<LocationId> locations_;
};

}  // namespace
}  // namespace cfa

Problem read_cfa(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.property, "--property",
                "a control-flow automaton's property is its error location; see --errorloc");
  const theta::Language language = cfa::language();
  Parser parser(language.grammar(), source);
  const cfa::Specification specification = cfa::parse(parser);
  const bool is_monitored = options.ltl || options.hoa;
  cfa::Lowering lowering(ctx, language, is_monitored);
  Program program = lowering.lower(specification, options.error_location);
  if (!is_monitored) return {ctx, std::move(program), {options.error_location.value_or("")}};
  return Problem(
      monitored(ctx, program, {}, [&] { return dead_ends(ctx, lowering.unsplit()); }, options, nullptr));
}

bool looks_like_cfa(const Source& source) {
  const std::string_view first = first_word(source);
  return first == "main" || first == "process" || (first == "var" && has_phrase(source, "main", "process"));
}

}  // namespace hone::detail
