hone_library(core
  FOLDERS .
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::node_hash_map absl::strings
  PRIVATE hone_external::gmpxx hone_external::gmp $<BUILD_INTERFACE:Boost::headers>)
