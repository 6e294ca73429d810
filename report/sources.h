/* The lines of the user's source files, read on first use. */
#ifndef SPMD_REPORT_SOURCES_H
#define SPMD_REPORT_SOURCES_H

#include "support/location.h"

#include <glib.h>

typedef struct Sources Sources;

/* Without its ending. It may hold any bytes, and is not terminated. */
typedef struct {
    const char *text;
    size_t length;
} SourceLine;

Sources *sources_new(void);
void sources_free(Sources *sources);

/* Has the text stand for the file at that path, as an editor's unsaved buffer does. */
void sources_provide(Sources *sources, const char *path, const char *contents, size_t size);

/* From now on, only the files whose paths are in this set are read. It is borrowed. */
void sources_restrict(Sources *sources, GHashTable *paths);

/* False if the file cannot be read, or has no such line. */
bool sources_line(Sources *sources, const SourceFile *file, uint32_t number, SourceLine *line);

/* The length of the byte order mark that the line starts with; else 0. */
size_t source_line_mark_length(SourceLine line);

/* How many UTF-16 code units the line's first bytes make. A byte that is not UTF-8 makes one. */
uint32_t source_line_utf16(SourceLine line, size_t bytes);

/* The name that the compiler was given, unless that leads elsewhere from this directory. */
const char *source_display_name(const SourceFile *file);

#endif
