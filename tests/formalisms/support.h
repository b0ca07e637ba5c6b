#pragma once

#include <optional>
#include <string>

#include "hone/formalisms/formats.h"

namespace hone::test {

Form read(Context& ctx, const std::string& name, const std::string& text, const ReadOptions& options = {});
/// Reads a file of examples/models.
Form read_example(Context& ctx, const std::string& name);

/// The text of each query that reading gives.
std::vector<std::string> list_queries(const Source& source, const ReadOptions& options = {});

/// The first line of the `InputError` or `Unsupported` that reading throws, or "accepted".
std::string refusal(const std::string& name, const std::string& text, const ReadOptions& options = {});

/// A shortest counterexample among the runs that start with all variables zero and make at most three
/// choices a step, each from 0 to 3. It uses nothing but the interpreter.
std::optional<Run> search(const Context& ctx, const Form& form, std::size_t most_steps = 40);
bool is_unsafe(const std::string& name, const std::string& text, const ReadOptions& options = {});

std::string repeated(const std::string& text, std::size_t count);

}  // namespace hone::test
