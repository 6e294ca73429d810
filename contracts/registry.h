/* The registry: the rows and life-cycle rules in force for one program, filled at run time. */
#ifndef SPMD_CONTRACTS_REGISTRY_H
#define SPMD_CONTRACTS_REGISTRY_H

#include "contracts/contract.h"
#include "contracts/team_step.h"
#include "contracts/vocabulary.h"
#include "skeleton/program.h"

typedef struct Registry Registry;

/* With MPI's rows and rules in it, its constants as the program's header defines them, and the
 * program's own contracts. */
Registry *registry_new(Program *program);
void registry_free(Registry *registry);

/* Borrows the row. A later row for a name replaces an earlier one. */
void registry_add_row(Registry *registry, const Row *row);

/* NULL for a function without a row, and for one that the program defines itself. */
const Row *registry_row(const Registry *registry, SymbolId symbol);

/* Whether the program calls any function with a row. */
bool registry_has_rows(const Registry *registry);
bool registry_has_sessions(const Registry *registry);

/* Whether threads may call such a function, so that parallel regions must run with several. Only
 * then is any function a step of a team. */
bool registry_has_teams(const Registry *registry);
TeamStep registry_team_step(const Registry *registry, SymbolId symbol);

/* The life cycle of a kind of handle, or with HANDLE_NONE that of the process; or NULL. */
const LifeCycle *registry_life_cycle(const Registry *registry, HandleKind subject);

/* NULL for a function that no contract speaks of. */
const Party *registry_party(const Registry *registry, SymbolId symbol);
const GPtrArray *registry_parties(const Registry *registry);

/* A warning for each contract that is malformed. */
const Findings *registry_complaints(const Registry *registry);

const Vocabulary *registry_vocabulary(const Registry *registry);

#endif
