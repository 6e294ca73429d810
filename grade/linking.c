/* Takes the units without main as a linker takes the members of an archive: only those that are
 * needed. So an older copy of a file, or a source that another includes, does no harm. */
#include "grade/linking.h"

#include "skeleton/inputs.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

enum { MOST_ERRORS = 10 };

typedef struct {
    const char *name, *path;
    const Record *record;
    bool is_teachers, has_main;
} Member;

/* All the mentions of one name among the chosen members. */
typedef struct {
    const char *shown;
    uint32_t flags;
    const Member *first, *definer; /* the latter strongly; or NULL */
} Name;

typedef struct {
    const Course *course;
    LinkPlan *plan;
    GTree *names;
    GPtrArray *waiting; /* Member */
} Linker;

static void link_plan_free(void *pointer)
{
    LinkPlan *plan = pointer;
    g_ptr_array_unref(plan->records);
    g_ptr_array_unref(plan->errors);
    g_ptr_array_unref(plan->replaced);
    g_ptr_array_unref(plan->unused);
    g_free(plan->rivalry);
    g_free(plan->name);
    g_free(plan);
}

#define EACH(symbol, member)                                       \
    for (const StoredSymbol *(symbol) = (member)->record->symbols; \
         (symbol) < (member)->record->symbols + (member)->record->symbol_count; (symbol)++)

static bool is_strong(const StoredSymbol *symbol)
{
    return (symbol->flags & (STORED_DEFINED | STORED_INTERNAL | STORED_WEAK | STORED_COMMON)) ==
           STORED_DEFINED;
}

static bool is_main(const StoredSymbol *symbol)
{
    return is_strong(symbol) && strcmp(symbol->name, "main") == 0;
}

/* The first name that both the member and a chosen one define; or NULL. Students leave in the main
 * that they tested with, so the teacher's is no clash: it comes first, and is the one that runs. */
static const Name *clash_of(const Linker *linker, const Member *member)
{
    EACH (symbol, member) {
        const Name *name = is_strong(symbol) ? g_tree_lookup(linker->names, symbol->name) : NULL;
        if (name && name->definer && (member->is_teachers || !is_main(symbol)))
            return name;
    }
    return NULL;
}

static bool is_needed(const Linker *linker, const Member *member)
{
    EACH (symbol, member) {
        const Name *name = g_tree_lookup(linker->names, symbol->name);
        bool defines = (symbol->flags & (STORED_DEFINED | STORED_INTERNAL)) == STORED_DEFINED;
        if (name && defines &&
            (is_strong(symbol) ? !name->definer : !(name->flags & STORED_DEFINED)))
            return true;
    }
    return false;
}

static void choose(Linker *linker, const Member *member)
{
    const Name *clash = clash_of(linker, member);
    if (clash)
        strings_add(linker->plan->errors, "both %s and %s define '%s'", clash->definer->name,
                    member->name, clash->shown);
    const Name *entry = g_tree_lookup(linker->names, "main");
    linker->plan->has_spare_main |= member->has_main && entry && entry->definer;
    if (!member->is_teachers)
        strings_add(linker->plan->records, "%s", member->path);
    EACH (symbol, member) {
        bool is_own = !member->is_teachers && (symbol->flags & STORED_DEFINED) &&
                      (symbol->flags & (STORED_FUNCTION | STORED_ALIAS)) &&
                      !(symbol->flags & STORED_SYSTEM && symbol->flags & STORED_INTERNAL);
        if (is_own && library_row(linker->course->exercise->library, symbol->name))
            strings_add(linker->plan->replaced, "%s", symbol->name);
        if (symbol->flags & STORED_INTERNAL)
            continue;
        Name *name = g_tree_lookup(linker->names, symbol->name);
        if (!name) {
            name = g_new(Name, 1);
            *name =
                (Name){symbol->display_name ? symbol->display_name : symbol->name, .first = member};
            g_tree_insert(linker->names, (char *)symbol->name, name);
        }
        name->flags |= symbol->flags;
        name->definer = name->definer || !is_strong(symbol) ? name->definer : member;
    }
}

static bool are_neighbours(const Member *one, const Member *other)
{
    size_t length = last_name(one->name) - one->name;
    return length == (size_t)(last_name(other->name) - other->name) &&
           strncmp(one->name, other->name, length) == 0;
}

static bool runs_by_itself(const Linker *linker, const Member *member)
{
    if (member->record->constructors.count + member->record->destructors.count == 0)
        return false;
    EACH (symbol, member) {
        const Name *name = g_tree_lookup(linker->names, symbol->name);
        if (!(symbol->flags & (STORED_DEFINED | STORED_SYSTEM)) &&
            !(name && name->flags & STORED_DEFINED))
            return false;
    }
    return !member->has_main && !clash_of(linker, member);
}

/* One that fits comes before one that clashes, one beside main before one elsewhere, and one
 * without a main of its own before one with. */
static const Member *take_next(Linker *linker, const Member *root)
{
    int best_merit = 0;
    guint best = 0;
    for (guint i = 0; i < linker->waiting->len; i++) {
        const Member *member = linker->waiting->pdata[i];
        bool is_preferred = root ? are_neighbours(root, member) : !member->has_main;
        int merit = is_needed(linker, member) ? 2 + 2 * !clash_of(linker, member) + is_preferred
                                              : runs_by_itself(linker, member);
        best = merit > best_merit ? i : best;
        best_merit = MAX(best_merit, merit);
    }
    return best_merit > 0 ? g_ptr_array_steal_index(linker->waiting, best) : NULL;
}

