# Registers the test programs, the Python tests, and every folder that has a CMakeLists.txt.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testsuite/bin)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# A version manager's shim takes longer to start than most tests take to run.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable)"
                OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE)
set(python_environment SPMD_BIN=${PROJECT_BINARY_DIR}/bin SPMD_CLANG=${SPMD_CLANG}
    SPMD_MPICC=${SPMD_MPICC} PYTHONPYCACHEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/pycache)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     programs/*.c programs/*.cpp cases/*.c cases/*.cpp ../examples/contracts/*.c)
list(FILTER programs EXCLUDE REGEX "/parts/")
foreach(program ${programs})
    add_test(NAME ${program} COMMAND ${python} -S run_programs.py ${program}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${program} PROPERTIES ENVIRONMENT "${python_environment}")
endforeach()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     driver/test_*.py tools/test_*.py)
foreach(module ${modules})
    add_test(NAME ${module} COMMAND ${python} ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${module} PROPERTIES ENVIRONMENT "${python_environment}")
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
add_subdirectory(../mpi-bugbench/differential differential)
