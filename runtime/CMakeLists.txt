# What `spmd run` puts into a job: the PMPI library, and the program that starts each rank with it.
separate_arguments(mpi_link_flags UNIX_COMMAND "${SPMD_MPI_C_SHOW}")
list(FILTER mpi_link_flags INCLUDE REGEX "^(-L|-l|-Wl,|-pthread)")
list(TRANSFORM SPMD_MPI_INCLUDE_FLAGS REPLACE "^-I" "" OUTPUT_VARIABLE mpi_include_dirs)

add_executable(spmd_write_wrappers write_wrappers.c)
target_link_libraries(spmd_write_wrappers PRIVATE spmd_contracts)
set_target_properties(spmd_write_wrappers PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
    OUTPUT wrappers.c
    COMMAND ${CMAKE_C_COMPILER} -E -P ${SPMD_MPI_INCLUDE_FLAGS} -include mpi.h -x c /dev/null -o mpi.i
    COMMAND spmd_write_wrappers mpi.i wrappers.c
    DEPENDS spmd_write_wrappers)

add_library(spmd_runtime MODULE
    calls.c collectives.c direct_collectives.c forcing.c handles.c loose.c marks.c operations.c
    polling.c requests.c tracer.c transfers.c windows.c writer.c wrappers.c ../trace/log.c)
target_include_directories(spmd_runtime SYSTEM PRIVATE ${mpi_include_dirs})
target_link_libraries(spmd_runtime PRIVATE PkgConfig::GLIB ${mpi_link_flags} ${CMAKE_DL_LIBS})
set_target_properties(spmd_runtime PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${SPMD_LIBRARY_DIR} C_VISIBILITY_PRESET hidden)

add_executable(spmd_rank rank.c)
target_link_libraries(spmd_rank PRIVATE spmd_trace)
set_target_properties(spmd_rank PROPERTIES
    OUTPUT_NAME rank RUNTIME_OUTPUT_DIRECTORY ${SPMD_LIBRARY_DIR})
