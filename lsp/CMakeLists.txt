file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_lsp STATIC ${sources})
target_link_libraries(spmd_lsp PUBLIC spmd_report spmd_checks)
