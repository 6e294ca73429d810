/* Runs during the build: turns the tables of driver/manual.c into man pages and completions. */
#ifndef SPMD_DRIVER_GENERATOR_GENERATOR_H
#define SPMD_DRIVER_GENERATOR_GENERATOR_H

#include "driver/manual.h"

#include <glib.h>
#include <stdbool.h>

typedef enum { ARGUMENT_NONE, ARGUMENT_TEXT, ARGUMENT_FILE, ARGUMENT_FOLDER } ArgumentKind;

/* One word that a shell can offer. If its argument is attached, it ends with '='. */
typedef struct {
    char *word;
    const char *summary;
    ArgumentKind argument;
    bool is_attached;
} Offer;

/* Offer for each option, with the choices and the groups spelled out. */
GArray *offers_of(const ManualCommand *command);

/* `program` is "spmd" or a wrapper's name. */
typedef void Writer(GString *out, const char *program);
Writer write_man_page, write_bash_completion, write_zsh_completion, write_fish_completion;

static inline bool is_wrapper(const char *program)
{
    return !g_str_equal(program, "spmd");
}

#endif
