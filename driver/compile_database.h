/* compile_commands.json: how a build compiles each of its sources. */
#ifndef SPMD_DRIVER_COMPILE_DATABASE_H
#define SPMD_DRIVER_COMPILE_DATABASE_H

#include "driver/command_line.h"

typedef struct {
    char *file;      /* as the compiler is given it */
    char *directory; /* where it runs; NULL for the current one */
    char *target;    /* the folder in which the build keeps one target's objects; or NULL */
    Language language;
    Words *flags;   /* those that bear on what the source means */
    Words *options; /* the checker's own, where the build uses spmdclang; or NULL */
} Compilation;

void compilation_free(void *compilation);

/* Adds the C and C++ compilations of DIR/compile_commands.json, or of that file itself. */
bool compile_database_read(const char *path, GPtrArray *compilations, GError **error);

/* `path` may name the file, or its folder. */
char *compile_database_file(const char *path);

#endif
