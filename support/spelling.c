/* Levenshtein's distance. */
#include "support/spelling.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

size_t edit_distance(const char *typed, const char *name)
{
    size_t length = MIN(strlen(typed), LONGEST_COMPARED), row[LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (typed[i - 1] != *name);
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}
