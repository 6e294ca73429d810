/* Asks DWARF first, then the skeleton, and last the runs that the checker explores. */
#include "driver/run_places.h"

#include "driver/messages.h"
#include "trace/replay.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_EXPLORED_RANKS = 64 };

typedef struct {
    Journal *journal;
    Program *program;
    GHashTable *files; /* Dwfl *, by path; NULL for one that cannot be used */
} Finder;

static bool is_as_it_ran(const LogEntry *module)
{
    struct stat status;
    return stat(log_data(module), &status) == 0 && status.st_size == module->number &&
           (uint64_t)status.st_mtime == module->time;
}

static Dwfl_Module *open_module(Finder *finder, const JournalSite *site)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo};
    const char *path = log_data(site->module);
    if (!g_hash_table_contains(finder->files, path)) {
        Dwfl *file = dwfl_begin(&callbacks);
        if (is_as_it_ran(site->module))
            dwfl_report_elf(file, path, path, -1, 0, true);
        dwfl_report_end(file, NULL, NULL);
        g_hash_table_insert(finder->files, (char *)path, file);
    }
    return dwfl_addrmodule(g_hash_table_lookup(finder->files, path), site->entry->number - 1);
}

/* Clang writes no table from addresses to units, without which libdwfl finds no line. */
static const Location *dwarf_location(Arena *arena, Dwfl_Module *module, Dwarf_Addr address)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = NULL;
    while ((unit = dwfl_module_nextcu(module, unit, &bias)) &&
           dwarf_haspc(unit, address - bias) <= 0)
        continue;
    Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    const char *name = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int line = 0, column = 0;
    if (!name || dwarf_lineno(row, &line) != 0 || line <= 0)
        return NULL;
    dwarf_linecol(row, &column);
    Dwarf_Attribute attribute;
    const char *built_in = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *folder = g_canonicalize_filename(built_in ? built_in : ".", NULL);
    g_autofree char *path = g_canonicalize_filename(name, folder);
    const char *inside = after_prefix(path, folder);
    SourceFile file = {arena_string(arena, inside && *inside == '/' ? inside + 1 : path),
                       arena_string(arena, path), false};
    Location location = {arena_copy(arena, &file, sizeof file), .line = line, .column = column};
    return arena_copy(arena, &location, sizeof location);
}

static const uint8_t *code_at(Dwfl_Module *module, Dwarf_Addr address, uint64_t size)
{
    Dwarf_Addr bias;
    Elf *elf = dwfl_module_getelf(module, &bias);
    GElf_Ehdr header;
    size_t file_size;
    const char *bytes = elf ? elf_rawfile(elf, &file_size) : NULL;
    if (!bytes || !gelf_getehdr(elf, &header) || header.e_machine != EM_X86_64)
        return NULL;
    for (int i = 0; i < header.e_phnum; i++) {
        GElf_Phdr part;
        if (gelf_getphdr(elf, i, &part) && part.p_type == PT_LOAD && address >= part.p_vaddr &&
            address + size <= part.p_vaddr + part.p_filesz &&
            part.p_offset + part.p_filesz <= file_size)
            return (const uint8_t *)bytes + part.p_offset + (address - part.p_vaddr);
    }
    return NULL;
}

/* On x86-64 a call ends with its target's distance from the next instruction. */
static int64_t target_before(const uint8_t *code, uint64_t end)
{
    int32_t distance;
    memcpy(&distance, code + end - sizeof distance, sizeof distance);
    return (int64_t)end + distance;
}

static MachineSite machine_site(Dwfl_Module *module, Dwarf_Addr return_address)
{
    enum { CALL_BYTES = 5, DIRECT_CALL = 0xE8, CALL_THROUGH_TABLE = 0x15 };
    GElf_Off offset;
    GElf_Sym symbol;
    MachineSite site = {.caller = dwfl_module_addrinfo(module, return_address - 1, &offset, &symbol,
                                                       NULL, NULL, NULL)};
    if (!site.caller || offset >= symbol.st_size)
        return (MachineSite){0};
    uint64_t own_end = offset + 1;
    const uint8_t *code = code_at(module, return_address - own_end, symbol.st_size);
    uint8_t opcode = code && own_end >= CALL_BYTES ? code[own_end - CALL_BYTES] : 0;
    if (opcode != DIRECT_CALL && opcode != CALL_THROUGH_TABLE)
        return site;
    for (uint64_t end = CALL_BYTES; end <= symbol.st_size; end++) {
        if (code[end - CALL_BYTES] == opcode &&
            target_before(code, end) == target_before(code, own_end)) {
            site.position += end < own_end;
            site.count++;
        }
    }
    return site;
}

