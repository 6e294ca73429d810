/* Places are round and transitions square. Dot has every node and arc once, with its label. A
 * drawing abbreviates: steps that say nothing are small, and a place that arcs from all over the
 * net would pull out of shape is repeated, dashed, beside each transition that uses it. */
#include "petri/export/picture.h"

#include <graphviz/gvc.h>
#include <math.h>
#include <string.h>

enum {
    LINE_WIDTH = 44,
    CAPTION_WIDTH = 90,
    MAX_JOINED_NODES = 120, /* of more, shared places are repeated */
    MAX_CLUSTER_NODES = 2500,
    MAX_DRAWN_NODES = 3000,
    MAX_UNFOLDED_NODES = 600,
    MAX_STRAIGHTENED_NODES = 600,
    MAX_LISTED_FUNCTIONS = 12,
    USUAL_DPI = 96,
    MAX_PIXELS = 100000000,
    MAX_SIDE_PIXELS = 32000, /* Cairo's limit */
};

#define MARKED_COLOUR "#b00020"

typedef struct {
    const NetDescription *net;
    const char *function;
    bool is_drawn, repeats_shared;
    Agraph_t *graph;
    GHashTable *nodes; /* NetNode -> Agnode_t */
} Picture;

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, "");
}

/* Graphviz reads escapes and entities in a label, so the user's own must be escaped in turn. */
static char *escape_label(const char *text)
{
    g_autofree char *clean = exportable_text(text);
    GString *label = g_string_new(clean);
    g_string_replace(label, "\\", "\\\\", 0);
    g_string_replace(label, "&", "&amp;", 0);
    g_string_replace(label, "\n", "\\n", 0);
    return g_string_free(label, false);
}

static void set_label(void *object, const char *text)
{
    g_autofree char *label = escape_label(text);
    set(object, "label", label);
}

/* Adds a line, broken at spaces. */
static void append_wrapped(GString *out, const char *text, size_t width)
{
    if (!text)
        return;
    g_string_append(out, out->len > 0 ? "\n" : "");
    for (size_t column = 0; *text; text++) {
        bool breaks = *text == '\n' || (*text == ' ' && column + strcspn(text + 1, " \n") >= width);
        g_string_append_c(out, breaks ? '\n' : *text);
        column = breaks ? 0 : column + 1;
    }
}

static bool is_shown(const Picture *picture, const NetNode *node)
{
    return !picture->function ||
           (node->cluster && strcmp(node->cluster->name, picture->function) == 0);
}

static void label_node(const Picture *picture, Agnode_t *shape, const NetNode *node, bool is_repeat)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (picture->is_drawn && node->source && picture->net->signature) {
        /* The source says which call it is, so the label's last line is enough. */
        append_wrapped(text, node->source, LINE_WIDTH);
        append_wrapped(text, strrchr(node->label, '\n') + 1, LINE_WIDTH);
    } else {
        append_wrapped(text, node->label, picture->is_drawn ? LINE_WIDTH : SIZE_MAX);
        append_wrapped(text, node->source, LINE_WIDTH);
    }
    append_wrapped(text, node->initial_tokens > 0 ? "●" : NULL, LINE_WIDTH);
    append_wrapped(text, is_repeat ? NULL : node->highlight, SIZE_MAX);
    set_label(shape, text->str);
}

static void shrink(Agnode_t *shape, const NetNode *node)
{
    bool is_place = node_is_place(node);
    set(shape, "label", "");
    set(shape, "shape", is_place ? "circle" : "box");
    set(shape, "style", "filled");
    set(shape, "fillcolor", is_place ? "white" : "gray40");
    set(shape, "width", is_place ? "0.12" : "0.3");
    set(shape, "height", is_place ? "0.12" : "0.05");
    set(shape, "fixedsize", "true");
}

static void style_node(const Picture *picture, Agnode_t *shape, const NetNode *node, bool is_repeat)
{
    static const char *const fills[] = {
        [NODE_CONTROL] = "white",    [NODE_PASSAGE] = "white",    [NODE_RESOURCE] = "#d6e9f8",
        [NODE_OBLIGATION] = "wheat", [NODE_LOCAL_STEP] = "white", [NODE_GUARDED_STEP] = "#fffbe0",
        [NODE_FIRING] = "gray88"};
    bool is_marked = node->highlight && !is_repeat;
    if (picture->is_drawn && !is_marked &&
        (node->kind == NODE_PASSAGE || node->kind == NODE_LOCAL_STEP)) {
        shrink(shape, node);
        return;
    }
    label_node(picture, shape, node, is_repeat);
    /* An ellipse around several lines would be mostly empty. */
    bool is_rounded = node_is_place(node) && picture->is_drawn;
    set(shape, "shape", node_is_place(node) && !is_rounded ? "ellipse" : "box");
    set(shape, "style",
        is_repeat    ? "filled,rounded,dashed"
        : is_rounded ? "filled,rounded"
                     : "filled");
    set(shape, "fillcolor", is_marked ? "#ffe3e3" : fills[node->kind]);
    if (is_repeat)
        set(shape, "fontsize", "8");
    if (!is_marked)
        return;
    set(shape, "color", MARKED_COLOUR);
    set(shape, "penwidth", "2.5");
    set(shape, "peripheries", "2");
    set(shape, "fontname", "Helvetica-Bold");
}

