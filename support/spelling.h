/* How far a word that someone typed is from a name, for "did you mean". */
#ifndef SPMD_SUPPORT_SPELLING_H
#define SPMD_SUPPORT_SPELLING_H

#include <stddef.h>

size_t edit_distance(const char *typed, const char *name);

#endif
