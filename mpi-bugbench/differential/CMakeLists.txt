add_executable(spmd_oracle oracle/main.c oracle/search.c oracle/steps.c)
target_link_libraries(spmd_oracle PRIVATE PkgConfig::GLIB)

add_executable(spmd_prover prover.c)
target_link_libraries(spmd_prover PRIVATE spmd_petri)