static Agraph_t *cluster_graph(const Picture *picture, const Cluster *cluster)
{
    if (!cluster)
        return picture->graph;
    Agraph_t *graph = agsubg(picture->graph, (char *)cluster->id, false);
    if (!graph) {
        graph = agsubg(picture->graph, (char *)cluster->id, true);
        set_label(graph, cluster->name);
        set(graph, "fontsize", "16");
        set(graph, "color", "gray55");
    }
    return graph;
}

static Agnode_t *shape_of(Picture *picture, const NetNode *node)
{
    Agnode_t *shape = g_hash_table_lookup(picture->nodes, node);
    if (!shape) {
        shape = agnode(cluster_graph(picture, is_shown(picture, node) ? node->cluster : NULL),
                       (char *)node->id, true);
        style_node(picture, shape, node, false);
        g_hash_table_insert(picture->nodes, (NetNode *)node, shape);
    }
    return shape;
}

static bool is_repeated(const Picture *picture, const NetArc *arc)
{
    if (!picture->is_drawn || !picture->net->signature || !arc_transition(arc)->cluster)
        return false;
    return arc->kind == ARC_OBLIGATION || (arc->kind != ARC_CONTROL && picture->repeats_shared);
}

/* One repeat serves both arcs between a place and a transition; or all the ways on from one call,
 * whose arcs have one label. */
static Agnode_t *repeat_place(Picture *picture, const NetArc *arc)
{
    const NetNode *place = arc_place(arc), *transition = arc_transition(arc);
    g_autofree char *id = g_strdup_printf("%s in %s at %s", place->id, transition->cluster->id,
                                          arc->kind == ARC_CALL ? arc->label : transition->id);
    Agnode_t *shape = agnode(cluster_graph(picture, transition->cluster), id, true);
    style_node(picture, shape, place, true);
    return shape;
}

static void add_to_label(Agnode_t *shape, const char *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_wrapped(text, lines, LINE_WIDTH);
    g_autofree char *escaped = escape_label(text->str);
    g_autofree char *label = g_strconcat(agget(shape, "label"), "\\n", escaped, NULL);
    set(shape, "label", label);
}

/* A call has an arc for each rule that may apply, so one repeat lists all the obligation places
 * that it takes from, and one all that it gives to. Returns NULL if that is there already. */
static Agnode_t *repeat_obligation(Picture *picture, const NetArc *arc)
{
    NetNode place = *arc_place(arc);
    const NetNode *transition = arc_transition(arc);
    g_autofree char *label = g_strdelimit(g_strdup(place.label), "\n", ' ');
    g_autofree char *id =
        g_strdup_printf("%s_%s", transition->id, arc->to == transition ? "takes" : "gives");
    Agraph_t *cluster = cluster_graph(picture, transition->cluster);
    Agnode_t *shape = agnode(cluster, id, false);
    if (shape) {
        add_to_label(shape, label);
        return NULL;
    }
    place.label = label;
    shape = agnode(cluster, id, true);
    style_node(picture, shape, &place, true);
    return shape;
}

/* A token's fields are easier to find in the transition than along a long arc. The first is the
 * rank, which goes without saying. */
static void add_token_to_label(Agnode_t *box, const char *token)
{
    g_autoptr(GString) fields = g_string_new(strchr(token, '\n') + 1);
    g_string_replace(fields, "\n", ", ", 0);
    add_to_label(box, fields->str);
}

