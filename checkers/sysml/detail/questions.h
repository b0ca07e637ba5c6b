#pragma once

#include "hone/checkers/options.h"
#include "hone/formalisms/sysml/lowering.h"

/// From options to what is asked of each scope, and back.
namespace hone::sysml::detail {

/// One for the `scope` option. Without that, one for each scope that has checks, or that one of the named
/// requirements is about. Throws `InputError` on a name that does not fit the model.
std::vector<Question> questions_for(Catalogue& catalogue, const Options& options);
/// Throws `InputError` if the options name an attribute or a constraint that is not `known`.
void require_known(const std::set<std::string>& known, const Options& options);
/// The options that ask just this question. `known` are the names that its scope has.
std::vector<std::pair<std::string, std::string>> options_for(const Question& question,
                                                             const std::set<std::string>& known,
                                                             const Options& options);

}  // namespace hone::sysml::detail
