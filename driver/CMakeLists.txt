string(REGEX REPLACE "([\\\"])" "\\\\\\1" c_show "${SPMD_MPI_C_SHOW}")
string(REGEX REPLACE "([\\\"])" "\\\\\\1" cxx_show "${SPMD_MPI_CXX_SHOW}")
configure_file(config.h.in config.h @ONLY)
configure_file(unchecked/mpi.h ${SPMD_LIBRARY_DIR}/unchecked/mpi.h COPYONLY)
# The wrappers search a folder of their own: the prefix's include/ could hide the user's headers.
foreach(header contract.h trace.h)
    configure_file(${PROJECT_SOURCE_DIR}/include/spmd/${header}
                   ${SPMD_LIBRARY_DIR}/include/spmd/${header} COPYONLY)
endforeach()

# What the wrappers need. It loads nothing but GLib, since they start once per compile.
add_library(spmd_driver STATIC
    command_line.c
    compiler.c
    help.c
    installation.c
    invocation.c
    manual.c
    messages.c
    mpi_flags.c
    options.c
    probe.c
    process.c
    queries.c
    response_file.c
    scratch.c
    side_file.c
    text_file.c
    words.c
    wrapper.c
    wrapper_check.c)
target_include_directories(spmd_driver PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(spmd_driver PUBLIC spmd_report)

add_executable(spmdclang spmdclang.c)
add_executable(spmdclangxx spmdclangxx.c)
set_target_properties(spmdclangxx PROPERTIES OUTPUT_NAME spmdclang++)
target_link_libraries(spmdclang PRIVATE spmd_driver)
target_link_libraries(spmdclangxx PRIVATE spmd_driver)

# What the subcommands share.
add_library(spmd_commands STATIC
    commands.c
    compile_database.c
    finding_files.c
    inputs.c
    loading.c
    locked_file.c
    request.c)
target_link_libraries(spmd_commands PUBLIC spmd_driver spmd_checks spmd_petri spmd_skeleton)

add_executable(spmd
    already_printed.c
    command_check.c
    command_explain.c
    command_lsp.c
    command_step.c
    spmd.c
    statistics.c)
target_link_libraries(spmd PRIVATE spmd_commands spmd_lsp)

add_executable(spmd-tools
    command_grade.c
    command_net.c
    command_run.c
    finding_choice.c
    grade_tools.c
    net_unfolding.c
    run_account.c
    run_folder.c
    run_job.c
    run_places.c
    run_replay.c
    run_request.c
    run_skeleton_places.c
    run_watch.c
    spmd_tools.c)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
target_link_libraries(spmd-tools PRIVATE spmd_commands spmd_export spmd_grade PkgConfig::LIBDW)
add_dependencies(spmd-tools spmd_runtime spmd_rank)

# ccache tells compilers apart by the wrapper's time stamp, so a new plugin or checker must renew it.
foreach(wrapper spmdclang spmdclangxx)
    add_dependencies(${wrapper} spmd spmd-tools spmd_plugin)
    set_target_properties(${wrapper} PROPERTIES
        LINK_DEPENDS "$<TARGET_FILE:spmd>;$<TARGET_FILE:spmd_plugin>")
endforeach()
add_dependencies(spmd spmd_models)

# Man pages and completions. `man` finds share/man beside a bin/ that is on PATH.
add_executable(spmd_manuals
    generator/completions.c
    generator/main.c
    generator/man_page.c
    generator/offers.c)
set_target_properties(spmd_manuals PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(spmd_manuals PRIVATE spmd_driver)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/share/man/man1/spmd.1
                   COMMAND spmd_manuals ${PROJECT_BINARY_DIR}/share
                   DEPENDS spmd_manuals)
add_custom_target(spmd_share DEPENDS ${PROJECT_BINARY_DIR}/share/man/man1/spmd.1)
add_dependencies(spmdclang spmd_share)

install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(TARGETS spmdclang spmdclangxx spmd spmd-tools RUNTIME DESTINATION bin)
install(DIRECTORY ${SPMD_LIBRARY_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/spmd DESTINATION include)
