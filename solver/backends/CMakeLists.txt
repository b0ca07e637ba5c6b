hone_library(backend_base GLOB detail/*.cc PUBLIC hone::solver)
hone_library(z3 GLOB detail/z3/*.cc PUBLIC hone::solver PRIVATE hone::backend_base hone_external::z3 Threads::Threads)
hone_library(backends GLOB backends.cc PUBLIC hone::z3)

# Debian builds cvc5 under the GPLv3. A program that links only hone::z3 stays clear of it.
if(HONE_WITH_CVC5 AND TARGET hone_external::cvc5)
  hone_library(cvc5 GLOB detail/cvc5/*.cc PUBLIC hone::solver PRIVATE hone::backend_base hone_external::cvc5)
  target_link_libraries(hone_backends PUBLIC hone::cvc5)
  target_compile_definitions(hone_backends PRIVATE HONE_HAS_CVC5)
endif()
