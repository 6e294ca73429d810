/* Tells a listener now and then how many steps a long computation has taken. */
#ifndef SPMD_SUPPORT_PULSE_H
#define SPMD_SUPPORT_PULSE_H

#include <stdint.h>

enum { STEPS_PER_PULSE = 100000 };

/* All zero has no listener. */
typedef struct {
    void (*hear)(void *listener, uint64_t steps);
    void *listener;
    uint64_t next;
} Pulse;

static inline void pulse_note(Pulse *pulse, uint64_t steps)
{
    if (steps < pulse->next)
        return;
    pulse->next = steps + STEPS_PER_PULSE;
    if (pulse->hear)
        pulse->hear(pulse->listener, steps);
}

#endif
