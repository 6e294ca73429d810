/* From the files that a subcommand was given to the programs in them. */
#ifndef SPMD_DRIVER_INPUTS_H
#define SPMD_DRIVER_INPUTS_H

#include "driver/compile_database.h"
#include "driver/loading.h"
#include "driver/mpi_flags.h"
#include "driver/request.h"

typedef struct {
    char *name; /* of the file that holds main, or of the first file */
    Program *program;
} NamedProgram;

/* Compiles the sources, leaving no files. Each input that defines main makes one program with the
 * inputs that define none. Returns NamedProgram *, at least one; or NULL, after saying why. */
GPtrArray *load_inputs(const Request *request);

/* The steps of that, for a caller that runs Clang itself. */

typedef struct {
    const char *name;   /* for messages */
    const char *target; /* see Compilation */
    char *path;         /* of the file with its skeleton */
    bool has_main;
} Input;

/* All words but the source's name. Clang appends the skeleton to `record`. */
Words *skeleton_command(const Request *request, const Compilation *compilation, const MpiFlags *mpi,
                        const char *record);

/* Sets `has_main`, if there is more than one Input. */
bool inputs_find_mains(GArray *inputs, GError **error);

/* Whether the input is part of the program of `main_input`. If that is NULL, all are. */
bool input_belongs_to(const GArray *inputs, const Input *input, const Input *main_input);

#endif
