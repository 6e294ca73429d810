/* Rows for MPI-IO. */
#include "contracts/mpi/rows.h"

/* clang-format off */
#define FILE_ ROLE_FILE
#define TOGETHER(name, flags, ...) ROW(name, DO_COLLECTIVE, FLOW_LOCAL, flags, HANDLE_NONE, __VA_ARGS__)
#define BOTH(name, end, flags, ...) \
    TRANSFER("File_" name end, FORM_PLAIN, flags, __VA_ARGS__, ROLE_STATUS), \
    TRANSFER("File_i" name end, FORM_PLAIN, flags, __VA_ARGS__, ROLE_NEW_REQUEST)
#define SPLIT(name, flags, ...) \
    TOGETHER("File_" name, ROW_HAS_LARGE | (flags), __VA_ARGS__, ROLE_STATUS), \
    TOGETHER("File_" name "_begin", ROW_HAS_LARGE | ROW_BEGINS | (flags), __VA_ARGS__), \
    TOGETHER("File_" name "_end", ROW_ENDS, FILE_, ROLE_IGNORED, ROLE_STATUS)
#define ACCESSES(verb, ...) \
    BOTH(verb, "", 0, FILE_, __VA_ARGS__), \
    BOTH(verb, "_shared", ROW_IN_SEQUENCE, FILE_, __VA_ARGS__), \
    BOTH(verb, "_at", 0, FILE_, ROLE_FILE_OFFSET, __VA_ARGS__), \
    SPLIT(verb "_all", 0, FILE_, __VA_ARGS__), \
    SPLIT(verb "_ordered", ROW_IN_SEQUENCE, FILE_, __VA_ARGS__), \
    SPLIT(verb "_at_all", 0, FILE_, ROLE_FILE_OFFSET, __VA_ARGS__), \
    TOGETHER("File_i" verb "_all", ROW_HAS_LARGE, FILE_, __VA_ARGS__, ROLE_NEW_REQUEST), \
    TOGETHER("File_i" verb "_at_all", ROW_HAS_LARGE, FILE_, ROLE_FILE_OFFSET, __VA_ARGS__, ROLE_NEW_REQUEST)

static const Row files[] = {
    ROW("File_open", DO_COLLECTIVE, COMM_OPEN, 0, HANDLE_FILE, COMM, ROLE_TEXT, ROLE_AGREED, ROLE_INFO, ROLE_NEW_HANDLE),
    ROW("File_close", DO_COLLECTIVE, FLOW_LOCAL, ROW_NEEDS_QUIET, HANDLE_FILE, ROLE_CHANGED_HANDLE),
    QUERY("File_delete", FORM_PLAIN, 0, ROLE_IGNORED, ROLE_INFO),
    TOGETHER("File_set_size", ROW_NEEDS_QUIET, FILE_, ROLE_AGREED),
    TOGETHER("File_preallocate", ROW_NEEDS_QUIET, FILE_, ROLE_AGREED),
    TOGETHER("File_set_info", 0, FILE_, ROLE_INFO),
    TOGETHER("File_set_view", ROW_NEEDS_QUIET | ROW_AGREES_ON_TEXT, FILE_, ROLE_NUMBER, ROLE_COMMITTED_TYPE, ROLE_COMMITTED_TYPE, ROLE_TEXT, ROLE_INFO),
    TOGETHER("File_set_atomicity", ROW_AGREES_ON_TRUTH, FILE_, ROLE_AGREED),
    TOGETHER("File_seek_shared", 0, FILE_, ROLE_AGREED, ROLE_AGREED),
    TOGETHER("File_sync", ROW_NEEDS_QUIET, FILE_),
    ACCESSES("read", RECEIVED),
    ACCESSES("write", SENT),
    QUERY("File_seek", FORM_PLAIN, 0, FILE_, ROLE_NUMBER, ROLE_IGNORED),
    QUERY("File_get_size", FORM_PLAIN, 0, FILE_, ROLE_OUT_WIDE),
    QUERY("File_get_position", FORM_PLAIN, 0, FILE_, ROLE_OUT_WIDE),
    QUERY("File_get_position_shared", FORM_PLAIN, 0, FILE_, ROLE_OUT_WIDE),
    QUERY("File_get_byte_offset", FORM_PLAIN, 0, FILE_, ROLE_NUMBER, ROLE_OUT_WIDE),
    QUERY("File_get_amode", FORM_PLAIN, 0, FILE_, ROLE_OUT_NUMBER),
    QUERY("File_get_atomicity", FORM_PLAIN, 0, FILE_, ROLE_OUT_FLAG),
    QUERY("File_get_view", FORM_PLAIN, 0, FILE_, ROLE_OUT_WIDE, ROLE_OUT_TEXT, ROLE_OUT_TEXT, ROLE_OUT_TEXT),
    QUERY("File_get_type_extent", FORM_PLAIN, ROW_HAS_LARGE, FILE_, ROLE_INSPECTED_TYPE, ROLE_OUT_WIDE),
    NEW_GROUP("File_get_group", SET_OF_COMMUNICATOR, FILE_),
    NEW_PLAIN("File_get_info", HANDLE_INFO, 0, FILE_),
    UNMODELLED("Register_datarep", ROW_CONTAINED | ROW_HAS_LARGE, ROLE_END),
    /* These also take MPI_FILE_NULL, which stands for the files that are not open yet. */
    ERROR_HANDLERS("File", ROLE_IGNORED, 0),
};
TABLE(mpi_files, "Files", files);
/* clang-format on */
