#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hone/core/form.h"

namespace hone {

/// The explanation of evidence, line by line, with the places in the source that each line is about.
struct Commentary {
  struct Remark {
    std::string text;
    std::vector<std::uint32_t> lines = {};  ///< 0 stands for none.
    std::size_t file = 0;
  };

  void add(std::string text, std::vector<std::uint32_t> lines = {}, std::size_t file = 0) {
    if (!text.empty()) remarks.push_back({std::move(text), std::move(lines), file});
  }

  std::string text() const {
    std::string all;
    for (const Remark& remark : remarks) all += remark.text + "\n";
    return all;
  }

  std::vector<Remark> remarks;
};

/// What `explain` says.
Commentary comment_on(const Context& ctx, const Form& form, const Evidence& evidence);

}  // namespace hone
