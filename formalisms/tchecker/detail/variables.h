#pragma once

#include <map>

#include "hone/core/timed/network.h"
#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail::tchecker {

/// What a name in an expression stands for: one clock or integer, or an array of them.
struct Symbol {
  bool is_clock = false;
  std::int32_t size = 1;
  std::size_t first_clock = 0;
  Term term = {};  ///< Of integers: an array only if there are several.
  std::int32_t low = 0;
  std::int32_t high = 0;
};

/// The declared clocks and integers. Each is added to the network.
class Variables {
 public:
  /// Over all integers and arrays, local ones included.
  static constexpr std::int64_t kMaxCells = 65'536;

  Variables(Context& ctx, TimedNetwork& network) : ctx_(&ctx), network_(&network) {}

  void declare_clocks(const Token& name, std::int32_t size);
  /// `cell` gives the range and the initial value.
  void declare_integers(const Token& name, std::int32_t size, TimedNetwork::Data::Cell cell);
  /// It lasts until its block is closed.
  Symbol declare_local(const Token& name, std::int32_t size);
  void open_block() { scopes_.open(); }
  void close_block() { scopes_.close(); }
  /// A temporary for a loop that runs no other.
  Term counter();

  const Symbol& find(const Token& name) const;

 private:
  void declare(const Token& name, const Symbol& symbol);
  Symbol add_cells(const Token& name, std::int32_t size, const TimedNetwork::Data::Cell& cell,
                   bool temporary);

  Context* ctx_;
  TimedNetwork* network_;
  Scopes<Symbol> scopes_;
  /// Locals of one name are never alive together, so those of one size share their cells.
  std::map<std::pair<std::string_view, std::int32_t>, Symbol> locals_;
  UniqueNames local_names_;
  std::optional<Term> counter_;
  std::int64_t cells_ = 0;
};

}  // namespace hone::detail::tchecker
