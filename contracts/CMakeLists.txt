# The contracts of MPI and OpenSHMEM are compiled in, so that a check opens no file for them.
file(GLOB shipped CONFIGURE_DEPENDS mpi/*.contracts shmem/*.contracts)
spmd_embed(shipped_contracts.inc ${shipped})

file(GLOB sources CONFIGURE_DEPENDS *.c mpi/*.c shmem/*.c)
add_library(spmd_contracts STATIC ${sources})
target_include_directories(spmd_contracts PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(spmd_contracts PUBLIC spmd_skeleton spmd_finding)
