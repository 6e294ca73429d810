/* From left to right, takes the repetition that covers the most, and looks again inside the two
 * rounds that stay. */
#include "trace/repeats.h"

#include <glib.h>

enum { LEAST_ROUNDS = 4, PERIODS_TRIED = 64 };

#define HASH_BASE 0x9E3779B97F4A7C15ULL

typedef struct {
    uint64_t *prefixes, *powers; /* of a polynomial hash, which compares two rounds in one step */
    uint32_t *next_equal;
    uint32_t *periods;
} Search;

static uint64_t span_hash(const Search *search, uint32_t first, uint32_t length)
{
    return search->prefixes[first + length] - search->prefixes[first] * search->powers[length];
}

static uint32_t count_rounds(const Search *search, uint32_t first, uint32_t period, uint32_t end)
{
    uint32_t rounds = 1;
    while (first + (rounds + 1) * period <= end &&
           span_hash(search, first + rounds * period, period) == span_hash(search, first, period))
        rounds++;
    return rounds;
}

static void mark_span(const Search *search, uint32_t first, uint32_t end)
{
    while (first < end) {
        uint32_t best = 0, covered = 0, next = search->next_equal[first];
        for (int tried = 0; tried < PERIODS_TRIED && next - first <= (end - first) / LEAST_ROUNDS;
             tried++, next = search->next_equal[next]) {
            uint32_t period = next - first, rounds = count_rounds(search, first, period, end);
            if (rounds >= LEAST_ROUNDS && rounds * period > covered) {
                best = period;
                covered = rounds * period;
            }
        }
        if (best != 0) {
            mark_span(search, first, first + best);
            for (uint32_t i = first + best; i < first + covered - best; i++)
                search->periods[i] = best;
            mark_span(search, first + covered - best, first + covered);
        }
        first += MAX(covered, 1);
    }
}

void repeats_mark(const uint64_t *sequence, uint32_t length, uint32_t *periods)
{
    g_autofree uint64_t *prefixes = g_new0(uint64_t, length + 1);
    g_autofree uint64_t *powers = g_new(uint64_t, length + 1);
    g_autofree uint32_t *next_equal = g_new(uint32_t, length + 1);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    powers[0] = 1;
    for (uint32_t i = 0; i < length; i++) {
        prefixes[i + 1] = prefixes[i] * HASH_BASE + sequence[i];
        powers[i + 1] = powers[i] * HASH_BASE;
        next_equal[i] = length;
        const uint64_t *earlier = g_hash_table_lookup(latest, &sequence[i]);
        if (earlier)
            next_equal[earlier - sequence] = i;
        g_hash_table_add(latest, (void *)&sequence[i]);
    }
    mark_span(&(Search){prefixes, powers, next_equal, periods}, 0, length);
}
