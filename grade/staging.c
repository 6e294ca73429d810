/* Walks folders, and has libarchive read archives. It writes every file itself, under a name that
 * it has taken apart, and makes no links: so nothing can land outside the destination. */
#include "grade/staging.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_FOLDER = 32, DEEPEST_ARCHIVE = 3, LARGEST_DATA = 4 * MEGABYTE, BLOCK = 1 << 16 };

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
    Destination to;
    GPtrArray *files;    /* paths within the folder */
    GPtrArray *archives; /* the paths of those that were submitted */
    GPtrArray *contents; /* GBytes, of each of those archives */
    int64_t bytes, entries;
    bool has_source;
    GError **error;
} Stager;

bool is_clutter(const char *name)
{
    static const char *const names[] = {"__MACOSX", "Thumbs.db", "desktop.ini", "CMakeFiles", NULL};
    return name[0] == '.' || g_strv_contains(names, name);
}

bool is_archive_name(const char *name)
{
    return g_regex_match_simple("\\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|7z|rar)$", name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool count_bytes(Stager *stager, int64_t bytes)
{
    stager->bytes += CLAMP(bytes, 0, MOST_SUBMITTED_BYTES + 1);
    return stager->bytes <= MOST_SUBMITTED_BYTES ||
           REFUSE(stager->error, "it holds more than %d MB", MOST_SUBMITTED_BYTES / MEGABYTE);
}

static bool count_entry(Stager *stager)
{
    return ++stager->entries <= MOST_SUBMITTED_ENTRIES ||
           REFUSE(stager->error, "it holds more than %d files", MOST_SUBMITTED_ENTRIES);
}

/* Only a link in the place of code can change a grade. */
static void leave_out_link(Stager *stager, const char *name, const char *kind)
{
    if (stager->to.is_source(name))
        sheet_review(stager->to.sheet, "%s was left out: it is %s", name, kind);
    else
        sheet_remark(stager->to.sheet, "%s was left out: it is %s", name, kind);
}

/* macOS stores an accent apart from its letter, where an #include has them as one. */
static char *composed(const char *name)
{
    char *normal = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    return normal ? normal : g_strdup(name);
}

static bool store(Stager *stager, const char *submitted_name, GBytes *contents)
{
    g_autofree char *name = composed(submitted_name);
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    bool is_source = stager->to.is_source(name);
    if (is_archive_name(name)) {
        strings_add(stager->archives, "%s", name);
        g_ptr_array_add(stager->contents, g_bytes_ref(contents));
        return true;
    }
    if (!is_source && size > 0 && memchr(bytes, '\0', size))
        return true;
    if (strings_contain(stager->to.reserved, last_name(name))) {
        sheet_remark(stager->to.sheet, "%s was left out: the exercise provides its own", name);
        return true;
    }
    g_autofree char *path = g_build_filename(stager->to.folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        sheet_review(stager->to.sheet, "it holds %s twice; the later one was graded", name);
    else
        strings_add(stager->files, "%s", name);
    stager->has_source |= is_source;
    return (g_mkdir_with_parents(parent, S_IRWXU) == 0 &&
            g_file_set_contents_full(path, bytes ? bytes : "", (gssize)size,
                                     G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR, NULL)) ||
           REFUSE(stager->error, "%s cannot be unpacked", name);
}

static bool is_worth_reading(const Stager *stager, const char *name, int64_t size)
{
    return size <= LARGEST_DATA || stager->to.is_source(name) || is_archive_name(name);
}

/* The entry's place below `prefix`; NULL if it has none. Windows may write backslashes. */
static char *place_of(Stager *stager, const char *prefix, const char *entry_name)
{
    g_auto(GStrv) parts = g_strsplit_set(entry_name, "/\\", -1);
    if (g_strv_contains((const char *const *)parts, "..") ||
        g_strv_length(parts) > DEEPEST_FOLDER) {
        sheet_review(stager->to.sheet, "%s was left out: it leads out of the archive, or too deep",
                     entry_name);
        return NULL;
    }
    g_autoptr(GString) place = g_string_new(prefix);
    for (char **part = parts; *part; part++) {
        if (!**part || strcmp(*part, ".") == 0)
            continue;
        if (is_clutter(*part))
            return NULL;
        g_string_append_printf(place, "%s%s", place->len > 0 ? "/" : "", *part);
    }
    return place->len > strlen(prefix) ? g_strdup(place->str) : NULL;
}

static bool refuse_archive(Stager *stager, Archive *archive)
{
    const char *reason = archive_error_string(archive);
    return REFUSE(stager->error, "the archive cannot be read: %s",
                  reason ? reason : "it is damaged");
}

/* An entry may be larger than it says. */
static bool store_entry(Stager *stager, Archive *archive, const char *name, int64_t counted)
{
    g_autoptr(GByteArray) data = g_byte_array_new();
    uint8_t block[BLOCK];
    la_ssize_t length;
    stager->bytes -= counted;
    while ((length = archive_read_data(archive, block, sizeof block)) > 0) {
        if (!count_bytes(stager, length))
            return false;
        g_byte_array_append(data, block, length);
    }
    g_autoptr(GBytes) contents = g_byte_array_free_to_bytes(g_steal_pointer(&data));
    return length == 0 ? store(stager, name, contents) : refuse_archive(stager, archive);
}

static bool take_entry(Stager *stager, Archive *archive, struct archive_entry *entry,
                       const char *prefix)
{
    int64_t size = MAX(archive_entry_size(entry), 0);
    if (!count_entry(stager) || !count_bytes(stager, size))
        return false;
    const char *entry_name = archive_entry_pathname(entry);
    if (!entry_name)
        return REFUSE(stager->error, "the archive has a file whose name cannot be read");
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return true;
    g_autofree char *name = place_of(stager, prefix, entry_name);
    if (!name || !is_worth_reading(stager, name, size))
        return true;
    if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry))
        return store_entry(stager, archive, name, size);
    leave_out_link(stager, name, "a link or a special file");
    return true;
}

/* Only formats that libarchive reads itself: for others it would start programs. */
static Archive *reader_new(void)
{
    Archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    return archive;
}

static bool unpack(Stager *stager, GBytes *contents, const char *prefix)
{
    g_autoptr(Archive) archive = reader_new();
    size_t size;
    const void *bytes = g_bytes_get_data(contents, &size);
    if (archive_read_open_memory(archive, bytes, size) != ARCHIVE_OK)
        return refuse_archive(stager, archive);
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN)
        if (!take_entry(stager, archive, entry, prefix))
            return false;
    return status == ARCHIVE_EOF || refuse_archive(stager, archive);
}

