#pragma once

#include "hone/formalisms/formats.h"

/// The properties that the options state in a language of hone's own, whatever the format of the model.
namespace hone::detail {

/// Reads the model for the formula of LTL or CTL, the automaton or the bound of the options, if they have
/// one.
Problem read_with_stated_property(Context& ctx, const Source& source, const Format& format,
                                  ReadOptions options);

/// The query of `options.ltl`, `options.hoa`, or else the model's `own` formula; see
/// `with_monitor`. `any_run` is that of the model itself.
SharedQuery monitored(Context& ctx, const Program& model, const std::vector<bool>& within_step,
                      absl::FunctionRef<std::vector<Term>()> ends, const ReadOptions& options,
                      SharedQuery any_run, const std::optional<Temporal>& own = {},
                      const std::vector<Update>& abbreviations = {});

/// If `read` throws, the query is refused.
Problem::Entry entry_among_several(const std::string& text, absl::FunctionRef<SharedQuery()> read);

/// Throws `InputError` if there are several, as leaving some out would change the answer.
const Query& only_query(const Problem& problem, const Source& source);

}  // namespace hone::detail
