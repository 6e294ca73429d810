# Tests of the plugin and of the skeleton that it stores, and the tool that prints one.
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

add_library(skeleton_inspection STATIC sealing.c verify.c)
target_link_libraries(skeleton_inspection PUBLIC spmd_skeleton PRIVATE PkgConfig::ZSTD)

add_executable(spmd_dump dump.c)
target_link_libraries(spmd_dump PRIVATE skeleton_inspection)

list(JOIN SPMD_MPI_INCLUDE_FLAGS " " mpi_flags)
add_library(skeleton_workshop STATIC workshop.c)
target_link_libraries(skeleton_workshop PUBLIC skeleton_inspection PkgConfig::CMOCKA)
target_compile_definitions(skeleton_workshop
    PRIVATE TEST_CLANG="${SPMD_CLANG}" TEST_CLANGXX="${SPMD_CLANGXX}"
            TEST_MPI_FLAGS="${mpi_flags}" TEST_PLUGIN="$<TARGET_FILE:spmd_plugin>"
    PUBLIC TEST_HEADERS="${PROJECT_SOURCE_DIR}/include" TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(skeleton_workshop spmd_plugin)

foreach(topic annotations compiler damage linking lowering meaning text_places)
    add_executable(test_skeleton_${topic} test_${topic}.c)
    target_link_libraries(test_skeleton_${topic} PRIVATE skeleton_workshop)
    add_test(NAME skeleton/${topic} COMMAND test_skeleton_${topic})
endforeach()
