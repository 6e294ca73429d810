/* Follows communicators, windows, files and datatypes.
 *
 * The tracer asks the library only about handles that it has seen being made, so that a wrong one
 * fails in the program's own call. It sends no message: all members of a new scope derive the same
 * identity from what they know already. */
#include "runtime/tracer.h"

#include <string.h>

uintptr_t handle_at(const void *address, HandleKind kind)
{
    switch (address ? kind : HANDLE_NONE) {
    case HANDLE_COMMUNICATOR:
        return (uintptr_t)*(const MPI_Comm *)address;
    case HANDLE_WINDOW:
        return (uintptr_t)*(const MPI_Win *)address;
    case HANDLE_FILE:
        return (uintptr_t)*(const MPI_File *)address;
    case HANDLE_DATATYPE:
        return (uintptr_t)*(const MPI_Datatype *)address;
    default:
        return 0;
    }
}

static void clear_scope(void *data)
{
    Scope *scope = data;
    g_free(scope->ranks);
    g_ptr_array_unref(scope->epoch);
}

void scope_release(Scope *scope)
{
    if (scope)
        g_rc_box_release_full(scope, clear_scope);
}

/* The two sides of an intercommunicator list the members in different orders. */
static uint64_t hash_members(const Scope *scope)
{
    uint64_t sum = 0;
    for (int i = 0; i < scope->size; i++)
        sum += log_mix(log_mix(1, scope->ranks[i]), 1);
    return sum;
}

/* `origin` is alike on all members, and tells apart what they may make in different orders. */
static Scope *identify(Scope *scope, uint64_t origin)
{
    uint64_t key = log_mix(hash_members(scope), origin);
    uintptr_t earlier = (uintptr_t)g_hash_table_lookup(tracer.makings, KEY(key));
    g_hash_table_insert(tracer.makings, KEY(key), KEY(earlier + 1));
    scope->definition = (Definition){{ENTRY_SCOPE, .length = scope->size * sizeof(int),
                                      .id = ++tracer.last_id, .number = log_mix(key, earlier)},
                                     .data = scope->ranks};
    return scope;
}

static Scope *scope_new(void)
{
    Scope *scope = g_rc_box_new0(Scope);
    scope->epoch = g_ptr_array_new();
    return scope;
}

/* False if a member is not of this job. */
static bool add_members(Scope *scope, MPI_Group group)
{
    int count;
    PMPI_Group_size(group, &count);
    g_autofree int *numbers = g_new(int, count + 1);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    scope->ranks = g_renew(int, scope->ranks, scope->size + count + 1);
    PMPI_Group_translate_ranks(group, count, numbers, tracer.world, scope->ranks + scope->size);
    scope->peer_count = scope->size == 0 ? count : scope->peer_count;
    scope->size += count;
    for (int i = 0; i < scope->size; i++)
        if (scope->ranks[i] == MPI_UNDEFINED)
            return false;
    return true;
}

