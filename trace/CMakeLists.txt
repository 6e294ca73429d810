file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_trace STATIC ${sources})
target_link_libraries(spmd_trace PUBLIC spmd_support)
