/* Finds remedies among MPI's rows and datatypes. */
#include "contracts/remedies.h"

#include "contracts/mpi.h"

#include <string.h>

typedef struct {
    HandleKind kind;
    Trigger trigger;
    Role first;
} Wanted;

static const Row *first_row(bool (*fits)(const Row *row, Wanted wanted), Wanted wanted)
{
    for (const RowTable *const *table = mpi_row_tables; *table; table++)
        for (const Row *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++)
            if (row->roles[0] == wanted.first && fits(row, wanted))
                return row;
    return NULL;
}

static bool only_moves(const Row *row, Wanted wanted)
{
    Trigger trigger;
    return row->handle == wanted.kind && row->roles[1] == ROLE_END &&
           row_trigger(row, wanted.first, &trigger) && trigger == wanted.trigger;
}

const Row *remedy_move(HandleKind kind, Trigger trigger)
{
    return first_row(only_moves,
                     (Wanted){kind, trigger, kind == HANDLE_NONE ? ROLE_END : ROLE_CHANGED_HANDLE});
}

static bool exchanges(const Row *row, Wanted wanted G_GNUC_UNUSED)
{
    return row_has(row, ROLE_DESTINATION) && row_has(row, ROLE_SOURCE) &&
           !row_has(row, ROLE_NEW_REQUEST);
}

const Row *remedy_exchange(bool replaces)
{
    return first_row(exchanges, (Wanted){.first = replaces ? ROLE_BUFFER : ROLE_SEND_BUFFER});
}

/* Types of one kind and size, such as long and long long, differ only by name. */
static const char *datatype_by_name(const CType *leaf)
{
    static const struct {
        const char *spelling, *datatype;
    } names[] = {
        {"int8_t'", "MPI_INT8_T"},       {"uint8_t'", "MPI_UINT8_T"},
        {"int16_t'", "MPI_INT16_T"},     {"uint16_t'", "MPI_UINT16_T"},
        {"int32_t'", "MPI_INT32_T"},     {"uint32_t'", "MPI_UINT32_T"},
        {"int64_t'", "MPI_INT64_T"},     {"uint64_t'", "MPI_UINT64_T"},
        {"MPI_Aint'", "MPI_AINT"},       {"MPI_Offset'", "MPI_OFFSET"},
        {"MPI_Count'", "MPI_COUNT"},     {"wchar_t'", "MPI_WCHAR"},
        {"long long'", "MPI_LONG_LONG"}, {"unsigned long long'", "MPI_UNSIGNED_LONG_LONG"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *found = strstr(leaf->name, names[i].spelling);
        if (found && (found[-1] == '\'' || found[-1] == ':'))
            return names[i].datatype;
    }
    return NULL;
}

const char *remedy_datatype(const Vocabulary *vocabulary, const CType *leaf)
{
    const char *named = datatype_by_name(leaf);
    if (named)
        return named;
    CTypeKind kind = leaf->kind == CTYPE_ENUM ? CTYPE_SIGNED : leaf->kind;
    for (uint32_t i = 0; i < vocabulary->predefined_count; i++) {
        const BasicType *type = vocabulary->predefined[i].type;
        if (type && type->kind == kind && type->size == leaf->size &&
            type->type_class != CLASS_TEXT)
            return type->name;
    }
    return NULL;
}