static void add_communicator(MPI_Comm communicator, uint64_t origin)
{
    Scope *scope = scope_new();
    int is_inter;
    bool is_ours = true;
    MPI_Group group;
    PMPI_Comm_test_inter(communicator, &is_inter);
    PMPI_Comm_rank(communicator, &scope->own);
    for (int is_remote = is_inter; is_remote >= 0; is_remote--) {
        (is_remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(communicator, &group);
        is_ours &= add_members(scope, group);
        PMPI_Group_free(&group);
    }
    if (is_ours)
        g_hash_table_insert(tracer.scopes[HANDLE_COMMUNICATOR], KEY(communicator),
                            identify(scope, origin));
    else
        scope_release(scope);
}

Scope *scope_derive(const Scope *parent)
{
    Scope *scope = scope_new();
    scope->ranks = g_memdup2(parent->ranks, parent->size * sizeof(int));
    scope->size = parent->size;
    scope->peer_count = parent->peer_count;
    scope->own = parent->own;
    return identify(scope, parent->definition.entry.number);
}

Scope *scope_of_group(MPI_Group group)
{
    if (tracer.world == MPI_GROUP_NULL || group == MPI_GROUP_NULL || !group)
        return NULL;
    Scope *scope = scope_new();
    bool is_ours = add_members(scope, group);
    void *key = KEY(hash_members(scope));
    if (is_ours && !g_hash_table_contains(tracer.groups, key))
        g_hash_table_insert(tracer.groups, key, identify(g_rc_box_acquire(scope), UINT64_MAX));
    scope_release(scope);
    return is_ours ? g_hash_table_lookup(tracer.groups, key) : NULL;
}

Scope *scope_of(const Call *call)
{
    HandleKind kind = call->function->handle;
    if (call->function->form == COMM_AMONG_GROUP)
        return scope_of_group(call->group);
    if (call->changed_handle && tracer.scopes[kind])
        return g_hash_table_lookup(tracer.scopes[kind], KEY(call->released));
    if (call->window)
        return g_hash_table_lookup(tracer.scopes[HANDLE_WINDOW], KEY(call->window));
    if (call->file)
        return g_hash_table_lookup(tracer.scopes[HANDLE_FILE], KEY(call->file));
    return g_hash_table_lookup(tracer.scopes[HANDLE_COMMUNICATOR], KEY(call->communicator));
}

void scope_note_changes(const Call *call)
{
    HandleKind kind = call->function->handle;
    Form form = call->function->form;
    if (!tracer.scopes[kind] || !call->scope)
        return;
    if (call->changed_handle) {
        g_hash_table_remove(tracer.scopes[kind], KEY(call->released));
        scope_release(call->scope);
    } else if (kind != HANDLE_COMMUNICATOR || form == COMM_DUPLICATE) {
        g_hash_table_insert(tracer.scopes[kind], KEY(handle_at(call->new_handle, kind)),
                            scope_derive(call->scope));
    } else if (*(MPI_Comm *)call->new_handle != MPI_COMM_NULL) {
        bool has_parent = form != COMM_BRIDGE && form != COMM_AMONG_GROUP;
        add_communicator(*(MPI_Comm *)call->new_handle,
                         has_parent ? call->scope->definition.entry.number : 0);
    }
}

int scope_world_rank(const Scope *scope, int peer)
{
    return peer >= 0 && peer < scope->peer_count ? scope->ranks[peer] : LOG_NOBODY;
}

static Definition *type_new(const char *name, MPI_Count size)
{
    Definition *type = g_new(Definition, 1);
    *type = (Definition){
        {ENTRY_TYPE, .length = strlen(name), .id = ++tracer.last_id, .number = size}, .data = name};
    return type;
}

static void add_type(MPI_Datatype handle, const char *name)
{
    if (handle == MPI_DATATYPE_NULL || type_of(handle))
        return;
    MPI_Count size;
    PMPI_Type_size_x(handle, &size);
    if (!name && !g_hash_table_contains(tracer.derived_types, KEY(size)))
        g_hash_table_insert(tracer.derived_types, KEY(size), type_new("", size));
    g_hash_table_insert(tracer.types, KEY(handle),
                        name ? type_new(name, size)
                             : g_hash_table_lookup(tracer.derived_types, KEY(size)));
}

Definition *type_of(MPI_Datatype type)
{
    return g_hash_table_lookup(tracer.types, KEY(type));
}

void type_note_changes(const Call *call)
{
    if (call->function->primitive == DO_RELEASE)
        g_hash_table_remove(tracer.types, KEY(call->released));
    else
        add_type(*(MPI_Datatype *)(call->new_handle ? call->new_handle : call->changed_handle),
                 NULL);
}

static void add_predefined_types(void)
{
#define TYPE(name) {MPI_##name, "MPI_" #name}
    /* clang-format off */
    const struct {
        MPI_Datatype handle;
        const char *name;
    } types[] = {
        TYPE(CHAR), TYPE(SHORT), TYPE(INT), TYPE(LONG), TYPE(LONG_LONG), TYPE(SIGNED_CHAR),
        TYPE(UNSIGNED_CHAR), TYPE(UNSIGNED_SHORT), TYPE(UNSIGNED), TYPE(UNSIGNED_LONG),
        TYPE(UNSIGNED_LONG_LONG), TYPE(FLOAT), TYPE(DOUBLE), TYPE(LONG_DOUBLE), TYPE(WCHAR),
        TYPE(C_BOOL), TYPE(INT8_T), TYPE(INT16_T), TYPE(INT32_T), TYPE(INT64_T), TYPE(UINT8_T),
        TYPE(UINT16_T), TYPE(UINT32_T), TYPE(UINT64_T), TYPE(C_FLOAT_COMPLEX),
        TYPE(C_DOUBLE_COMPLEX), TYPE(C_LONG_DOUBLE_COMPLEX), TYPE(BYTE), TYPE(PACKED), TYPE(AINT),
        TYPE(OFFSET), TYPE(COUNT), TYPE(CXX_BOOL), TYPE(CXX_FLOAT_COMPLEX),
        TYPE(CXX_DOUBLE_COMPLEX), TYPE(FLOAT_INT), TYPE(DOUBLE_INT), TYPE(LONG_INT), TYPE(2INT),
        TYPE(SHORT_INT), TYPE(LONG_DOUBLE_INT), TYPE(INTEGER), TYPE(REAL), TYPE(DOUBLE_PRECISION),
        TYPE(COMPLEX), TYPE(DOUBLE_COMPLEX), TYPE(LOGICAL), TYPE(CHARACTER),
    };
    /* clang-format on */
#undef TYPE
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        add_type(types[i].handle, types[i].name);
}

void handles_start(const Call *call)
{
    int level = MPI_THREAD_MULTIPLE;
    if (call->function->primitive == DO_START_UP) {
        PMPI_Query_thread(&level);
        PMPI_Comm_group(MPI_COMM_WORLD, &tracer.world);
        add_communicator(MPI_COMM_WORLD, 0);
        add_communicator(MPI_COMM_SELF, 1);
    }
#if MPI_VERSION >= 4
    if (tracer.world == MPI_GROUP_NULL)
        PMPI_Group_from_session_pset(*(MPI_Session *)call->new_handle, "mpi://WORLD",
                                     &tracer.world);
#endif
    if (level > MPI_THREAD_FUNNELED)
        tracer.log->flags |= LOG_HAS_THREADS;
    add_predefined_types();
}
