# Finds the Clang that the wrappers run, and the LLVM that its plugin is built against.
set(SPMD_LLVM_VERSION 19 CACHE STRING "The major version of Clang and LLVM")
set(llvm_hints /usr/lib/llvm-${SPMD_LLVM_VERSION}/bin /usr/lib64/llvm${SPMD_LLVM_VERSION}/bin)

find_program(SPMD_CLANG NAMES clang-${SPMD_LLVM_VERSION} clang PATHS ${llvm_hints}
             DOC "The C compiler behind spmdclang" REQUIRED)
find_program(SPMD_CLANGXX NAMES clang++-${SPMD_LLVM_VERSION} clang++ PATHS ${llvm_hints}
             DOC "The C++ compiler behind spmdclang++" REQUIRED)
find_program(SPMD_LLVM_CONFIG NAMES llvm-config-${SPMD_LLVM_VERSION} llvm-config PATHS ${llvm_hints}
             DOC "The llvm-config of that Clang" REQUIRED)

foreach(tool SPMD_CLANG SPMD_CLANGXX SPMD_LLVM_CONFIG)
    execute_process(COMMAND ${${tool}} --version OUTPUT_VARIABLE banner)
    if(NOT banner MATCHES "(^|version )${SPMD_LLVM_VERSION}\\.")
        message(FATAL_ERROR "${${tool}} is not version ${SPMD_LLVM_VERSION}; set -D${tool}=PATH")
    endif()
endforeach()
