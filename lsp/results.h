/* What the check of one program leaves for the editor. It is JSON, since it comes from another
 * process:
 *
 *     result   {signature, awaits_proof, needed_proof, findings: [finding], calls: [call]}
 *     finding  {uri, range, severity, code?, message, notes?: [{uri, range, message}], fix?,
 *               silenceable?}
 *     fix      {title, uri, edits: [{range, newText}]}
 *     call     {uri, range, function, reached, partners: [partner]}
 *     partner  {uri, range, function, relation, ranks?, source}
 *
 * Each `uri` is a File's key, and each `range` is in the editor's units. */
#ifndef SPMD_LSP_RESULTS_H
#define SPMD_LSP_RESULTS_H

#include "lsp/text.h"

typedef enum { LEVEL_ERROR = 1, LEVEL_WARNING = 2, LEVEL_INFORMATION = 3 } Level;

/* An edit: the text of `replaced` now ends at `end`. */
typedef struct {
    const char *key;
    Range replaced;
    Position end;
} Shift;

/* {uri, range}, to which the other members are added. */
json_t *result_place(const char *key, Range range);

/* A finding that says why something is not checked. Takes over the message. */
json_t *result_problem(const char *key, Range range, Level level, json_t *message);

const char *result_text(const json_t *object, const char *member);
bool result_flag(const json_t *object, const char *member);
const char *result_key(const json_t *place); /* interned */
Range result_range(const json_t *place);

/* Moves its places along with their text, and drops those whose text is gone. If it speaks of that
 * file at all, it loses its signature and its fixes there, and this returns true. */
bool result_shift(json_t *result, Shift shift);

/* The least edit that turns one text into the other; false if they are the same. */
bool shift_between(const Text *before, const Text *after, Shift *shift);

#endif