static const Location *site_location(Finder *finder, const JournalSite *site)
{
    Dwfl_Module *module = site->module ? open_module(finder, site) : NULL;
    if (!module)
        return NULL;
    const Location *location =
        dwarf_location(finder->journal->arena, module, site->entry->number - 1);
    if (location || !finder->program)
        return location;
    return skeleton_location(finder->program, site, machine_site(module, site->entry->number));
}

static bool lacks_places(const Journal *journal)
{
    for (const JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++)
        for (guint i = 0; i < rank->calls->len; i++)
            if (!journal_location(rank->calls->pdata[i]) &&
                !(((JournalCall *)rank->calls->pdata[i])->site->entry->flags & SITE_POLLS))
                return true;
    return false;
}

static void borrow_places(Journal *journal, Program *program, const Trace *witness)
{
    Borrower *borrower = borrower_new(journal);
    if (witness)
        borrower_hear(borrower, witness);
    if (lacks_places(journal) && journal->size <= MAX_EXPLORED_RANKS) {
        g_autoptr(GArray) counts = g_array_new(false, false, sizeof(uint32_t));
        CheckRequest request = {EFFORT_BUILD,
                                g_array_append_val(counts, journal->size),
                                journal->command + 1,
                                .wants_possible = true,
                                .wants_witnesses = true,
                                .hear_run = borrower_hear,
                                .listener = borrower};
        g_autoptr(CheckResult) result = check_program(program, &request);
        for (guint i = 0; i < result->findings->items->len; i++) {
            const Finding *finding = result->findings->items->pdata[i];
            if (finding->witness)
                borrower_hear(borrower, finding->witness);
        }
    }
    borrower_finish(borrower);
}

void find_places(Journal *journal, Program *program, const Trace *witness)
{
    /* libdw would ask those servers for whatever has no DWARF. */
    g_unsetenv("DEBUGINFOD_URLS");
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)dwfl_end);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Finder finder = {journal, program, files};
    bool has_changed = false;
    for (const JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++) {
        for (guint i = 0; i < rank->sites->len; i++) {
            JournalSite *site = rank->sites->pdata[i];
            char *key = g_strdup_printf("%s %" G_GINT64_FORMAT " %d %s", site->function,
                                        site->entry->number, site->has_tag ? site->tag : LOG_NOBODY,
                                        site->module ? log_data(site->module) : "");
            if (!g_hash_table_lookup_extended(known, key, NULL, (void **)&site->location))
                site->location = site_location(&finder, site);
            g_hash_table_insert(known, key, (void *)site->location);
            has_changed |= !site->location && site->module && !is_as_it_ran(site->module);
        }
    }
    if (program && !has_changed && program_has_main(program) && lacks_places(journal))
        borrow_places(journal, program, witness);
}

static void drop_if_stale(GHashTable *changes, const LogEntry *module, const Location **location)
{
    if (!*location || !module)
        return;
    const SourceFile *file = (*location)->file;
    void *changed;
    if (!g_hash_table_lookup_extended(changes, file->path, NULL, &changed)) {
        struct stat status;
        changed = GINT_TO_POINTER(stat(file->path, &status) == 0 &&
                                  (uint64_t)status.st_mtime > module->time);
        g_hash_table_insert(changes, (char *)file->path, changed);
        if (changed)
            say_warning("%s is newer than the program, so its lines are not shown", file->name);
    }
    if (changed)
        *location = NULL;
}

void drop_stale_places(Journal *journal)
{
    g_autoptr(GHashTable) changes = g_hash_table_new(g_str_hash, g_str_equal);
    for (const JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++) {
        for (guint i = 0; i < rank->sites->len; i++) {
            JournalSite *site = rank->sites->pdata[i];
            drop_if_stale(changes, site->module, &site->location);
        }
        for (guint i = 0; i < rank->calls->len; i++) {
            JournalCall *call = rank->calls->pdata[i];
            drop_if_stale(changes, call->site->module, &call->location);
        }
    }
}
