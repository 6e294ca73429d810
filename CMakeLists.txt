# Builds the programs into bin/, and what they load into lib/spmdclang/. Each folder makes one
# static library, spmd_<folder>.
cmake_minimum_required(VERSION 3.20)
project(SPMDClang VERSION 0.1.0 LANGUAGES C CXX)

option(SPMD_WERROR "Treat the compiler's warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(SPMD_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/spmdclang)

add_compile_options(-Wall -Wextra $<$<BOOL:${SPMD_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
# Every library that a program loads adds to the start-up time of each compile.
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.68)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
include(cmake/Clang.cmake)
include(cmake/Embed.cmake)
include(cmake/Mpi.cmake)
include(cmake/Sanitize.cmake)

include(CTest)
if(BUILD_TESTING)
    pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)
endif()

foreach(folder support trace finding skeleton frontend contracts runtime analysis machine petri checks
               models report grade lsp driver)
    add_subdirectory(${folder})
endforeach()
include(cmake/Package.cmake)
if(BUILD_TESTING)
    add_subdirectory(testsuite)
endif()
