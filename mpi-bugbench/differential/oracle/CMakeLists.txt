add_executable(spmd_oracle main.c search.c steps.c)
target_link_libraries(spmd_oracle PRIVATE PkgConfig::GLIB)
