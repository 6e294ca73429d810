/* What each file holds now: the editor's buffer if it has one, and otherwise the disk. */
#ifndef SPMD_LSP_FILES_H
#define SPMD_LSP_FILES_H

#include "lsp/text.h"

#include <sys/stat.h>

/* A hash of contents. No contents have this one. */
typedef uint64_t Digest;
enum { DIGEST_OUTDATED = 0 };

typedef struct Document Document;

/* One for each spelling of a path. */
typedef struct {
    char *path;
    const char *key; /* the URI of its real path; interned, so the same for every spelling */
    struct stat status;
    bool exists;
    Digest on_disk;
    Document *document; /* or NULL */
    uint64_t looked_at;
} File;

struct Document {
    char *uri; /* as the editor spells it */
    File *file;
    char *language;
    json_int_t version;
    Text *text;
    Digest digest;
};

typedef struct {
    Encoding encoding;
    GPtrArray *documents;
    GHashTable *by_path;
    uint64_t moment;
    unsigned unnamed_count;
} Files;

void files_init(Files *files);
void files_clear(Files *files);

/* A file is looked at once between two calls of this. */
void files_look_again(Files *files);

File *files_get(Files *files, const char *path);
Digest files_digest(Files *files, File *file);

/* A copy of its text. */
Text *files_text(Files *files, File *file);

/* Each is NULL if the editor has no such buffer. */
Document *files_document(const Files *files, const char *uri);
Document *files_document_of_key(const Files *files, const char *key);

Document *files_open(Files *files, const char *uri, const char *language, Text *text);
void files_close(Files *files, Document *document);
void document_note_change(Document *document);

#endif
