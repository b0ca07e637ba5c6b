#include "hone/solver/backends/detail/depth_limiter.h"

#include <algorithm>
#include <vector>

#include "hone/core/diagnostics.h"

namespace hone::detail {

Term DepthLimiter::operator()(Term formula) {
  if (!has_any((*scanner_)(formula), kDeep)) return formula;
  // From about 16 levels on, the hash of a chain in Z3 no longer depends on where the chain starts.
  constexpr std::uint32_t piece_depth = 12;
  struct Piece {
    Term term;
    std::uint32_t depth = 0;
  };
  TermMap<Piece> pieces;
  std::vector<Term> parts;
  for (const Term term : subterms(*ctx_, {&formula, 1})) {
    Piece piece;
    std::vector<Term> arguments;
    for (const Term argument : ctx_->arguments(term)) {
      arguments.push_back(pieces.at(argument).term);
      piece.depth = std::max(piece.depth, pieces.at(argument).depth + 1);
    }
    piece.term = ctx_->with_arguments(term, arguments);
    if (piece.depth >= piece_depth && !has_any((*scanner_)(term), kQuantifiers)) {
      parts.push_back(ctx_->eq(name_for(term), piece.term));
      piece = {name_for(term)};
    }
    if (piece.depth > 4 * kDeepNesting) throw Unsupported("a quantified formula that nests this deep");
    pieces.emplace(term, piece);
  }
  parts.push_back(pieces.at(formula).term);
  return ctx_->all(parts);
}

Term DepthLimiter::name_for(Term term) {
  const auto [place, added] = names_.try_emplace(term);
  if (added) place->second = ctx_->variable("piece", ctx_->sort(term));
  return place->second;
}

}  // namespace hone::detail
