/* The cells of a path: loads, stores, and what a write through one name may do to the others. */
#include "analysis/paths/tour.h"

/* Past this, only cells that hold something private are added. */
enum { MOST_BINDINGS = 96, FARTHEST_OFFSET = INT32_MAX };

static bool is_exact(Datum address)
{
    return datum_is_named(address) && !address.is_vague && address.offset < FARTHEST_OFFSET &&
           address.offset > -FARTHEST_OFFSET;
}

static bool is_cell_of(const Path *path, guint index, Name object)
{
    return index < path->bindings->len && path_binding(path, index)->name == object;
}

static guint first_cell(const Path *path, Name object)
{
    return path_position(path, object, BINDING_CELL, INT64_MIN);
}

/* A handle of unknown size ends where the next value starts. */
static bool has_size(const Path *path, guint index, uint32_t bytes)
{
    const Binding *cell = path_binding(path, index);
    const Binding *next = is_cell_of(path, index + 1, cell->name) ? cell + 1 : NULL;
    return cell->bytes == bytes || bytes == 0 ||
           (cell->is_elastic && bytes > cell->bytes &&
            (!next || next->offset >= cell->offset + bytes));
}

Datum path_load(const Path *path, Datum address, uint32_t bytes)
{
    for (guint i = first_cell(path, address.base);
         is_exact(address) && is_cell_of(path, i, address.base); i++) {
        const Binding *cell = path_binding(path, i);
        bool is_found = cell->datum.base == NAME_UNSET
                            ? cell->offset <= address.offset &&
                                  address.offset + MAX(bytes, 1) <= cell->offset + cell->bytes
                            : cell->offset == address.offset && has_size(path, i, bytes);
        if (is_found)
            return cell->datum;
    }
    return UNKNOWN;
}

static void add_cell(Path *path, Binding cell)
{
    cell.kind = BINDING_CELL;
    if (cell.datum.base != NAME_UNKNOWN &&
        (path->bindings->len < MOST_BINDINGS || path_is_private(path, cell.datum)))
        path_bind(path, cell);
}

static bool overlaps(const Binding *cell, int64_t first, int64_t end)
{
    return cell->offset < end && first < cell->offset + cell->bytes;
}

void path_note_cell(Path *path, Datum address, Scalar type, Datum value)
{
    /* The load may have yielded any part of what the object holds. */
    bool is_clear = is_exact(address);
    for (guint i = first_cell(path, address.base); is_clear && is_cell_of(path, i, address.base);
         i++)
        is_clear =
            !overlaps(path_binding(path, i), address.offset, address.offset + scalar_bytes(type));
    if (!is_clear)
        path_escape_contents(path, address.base);
    else
        add_cell(path,
                 (Binding){address.base, .is_pointer = type.kind == SCALAR_POINTER,
                           .bytes = scalar_bytes(type), .offset = address.offset, .datum = value});
}

/* What is certainly overwritten is gone. What only may be, or partly is, may live on unseen. */
static void clear_bytes(Path *path, Name object, int64_t first, int64_t end, bool is_certain)
{
    for (guint i = first_cell(path, object); is_cell_of(path, i, object); i++) {
        Binding cell = *path_binding(path, i), rest = cell;
        if (!overlaps(&cell, first, end))
            continue;
        g_array_remove_index(path->bindings, i);
        int64_t cell_end = cell.offset + cell.bytes;
        if (!is_certain || cell.offset < first || cell_end > end)
            path_escape(path, cell.datum);
        if (cell.datum.base == NAME_UNSET && cell.offset < first) {
            rest.bytes = first - cell.offset;
            add_cell(path, rest);
        }
        if (cell.datum.base == NAME_UNSET && cell_end > end) {
            rest.offset = end;
            rest.bytes = cell_end - end;
            add_cell(path, rest);
        }
        i = first_cell(path, object) - 1;
    }
}

typedef enum {
    WRITES_ANYTHING,
    WRITES_GLOBALS,
    WRITES_SCALAR, /* which changes only cells of its own size, or smaller numbers */
    WRITES_DATA, /* which changes only numbers, and of those only the ones that decide something */
} Writing;

static bool is_changed_by(const Tour *tour, const Path *path, const Binding *cell, Writing writing,
                          const Binding *stored)
{
    if (writing == WRITES_DATA)
        return !cell->is_pointer && !life_find(path, NULL, cell->datum) &&
               (datum_is_number(cell->datum) || path_find(path, cell->datum.base, BINDING_RANGE) ||
                path_find(path, cell->datum.base, BINDING_EXCLUDED));
    return writing == WRITES_SCALAR ? cell->bytes == stored->bytes || cell->is_elastic ||
                                          (cell->bytes < stored->bytes && !stored->is_pointer)
           : writing == WRITES_GLOBALS ? name_is_symbol(tour, cell->name)
                                       : true;
}

