#pragma once

#include <string>
#include <vector>

namespace hone::cli {

/// Whether it names the folder of one proof of the CBMC starter kit, or the Makefile there.
bool is_proof_folder(const std::string& path);

/// The files and flags of that proof, as words for `hone check`. It asks `make`, which also makes the sources
/// that the proof generates. Throws `InputError`.
std::vector<std::string> words_of_proof(const std::string& path);

}  // namespace hone::cli
