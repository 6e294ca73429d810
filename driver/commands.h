/* The subcommands of `spmd`. Each takes the arguments after its name and returns the exit status.
 */
#ifndef SPMD_DRIVER_COMMANDS_H
#define SPMD_DRIVER_COMMANDS_H

enum { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

int command_check(char **arguments);
int command_explain(char **arguments);
int command_grade(char **arguments);
int command_lsp(char **arguments);
int command_net(char **arguments);
int command_run(char **arguments);
int command_step(char **arguments);

/* The status to exit with, once standard output is written. */
int command_finish(int status);

#endif
