/* MPI's constants and predefined handles, looked up in the header that the program used. */
#include "contracts/mpi.h"
#include "contracts/shmem.h"

static const char *const word_names[WORD_COUNT] = {
    [WORD_ANY_SOURCE] = "MPI_ANY_SOURCE",
    [WORD_ANY_TAG] = "MPI_ANY_TAG",
    [WORD_NO_PROCESS] = "MPI_PROC_NULL",
    [WORD_UNDEFINED] = "MPI_UNDEFINED",
    [WORD_IN_PLACE] = "MPI_IN_PLACE",
    [WORD_IGNORE_STATUS] = "MPI_STATUS_IGNORE",
    [WORD_IGNORE_STATUSES] = "MPI_STATUSES_IGNORE",
    [WORD_BUFFER_OVERHEAD] = "MPI_BSEND_OVERHEAD",
    [WORD_IDENTICAL] = "MPI_IDENT",
    [WORD_CONGRUENT] = "MPI_CONGRUENT",
    [WORD_SIMILAR] = "MPI_SIMILAR",
    [WORD_UNEQUAL] = "MPI_UNEQUAL",
    [WORD_GRID_TOPOLOGY] = "MPI_CART",
    [WORD_ROW_MAJOR] = "MPI_ORDER_C",
    [WORD_COLUMN_MAJOR] = "MPI_ORDER_FORTRAN",
    [WORD_TAG_LIMIT_KEY] = "MPI_TAG_UB",
    [WORD_VERSION] = "MPI_VERSION",
    [WORD_SUBVERSION] = "MPI_SUBVERSION",
    [WORD_WORLD] = "MPI_COMM_WORLD",
    [WORD_SELF] = "MPI_COMM_SELF",
    [WORD_EMPTY_GROUP] = "MPI_GROUP_EMPTY",
    [WORD_RETURN_ERRORS] = "MPI_ERRORS_RETURN",
    [WORD_NO_PROCESS_MESSAGE] = "MPI_MESSAGE_NO_PROC",
    [WORD_ROOT] = "MPI_ROOT",
    [WORD_GRAPH_TOPOLOGY] = "MPI_GRAPH",
    [WORD_EDGES_TOPOLOGY] = "MPI_DIST_GRAPH",
    [WORD_ERRORS_ARE_FATAL] = "MPI_ERRORS_ARE_FATAL",
    [WORD_ERRORS_ABORT] = "MPI_ERRORS_ABORT",
    [WORD_OTHER_ERROR] = "MPI_ERR_OTHER",
    [WORD_COPY_ATTRIBUTE] = "MPI_COMM_DUP_FN",
    [WORD_COPY_TYPE_ATTRIBUTE] = "MPI_TYPE_DUP_FN",
    [WORD_COPY_OLD_ATTRIBUTE] = "MPI_DUP_FN",
    [WORD_BY_BLOCK] = "MPI_DISTRIBUTE_BLOCK",
    [WORD_CYCLIC] = "MPI_DISTRIBUTE_CYCLIC",
    [WORD_UNDISTRIBUTED] = "MPI_DISTRIBUTE_NONE",
    [WORD_DEFAULT_BLOCK] = "MPI_DISTRIBUTE_DFLT_DARG",
    [WORD_READ_ONLY] = "MPI_MODE_RDONLY",
    [WORD_WRITE_ONLY] = "MPI_MODE_WRONLY",
    [WORD_READ_WRITE] = "MPI_MODE_RDWR",
    [WORD_CREATE] = "MPI_MODE_CREATE",
    [WORD_EXCLUSIVE] = "MPI_MODE_EXCL",
    [WORD_SEQUENTIAL] = "MPI_MODE_SEQUENTIAL",
    [WORD_SHARED_LOCK] = "MPI_LOCK_SHARED",
    [WORD_EXCLUSIVE_LOCK] = "MPI_LOCK_EXCLUSIVE",
    [WORD_NO_CHECK] = "MPI_MODE_NOCHECK",
    [WORD_NO_STORE] = "MPI_MODE_NOSTORE",
    [WORD_NO_PUT] = "MPI_MODE_NOPUT",
    [WORD_NO_PRECEDE] = "MPI_MODE_NOPRECEDE",
    [WORD_NO_SUCCEED] = "MPI_MODE_NOSUCCEED",
    [WORD_WINDOW_BASE_KEY] = "MPI_WIN_BASE",
    [WORD_WINDOW_SIZE_KEY] = "MPI_WIN_SIZE",
    [WORD_WINDOW_UNIT_KEY] = "MPI_WIN_DISP_UNIT",
    [WORD_THREAD_SINGLE] = "MPI_THREAD_SINGLE",
    [WORD_THREAD_FUNNELED] = "MPI_THREAD_FUNNELED",
    [WORD_THREAD_SERIALIZED] = "MPI_THREAD_SERIALIZED",
    [WORD_THREAD_MULTIPLE] = "MPI_THREAD_MULTIPLE",
    [WORD_STATUS_SIZE] = "sizeof(MPI_Status)",
    [WORD_STATUS_SOURCE] = "offsetof(MPI_Status,MPI_SOURCE)",
    [WORD_STATUS_TAG] = "offsetof(MPI_Status,MPI_TAG)",
    [WORD_STATUS_ERROR] = "offsetof(MPI_Status,MPI_ERROR)",
};

