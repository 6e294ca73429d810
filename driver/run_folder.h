/* The folder that holds the trace of a run. */
#ifndef SPMD_DRIVER_RUN_FOLDER_H
#define SPMD_DRIVER_RUN_FOLDER_H

#include "driver/run_request.h"
#include "trace/journal.h"

/* Its absolute path. An earlier trace in it is replaced. */
char *make_kept_folder(const char *name, GError **error);

/* The start of the job's own log, which tells each rank what to run. */
GByteArray *job_log(const RunRequest *request);
bool save_job_log(const GByteArray *log, const char *folder, GError **error);

/* A log's file grows ahead of its entries. */
bool trim_logs(const Journal *journal, const char *folder, GError **error);

#endif
