/* Keeps the open documents, and a digest of each file on disk that is renewed when its status
 * changes. */
#include "lsp/files.h"

#define XXH_INLINE_ALL
#include <stdlib.h>
#include <xxhash.h>

static Digest digest_of(const Text *text)
{
    return XXH3_64bits(text->bytes->str, text->bytes->len) | 1;
}

static void file_free(void *pointer)
{
    g_free(((File *)pointer)->path);
    g_free(pointer);
}

static void document_free(void *pointer)
{
    Document *document = pointer;
    g_free(document->uri);
    g_free(document->language);
    text_free(document->text);
    g_free(document);
}

void files_init(Files *files)
{
    *files = (Files){.documents = g_ptr_array_new_with_free_func(document_free),
                     .by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, file_free),
                     .moment = 1};
}

void files_clear(Files *files)
{
    g_ptr_array_unref(files->documents);
    g_hash_table_unref(files->by_path);
}

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static void look_at_disk(File *file)
{
    struct stat status = {0};
    file->exists = stat(file->path, &status) == 0;
    if (file->key && is_unchanged(&status, &file->status))
        return;
    file->status = status;
    g_autofree char *real = realpath(file->path, NULL);
    g_autofree char *plain = g_canonicalize_filename(real ? real : file->path, NULL);
    g_autofree char *uri = g_filename_to_uri(plain, NULL, NULL);
    file->key = g_intern_string(uri);
    g_autoptr(Text) text = text_of_file(file->path, ENCODING_UTF8);
    file->on_disk = digest_of(text) + (file->exists ? 0 : 2);
}

static void look_at(Files *files, File *file)
{
    if (file->looked_at == files->moment)
        return;
    file->looked_at = files->moment;
    look_at_disk(file);
    file->document = files_document_of_key(files, file->key);
}

void files_look_again(Files *files)
{
    files->moment++;
    for (guint i = 0; i < files->documents->len; i++)
        look_at(files, ((Document *)files->documents->pdata[i])->file);
}

File *files_get(Files *files, const char *path)
{
    File *file = g_hash_table_lookup(files->by_path, path);
    if (!file) {
        file = g_new0(File, 1);
        file->path = g_strdup(path);
        g_hash_table_insert(files->by_path, file->path, file);
    }
    look_at(files, file);
    return file;
}

Digest files_digest(Files *files, File *file)
{
    look_at(files, file);
    return file->document ? file->document->digest : file->on_disk;
}

Text *files_text(Files *files, File *file)
{
    look_at(files, file);
    if (!file->document)
        return text_of_file(file->path, files->encoding);
    const GString *bytes = file->document->text->bytes;
    return text_new(bytes->str, bytes->len, files->encoding);
}

Document *files_document(const Files *files, const char *uri)
{
    for (guint i = 0; i < files->documents->len; i++)
        if (g_strcmp0(((Document *)files->documents->pdata[i])->uri, uri) == 0)
            return files->documents->pdata[i];
    return NULL;
}

Document *files_document_of_key(const Files *files, const char *key)
{
    for (guint i = 0; i < files->documents->len; i++)
        if (((Document *)files->documents->pdata[i])->file->key == key)
            return files->documents->pdata[i];
    return NULL;
}

/* A buffer that is no file, such as a new one, gets a name in the folder where the server runs. */
static char *path_of_uri(Files *files, const char *uri)
{
    char *path = g_filename_from_uri(uri, NULL, NULL);
    if (path)
        return path;
    g_autofree char *name = g_strdup_printf("unsaved buffer %u", ++files->unnamed_count);
    return g_canonicalize_filename(name, NULL);
}

Document *files_open(Files *files, const char *uri, const char *language, Text *text)
{
    g_autofree char *path = path_of_uri(files, uri);
    Document *document = g_new(Document, 1);
    *document = (Document){g_strdup(uri), files_get(files, path), g_strdup(language), .text = text};
    document_note_change(document);
    g_ptr_array_add(files->documents, document);
    files_look_again(files);
    return document;
}

void files_close(Files *files, Document *document)
{
    g_ptr_array_remove(files->documents, document);
    files_look_again(files);
}

void document_note_change(Document *document)
{
    document->digest = digest_of(document->text);
}
