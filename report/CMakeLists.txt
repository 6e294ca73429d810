file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_report STATIC ${sources})
target_link_libraries(spmd_report PUBLIC spmd_finding PkgConfig::JANSSON)
