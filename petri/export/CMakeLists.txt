# Only spmd-tools links this, since libxml2 and Graphviz take long to load.
pkg_check_modules(LIBXML2 REQUIRED IMPORTED_TARGET GLOBAL libxml-2.0)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET GLOBAL libgvc)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_export STATIC ${sources})
target_link_libraries(spmd_export PUBLIC spmd_petri PRIVATE PkgConfig::LIBXML2 PkgConfig::GRAPHVIZ m)
