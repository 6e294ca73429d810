file(GLOB sources CONFIGURE_DEPENDS *.c all_counts/*.c)
add_library(spmd_petri STATIC ${sources})
target_link_libraries(spmd_petri PUBLIC spmd_machine)

# isl is loaded by its soname when a proof first needs it, never at start-up.
pkg_check_modules(ISL REQUIRED isl>=0.23)
find_library(SPMD_ISL_LIBRARY isl HINTS ${ISL_LIBRARY_DIRS} REQUIRED)
get_filename_component(isl_file ${SPMD_ISL_LIBRARY} REALPATH)
get_filename_component(isl_file ${isl_file} NAME)
string(REGEX REPLACE "(\\.so\\.[0-9]+).*" "\\1" isl_soname ${isl_file})
target_include_directories(spmd_petri SYSTEM PRIVATE ${ISL_INCLUDE_DIRS})
target_compile_definitions(spmd_petri PRIVATE SPMD_ISL_SONAME="${isl_soname}")

add_subdirectory(export)