static const struct {
    const char *noun, *size, *null;
} handle_kinds[HANDLE_KIND_COUNT] = {
    [HANDLE_COMMUNICATOR] = {"communicator", "sizeof(MPI_Comm)", "MPI_COMM_NULL"},
    [HANDLE_GROUP] = {"group", "sizeof(MPI_Group)", "MPI_GROUP_NULL"},
    [HANDLE_DATATYPE] = {"datatype", "sizeof(MPI_Datatype)", "MPI_DATATYPE_NULL"},
    [HANDLE_OPERATOR] = {"operator", "sizeof(MPI_Op)", "MPI_OP_NULL"},
    [HANDLE_REQUEST] = {"request", "sizeof(MPI_Request)", "MPI_REQUEST_NULL"},
    [HANDLE_MESSAGE] = {"message", "sizeof(MPI_Message)", "MPI_MESSAGE_NULL"},
    [HANDLE_INFO] = {"info object", "sizeof(MPI_Info)", "MPI_INFO_NULL"},
    [HANDLE_ERROR_HANDLER] = {"error handler", "sizeof(MPI_Errhandler)", "MPI_ERRHANDLER_NULL"},
    [HANDLE_WINDOW] = {"window", "sizeof(MPI_Win)", "MPI_WIN_NULL"},
    [HANDLE_FILE] = {"file", "sizeof(MPI_File)", "MPI_FILE_NULL"},
    [HANDLE_SESSION] = {"session", "sizeof(MPI_Session)", "MPI_SESSION_NULL"},
    [HANDLE_MEMORY] = {"memory", "", ""},
    [HANDLE_KEY] = {"attribute key", "sizeof(int)", "MPI_KEYVAL_INVALID"},
};

static const struct {
    const char *name;
    HandleKind kind;
} other_handles[] = {
    {"MPI_COMM_WORLD", HANDLE_COMMUNICATOR},     {"MPI_COMM_SELF", HANDLE_COMMUNICATOR},
    {"MPI_GROUP_EMPTY", HANDLE_GROUP},           {"MPI_INFO_ENV", HANDLE_INFO},
    {"MPI_MESSAGE_NO_PROC", HANDLE_MESSAGE},     {"MPI_ERRORS_ARE_FATAL", HANDLE_ERROR_HANDLER},
    {"MPI_ERRORS_RETURN", HANDLE_ERROR_HANDLER}, {"MPI_ERRORS_ABORT", HANDLE_ERROR_HANDLER},
};

