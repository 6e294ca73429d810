/* Gives a finding its repair, where that is mechanical. Otherwise these leave it without one. */
#ifndef SPMD_CHECKS_REPAIRS_H
#define SPMD_CHECKS_REPAIRS_H

#include "checks/argument_rules.h"
#include "petri/explorer.h"

/* The buffer in `parameter` holds only values of the type `leaf`, which `given` does not fit. */
void repair_datatype(const CallFacts *call, Finding *finding, int parameter, const CType *leaf,
                     const BasicType *given);

void repair_argument(const CallFacts *call, Finding *finding, int parameter, const char *name,
                     bool replaces_constant);

/* For an EVENT_VIOLATION: a missing commit, release or shut-down. */
void repair_life_cycle(Explorer *explorer, const Event *event, Finding *finding);

/* For an EVENT_STALL or EVENT_DEADLOCK, in which `blocked` waits although its counterpart is next.
 */
void repair_exchange(Explorer *explorer, const Event *event, Finding *finding, const Call *blocked);

#endif
