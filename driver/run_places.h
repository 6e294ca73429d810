/* Finds the source lines of a real run's calls. A call whose line is in doubt gets none. */
#ifndef SPMD_DRIVER_RUN_PLACES_H
#define SPMD_DRIVER_RUN_PLACES_H

#include "driver/loading.h"
#include "trace/journal.h"

/* What a file's machine code says of a site. */
typedef struct {
    const char *caller; /* its function's symbol */
    uint32_t position;  /* among that function's calls with the same target */
    uint32_t count;     /* of those; 0 if it is not known */
} MachineSite;

/* The one call in the skeleton that the site can stand for; or NULL. */
const Location *skeleton_location(Program *program, const JournalSite *site, MachineSite machine);

/* `program` is the skeleton of the job's command, or NULL; the journal borrows from it. `witness`
 * is the one that the run was made to follow, or NULL. */
void find_places(Journal *journal, Program *program, const Trace *witness);

/* Drops the locations in files that are newer than the program, and says so. */
void drop_stale_places(Journal *journal);

#endif
