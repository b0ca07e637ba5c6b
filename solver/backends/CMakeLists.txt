hone_library(backend_base GLOB detail/*.cc PUBLIC hone::solver)
hone_library(z3 GLOB detail/z3/*.cc PUBLIC hone::solver PRIVATE hone::backend_base hone_external::z3 Threads::Threads)
hone_library(backends GLOB *.cc PUBLIC hone::z3
  PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,hone_external::cadical>)
# libcvc5 exports a CaDiCaL of its own. Neither copy may stand in for the other.
target_link_options(hone_backends INTERFACE LINKER:--exclude-libs,libcadical.a)

# Debian builds cvc5 under the GPLv3. A program that links only hone::z3 stays clear of it.
if(HONE_WITH_CVC5 AND TARGET hone_external::cvc5)
  hone_library(cvc5 GLOB detail/cvc5/*.cc PUBLIC hone::solver PRIVATE hone::backend_base hone_external::cvc5)
  target_link_libraries(hone_backends PUBLIC hone::cvc5)
  target_compile_definitions(hone_backends PRIVATE HONE_HAS_CVC5)
endif()
