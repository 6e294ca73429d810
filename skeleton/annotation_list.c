/* Gathers the contract texts of a program, each once, and knows where their bytes were written. */
#include "skeleton/annotation_list.h"

#include <string.h>

typedef struct {
    Annotation annotation;
    uint32_t run_count;
    const TextRun *runs;
} PlacedAnnotation;

typedef struct {
    GPtrArray *list;
    GHashTable *seen; /* keys that are made of what tells annotations apart */
    Arena *arena;
} Gathering;

Location annotation_location(const Annotation *annotation, uint32_t offset)
{
    const PlacedAnnotation *placed = (const PlacedAnnotation *)annotation;
    const TextRun *run = placed->runs;
    for (uint32_t count = placed->run_count; count > 1; count -= count / 2)
        if (run[count / 2].offset <= offset)
            run += count / 2;
    Location location = run->location;
    if (run->advances && location.file)
        location.column += offset - run->offset;
    return location;
}

static void add(Gathering *gathering, PlacedAnnotation placed)
{
    placed.annotation.location = placed.runs[0].location;
    g_ptr_array_add(gathering->list, arena_copy(gathering->arena, &placed, sizeof placed));
}

/* Takes the key. */
static bool is_first(Gathering *gathering, char *key)
{
    return g_hash_table_add(gathering->seen, key);
}

/* As in a source file, a carriage return alone ends a line too. */
static char *with_plain_line_ends(const char *contents, Arena *arena)
{
    char *text = arena_alloc(arena, strlen(contents) + 1);
    for (char *out = text; *contents; contents++)
        if (contents[0] != '\r' || contents[1] != '\n')
            *out++ = (char)(*contents == '\r' ? '\n' : *contents);
    return text;
}

static void add_side_file(Gathering *gathering, SideFile side_file)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!is_first(gathering, g_strconcat("path ", side_file.file->path, NULL)))
        return;
    uint32_t mark_length =
        g_str_has_prefix(side_file.contents, byte_order_mark) ? strlen(byte_order_mark) : 0;
    const char *text = with_plain_line_ends(side_file.contents + mark_length, gathering->arena);
    if (!is_first(gathering, g_strconcat("contents ", text, NULL)))
        return;
    uint32_t line_count = 1;
    for (const char *at = text; *at; at++)
        line_count += *at == '\n';
    TextRun *lines = ARENA_NEW(gathering->arena, TextRun, line_count);
    const char *start = text;
    for (uint32_t i = 0; i < line_count; i++, start = strchrnul(start, '\n') + 1)
        lines[i] = (TextRun){(uint32_t)(start - text), true, {side_file.file, i + 1, 1, 0, 0}};
    lines[0].location.column += mark_length; /* columns count bytes, as Clang's do */
    add(gathering, (PlacedAnnotation){{NULL, NO_INDEX, NO_INDEX, text, {0}}, line_count, lines});
}

static void add_for_symbol(Gathering *gathering, const StoredAnnotation *stored, SymbolId symbol)
{
    /* A template's own text, or that of a unit that never calls the function, adds nothing. */
    bool is_new =
        is_first(gathering, g_strdup_printf("name %s\n%s", stored->function, stored->text));
    if (symbol != NO_INDEX)
        is_new = is_first(gathering, g_strdup_printf("symbol %u\n%s", symbol, stored->text));
    Annotation annotation = {stored->function, symbol, stored->parameter_count, stored->text, {0}};
    if (is_new)
        add(gathering, (PlacedAnnotation){annotation, stored->run_count, stored->runs});
}

static void add_if_function(Gathering *gathering, const Linked *linked,
                            const StoredAnnotation *stored, SymbolId symbol)
{
    if (symbol != NO_INDEX && linked->symbols[symbol].symbol.flags & SYMBOL_FUNCTION)
        add_for_symbol(gathering, stored, symbol);
}

static void add_used_functions(Gathering *gathering, const Linked *linked, const LinkedUnit *unit)
{
    for (uint32_t i = 0; i < unit->record->annotation_count; i++) {
        const StoredAnnotation *stored = &unit->record->annotations[i];
        for (uint32_t k = 0; k < stored->symbol_count; k++)
            add_if_function(gathering, linked, stored, unit->symbols[stored->symbols[k]]);
        for (uint32_t k = 0; k < stored->linker_name_count; k++)
            add_if_function(gathering, linked, stored,
                            linked_find(linked, stored->linker_names[k]));
    }
}

GPtrArray *annotation_list_new(const Linked *linked, const GArray *side_files, Arena *arena)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering gathering = {g_ptr_array_new(), seen, arena};
    const LinkedUnit *end = linked->units + linked->unit_count;
    for (guint i = 0; i < side_files->len; i++)
        add_side_file(&gathering, g_array_index(side_files, SideFile, i));
    for (const LinkedUnit *unit = linked->units; unit < end; unit++)
        for (uint32_t i = 0; i < unit->record->side_file_count; i++)
            add_side_file(&gathering, unit->record->side_files[i]);
    for (const LinkedUnit *unit = linked->units; unit < end; unit++)
        add_used_functions(&gathering, linked, unit);
    for (const LinkedUnit *unit = linked->units; unit < end; unit++)
        for (uint32_t i = 0; i < unit->record->annotation_count; i++)
            add_for_symbol(&gathering, &unit->record->annotations[i], NO_INDEX);
    return gathering.list;
}
