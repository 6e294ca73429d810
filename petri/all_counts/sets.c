/* The calls into isl, and the ownership of what they return. */
#include "petri/all_counts/sets.h"

#include <dlfcn.h>
#include <isl/aff.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <sys/resource.h>

/* A smaller budget cannot fill the memory. */
enum { WATCHED_OPERATIONS = 1000000, MOST_KILOBYTES = 1536 << 10, WATCH_MICROSECONDS = 50000 };

/* clang-format off */
#define FUNCTIONS(X) \
    X(ctx_abort) \
    X(ctx_alloc) X(ctx_free) X(ctx_last_error) X(ctx_reset_error) X(ctx_reset_operations) \
    X(ctx_set_max_operations) X(id_alloc) X(id_free) X(local_space_from_space) X(map_apply_range) \
    X(map_copy) X(map_dim_max) X(map_dim_min) X(map_domain) X(map_equate) X(map_foreach_basic_map) \
    X(map_free) X(map_from_basic_map) X(map_from_domain_and_range) X(map_insert_dims) \
    X(map_intersect) X(map_intersect_domain) X(map_intersect_range) X(map_is_empty) \
    X(map_is_injective) X(map_order_lt) X(map_project_out) X(map_range) X(map_reverse) \
    X(map_subtract) X(map_union) X(options_set_on_error) X(pw_aff_add) X(pw_aff_coalesce) \
    X(pw_aff_copy) X(pw_aff_eq_map) X(pw_aff_eq_set) X(pw_aff_floor) X(pw_aff_free) \
    X(pw_aff_ge_map) X(pw_aff_ge_set) X(pw_aff_gt_map) X(pw_aff_gt_set) X(pw_aff_intersect_domain) \
    X(pw_aff_le_map) X(pw_aff_le_set) X(pw_aff_lt_map) X(pw_aff_lt_set) X(pw_aff_max) \
    X(pw_aff_min) X(pw_aff_mod_val) X(pw_aff_param_on_domain_id) X(pw_aff_scale_down_val) \
    X(pw_aff_scale_val) X(pw_aff_union_add) X(pw_aff_val_on_domain) X(pw_aff_var_on_domain) \
    X(set_coalesce) X(set_copy) X(set_dim_max_val) X(set_dim_min_val) X(set_empty) \
    X(set_find_dim_by_id) X(set_fix_si) X(set_free) X(set_get_stride) X(set_insert_dims) \
    X(set_intersect) X(set_involves_dims) X(set_is_empty) X(set_lower_bound_val) X(set_move_dims) \
    X(set_project_out) X(set_project_out_all_params) X(set_read_from_str) X(set_subtract) \
    X(set_union) X(set_universe) X(space_set_alloc) X(val_2exp) X(val_cmp_si) X(val_free) \
    X(val_get_num_si) X(val_int_from_si) X(val_is_int)
/* clang-format on */

struct Sets {
#define DECLARE(name) __typeof__(isl_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    FUNCTIONS(DECLARE)
#undef DECLARE
    isl_ctx *context;
    uint32_t dimension_count;
    GPtrArray *own_sets, *own_relations, *own_affines;
    GThread *watcher; /* or NULL */
    GAsyncQueue *stop;
    bool has_failed;
};

/* isl counts operations whatever their size, and a single call may take gigabytes. Only another
 * thread can end that call; all later ones then fail too. */
static void *watch_memory(void *data)
{
    Sets *isl = data;
    struct rusage usage;
    while (!g_async_queue_timeout_pop(isl->stop, WATCH_MICROSECONDS))
        if (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > MOST_KILOBYTES)
            isl->ctx_abort(isl->context);
    return NULL;
}

