/* What a submission can lose points for. */
#ifndef SPMD_GRADE_FAULTS_H
#define SPMD_GRADE_FAULTS_H

#include "finding/finding.h"

/* The first are the warning groups. */
typedef enum {
    FAULT_COMPILE_ERROR = GROUP_COUNT,
    FAULT_LINK_ERROR,
    FAULT_NO_COMMUNICATION,
    FAULT_OWN_MPI,
    FAULT_UNCHECKED,
    FAULT_BOUNDED,
    FAULT_PROCESSES,
    FAULT_REQUIRED,
    FAULT_FORBIDDEN,
    FAULT_EVERY_RANK,
    FAULT_MESSAGES,
    FAULT_ROUNDS,
    FAULT_PATTERN,
    FAULT_UNCONFIRMED,
    FAULT_COUNT
} Fault;

const char *fault_name(Fault fault);

/* What is wrong, in a few words. */
const char *fault_summary(Fault fault);

/* The share of the points that it costs, unless the exercise says otherwise. */
unsigned fault_default_percent(Fault fault);

#endif
