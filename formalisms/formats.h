#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core/form.h"
#include "hone/formalisms/file_observer.h"
#include "hone/formalisms/source.h"

namespace hone {

struct ReadOptions {
  /// The name of a format. If empty, the extension decides, and failing that the content.
  std::string format = {};
  /// A file name, or the property itself. It wins over one inside the model.
  std::optional<std::string> property = {};
  /// For a control-flow automaton: the location to treat as the error, instead of the declared one.
  std::optional<std::string> error_location = {};
  /// If false, as for drawing, a model that comes without a property has no bad state.
  bool needs_property = true;
  /// Where there are several queries, the index of the one to read.
  std::size_t query = 0;
  /// Instead of `property`, a formula of LTL or a file that holds one; or else a file with an automaton for
  /// the runs that are violations. The model then comes as a `Program` with accepting edges.
  std::optional<std::string> ltl = {};
  std::optional<std::string> hoa = {};
  std::vector<std::string> atoms = {};  ///< `NAME=FORMULA`, for the propositions of `hoa`.
  /// For `ltl` and `hoa`: a run that ends violates nothing. Otherwise it repeats its last state for ever.
  bool only_infinite_runs = false;
  /// Every run that the property speaks of violates it, so the model is safe only if a proof would be
  /// vacuous. It bears only on a model that comes as a `Program`.
  bool asks_for_any_run = false;
  FileObserver observer = {};  ///< For the files that none of the options above names.
};

/// An input language.
struct Format {
  std::string_view name;
  std::span<const std::string_view> extensions;  ///< In lower case, with the dot.
  bool (*recognise)(const Source& source);
  Form (*read)(Context& ctx, const Source& source, const ReadOptions& options);
  /// Only for a format in which a model or a property can hold several queries.
  std::vector<std::string> (*list_queries)(const Source& source, const ReadOptions& options) = nullptr;
  /// Each query is about a model of its own, as with the nets of a PNML file.
  bool queries_are_models = false;
};

std::span<const Format> formats();

/// The one that the options name, or else the extension or the content. Throws `InputError` if there is none.
const Format& format_of(const Source& source, const ReadOptions& options = {});

/// Reads and lowers a model. Throws `InputError` on bad input, and on an option that the format has no
/// use for; throws `Unsupported` on valid input that hone cannot model.
Form read_model(Context& ctx, const Source& source, const ReadOptions& options = {});

/// The text of each query, by `ReadOptions::query`. Empty for a format that has no list of queries.
std::vector<std::string> list_queries(const Source& source, const ReadOptions& options = {});

}  // namespace hone