static void add_edge(Picture *picture, const NetArc *arc)
{
    const NetNode *place = arc_place(arc);
    bool is_output = arc->to == place, repeats = is_repeated(picture, arc);
    Agnode_t *box = shape_of(picture, arc_transition(arc));
    Agnode_t *ring = !repeats                      ? shape_of(picture, place)
                     : arc->kind == ARC_OBLIGATION ? repeat_obligation(picture, arc)
                                                   : repeat_place(picture, arc);
    if (!ring)
        return;
    Agedge_t *edge =
        agedge(picture->graph, is_output ? box : ring, is_output ? ring : box, NULL, true);
    if (arc->label && !picture->is_drawn)
        set_label(edge, arc->label);
    else if (arc->label && arc->kind == ARC_RESOURCE)
        add_token_to_label(box, arc->label);
    if (arc->kind == ARC_CONTROL)
        set(edge, "weight", "8");
    else if (arc->kind == ARC_CALL)
        set(edge, "style", "dashed");
    else
        set(edge, "color", arc->kind == ARC_RESOURCE ? "steelblue" : "peru");
    /* Each use of a shared place would otherwise have to come after all the others. */
    if (!is_output && !repeats && arc->kind >= ARC_RESOURCE && picture->net->signature &&
        arc_transition(arc)->cluster)
        set(edge, "constraint", "false");
}

/* The way back from a callee that is not drawn beside its caller, so that the caller reads on. */
static void bridge_calls(Picture *picture)
{
    const NetArc *call = NULL;
    for (guint i = 0; i < picture->net->arcs->len; i++) {
        const NetArc *arc = picture->net->arcs->pdata[i];
        if (arc->kind != ARC_CALL || !is_shown(picture, arc_transition(arc)))
            continue;
        if (node_is_place(arc->to)) {
            call = arc;
        } else if (call) {
            Agedge_t *edge = agedge(picture->graph, repeat_place(picture, call),
                                    repeat_place(picture, arc), "bridge", true);
            set(edge, "style", "dotted");
            set(edge, "weight", "8");
        }
    }
}

static void set_defaults(Picture *picture)
{
    static const struct {
        int kind;
        char *name, *value;
    } defaults[] = {
        {AGRAPH, "fontname", "Helvetica"}, {AGRAPH, "labelloc", "t"},
        {AGRAPH, "labeljust", "l"},        {AGRAPH, "ranksep", "0.2"},
        {AGRAPH, "nodesep", "0.22"},       {AGRAPH, "linelength", "0"},
        {AGNODE, "fontname", "Helvetica"}, {AGNODE, "fontsize", "10"},
        {AGNODE, "height", "0.2"},         {AGNODE, "width", "0.3"},
        {AGNODE, "margin", "0.08,0.04"},   {AGEDGE, "fontname", "Helvetica"},
        {AGEDGE, "fontsize", "9"},         {AGEDGE, "arrowsize", "0.6"},
        {AGEDGE, "fontcolor", "#1f4e79"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        agattr(picture->graph, defaults[i].kind, defaults[i].name, defaults[i].value);
    g_autoptr(GString) caption = g_string_new(NULL);
    append_wrapped(caption, picture->net->caption, CAPTION_WIDTH);
    set_label(picture->graph, caption->str);
    /* The limit ends a long search for straighter arcs. With `packmode`, which would be quicker
     * still, Graphviz 2.42 reads the clusters after it has freed them. */
    if (picture->is_drawn)
        set(picture->graph, "nslimit",
            picture->net->nodes->len > MAX_STRAIGHTENED_NODES && !picture->function ? "0.2" : "4");
}

static void build_graph(Picture *picture)
{
    const NetDescription *net = picture->net;
    picture->graph = agopen("net", Agdirected, NULL);
    set_defaults(picture);
    for (guint i = 0; i < net->nodes->len; i++) {
        const NetNode *node = net->nodes->pdata[i];
        bool is_only_repeated = picture->is_drawn && !node->cluster && node_is_place(node);
        if (node->highlight || (is_shown(picture, node) && !is_only_repeated))
            shape_of(picture, node);
    }
    for (guint i = 0; i < net->arcs->len; i++)
        if (is_shown(picture, arc_transition(net->arcs->pdata[i])))
            add_edge(picture, net->arcs->pdata[i]);
    if (picture->repeats_shared)
        bridge_calls(picture);
}

typedef struct {
    const char *name;
    guint nodes;
} Tally;

static int compare_tallies(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    return a->nodes != b->nodes ? (a->nodes < b->nodes) - (a->nodes > b->nodes)
                                : strcmp(a->name, b->name);
}

/* The clusters, largest first. */
static GArray *tally_clusters(const NetDescription *net)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < net->nodes->len; i++) {
        void *cluster = (void *)((const NetNode *)net->nodes->pdata[i])->cluster;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, cluster));
        g_hash_table_insert(counts, cluster, GUINT_TO_POINTER(count + 1));
    }
    GArray *tallies = g_array_new(false, false, sizeof(Tally));
    for (guint i = 0; i < net->clusters->len; i++) {
        const Cluster *cluster = net->clusters->pdata[i];
        Tally tally = {cluster->name, GPOINTER_TO_UINT(g_hash_table_lookup(counts, cluster))};
        g_array_append_val(tallies, tally);
    }
    g_array_sort(tallies, compare_tallies);
    return tallies;
}