/* Beside sources, an archive is a backup of them. */
static bool unpack_archives(Stager *stager)
{
    guint done = 0;
    for (int depth = 0; depth < DEEPEST_ARCHIVE && !stager->has_source; depth++) {
        guint end = stager->archives->len;
        for (bool is_alone = end - done == 1; done < end; done++) {
            g_autofree char *prefix = g_strconcat(stager->archives->pdata[done], "-files", NULL);
            GBytes *contents = stager->contents->pdata[done];
            stager->bytes -= (int64_t)g_bytes_get_size(contents);
            if (!unpack(stager, contents, is_alone ? "" : prefix))
                return false;
        }
    }
    for (; done < stager->archives->len; done++)
        sheet_remark(stager->to.sheet, "%s was not unpacked",
                     (char *)stager->archives->pdata[done]);
    return true;
}

static bool take_path(Stager *stager, const char *path, const char *name, int depth);

static bool take_folder(Stager *stager, const char *path, const char *name, int depth)
{
    if (depth > DEEPEST_FOLDER)
        return REFUSE(stager->error, "its folders are more than %d deep", DEEPEST_FOLDER);
    g_autoptr(GPtrArray) names = names_in(path, NULL);
    if (!names)
        return REFUSE(stager->error, "the folder %s cannot be read", name);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inner_path = g_build_filename(path, names->pdata[i], NULL);
        g_autofree char *inner = g_build_filename(depth > 0 ? name : "", names->pdata[i], NULL);
        if (!is_clutter(names->pdata[i]) && !take_path(stager, inner_path, inner, depth + 1))
            return false;
    }
    return true;
}

/* A link of either kind may stand for a file that its maker cannot read, or did not write. */
static bool take_path(Stager *stager, const char *path, const char *name, int depth)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return REFUSE(stager->error, "%s cannot be read: %s", name, g_strerror(errno));
    if (!count_entry(stager))
        return false;
    if (S_ISDIR(status.st_mode))
        return take_folder(stager, path, name, depth);
    const char *kind = S_ISLNK(status.st_mode)    ? "a symbolic link"
                       : !S_ISREG(status.st_mode) ? "a special file"
                       : status.st_nlink > 1      ? "a hard link"
                                                  : NULL;
    if (kind && depth == 0)
        return REFUSE(stager->error, "it is %s; put a copy in its place", kind);
    if (kind)
        leave_out_link(stager, name, kind);
    if (kind || !is_worth_reading(stager, name, status.st_size))
        return true;
    char *bytes;
    size_t size;
    if (!count_bytes(stager, status.st_size))
        return false;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return REFUSE(stager->error, "%s cannot be read", name);
    g_autoptr(GBytes) contents = g_bytes_new_take(bytes, size);
    return store(stager, name, contents);
}

GPtrArray *stage_submission(const char *path, Destination destination, GError **error)
{
    g_autoptr(GPtrArray) files = strings_new();
    g_autoptr(GPtrArray) archives = strings_new();
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Stager stager = {destination, files, archives, contents, .error = error};
    if (!take_path(&stager, path, last_name(path), 0) || !unpack_archives(&stager))
        return NULL;
    strings_sort(files);
    return g_steal_pointer(&files);
}
