/* What happened in a real run, in a few lines. */
#ifndef SPMD_DRIVER_RUN_ACCOUNT_H
#define SPMD_DRIVER_RUN_ACCOUNT_H

#include "driver/words.h"
#include "trace/journal.h"

typedef struct {
    const char *headline; /* the journal owns it */
    Words *details;
    bool has_fault; /* the job hung or failed */
} Account;

Account account_of(Journal *journal);

#endif