/* A function that is called without its header is still the C library's. */
static bool is_provided(const Linker *linker, const char *symbol, const Name *name)
{
    const Exercise *exercise = linker->course->exercise;
    if (name->flags & (STORED_DEFINED | STORED_SYSTEM))
        return true;
    for (guint i = 0; i < exercise->external->len; i++)
        if (g_pattern_match_simple(exercise->external->pdata[i], name->shown))
            return true;
    void *mathematics = dlopen(LIBM_SO, RTLD_LAZY);
    return mathematics && dlsym(mathematics, symbol);
}

static gboolean require_definition(void *symbol, void *value, void *data)
{
    const Linker *linker = data;
    const Name *name = value;
    if (is_provided(linker, symbol, name))
        return false;
    strings_add(linker->plan->errors,
                library_row(linker->course->exercise->library, name->shown)
                    ? "%s uses '%s' without the library's own header"
                    : "%s uses '%s', which nothing defines",
                name->first->name, name->shown);
    return linker->plan->errors->len >= MOST_ERRORS;
}

static void note_unused(const Linker *linker, const Member *root)
{
    for (guint i = 0; i < linker->waiting->len; i++) {
        const Member *member = linker->waiting->pdata[i];
        const Name *clash = clash_of(linker, member);
        strings_add(linker->plan->unused, "%s", member->name);
        if (clash && clash->definer != root && !clash->definer->is_teachers &&
            (!root || are_neighbours(clash->definer, member)) && !linker->plan->rivalry)
            linker->plan->rivalry =
                g_strdup_printf("both %s and %s define '%s'; the first was graded",
                                clash->definer->name, member->name, clash->shown);
    }
}

/* `root` is the submission's member with main; NULL if main is the teacher's, or nobody's. */
static LinkPlan *plan_link(const Course *course, const GArray *members, const Member *root)
{
    LinkPlan *plan = g_new(LinkPlan, 1);
    *plan = (LinkPlan){.records = strings_new(), strings_new(), strings_new(), strings_new()};
    g_autoptr(GTree) names = g_tree_new_full((GCompareDataFunc)(void *)strcmp, NULL, NULL, g_free);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    Linker linker = {course, plan, names, waiting};
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (member->is_teachers || member == root)
            choose(&linker, member);
        else if (!root || !member->has_main)
            g_ptr_array_add(waiting, (Member *)member);
    }
    for (const Member *next; (next = take_next(&linker, root));)
        choose(&linker, next);
    const Name *entry = g_tree_lookup(names, "main");
    plan->name = g_strdup(entry ? entry->first->name : "");
    if (!entry || !entry->definer)
        strings_add(plan->errors, "no source defines 'main'");
    g_tree_foreach(names, require_definition, &linker);
    note_unused(&linker, root);
    return plan;
}

/* A record names what the constants of the library's header point to, even if no code uses them. */
static void mark_header_symbols(Record *record)
{
    g_autofree SymbolId *own_numbers = g_new(SymbolId, record->symbol_count);
    for (uint32_t i = 0; i < record->symbol_count; i++)
        own_numbers[i] = i;
    Cursor cursor = record->header_constants;
    for (uint32_t i = 0; i < record->header_constant_count; i++) {
        record_read_string(record, &cursor);
        Constant value = unit_read_constant(&(LinkedUnit){record, own_numbers}, &cursor);
        if (value.kind == CONSTANT_ADDRESS && !cursor.failed)
            record->symbols[value.symbol].flags |= STORED_SYSTEM;
    }
}

static bool read_members(const GPtrArray *paths, const GPtrArray *names, Inputs *inputs,
                         RecordStore *store, GArray *members, GError **error)
{
    for (guint i = 0; i < paths->len; i++) {
        if (!inputs_read(inputs, store, paths->pdata[i], error))
            return false;
        Record *record = store->records->pdata[store->records->len - 1];
        mark_header_symbols(record);
        Member member = {names ? names->pdata[i] : last_name(record->unit.source), paths->pdata[i],
                         record, .is_teachers = !names};
        EACH (symbol, &member)
            member.has_main |= is_main(symbol);
        g_array_append_val(members, member);
    }
    return true;
}

static GPtrArray *plan_each_main(const Course *course, const GArray *members)
{
    GPtrArray *plans = g_ptr_array_new_with_free_func(link_plan_free);
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (member->has_main && member->is_teachers)
            break;
        if (member->has_main)
            g_ptr_array_add(plans, plan_link(course, members, member));
    }
    if (plans->len == 0)
        g_ptr_array_add(plans, plan_link(course, members, NULL));
    return plans;
}

GPtrArray *plan_links(const Course *course, const GPtrArray *sources, const GPtrArray *records,
                      GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) unpacked = g_ptr_array_new();
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    RecordStore store = {arena_new(), files, unpacked, false};
    Inputs *inputs = inputs_new();
    bool is_read = read_members(course->records, NULL, inputs, &store, members, error) &&
                   read_members(records, sources, inputs, &store, members, error);
    GPtrArray *plans = is_read ? plan_each_main(course, members) : NULL;
    inputs_free(inputs);
    arena_free(store.arena);
    return plans;
}
