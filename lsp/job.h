/* Work in a child process, which can be ended at any time and whose crash costs nothing. All that
 * a job writes is in files without a name, so that nothing is left behind however the server ends.
 */
#ifndef SPMD_LSP_JOB_H
#define SPMD_LSP_JOB_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* All zero while it does not run. */
typedef struct {
    pid_t process;
    int output, errors; /* what it writes to standard output and standard error */
} Job;

typedef struct {
    GString *output, *errors;
    char *failure; /* such as "Segmentation fault"; NULL if its status was 0 */
} JobEnd;

/* The child calls `work`, and ends with the status that it returns. */
bool job_start(Job *job, int (*work)(void *data), void *data, GError **error);

/* Whoever waits for children still gets this one. */
void job_cancel(Job *job);

/* For the status that waitpid gave. */
JobEnd job_end(Job *job, int status);
void job_end_clear(JobEnd *end);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobEnd, job_end_clear)

/* -1 on failure. A program that the child runs does not inherit it. */
int nameless_file_new(void);
char *descriptor_path(int descriptor);

/* Closes it unless it is 0, which stands for none, and makes it that. */
void descriptor_clear(int *descriptor);

#endif
