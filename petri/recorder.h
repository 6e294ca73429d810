/* Writes down the firings of the current path, for witnesses. It charges no steps, and does
 * nothing unless the request asks for it. The functions return the new event's mark. */
#ifndef SPMD_PETRI_RECORDER_H
#define SPMD_PETRI_RECORDER_H

#include "petri/internal.h"

Mark record_call(Explorer *explorer, const Call *call);
Mark record_send(Explorer *explorer, const Call *send);
Mark record_receive(Explorer *explorer, const Call *receive, const Message *claimed);
Mark record_join(Explorer *explorer, const Call *call, Mark first_join);
void record_access(Explorer *explorer, const Call *call);

/* A match or a probe. */
void record_meeting(Explorer *explorer, TraceKind kind, uint32_t rank, Mark cause,
                    const Message *message);

/* An event that only follows from an earlier one, if that was recorded. */
void record_sequel(Explorer *explorer, TraceKind kind, uint32_t rank, Mark cause);

Mark record_token(Explorer *explorer, const Event *move);

/* At the place that the rank is at. */
void record_remark(Explorer *explorer, TraceKind kind, uint32_t rank, const char *text);

/* The path up to the event that observers are hearing; NULL if nothing is recorded. */
const Recording *recording_so_far(Explorer *explorer);

#endif
