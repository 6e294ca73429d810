/* --help and --version, on standard output. */
#ifndef SPMD_DRIVER_HELP_H
#define SPMD_DRIVER_HELP_H

#include "driver/manual.h"

#include <stdbool.h>

void print_overview(void);
void print_help(const ManualCommand *command);
void print_version(void);
void print_version_line(void);

/* Each warning group with its summary. */
void print_group_summaries(void);

/* Whether one of the words is among the command's own arguments, not a compiler's or a program's.
 */
bool command_is_given(const ManualCommand *command, char **arguments, const char *const *words);

#endif