/* The cells of other names that may be the same memory. They hold nothing private. */
static void clear_aliases(Tour *tour, Path *path, Datum address, Writing writing,
                          const Binding *stored)
{
    if (path_is_private(path, address))
        return;
    for (guint i = path->bindings->len; i-- > 0;) {
        const Binding *cell = path_binding(path, i);
        if (cell->kind == BINDING_CELL && cell->name != address.base &&
            !names_are_apart(tour, address.base, cell->name) &&
            is_changed_by(tour, path, cell, writing, stored) &&
            !path_find(path, cell->name, BINDING_PRIVATE))
            g_array_remove_index(path->bindings, i);
    }
}

static void clear_written(Path *path, Datum address, int64_t bytes)
{
    if (is_exact(address) && bytes >= 0 && bytes < FARTHEST_OFFSET)
        clear_bytes(path, address.base, address.offset, address.offset + bytes, true);
    else
        clear_bytes(path, address.base, is_exact(address) ? address.offset : INT64_MIN, INT64_MAX,
                    false);
}

static void store_cell(Tour *tour, Path *path, Datum address, Binding cell)
{
    clear_written(path, address, cell.bytes);
    clear_aliases(tour, path, address, WRITES_SCALAR, &cell);
    bool is_followed = is_exact(address) && path_is_private(path, address);
    if (!is_followed)
        path_escape(path, cell.datum);
    cell.name = address.base;
    cell.offset = address.offset;
    if (is_exact(address) && (is_followed || cell.datum.base != NAME_UNSET))
        add_cell(path, cell);
}

void path_store(Tour *tour, Path *path, Datum address, Scalar type, Datum value)
{
    if (type.kind == SCALAR_FLOAT)
        clear_written(path, address, scalar_bytes(type));
    else
        store_cell(tour, path, address,
                   (Binding){.is_pointer = type.kind == SCALAR_POINTER,
                             .bytes = scalar_bytes(type),
                             .datum = value});
}

void path_store_handle(Tour *tour, Path *path, Datum address, Datum handle)
{
    store_cell(tour, path, address, (Binding){.is_elastic = true, .bytes = 4, .datum = handle});
}

void path_replace_handle(Tour *tour, Path *path, Datum address, Datum handle)
{
    /* The call may have filled a whole struct, but other handles of an array stay as they are. */
    for (guint i = first_cell(path, address.base); is_cell_of(path, i, address.base);) {
        const Binding *cell = path_binding(path, i);
        if (cell->offset == address.offset || !datum_is_named(cell->datum))
            g_array_remove_index(path->bindings, i);
        else
            i++;
    }
    path_store_handle(tour, path, address, handle);
}

void path_write_data(Tour *tour, Path *path, Datum address, int64_t bytes)
{
    clear_written(path, address, bytes);
    clear_aliases(tour, path, address, WRITES_DATA, NULL);
}

void path_move_bytes(Tour *tour, Path *path, Datum to, Datum from, Datum length)
{
    int64_t bytes = datum_is_number(length) && length.offset < FARTHEST_OFFSET ? length.offset : -1;
    bool is_followed = bytes >= 0 && is_exact(to) && is_exact(from);
    g_autoptr(GArray) moved = g_array_new(false, false, sizeof(Binding));
    for (guint i = first_cell(path, from.base); is_followed && is_cell_of(path, i, from.base);
         i++) {
        const Binding *cell = path_binding(path, i);
        if (!overlaps(cell, from.offset, from.offset + bytes) || cell->datum.base == NAME_UNSET)
            continue;
        is_followed =
            cell->offset >= from.offset && cell->offset + cell->bytes <= from.offset + bytes;
        g_array_append_val(moved, *cell);
    }
    if (!is_followed)
        path_escape_contents(path, from.base);
    clear_written(path, to, bytes);
    clear_aliases(tour, path, to, WRITES_ANYTHING, NULL);
    for (guint i = 0; is_followed && i < moved->len; i++) {
        Binding cell = g_array_index(moved, Binding, i);
        store_cell(tour, path, datum_plus(to, cell.offset - from.offset), cell);
    }
}

void path_begin_object(Path *path, Name name, uint64_t size)
{
    path_bind(path, (Binding){name, .kind = BINDING_PRIVATE});
    if (size > 0 && size < FARTHEST_OFFSET)
        add_cell(path, (Binding){name, .bytes = size, .datum = {.base = NAME_UNSET}});
}

void path_clobber(Tour *tour, Path *path, bool only_globals)
{
    clear_aliases(tour, path, UNKNOWN, only_globals ? WRITES_GLOBALS : WRITES_ANYTHING, NULL);
}