/* clang-format off */
#define BASIC(name, kind, size, class) {"MPI_" name, kind, size, class, NULL, NULL}
#define PAIR(name, size, first, second) {"MPI_" name, CTYPE_RECORD, size, CLASS_PAIR, "MPI_" first, "MPI_" second}

/* Sizes are those of the LP64 systems that the product runs on. */
static const BasicType basic_types[] = {
    BASIC("CHAR", CTYPE_CHAR, 1, CLASS_TEXT),
    BASIC("WCHAR", CTYPE_SIGNED, 4, CLASS_TEXT),
    BASIC("SIGNED_CHAR", CTYPE_SIGNED, 1, CLASS_INTEGER),
    BASIC("UNSIGNED_CHAR", CTYPE_UNSIGNED, 1, CLASS_INTEGER),
    BASIC("SHORT", CTYPE_SIGNED, 2, CLASS_INTEGER),
    BASIC("UNSIGNED_SHORT", CTYPE_UNSIGNED, 2, CLASS_INTEGER),
    BASIC("INT", CTYPE_SIGNED, 4, CLASS_INTEGER),
    BASIC("UNSIGNED", CTYPE_UNSIGNED, 4, CLASS_INTEGER),
    BASIC("LONG", CTYPE_SIGNED, 8, CLASS_INTEGER),
    BASIC("UNSIGNED_LONG", CTYPE_UNSIGNED, 8, CLASS_INTEGER),
    BASIC("LONG_LONG_INT", CTYPE_SIGNED, 8, CLASS_INTEGER),
    BASIC("UNSIGNED_LONG_LONG", CTYPE_UNSIGNED, 8, CLASS_INTEGER),
    BASIC("INT8_T", CTYPE_SIGNED, 1, CLASS_INTEGER),
    BASIC("INT16_T", CTYPE_SIGNED, 2, CLASS_INTEGER),
    BASIC("INT32_T", CTYPE_SIGNED, 4, CLASS_INTEGER),
    BASIC("INT64_T", CTYPE_SIGNED, 8, CLASS_INTEGER),
    BASIC("UINT8_T", CTYPE_UNSIGNED, 1, CLASS_INTEGER),
    BASIC("UINT16_T", CTYPE_UNSIGNED, 2, CLASS_INTEGER),
    BASIC("UINT32_T", CTYPE_UNSIGNED, 4, CLASS_INTEGER),
    BASIC("UINT64_T", CTYPE_UNSIGNED, 8, CLASS_INTEGER),
    BASIC("FLOAT", CTYPE_FLOAT, 4, CLASS_FLOAT),
    BASIC("DOUBLE", CTYPE_FLOAT, 8, CLASS_FLOAT),
    BASIC("LONG_DOUBLE", CTYPE_FLOAT, 16, CLASS_FLOAT),
    BASIC("C_BOOL", CTYPE_BOOL, 1, CLASS_LOGICAL),
    BASIC("CXX_BOOL", CTYPE_BOOL, 1, CLASS_LOGICAL),
    BASIC("C_FLOAT_COMPLEX", CTYPE_COMPLEX, 8, CLASS_COMPLEX),
    BASIC("C_DOUBLE_COMPLEX", CTYPE_COMPLEX, 16, CLASS_COMPLEX),
    BASIC("C_LONG_DOUBLE_COMPLEX", CTYPE_COMPLEX, 32, CLASS_COMPLEX),
    BASIC("CXX_FLOAT_COMPLEX", CTYPE_COMPLEX, 8, CLASS_COMPLEX),
    BASIC("CXX_DOUBLE_COMPLEX", CTYPE_COMPLEX, 16, CLASS_COMPLEX),
    BASIC("CXX_LONG_DOUBLE_COMPLEX", CTYPE_COMPLEX, 32, CLASS_COMPLEX),
    BASIC("AINT", CTYPE_SIGNED, 8, CLASS_ADDRESS),
    BASIC("OFFSET", CTYPE_SIGNED, 8, CLASS_ADDRESS),
    BASIC("COUNT", CTYPE_SIGNED, 8, CLASS_ADDRESS),
    BASIC("BYTE", CTYPE_UNKNOWN, 1, CLASS_BYTE),
    BASIC("PACKED", CTYPE_UNKNOWN, 1, CLASS_PACKED),
    BASIC("CHARACTER", CTYPE_CHAR, 1, CLASS_TEXT),
    BASIC("INTEGER", CTYPE_SIGNED, 4, CLASS_INTEGER),
    BASIC("INTEGER1", CTYPE_SIGNED, 1, CLASS_INTEGER),
    BASIC("INTEGER2", CTYPE_SIGNED, 2, CLASS_INTEGER),
    BASIC("INTEGER4", CTYPE_SIGNED, 4, CLASS_INTEGER),
    BASIC("INTEGER8", CTYPE_SIGNED, 8, CLASS_INTEGER),
    BASIC("LOGICAL", CTYPE_SIGNED, 4, CLASS_LOGICAL),
    BASIC("REAL", CTYPE_FLOAT, 4, CLASS_FLOAT),
    BASIC("REAL4", CTYPE_FLOAT, 4, CLASS_FLOAT),
    BASIC("REAL8", CTYPE_FLOAT, 8, CLASS_FLOAT),
    BASIC("REAL16", CTYPE_FLOAT, 16, CLASS_FLOAT),
    BASIC("DOUBLE_PRECISION", CTYPE_FLOAT, 8, CLASS_FLOAT),
    BASIC("COMPLEX", CTYPE_COMPLEX, 8, CLASS_COMPLEX),
    BASIC("COMPLEX8", CTYPE_COMPLEX, 8, CLASS_COMPLEX),
    BASIC("COMPLEX16", CTYPE_COMPLEX, 16, CLASS_COMPLEX),
    BASIC("COMPLEX32", CTYPE_COMPLEX, 32, CLASS_COMPLEX),
    BASIC("DOUBLE_COMPLEX", CTYPE_COMPLEX, 16, CLASS_COMPLEX),
    PAIR("2INT", 8, "INT", "INT"),
    PAIR("SHORT_INT", 8, "SHORT", "INT"),
    PAIR("LONG_INT", 16, "LONG", "INT"),
    PAIR("FLOAT_INT", 8, "FLOAT", "INT"),
    PAIR("DOUBLE_INT", 16, "DOUBLE", "INT"),
    PAIR("LONG_DOUBLE_INT", 32, "LONG_DOUBLE", "INT"),
    PAIR("2INTEGER", 8, "INTEGER", "INTEGER"),
    PAIR("2REAL", 8, "REAL", "REAL"),
    PAIR("2DOUBLE_PRECISION", 16, "DOUBLE_PRECISION", "DOUBLE_PRECISION"),
    /* Markers that MPI-3 removed: they take no space and only set a bound. */
    BASIC("LB", CTYPE_UNKNOWN, 0, 0),
    BASIC("UB", CTYPE_UNKNOWN, 0, 0),
};

