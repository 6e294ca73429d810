pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark-gfm)
add_executable(spmd_explanations generator/explanations.c)
set_target_properties(spmd_explanations PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(spmd_explanations PRIVATE spmd_finding PkgConfig::CMARK)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/warnings/*.md)
add_custom_command(OUTPUT explanation.c
                   COMMAND spmd_explanations ${PROJECT_SOURCE_DIR}/docs/warnings explanation.c
                   DEPENDS spmd_explanations ${pages})

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
spmd_embed(page_style.inc ${page}/style.css)
spmd_embed(page_script.inc
           ${page}/words.js ${page}/layout.js ${page}/marking.js ${page}/diagram.js ${page}/viewer.js)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_report STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/explanation.c)
target_link_libraries(spmd_report PUBLIC spmd_finding PkgConfig::JANSSON)
target_include_directories(spmd_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
