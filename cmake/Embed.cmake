# spmd_embed(OUTPUT FILE...) writes the files' bytes, as the items of a C array, to OUTPUT in the
# current build folder. What is compiled in needs no file at run time.
function(spmd_embed output)
    set(items "")
    foreach(file ${ARGN})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
        string(APPEND items "${bytes}\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "${items}")
endfunction()
