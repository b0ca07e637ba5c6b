#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hone/core/form.h"
#include "hone/formalisms/source.h"

namespace hone {

struct ReadOptions {
  /// The name of a format. If empty, the extension decides, and failing that the content.
  std::string format = {};
  /// A file name, or the property itself. It wins over one inside the model.
  std::optional<std::string> property = {};
  /// For a control-flow automaton: the location to treat as the error, instead of the declared one.
  std::optional<std::string> error_location = {};
};

/// An input language.
struct Format {
  std::string_view name;
  std::span<const std::string_view> extensions;  ///< In lower case, with the dot.
  bool (*recognise)(const Source& source);
  Form (*read)(Context& ctx, const Source& source, const ReadOptions& options);
};

std::span<const Format> formats();

/// Reads and lowers a model. Throws `InputError` on bad input, and on an option that the format has no
/// use for; throws `Unsupported` on valid input that hone cannot model.
Form read_model(Context& ctx, const Source& source, const ReadOptions& options = {});

}  // namespace hone
