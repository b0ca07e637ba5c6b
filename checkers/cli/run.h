#pragma once

namespace hone {

int run(int count, char** words);

}  // namespace hone
