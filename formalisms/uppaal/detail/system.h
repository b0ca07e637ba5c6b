#pragma once

#include "hone/formalisms/uppaal/detail/automata.h"
#include "hone/formalisms/uppaal/detail/extreme_query.h"
#include "hone/formalisms/uppaal/detail/queries.h"

namespace hone::detail::uppaal {

/// Fills a network with the processes of the system line, and keeps the names that a query may use.
class System {
 public:
  System(Context& ctx, TimedNetwork& network, const Document& document);

  TimedNetwork::Query query(const QuerySyntax& syntax);
  /// For `sup` and `inf`. It gives the query its code and its faults.
  Measure measure(const QuerySyntax& syntax, TimedNetwork::Query& query);

 private:
  struct Known {
    const Template* syntax = nullptr;
    View view;
    const Known* base = nullptr;
  };

  // start.cc
  void run_at_start(std::string_view function);
  void require_initial_state() const;

  // system.cc
  Code::Block report_shielded_faults(TimedNetwork::Query& query);
  void refuse_shielded_faults();
  TimedNetwork::Condition states_where(const Syntax& phrase, bool holds, TimedNetwork::Query& query,
                                       const Code::Block& first = {});
  const Known& find(const Token& name) const;
  void declare(const Template& syntax);
  Family instantiate_all(const Token& name);
  /// `scope` has the parameters of `known`. Returns the scope of the process.
  const Scope& instantiate(const Known& known, Scope& scope, const std::string& name);
  Place pass(const Known& known, const Declarator& parameter, const Syntax& argument, const Scope& outer,
             const Scope& inner, const std::string& name);
  Place by_value(const Known& known, const Declarator& parameter, const TypeRef& type,
                 const std::string& name, absl::FunctionRef<void(const Place&)> initialise);

  const Document* document_;
  Code code_;
  Storage storage_;
  Elaborator elaborator_;
  Automata automata_;
  std::deque<Scope> scopes_;
  // Of each process.
  std::vector<const Scope*> processes_;
  std::vector<Token> initial_locations_;
  Scope* globals_ = nullptr;
  Scope* families_ = nullptr;
  std::map<std::string_view, Known> templates_;
};

}  // namespace hone::detail::uppaal
