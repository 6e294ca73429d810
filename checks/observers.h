/* The checks that observe the explorer, one for each family of errors, and the wording they share.
 */
#ifndef SPMD_CHECKS_OBSERVERS_H
#define SPMD_CHECKS_OBSERVERS_H

#include "checks/argument_rules.h"
#include "checks/partners.h"
#include "machine/access.h"
#include "machine/arithmetic.h"
#include "petri/wording.h"

/* In the order in which they hear an event. The file NAME.c defines observe_NAME. */
/* clang-format off */
#define EACH_OBSERVER(X) \
    X(partners) X(threads) X(arguments) X(buffers) X(epochs) X(ownership) X(races) \
    X(life_cycles) X(messages) X(collectives) X(waiting) X(contracts)
/* clang-format on */

#define DECLARE_OBSERVER(name) Observer observe_##name;
EACH_OBSERVER(DECLARE_OBSERVER)

extern Observer *const all_observers[]; /* up to NULL */

/* Lists the calls that have found no partner too. */
void partners_add_calls(Partners *partners, Net *net);

/* Starts "with 2 processes, " and names the inputs, so that the first line stands alone. */
Finding *witness_finding(Explorer *explorer, const Event *event, Group group,
                         const Location *location, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* "rank 1", or "the program" if it uses no MPI. */
const char *witness_who(Explorer *explorer, const Event *event);

/* Facts for argument_rules.h, whose findings witness_argument then completes and reports. */
CallFacts call_facts(Explorer *explorer, const Call *call);
void witness_argument(Explorer *explorer, const Event *event, Finding *finding);
void note_callers(Explorer *explorer, Finding *finding, const Call *call);

#define NOTE(explorer, finding, location, ...) \
    finding_note(explorer_arena(explorer), finding, *(location), __VA_ARGS__)

/* "rank 0", "ranks 0 and 1", "ranks 0 to 7", "ranks 1, 3, 5 and 9 more". Sorts `ranks`. */
const char *ranks_text(Arena *arena, GArray *ranks);

/* Two regions that disagree. Of derived datatypes it names the element at `clash`, if there is one.
 */
void clash_texts(Arena *arena, Region left, Region right, const SignatureClash *clash,
                 const char **left_text, const char **right_text);

/* Where both counts are computed from inputs, asks for a run in which the lengths do not compare as
 * they do in this one. */
void question_lengths(Explorer *explorer, const Call *call, Region sent, unsigned predicate,
                      Region expected);

/* Whether two regions of one rank provably share a byte. */
bool regions_overlap(Region a, Region b);

#endif
