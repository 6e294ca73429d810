/* When the ranks do not share their environment. */
#ifndef SPMD_CONTRACTS_ENVIRONMENT_H
#define SPMD_CONTRACTS_ENVIRONMENT_H

#include "skeleton/program.h"

/* Launchers and batch systems give each process its own value of these variables. */
bool environment_differs_by_rank(const char *name);

bool environment_may_change(const Program *program);

#endif
