/* Spells regions and tags. */
#include "petri/wording.h"

#include <inttypes.h>

const char *region_text(Arena *arena, Region region)
{
    if (!region.type || region_count(region) < 0)
        return region.type ? datatype_name(region.type) : "data";
    if (region.type->basic || region_bytes(region) < 0)
        return arena_printf(arena, "%" PRId64 " %s", region_count(region),
                            datatype_name(region.type));
    return arena_printf(arena, "%" PRId64 " bytes of a derived datatype", region_bytes(region));
}

const char *tag_text(Explorer *explorer, Value tag)
{
    if (explorer_is_word(explorer, tag, WORD_ANY_TAG))
        return "any tag";
    return value_is_known(tag)
               ? arena_printf(explorer_arena(explorer), "tag %" PRId64, (int64_t)tag.bits)
               : "an unknown tag";
}
