/* Edits of the source that remove a warning. Each gives a fix as in results.h, without its URI. */
#ifndef SPMD_LSP_FIXES_H
#define SPMD_LSP_FIXES_H

#include "finding/repair.h"
#include "lsp/text.h"

/* For the text that holds the repair's first call. NULL where the text leaves any doubt that the
 * edit is right, as when a macro hides the call. */
json_t *fix_from_repair(const Text *text, const Repair *repair);

json_t *fix_by_silencing(const Text *text, Position finding, const char *group);

#endif
