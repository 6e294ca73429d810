# With SPMD_SANITIZE, builds everything with ASan and UBSan, and with the hooks that libFuzzer needs.
option(SPMD_SANITIZE "Build with ASan, UBSan and libFuzzer; needs Clang as the compiler" OFF)

if(SPMD_SANITIZE)
    if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
        message(FATAL_ERROR "SPMD_SANITIZE needs Clang as the compiler; scripts/sanitize sets it")
    endif()
    # ASan's run-time must come first in a process. A library that other programs load can have only
    # the part of UBSan that needs none.
    set(is_guest $<IN_LIST:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY$<SEMICOLON>SHARED_LIBRARY>)
    set(whole $<$<NOT:${is_guest}>:-fsanitize=address,fuzzer-no-link>)
    set(traps $<${is_guest}:-fsanitize-trap=undefined>)
    add_compile_options(-fsanitize=undefined -fno-sanitize=vptr -fno-sanitize-recover=all
                        -fno-omit-frame-pointer ${whole} ${traps})
    add_link_options(-fsanitize=undefined ${whole} ${traps})
    add_compile_definitions(SPMD_SANITIZE)
endif()
