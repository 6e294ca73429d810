/* The library's constants and predefined handles, by meaning, with the values that the program's
 * own header gives them: integers in one implementation, addresses in another. */
#ifndef SPMD_CONTRACTS_VOCABULARY_H
#define SPMD_CONTRACTS_VOCABULARY_H

#include "contracts/row.h"
#include "skeleton/program.h"

/* clang-format off */
typedef enum {
    WORD_ANY_SOURCE, WORD_ANY_TAG, WORD_NO_PROCESS, WORD_UNDEFINED, WORD_IN_PLACE,
    WORD_IGNORE_STATUS, WORD_IGNORE_STATUSES, WORD_BUFFER_OVERHEAD,
    WORD_IDENTICAL, WORD_CONGRUENT, WORD_SIMILAR, WORD_UNEQUAL, WORD_GRID_TOPOLOGY,
    WORD_ROW_MAJOR, WORD_COLUMN_MAJOR, WORD_TAG_LIMIT_KEY, WORD_VERSION, WORD_SUBVERSION,
    WORD_WORLD, WORD_SELF, WORD_EMPTY_GROUP, WORD_RETURN_ERRORS, WORD_NO_PROCESS_MESSAGE,
    WORD_STATUS_SIZE, WORD_STATUS_SOURCE, WORD_STATUS_TAG, WORD_STATUS_ERROR,
    WORD_ROOT, WORD_GRAPH_TOPOLOGY, WORD_EDGES_TOPOLOGY, WORD_ERRORS_ARE_FATAL, WORD_ERRORS_ABORT,
    WORD_OTHER_ERROR, WORD_COPY_ATTRIBUTE, WORD_COPY_TYPE_ATTRIBUTE, WORD_COPY_OLD_ATTRIBUTE,
    WORD_BY_BLOCK, WORD_CYCLIC, WORD_UNDISTRIBUTED, WORD_DEFAULT_BLOCK,
    WORD_READ_ONLY, WORD_WRITE_ONLY, WORD_READ_WRITE, WORD_CREATE, WORD_EXCLUSIVE, WORD_SEQUENTIAL,
    WORD_SHARED_LOCK, WORD_EXCLUSIVE_LOCK,
    WORD_NO_CHECK, WORD_NO_STORE, WORD_NO_PUT, WORD_NO_PRECEDE, WORD_NO_SUCCEED,
    WORD_WINDOW_BASE_KEY, WORD_WINDOW_SIZE_KEY, WORD_WINDOW_UNIT_KEY,
    WORD_THREAD_SINGLE, WORD_THREAD_FUNNELED, WORD_THREAD_SERIALIZED, WORD_THREAD_MULTIPLE,

    /* Of the library whose rows are ROW_SYMMETRIC */
    WORD_WORLD_TEAM, WORD_SHARED_TEAM, WORD_DEFAULT_CONTEXT, WORD_SIGNAL_SET, WORD_SIGNAL_ADD,
    WORD_EQUAL, WORD_NOT_EQUAL, WORD_GREATER, WORD_GREATER_OR_EQUAL, WORD_LESS, WORD_LESS_OR_EQUAL,
    WORD_COUNT
} Word;

/* The classes by which the standard says which operators apply to which datatypes. */
enum {
    CLASS_INTEGER = 1 << 0, CLASS_FLOAT = 1 << 1, CLASS_LOGICAL = 1 << 2, CLASS_COMPLEX = 1 << 3,
    CLASS_BYTE = 1 << 4, CLASS_PAIR = 1 << 5, CLASS_ADDRESS = 1 << 6, CLASS_TEXT = 1 << 7,
    CLASS_PACKED = 1 << 8,
};

typedef enum {
    COMBINE_MAX, COMBINE_MIN, COMBINE_SUM, COMBINE_PRODUCT,
    COMBINE_LOGICAL_AND, COMBINE_LOGICAL_OR, COMBINE_LOGICAL_XOR,
    COMBINE_AND, COMBINE_OR, COMBINE_XOR, COMBINE_MAX_WITH_INDEX, COMBINE_MIN_WITH_INDEX,
    COMBINE_REPLACE, COMBINE_KEEP, /* for one-sided updates only */
} Combination;
/* clang-format on */

struct BasicType {
    const char *name;
    CTypeKind kind; /* of the C type that it describes; CTYPE_UNKNOWN if it fits any */
    uint8_t size;
    uint16_t type_class;
    const char *first, *second; /* CLASS_PAIR: the names of its two members' datatypes */
};

struct BasicOperator {
    const char *name;
    Combination combination;
    uint16_t type_classes; /* that it applies to */
};

typedef struct {
    const char *name;
    HandleKind kind;
    Constant value;
    bool is_null;
    bool is_variable; /* the library keeps it in a variable, whose address stands for its value */
    const BasicType *type;         /* datatypes */
    const BasicOperator *combiner; /* operators */
} Predefined;

typedef struct {
    Constant words[WORD_COUNT]; /* CONSTANT_UNKNOWN where the header has none */
    const char *word_names[WORD_COUNT];
    uint32_t handle_bytes[HANDLE_KIND_COUNT];
    const char *handle_nouns[HANDLE_KIND_COUNT];
    const Predefined *null_handles[HANDLE_KIND_COUNT];
    uint32_t predefined_count;
    Predefined *predefined;
    const char *world_set, *own_set; /* the names of the process sets that every library has */
    int64_t tag_limit;               /* no implementation of this header accepts a larger tag */
} Vocabulary;

/* The predefined handle of that kind with this value, or NULL. */
const Predefined *vocabulary_find(const Vocabulary *vocabulary, HandleKind kind, Constant value);

#endif
