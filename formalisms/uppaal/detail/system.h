#pragma once

#include "hone/formalisms/uppaal/detail/automata.h"

namespace hone::detail::uppaal {

/// Fills a network with the processes of the system line, and keeps the names that a query may use.
class System {
 public:
  System(Context& ctx, TimedNetwork& network, const Document& document);

  TimedNetwork::Condition states_where(const Syntax& phrase, bool holds);

 private:
  struct Known {
    const Template* syntax = nullptr;
    View view;
    const Known* base = nullptr;
  };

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
  Scope* globals_ = nullptr;
  Scope* families_ = nullptr;
  std::map<std::string_view, Known> templates_;
};

}  // namespace hone::detail::uppaal
