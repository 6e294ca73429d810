/* The commands and their options, described once. --help, the man pages and the shells'
 * completions are all made from these tables. */
#ifndef SPMD_DRIVER_MANUAL_H
#define SPMD_DRIVER_MANUAL_H

#include <stddef.h>

/* The spelling also tells a shell what to offer:
 *
 *     -o OUT, --exercise=FILE    a file            --format=csv|html    those words
 *     -p DIR                     a folder          -Wspmd[-GROUP]       with each group, and
 * without -n N, --spmd-shmem[=OSHCC] nothing           -a, -b               two options
 *
 * A list of them ends with {0}. */
typedef struct {
    const char *spelling;
    const char *summary;
} ManualItem;

typedef struct {
    const char *heading;
    const ManualItem *items;
} ManualSection;

typedef enum {
    OPERAND_NONE,
    OPERAND_FILE,
    OPERAND_FOLDER,
    OPERAND_GROUP,
    OPERAND_PROGRAM, /* the words after it are that program's */
} Operand;

enum { MAX_MANUAL_SECTIONS = 6 };

/* Texts are wrapped when they are printed. A line break in one starts a paragraph. */
typedef struct {
    const char *name;
    const char *usage;
    const char *summary;
    const char *details;
    Operand operand;
    ManualSection options[MAX_MANUAL_SECTIONS]; /* ends with one that has no heading */
    const char *exit_status;
    const char *page; /* in docs/ */
} ManualCommand;

/* The subcommands of `spmd`, by position; NULL after the last. */
const ManualCommand *manual_command(size_t index);
const ManualCommand *manual_find(const char *name);

/* It has no name, since there are two. */
extern const ManualCommand manual_wrapper;
extern const ManualItem manual_environment[];

#endif