static char *list_functions(const GArray *tallies)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(tallies->len, MAX_LISTED_FUNCTIONS); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               g_array_index(tallies, Tally, i).name);
    if (tallies->len > MAX_LISTED_FUNCTIONS)
        g_string_append_printf(text, " and %u more", tallies->len - MAX_LISTED_FUNCTIONS);
    return g_string_free(text, false);
}

/* Refuses at once what Graphviz would take minutes to lay out. */
static bool plan(Picture *picture, GError **error)
{
    const NetDescription *net = picture->net;
    g_autoptr(GArray) tallies = tally_clusters(net);
    g_autofree char *functions = list_functions(tallies);
    guint shown = 0;
    Tally largest = {0};
    for (guint i = tallies->len; i-- > 0;) {
        Tally tally = g_array_index(tallies, Tally, i);
        if (!picture->function || strcmp(tally.name, picture->function) == 0) {
            shown += tally.nodes;
            largest = tally;
        }
    }
    picture->repeats_shared =
        picture->is_drawn && net->signature && (shown > MAX_JOINED_NODES || picture->function);
    if (picture->function && shown == 0)
        g_set_error(error, EXPORT_ERROR, 0, "the net has no function '%s'; it has %s",
                    picture->function, functions);
    else if (picture->is_drawn && !net->signature && net->nodes->len > MAX_UNFOLDED_NODES)
        g_set_error(error, EXPORT_ERROR, 0,
                    "the unfolded net has %u nodes, and at most %d are drawn; write .pnml or .dot, "
                    "or try fewer processes",
                    net->nodes->len, MAX_UNFOLDED_NODES);
    else if (picture->is_drawn && picture->function && largest.nodes > MAX_CLUSTER_NODES)
        g_set_error(
            error, EXPORT_ERROR, 0,
            "%s has %u nodes, and at most %d of one function are drawn; write .dot or .pnml",
            largest.name, largest.nodes, MAX_CLUSTER_NODES);
    else if (picture->is_drawn && (shown > MAX_DRAWN_NODES || largest.nodes > MAX_CLUSTER_NODES))
        g_set_error(error, EXPORT_ERROR, 0,
                    "the net has %u nodes, too many to lay out; choose one function with "
                    "--function=NAME, of %s",
                    shown, functions);
    else
        return true;
    return false;
}

static void fit_bitmap(Agraph_t *graph)
{
    boxf box = GD_bb(graph);
    double width = (box.UR.x - box.LL.x) / POINTS_PER_INCH + 1,
           height = (box.UR.y - box.LL.y) / POINTS_PER_INCH + 1;
    GD_drawing(graph)->dpi = MIN(MIN(USUAL_DPI, MAX_SIDE_PIXELS / MAX(width, height)),
                                 sqrt(MAX_PIXELS / (width * height)));
}

static bool render(Agraph_t *graph, GVC_t *context, const char *format, FILE *out)
{
    if (gvLayout(context, graph, "dot") != 0)
        return false;
    if (strcmp(format, "png") == 0)
        fit_bitmap(graph);
    bool is_rendered = gvRender(context, graph, format, out) == 0;
    gvFreeLayout(context, graph);
    return is_rendered;
}

GBytes *net_to_picture(const NetDescription *net, const char *format, const char *function,
                       GError **error)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    Picture picture = {net, function, strcmp(format, "dot") != 0, .nodes = nodes};
    if (!plan(&picture, error))
        return NULL;
    /* Graphviz's own messages are kept for the error, instead of being printed. */
    agseterr(AGMAX);
    GVC_t *context = picture.is_drawn ? gvContext() : NULL;
    build_graph(&picture);
    char *data = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&data, &size);
    bool is_written =
        context ? render(picture.graph, context, format, out) : agwrite(picture.graph, out) == 0;
    is_written &= fclose(out) == 0;
    agclose(picture.graph);
    if (context)
        gvFreeContext(context);
    if (is_written)
        return g_bytes_new_take(data, size);
    g_free(data);
    g_autofree char *cause = aglasterr();
    g_set_error(error, EXPORT_ERROR, 0, "Graphviz cannot draw the net as %s: %s", format,
                cause ? g_strstrip(cause) : "it gives no reason");
    return NULL;
}
