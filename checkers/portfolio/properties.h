#pragma once

#include "hone/checkers/portfolio/searcher.h"

namespace hone::detail {

/// Gives each property a verdict. The queries share the time equally, and the properties of one share
/// searches.
ProblemReport check_properties(Searcher& searcher, const Problem& problem);

/// Moves the evidence out of the report of a search. Null if there is none.
std::shared_ptr<const QueryEvidence> take_evidence(const SharedQuery& query, Report& report);

/// Takes out of `proved` the places of those properties that one which is not proved can hide, and says why.
std::map<std::size_t, std::string> drop_hidden(const Query& query, std::set<std::size_t>& proved);

/// Finds the greatest value of the property's term, by asking whether ever larger ones are reached.
void find_bound(Searcher& searcher, const Query& query, PropertyReport& found);

}  // namespace hone::detail
