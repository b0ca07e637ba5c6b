#include "hone/formalisms/c/detail/reader.h"

#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/c/model.h"

namespace hone::detail {

bool looks_like_c(const Source& source) {
  const std::string_view text = source.text();
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return has("#include") || has("int main(") || has("int main (") || has("void main(");
}

Form read_c(Context& ctx, const Source& source, const ReadOptions& options) {
  const c::Task task = c::make_task({.files = {{source.name(), std::string(source.text())}},
                                     .property = options.property,
                                     .observer = options.observer});
  const auto models =
      c::Model::read(ctx, task, {}, std::array{c::Integers::Mathematical, c::Integers::BitVectors});
  const c::Model& model = models[models[0].needs_bits() ? 1 : 0];
  for (EdgeId edge = 0; options.needs_property && edge < model.program().edges.size(); ++edge) {
    if (const auto construct = model.unsupported_at({{}, {{edge, {}}}})) throw Unsupported(*construct);
  }
  return model.program();
}

}  // namespace hone::detail
