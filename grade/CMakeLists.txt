pkg_check_modules(GRADE REQUIRED IMPORTED_TARGET libarchive libxml-2.0 yaml-0.1)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(spmd_grade STATIC ${sources})
target_link_libraries(spmd_grade PUBLIC spmd_report spmd_checks spmd_petri spmd_skeleton
                      PRIVATE PkgConfig::GRADE ${CMAKE_DL_LIBS} m)
spmd_embed(grades_style.inc ${CMAKE_CURRENT_SOURCE_DIR}/grades.css)
target_include_directories(spmd_grade PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
