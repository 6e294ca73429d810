/* Keeping the nodes and arcs of a net that is to be written. */
#include "petri/export/description.h"

NetDescription *description_new(uint32_t size)
{
    Arena *arena = arena_new();
    NetDescription net = {.arena = arena,
                          .name = "net",
                          .size = size,
                          .clusters = g_ptr_array_new(),
                          .nodes = g_ptr_array_new(),
                          .arcs = g_ptr_array_new(),
                          .nodes_by_id = g_hash_table_new(g_str_hash, g_str_equal)};
    return arena_copy(arena, &net, sizeof net);
}

void description_free(NetDescription *net)
{
    g_clear_pointer(&net->signature, signature_free);
    g_ptr_array_unref(net->clusters);
    g_ptr_array_unref(net->nodes);
    g_ptr_array_unref(net->arcs);
    g_hash_table_unref(net->nodes_by_id);
    arena_free(net->arena);
}

Cluster *description_add_cluster(NetDescription *net, const char *id, const char *name)
{
    Cluster *cluster = arena_copy(net->arena, &(Cluster){id, name}, sizeof *cluster);
    g_ptr_array_add(net->clusters, cluster);
    return cluster;
}

NetNode *description_add_node(NetDescription *net, NetNode node)
{
    NetNode *added = arena_copy(net->arena, &node, sizeof node);
    g_ptr_array_add(net->nodes, added);
    g_hash_table_insert(net->nodes_by_id, (char *)added->id, added);
    return added;
}

void description_add_arc(NetDescription *net, NetArc arc)
{
    g_ptr_array_add(net->arcs, arena_copy(net->arena, &arc, sizeof arc));
}

NetNode *description_node(const NetDescription *net, const char *id)
{
    return g_hash_table_lookup(net->nodes_by_id, id);
}

const char *description_spot(NetDescription *net, Location location)
{
    g_autofree char *file = g_path_get_basename(location.file ? location.file->name : "?");
    return arena_printf(net->arena, "%s:%u", file, location.line);
}

char *exportable_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        /* XML has no way to spell these, not even as references. */
        bool is_barred = (g_unichar_iscntrl(character) && character != '\n') ||
                         character == 0xFFFE || character == 0xFFFF;
        g_string_append_unichar(clean, is_barred ? 0xFFFD : character);
    }
    return g_string_free(clean, false);
}
