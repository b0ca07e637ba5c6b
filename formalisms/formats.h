#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/core/option.h"
#include "hone/formalisms/c/model.h"
#include "hone/formalisms/file_observer.h"
#include "hone/formalisms/problem.h"

namespace hone {

struct ReadOptions {
  struct ForC {
    std::vector<std::string> more_files;
    std::vector<std::string> arguments;  ///< For the compiler.
    std::optional<c::DataModel> data_model;
    std::optional<std::string> entry;
    c::Semantics semantics;
    std::optional<c::Integers> integers;  ///< By default both ways, side by side.
    std::vector<std::string> stubs;
    std::vector<std::string> flags;  ///< For the compiler, as in a compilation database.
    c::Proof proof;
    std::set<c::Check> more_checks;  ///< These two change those of `semantics`.
    std::set<c::Check> fewer_checks;
    bool ignores_bounds = false;  ///< Those of `semantics`.
    bool marks_lines = false;
    bool covers = false;  ///< Each `__CPROVER_cover` is a query.
  };

  struct ForCircuits {
    std::optional<std::string> top;  ///< Of Verilog, like the next, whose entries are `NAME=NUMBER`.
    std::vector<std::string> parameters;
    std::optional<std::uint32_t> depth;  ///< Only so many states of each run count.
  };

  /// The name of a format. If empty, the extension decides, and failing that the content.
  std::string format = {};
  /// A file name, or the property itself. It wins over one inside the model.
  std::optional<std::string> property = {};
  /// For a control-flow automaton: the location to treat as the error, instead of the declared one.
  std::optional<std::string> error_location = {};
  /// If false, as for drawing, a model that comes without a property has no bad state.
  bool needs_property = true;
  /// If true, as for counting states, the model's own property adds no step to it.
  bool ignores_property = false;
  /// Where there are several queries, the index of the only one to read.
  std::optional<std::size_t> query = {};
  /// Instead of `property`, a formula of LTL or a file that holds one; or else a file with an automaton for
  /// the runs that are violations. The model then comes as a `Program` with accepting edges.
  std::optional<std::string> ltl = {};
  std::optional<std::string> hoa = {};
  std::vector<std::string> atoms = {};  ///< `NAME=FORMULA`, for the propositions of `hoa`.
  /// For `ltl` and `hoa`: a run that ends violates nothing. Otherwise it repeats its last state for ever.
  bool only_infinite_runs = false;
  /// Instead of `property`, a formula of CTL, or an integer expression whose greatest value is wanted.
  std::optional<std::string> ctl = {};
  std::optional<std::string> bound = {};
  /// For threads: `sc`, `tso`, `rc11`, or a file in the cat language.
  std::optional<std::string> memory_model = {};
  ForC c = {};
  std::map<std::string, std::string> values = {};  ///< Of the options that the format brings.
  /// Stored evidence that is to be checked. A reader may take from it what the options leave open.
  const Source* evidence = nullptr;
  FileObserver observer = {};  ///< For the files that none of the options above names.
  ForCircuits circuit = {};
  /// Formulas of LTL. For `ltl` and `hoa`, only runs count on which each of them holds again and again.
  std::vector<std::string> fairness = {};
};

/// An input language.
struct Format {
  std::string name;
  std::vector<std::string> extensions;  ///< In lower case, with the dot.
  /// Throws `InputError` on bad input, and `Unsupported` on what it cannot model.
  std::function<Problem(Context&, const Source&, const ReadOptions&)> read;
  std::function<bool(const Source&)> recognise = nullptr;  ///< For a file whose extension says nothing.
  std::string summary = {};                                ///< What a file holds, such as `a C program`.
  std::vector<Option> options = {};                        ///< Those that no other format takes.
  /// Whether it takes `ltl` and `hoa`. A `TransitionSystem` needs nothing more for that.
  bool takes_ltl = false;
  /// Whether a file says all that is asked, so that a suite does not pass on the property file of its task.
  bool states_own_property = false;
};

std::span<const Format> builtin_formats();

/// The one that the options name, or else the extension or the content. Throws `InputError` if there is none.
const Format& format_of(const Source& source, const ReadOptions& options = {},
                        std::span<const Format> formats = builtin_formats());

/// Reads a model once, with all its properties. Throws `InputError` on bad input, and on an option that the
/// format has no use for; throws `Unsupported` on valid input that hone cannot model.
Problem read_problem(Context& ctx, const Source& source, const ReadOptions& options = {},
                     std::span<const Format> formats = builtin_formats());

/// The same problem as one form. It also throws `InputError` if there are several queries and the options
/// choose none, and `Unsupported` if no form can stand for the query alone.
Form read_model(Context& ctx, const Source& source, const ReadOptions& options = {},
                std::span<const Format> formats = builtin_formats());

/// For a reader whose input can hold several queries: calls `read` for each, or for the one that the options
/// choose. Among several, one that throws is refused alone.
Problem read_queries(std::span<const std::string> texts, const ReadOptions& options,
                     absl::FunctionRef<SharedQuery(std::size_t)> read);

}  // namespace hone
