/* The names that a repair writes into the user's source. */
#ifndef SPMD_CONTRACTS_REMEDIES_H
#define SPMD_CONTRACTS_REMEDIES_H

#include "contracts/rule.h"
#include "contracts/vocabulary.h"

/* The function that applies the trigger to that kind of handle, or with HANDLE_NONE to the process,
 * and takes no other argument; or NULL. */
const Row *remedy_move(HandleKind kind, Trigger trigger);

/* The blocking call that both sends and receives, with two buffers or with one. */
const Row *remedy_exchange(bool replaces);

/* The predefined datatype for a C type that is neither array nor record; or NULL. */
const char *remedy_datatype(const Vocabulary *vocabulary, const CType *leaf);

#endif
