/* Attributes, and their callbacks. A callback may call MPI itself, so it runs as the rank's own
 * code before the call that triggers it; the rank then comes to that call again. */
#include "petri/internal.h"

static Attribute *attribute_at(const Rank *rank, guint index)
{
    return &g_array_index(rank->attributes, Attribute, index);
}

static guint attribute_count(const Rank *rank)
{
    return rank->attributes ? rank->attributes->len : 0;
}

/* The object and, if the call names one, the key. */
static bool is_named(const Call *call, const Attribute *attribute)
{
    int key = row_parameter(call->row, ROLE_KEY, 0);
    return !attribute->copier &&
           attribute->kind == role_handle_kind(call->row, call->row->roles[0]) &&
           value_equal(attribute->object, call->handle_values[0]) &&
           (key < 0 || value_equal(attribute->key, call->arguments[key]));
}

static bool run_delete_callback(Explorer *explorer, const Call *call)
{
    Rank *rank = own_rank(explorer, call->rank);
    /* MPI_Finalize starts with those of MPI_COMM_SELF, the last one first. */
    for (guint i = attribute_count(rank); i-- > 0;) {
        Attribute gone = *attribute_at(rank, i);
        if (call->row->primitive == DO_SHUT_DOWN
                ? gone.kind != HANDLE_COMMUNICATOR ||
                      !explorer_is_word(explorer, gone.object, WORD_SELF)
                : !is_named(call, &gone))
            continue;
        g_array_remove_index(rank->attributes, i);
        Value arguments[] = {gone.object, gone.key, gone.value, gone.callbacks.state};
        if (machine_interpose(explorer->machine, rank->process, gone.callbacks.delete, arguments,
                              G_N_ELEMENTS(arguments)))
            return true;
    }
    return false;
}

static bool is_being_copied(const Rank *rank, const Call *call, const Attribute *original)
{
    for (guint i = 0; i < attribute_count(rank); i++)
        if (attribute_at(rank, i)->copier == call->place &&
            attribute_at(rank, i)->key.bits == original->key.bits &&
            value_equal(attribute_at(rank, i)->object, original->object))
            return true;
    return false;
}

/* Until the new object exists, a copy's value is the address of the callback's two outputs. */
static bool run_copy_callback(Explorer *explorer, const Call *call)
{
    Machine *machine = explorer->machine;
    Rank *rank = own_rank(explorer, call->rank);
    for (guint i = 0; i < attribute_count(rank); i++) {
        Attribute copy = *attribute_at(rank, i);
        if (!is_named(call, &copy) || is_being_copied(rank, call, &copy))
            continue;
        Value outputs =
            machine_allocate(machine, rank->process, concrete(2 * sizeof(uint64_t)), concrete(0));
        Value flag = value_offset(machine, outputs, sizeof(uint64_t)),
              function = copy.callbacks.copy;
        Value arguments[] = {copy.object, copy.key, copy.callbacks.state,
                             copy.value,  outputs,  flag};
        if (explorer_is_word(explorer, function, WORD_COPY_ATTRIBUTE) ||
            explorer_is_word(explorer, function, WORD_COPY_TYPE_ATTRIBUTE) ||
            explorer_is_word(explorer, function, WORD_COPY_OLD_ATTRIBUTE)) {
            machine_store(machine, rank->process, outputs, POINTER, copy.value);
            machine_store(machine, rank->process, flag, INT32, concrete(1));
        }
        copy.value = outputs;
        copy.copier = call->place;
        g_array_append_val(rank->attributes, copy);
        if (machine_interpose(machine, rank->process, function, arguments, G_N_ELEMENTS(arguments)))
            return true;
    }
    return false;
}

bool attributes_interpose(Explorer *explorer, const Call *call)
{
    const Row *row = call->row;
    if (attribute_count(peek_rank(explorer, call->rank)) == 0)
        return false;
    if (row_copies_attributes(row))
        return run_copy_callback(explorer, call);
    return row_deletes_attributes(row) && run_delete_callback(explorer, call);
}

void attributes_inherit(Explorer *explorer, const Call *call, Value object)
{
    Machine *machine = explorer->machine;
    Rank *rank = own_rank(explorer, call->rank);
    for (guint i = attribute_count(rank); i-- > 0;) {
        Attribute *copy = attribute_at(rank, i);
        if (copy->copier != call->place || !value_equal(copy->object, call->handle_values[0]))
            continue;
        Value outputs = copy->value;
        Value is_kept = machine_load(machine, rank->process,
                                     value_offset(machine, outputs, sizeof(uint64_t)), INT32);
        *copy = (Attribute){copy->kind,      object,
                            copy->key,       machine_load(machine, rank->process, outputs, POINTER),
                            copy->callbacks, NULL};
        machine_deallocate(machine, rank->process, outputs);
        if (!value_is_known(is_kept)) {
            machine_bound(machine, "an attribute is taken to be copied at %s",
                          machine_place(machine, *call->location));
            explorer_doubt(explorer);
        } else if (is_kept.bits == 0) {
            g_array_remove_index(rank->attributes, i);
        }
    }
}

/* The value that it replaces has been deleted already. */
void attribute_set(Explorer *explorer, const Call *call)
{
    Rank *rank = own_rank(explorer, call->rank);
    uint32_t key = handle_find(rank, HANDLE_KEY, call->arguments[1]);
    if (key == NO_INDEX || !value_is_known(call->handle_values[0])) {
        fire_unmodelled(explorer, call);
        return;
    }
    if (!rank->attributes)
        rank->attributes = g_array_new(false, false, sizeof(Attribute));
    Attribute attribute = {role_handle_kind(call->row, call->row->roles[0]),
                           call->handle_values[0],
                           call->arguments[1],
                           call->arguments[2],
                           *rank_handle(rank, key)->callbacks,
                           NULL};
    g_array_append_val(rank->attributes, attribute);
}

bool attribute_answer(Explorer *explorer, const Call *call)
{
    const Rank *rank = peek_rank(explorer, call->rank);
    if (handle_find(rank, HANDLE_KEY, call->arguments[1]) == NO_INDEX ||
        !value_is_known(call->handle_values[0]))
        return false;
    guint i = 0;
    while (i < attribute_count(rank) && !is_named(call, attribute_at(rank, i)))
        i++;
    if (i < attribute_count(rank))
        call_output(explorer, call, ROLE_OUT_POINTER, 0, 0, attribute_at(rank, i)->value);
    call_output(explorer, call, ROLE_OUT_FLAG, 0, 0, concrete(i < attribute_count(rank)));
    return true;
}
