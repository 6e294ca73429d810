# The Clang plugin. It takes Clang's and LLVM's symbols from the process that loads it.
execute_process(COMMAND ${SPMD_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include_dir
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${SPMD_LLVM_CONFIG} --has-rtti OUTPUT_VARIABLE llvm_has_rtti
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

set(clang_facing annotations.cpp bodies.cpp confinement.cpp declarations.cpp header_constants.cpp
    origins.cpp parameters.cpp plugin.cpp text_places.cpp)
add_library(spmd_plugin MODULE
    bits.c calls.c constants.c containers.c contracts.c emit.c function.c intrinsics.c memory.c
    operations.c pool.c positions.c store.c unit.c values.c wide_integers.c ${clang_facing})
target_include_directories(spmd_plugin SYSTEM PRIVATE ${llvm_include_dir})
target_link_libraries(spmd_plugin PRIVATE PkgConfig::ZSTD m)
set_target_properties(spmd_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME plugin LIBRARY_OUTPUT_DIRECTORY ${SPMD_LIBRARY_DIR}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# Full debug information for Clang's headers would double the time that these files take to build.
set(clang_facing_options -DNDEBUG -fno-exceptions -g1 -Wno-nonnull)
if(NOT llvm_has_rtti)
    list(APPEND clang_facing_options -fno-rtti)
endif()
set_source_files_properties(${clang_facing} PROPERTIES COMPILE_OPTIONS "${clang_facing_options}")
