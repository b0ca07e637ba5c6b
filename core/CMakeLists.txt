hone_library(core
  GLOB *.cc bits/detail/*.cc detail/*.cc mdd/detail/*.cc passes/*.cc passes/detail/*.cc timed/*.cc timed/detail/*.cc
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::node_hash_map absl::strings
  PRIVATE hone_external::gmpxx hone_external::gmp $<BUILD_INTERFACE:Boost::headers>)