/* The standard allows no operator on MPI_CHAR, but every library takes it for an integer. */
enum {
    INTEGERS = CLASS_INTEGER | CLASS_ADDRESS | CLASS_TEXT,
    ORDERED = INTEGERS | CLASS_FLOAT,
    TRUTHS = CLASS_INTEGER | CLASS_TEXT | CLASS_LOGICAL,
};

static const BasicOperator basic_operators[] = {
    {"MPI_MAX", COMBINE_MAX, ORDERED},
    {"MPI_MIN", COMBINE_MIN, ORDERED},
    {"MPI_SUM", COMBINE_SUM, ORDERED | CLASS_COMPLEX},
    {"MPI_PROD", COMBINE_PRODUCT, ORDERED | CLASS_COMPLEX},
    {"MPI_LAND", COMBINE_LOGICAL_AND, TRUTHS},
    {"MPI_LOR", COMBINE_LOGICAL_OR, TRUTHS},
    {"MPI_LXOR", COMBINE_LOGICAL_XOR, TRUTHS},
    {"MPI_BAND", COMBINE_AND, INTEGERS | CLASS_BYTE},
    {"MPI_BOR", COMBINE_OR, INTEGERS | CLASS_BYTE},
    {"MPI_BXOR", COMBINE_XOR, INTEGERS | CLASS_BYTE},
    {"MPI_MAXLOC", COMBINE_MAX_WITH_INDEX, CLASS_PAIR},
    {"MPI_MINLOC", COMBINE_MIN_WITH_INDEX, CLASS_PAIR},
    {"MPI_REPLACE", COMBINE_REPLACE, 0},
    {"MPI_NO_OP", COMBINE_KEEP, 0},
};
/* clang-format on */

