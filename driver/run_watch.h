/* Watches a running job for a hang. */
#ifndef SPMD_DRIVER_RUN_WATCH_H
#define SPMD_DRIVER_RUN_WATCH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Watch Watch;

Watch *watch_new(const char *folder, uint32_t size);
void watch_free(Watch *watch);

/* Ask several times a second. */
bool watch_sees_hang(Watch *watch);

typedef struct {
    char state; /* as ps spells it */
    int parent;
    uint64_t ticks; /* of CPU time */
} TaskState;

/* Of the process or thread that has this folder under /proc. */
bool task_state(const char *folder, TaskState *task);

#endif