Sets *sets_new(uint32_t dimension_count)
{
    void *library = dlopen(SPMD_ISL_SONAME, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return NULL;
    g_autofree Sets *isl = g_new0(Sets, 1);
    bool is_whole = true;
#define LOAD(name) \
    is_whole &= (isl->name = (__typeof__(isl->name))dlsym(library, "isl_" #name)) != 0;
    FUNCTIONS(LOAD)
#undef LOAD
    if (!is_whole)
        return NULL;
    isl->context = isl->ctx_alloc();
    isl->options_set_on_error(isl->context, ISL_ON_ERROR_CONTINUE);
    isl->dimension_count = dimension_count;
    isl->own_sets = g_ptr_array_new();
    isl->own_relations = g_ptr_array_new();
    isl->own_affines = g_ptr_array_new();
    return g_steal_pointer(&isl);
}

void sets_free(Sets *isl)
{
    if (!isl)
        return;
    if (isl->watcher) {
        g_async_queue_push(isl->stop, isl);
        g_thread_join(isl->watcher);
        g_async_queue_unref(isl->stop);
    }
    for (guint i = 0; i < isl->own_sets->len; i++)
        isl->set_free(isl->own_sets->pdata[i]);
    for (guint i = 0; i < isl->own_relations->len; i++)
        isl->map_free(isl->own_relations->pdata[i]);
    for (guint i = 0; i < isl->own_affines->len; i++)
        isl->pw_aff_free(isl->own_affines->pdata[i]);
    g_ptr_array_unref(isl->own_sets);
    g_ptr_array_unref(isl->own_relations);
    g_ptr_array_unref(isl->own_affines);
    isl->ctx_free(isl->context);
    g_free(isl);
}

void sets_allow(Sets *isl, uint64_t operations)
{
    isl->ctx_reset_operations(isl->context);
    isl->ctx_reset_error(isl->context);
    isl->ctx_set_max_operations(isl->context, operations);
    isl->has_failed = false;
    if (operations >= WATCHED_OPERATIONS && !isl->watcher) {
        isl->stop = g_async_queue_new();
        isl->watcher = g_thread_new("memory", watch_memory, isl);
    }
}

bool sets_are_spent(const Sets *isl)
{
    return isl->has_failed || isl->ctx_last_error(isl->context) != isl_error_none;
}

static void *own(GPtrArray *owner, void *object)
{
    if (object)
        g_ptr_array_add(owner, object);
    return object;
}

static bool holds(Sets *isl, isl_bool answer)
{
    isl->has_failed |= answer == isl_bool_error;
    return answer != isl_bool_false;
}

/* A reference for isl to consume, and a result that the pool takes over. */
#define S(set) isl->set_copy(set)
#define R(relation) isl->map_copy(relation)
#define A(affine) isl->pw_aff_copy(affine)
#define SET(result) own(isl->own_sets, result)
#define RELATION(result) own(isl->own_relations, result)
#define AFFINE(result) own(isl->own_affines, result)
#define NUMBER(number) isl->val_int_from_si(isl->context, number)
#define SPACE isl->space_set_alloc(isl->context, 0, isl->dimension_count)

static isl_id *parameter_id(Sets *isl, uint32_t parameter)
{
    char name[16];
    g_snprintf(name, sizeof name, "p%u", parameter);
    return isl->id_alloc(isl->context, name, NULL);
}

static int parameter_position(Sets *isl, Set set, uint32_t parameter)
{
    isl_id *id = parameter_id(isl, parameter);
    int position = set && id ? isl->set_find_dim_by_id(set, isl_dim_param, id) : -1;
    isl->id_free(id);
    return position;
}

static int64_t take_number(Sets *isl, isl_val *value, int64_t otherwise)
{
    bool is_small =
        value && isl->val_is_int(value) == isl_bool_true && isl->val_cmp_si(value, INT64_MAX) < 0;
    int64_t number = is_small ? isl->val_get_num_si(value) : otherwise;
    isl->has_failed |= !value;
    isl->val_free(value);
    return number;
}

Set set_everything(Sets *isl)
{
    return SET(isl->set_universe(SPACE));
}

Set set_nothing(Sets *isl)
{
    return SET(isl->set_empty(SPACE));
}

Set set_and(Sets *isl, Set a, Set b)
{
    return SET(isl->set_intersect(S(a), S(b)));
}

Set set_or(Sets *isl, Set a, Set b)
{
    return SET(isl->set_coalesce(isl->set_union(S(a), S(b))));
}

Set set_minus(Sets *isl, Set a, Set b)
{
    return SET(isl->set_coalesce(isl->set_subtract(S(a), S(b))));
}

Set set_fix(Sets *isl, Set set, uint32_t dimension, int value)
{
    return SET(isl->set_fix_si(S(set), isl_dim_set, dimension, value));
}

Set set_free_dimensions(Sets *isl, Set set, uint32_t first, uint32_t count)
{
    return SET(isl->set_insert_dims(isl->set_project_out(S(set), isl_dim_set, first, count),
                                    isl_dim_set, first, count));
}

Set set_shadow(Sets *isl, Set set)
{
    return SET(isl->set_coalesce(S(set_free_dimensions(isl, set, 0, isl->dimension_count))));
}

Set set_forget_parameter(Sets *isl, Set set, uint32_t parameter)
{
    int position = parameter_position(isl, set, parameter);
    return position < 0 ? set : SET(isl->set_project_out(S(set), isl_dim_param, position, 1));
}

bool set_uses_parameter(Sets *isl, Set set, uint32_t parameter)
{
    int position = parameter_position(isl, set, parameter);
    return position >= 0 && holds(isl, isl->set_involves_dims(set, isl_dim_param, position, 1));
}

bool set_is_empty(Sets *isl, Set set)
{
    return holds(isl, isl->set_is_empty(set));
}

int64_t set_stride(Sets *isl, Set set, uint32_t dimension)
{
    int64_t stride = take_number(isl, set ? isl->set_get_stride(set, (int)dimension) : NULL, 1);
    return MAX(stride, 1);
}

Set set_where(Sets *isl, Affine a, Order order, Affine b)
{
    __typeof__(isl->pw_aff_eq_set)
        const by_order[] = {isl->pw_aff_lt_set, isl->pw_aff_le_set, isl->pw_aff_eq_set,
                            isl->pw_aff_ge_set, isl->pw_aff_gt_set};
    return SET(by_order[order](A(a), A(b)));
}

Set set_counts(Sets *isl, Set set)
{
    set =
        set_and(isl, set,
                set_where(isl, affine_parameter(isl, 0), ORDER_AT_LEAST, affine_constant(isl, 2)));
    int position = parameter_position(isl, set, 0);
    if (position < 0)
        return NULL;
    isl_set *counts = isl->set_project_out(S(set), isl_dim_set, 0, isl->dimension_count);
    counts = isl->set_move_dims(counts, isl_dim_set, 0, isl_dim_param, position, 1);
    return SET(isl->set_coalesce(isl->set_project_out_all_params(counts)));
}

Set counts_parse(Sets *isl, const char *condition_on_p)
{
    g_autofree char *text = g_strdup_printf("{ [P] : %s }", condition_on_p);
    return sets_are_spent(isl) ? NULL : SET(isl->set_read_from_str(isl->context, text));
}

Set counts_from(Sets *isl, int64_t least)
{
    return SET(
        isl->set_lower_bound_val(S(counts_parse(isl, "true")), isl_dim_set, 0, NUMBER(least)));
}

int64_t counts_least(Sets *isl, Set counts, int64_t from)
{
    counts = SET(isl->set_lower_bound_val(S(counts), isl_dim_set, 0, NUMBER(from)));
    return set_is_empty(isl, counts)
               ? 0
               : take_number(isl, isl->set_dim_min_val(S(counts), 0), INT64_MAX);
}

int64_t counts_most(Sets *isl, Set counts)
{
    return set_is_empty(isl, counts)
               ? 0
               : take_number(isl, isl->set_dim_max_val(S(counts), 0), INT64_MAX);
}

Affine affine_constant(Sets *isl, int64_t number)
{
    return AFFINE(isl->pw_aff_val_on_domain(isl->set_universe(SPACE), NUMBER(number)));
}

Affine affine_dimension(Sets *isl, uint32_t dimension)
{
    return AFFINE(
        isl->pw_aff_var_on_domain(isl->local_space_from_space(SPACE), isl_dim_set, dimension));
}

Affine affine_parameter(Sets *isl, uint32_t parameter)
{
    return AFFINE(
        isl->pw_aff_param_on_domain_id(isl->set_universe(SPACE), parameter_id(isl, parameter)));
}

Affine affine_add(Sets *isl, Affine a, Affine b)
{
    return AFFINE(isl->pw_aff_add(A(a), A(b)));
}

Affine affine_subtract(Sets *isl, Affine a, Affine b)
{
    return affine_add(isl, a, affine_scale(isl, b, -1));
}

Affine affine_scale(Sets *isl, Affine a, int64_t factor)
{
    return factor == 1 ? a : AFFINE(isl->pw_aff_scale_val(A(a), NUMBER(factor)));
}

Affine affine_floor(Sets *isl, Affine a, int64_t divisor)
{
    return AFFINE(isl->pw_aff_floor(isl->pw_aff_scale_down_val(A(a), NUMBER(divisor))));
}

Affine affine_modulo(Sets *isl, Affine a, int64_t divisor)
{
    return AFFINE(isl->pw_aff_mod_val(A(a), NUMBER(divisor)));
}

Affine affine_wrap(Sets *isl, Affine a, unsigned bits)
{
    Affine minus_half = affine_constant(isl, INT64_MIN >> (64 - bits));
    Affine raised = affine_subtract(isl, a, minus_half);
    return affine_add(isl, AFFINE(isl->pw_aff_mod_val(A(raised), isl->val_2exp(NUMBER(bits)))),
                      minus_half);
}

Affine affine_minimum(Sets *isl, Affine a, Affine b)
{
    return AFFINE(isl->pw_aff_min(A(a), A(b)));
}

Affine affine_maximum(Sets *isl, Affine a, Affine b)
{
    return AFFINE(isl->pw_aff_max(A(a), A(b)));
}

Affine affine_on(Sets *isl, Affine a, Set domain)
{
    return AFFINE(isl->pw_aff_intersect_domain(A(a), S(domain)));
}

Affine affine_join(Sets *isl, Affine a, Affine b)
{
    return AFFINE(isl->pw_aff_union_add(A(a), A(b)));
}

Relation relation_between(Sets *isl, Set from, Set to)
{
    return RELATION(isl->map_from_domain_and_range(S(from), S(to)));
}

Relation relation_where(Sets *isl, Affine from, Order order, Affine to)
{
    __typeof__(isl->pw_aff_eq_map)
        const by_order[] = {isl->pw_aff_lt_map, isl->pw_aff_le_map, isl->pw_aff_eq_map,
                            isl->pw_aff_ge_map, isl->pw_aff_gt_map};
    return RELATION(by_order[order](A(from), A(to)));
}

Relation relation_equate(Sets *isl, Relation relation, uint32_t from, uint32_t to, uint32_t count)
{
    isl_map *result = R(relation);
    for (uint32_t i = 0; i < count; i++)
        result = isl->map_equate(result, isl_dim_in, (int)(from + i), isl_dim_out, (int)(to + i));
    return RELATION(result);
}

Relation relation_ascending(Sets *isl, Relation relation, uint32_t dimension)
{
    return RELATION(
        isl->map_order_lt(R(relation), isl_dim_in, (int)dimension, isl_dim_out, (int)dimension));
}

Relation relation_and(Sets *isl, Relation a, Relation b)
{
    return RELATION(isl->map_intersect(R(a), R(b)));
}

Relation relation_or(Sets *isl, Relation a, Relation b)
{
    return RELATION(isl->map_union(R(a), R(b)));
}

Relation relation_minus(Sets *isl, Relation a, Relation b)
{
    return RELATION(isl->map_subtract(R(a), R(b)));
}

Relation relation_then(Sets *isl, Relation first, Relation second)
{
    return RELATION(isl->map_apply_range(R(first), R(second)));
}

Relation relation_reverse(Sets *isl, Relation relation)
{
    return RELATION(isl->map_reverse(R(relation)));
}

Relation relation_from(Sets *isl, Relation relation, Set domain)
{
    return RELATION(isl->map_intersect_domain(R(relation), S(domain)));
}

Relation relation_to(Sets *isl, Relation relation, Set range)
{
    return RELATION(isl->map_intersect_range(R(relation), S(range)));
}

Relation relation_free_range(Sets *isl, Relation relation, uint32_t first, uint32_t count)
{
    return RELATION(isl->map_insert_dims(
        isl->map_project_out(R(relation), isl_dim_out, first, count), isl_dim_out, first, count));
}

Set relation_domain(Sets *isl, Relation relation)
{
    return SET(isl->map_domain(R(relation)));
}

Set relation_range(Sets *isl, Relation relation)
{
    return SET(isl->map_range(R(relation)));
}

Affine relation_least(Sets *isl, Relation relation, uint32_t dimension)
{
    return AFFINE(isl->pw_aff_coalesce(isl->map_dim_min(R(relation), (int)dimension)));
}

Affine relation_most(Sets *isl, Relation relation, uint32_t dimension)
{
    return AFFINE(isl->pw_aff_coalesce(isl->map_dim_max(R(relation), (int)dimension)));
}

bool relation_is_empty(Sets *isl, Relation relation)
{
    return holds(isl, isl->map_is_empty(relation));
}

bool relation_is_injective(Sets *isl, Relation relation)
{
    return holds(isl, relation ? isl->map_is_injective(relation) : isl_bool_error);
}

typedef struct {
    Sets *isl;
    GPtrArray *parts;
} Splitting;

static isl_stat add_part(isl_basic_map *part, void *data)
{
    const Splitting *splitting = data;
    Sets *isl = splitting->isl;
    g_ptr_array_add(splitting->parts, RELATION(isl->map_from_basic_map(part)));
    return isl_stat_ok;
}

void relation_split(Sets *isl, Relation relation, GPtrArray *parts)
{
    Splitting splitting = {isl, parts};
    isl->has_failed |= isl->map_foreach_basic_map(relation, add_part, &splitting) != isl_stat_ok;
}
