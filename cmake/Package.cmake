# Installs the manual and the examples, and describes the Debian package that `cpack` makes.
install(DIRECTORY docs examples DESTINATION share/doc/spmdclang)
install(FILES README.md DESTINATION share/doc/spmdclang)
install(DIRECTORY editors DESTINATION share/spmdclang PATTERN node_modules EXCLUDE)

# dpkg-shlibdeps sees only what is linked. These are run, included or loaded on demand.
find_program(SPMD_DPKG_QUERY dpkg-query)
string(REGEX REPLACE "(^|;)-I" "\\1" mpi_folders "${SPMD_MPI_INCLUDE_FLAGS}")
find_file(SPMD_MPI_HEADER mpi.h HINTS ${mpi_folders})
set(needed_packages "")
foreach(file ${SPMD_CLANG} ${SPMD_MPICC} ${SPMD_MPI_HEADER} ${SPMD_Z3_LIBRARY} ${SPMD_ISL_LIBRARY})
    get_filename_component(file ${file} REALPATH)
    execute_process(COMMAND ${SPMD_DPKG_QUERY} --search ${file} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:,]+" owner "${owner}")
    list(APPEND needed_packages ${owner})
endforeach()
list(JOIN needed_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spmdclang)
set(CPACK_PACKAGE_CONTACT "The SPMDClang project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "drop-in mpicc that finds MPI bugs while compiling")
set(CPACK_PACKAGE_DESCRIPTION
    "Reports deadlocks, mismatches, races and misused handles as compiler warnings.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libomp-${SPMD_LLVM_VERSION}-dev)
include(CPack)
