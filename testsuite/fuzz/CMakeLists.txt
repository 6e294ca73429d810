# A fuzz target for each reader of ours. An ordinary build replays the seeds through it, as a test.
add_library(fuzz_support STATIC target.c)
target_link_libraries(fuzz_support PUBLIC PkgConfig::GLIB)

set(subject ${CMAKE_CURRENT_BINARY_DIR}/subject.o)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/subject-lto.o)
add_custom_command(OUTPUT ${subject} ${bitcode}
                   COMMAND spmdclang -c ${CMAKE_CURRENT_SOURCE_DIR}/subject.c -o ${subject}
                   COMMAND spmdclang -c -flto ${CMAKE_CURRENT_SOURCE_DIR}/subject.c -o ${bitcode}
                   DEPENDS subject.c spmdclang)
add_custom_target(fuzz_subject DEPENDS ${subject} ${bitcode})

function(add_fuzz_target reader)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "LIBRARIES;SEEDS")
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${reader}/*)
    list(APPEND seeds ${given_SEEDS})
    add_executable(fuzz_${reader} fuzz_${reader}.c)
    target_link_libraries(fuzz_${reader} PRIVATE fuzz_support ${given_LIBRARIES})
    target_compile_definitions(fuzz_${reader} PRIVATE FUZZ_SUBJECT="${subject}")
    add_dependencies(fuzz_${reader} fuzz_subject)
    if(SPMD_SANITIZE)
        target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${reader} PRIVATE replay.c)
    endif()
    add_test(NAME fuzz/${reader} COMMAND fuzz_${reader} ${seeds})
    list(JOIN seeds "," seed_list)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${reader}.seeds "${seed_list}")
endfunction()

set(formats ${PROJECT_SOURCE_DIR}/testsuite/formats)
add_fuzz_target(skeleton LIBRARIES skeleton_inspection
                SEEDS ${formats}/skeleton-1.spmd ${subject} ${bitcode})
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/contracts/*.contracts)
add_fuzz_target(contracts LIBRARIES spmd_checks SEEDS ${examples})
add_fuzz_target(options LIBRARIES spmd_driver)
add_fuzz_target(lsp LIBRARIES spmd_lsp)
add_fuzz_target(trace LIBRARIES spmd_report)