/* NULL if the header lacks the name, or makes it a synonym of an earlier handle. */
static Predefined *predefine(Vocabulary *vocabulary, const Program *program, const char *name,
                             HandleKind kind)
{
    Constant value;
    if (!program_header_constant(program, name, &value) || vocabulary_find(vocabulary, kind, value))
        return NULL;
    Predefined *handle = &vocabulary->predefined[vocabulary->predefined_count++];
    *handle = (Predefined){.name = name, .kind = kind, .value = value};
    return handle;
}

void mpi_fill_vocabulary(Vocabulary *vocabulary, const Program *program, Arena *arena)
{
    vocabulary->world_set = "mpi://WORLD";
    vocabulary->own_set = "mpi://SELF";
    for (Word word = 0; word < WORD_COUNT; word++) {
        vocabulary->word_names[word] = word_names[word];
        if (!word_names[word] ||
            !program_header_constant(program, word_names[word], &vocabulary->words[word]))
            vocabulary->words[word] = (Constant){.kind = CONSTANT_UNKNOWN};
    }
    /* MPICH, the library whose handles are integers, keeps the high bits of a tag for itself. */
    Constant size;
    bool is_mpich = vocabulary->words[WORD_WORLD].kind == CONSTANT_BITS;
    vocabulary->tag_limit = is_mpich ? (1 << 30) - 1 : INT32_MAX;

    vocabulary->predefined =
        ARENA_NEW(arena, Predefined,
                  HANDLE_KIND_COUNT + SHMEM_PREDEFINED_HANDLES + G_N_ELEMENTS(other_handles) +
                      G_N_ELEMENTS(basic_types) + G_N_ELEMENTS(basic_operators));
    Predefined *handle;
    for (HandleKind kind = HANDLE_NONE + 1; kind < HANDLE_TEAM; kind++) {
        vocabulary->handle_nouns[kind] = handle_kinds[kind].noun;
        vocabulary->handle_bytes[kind] =
            program_header_constant(program, handle_kinds[kind].size, &size) ? size.bits : 4;
        handle = predefine(vocabulary, program, handle_kinds[kind].null, kind);
        if (handle)
            handle->is_null = true;
        vocabulary->null_handles[kind] = handle;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_handles); i++)
        predefine(vocabulary, program, other_handles[i].name, other_handles[i].kind);
    for (size_t i = 0; i < G_N_ELEMENTS(basic_types); i++) {
        handle = predefine(vocabulary, program, basic_types[i].name, HANDLE_DATATYPE);
        if (handle)
            handle->type = &basic_types[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(basic_operators); i++) {
        handle = predefine(vocabulary, program, basic_operators[i].name, HANDLE_OPERATOR);
        if (handle)
            handle->combiner = &basic_operators[i];
    }
}
