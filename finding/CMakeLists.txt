file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_finding STATIC ${sources})
target_link_libraries(spmd_finding PUBLIC spmd_trace)
