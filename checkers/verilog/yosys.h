#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// Verilog and SystemVerilog. Reading them runs Yosys, so this row is not among `builtin_formats`.
Format verilog_format();

}  // namespace hone::detail
