#pragma once

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/uppaal/detail/document.h"
#include "hone/formalisms/uppaal/detail/logic.h"

namespace hone::detail::uppaal {

class Scope;

/// A scope as it was at some point: a function or a template does not see what is declared after it.
struct View {
  const Scope* scope = nullptr;
  std::size_t size = 0;
};

struct Callable {
  const Function* function = nullptr;
  View view;
  TypeRef result;
  std::vector<TypeRef> parameters;
  bool pure = true;  ///< It assigns only to its own variables.
};

/// The processes that one name of the system line stands for, with the last argument counting fastest.
struct Family {
  std::vector<Range> arguments;
  std::vector<const Scope*> processes;
};

/// A `Formula` is a location, which only a query can name.
using Symbol = std::variant<Place, TypeRef, Callable, Family, Formula>;

class Scope {
 public:
  explicit Scope(View outer = {}) : outer_(outer) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  View view() const { return {this, symbols_.size()}; }

  void declare(const Token& name, Symbol symbol) {
    if (!symbols_.emplace(name.text, std::pair(symbols_.size(), std::move(symbol))).second)
      throw name.error(in_quotes(name.text) + " is declared twice");
  }

  const Symbol* find_own(std::string_view name) const {
    const auto found = symbols_.find(name);
    return found == symbols_.end() ? nullptr : &found->second.second;
  }

  const Symbol* find(std::string_view name) const {
    for (View at = view(); at.scope != nullptr; at = at.scope->outer_) {
      const auto found = at.scope->symbols_.find(name);
      if (found != at.scope->symbols_.end() && found->second.first < at.size) return &found->second.second;
    }
    return nullptr;
  }

 private:
  View outer_;
  std::map<std::string_view, std::pair<std::size_t, Symbol>> symbols_;  // With their order.
};

}  // namespace hone::detail::uppaal
