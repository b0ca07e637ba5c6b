#pragma once

#include <string>

/// What is installed beside the binary, made from the option table.
namespace hone::cli {

std::string man_page();
std::string bash_completion();

}  // namespace hone::cli
