/* buffer-type, buffer-overflow and buffer-overlap: whether a buffer fits its call. */
#include "checks/observers.h"

#include <inttypes.h>

typedef struct {
    Explorer *explorer;
    const Event *event;
    Machine *machine;
    Process *process;
    CallFacts facts;
    const Data *data;
    Region region;
    uint32_t runs;
    Finding *finding;
} Check;

/* A datatype's pattern repeats, so a fault shows in its first runs. */
enum { TYPED_RUNS = 64 };

static const Object *object_at(const Check *check, uint64_t address)
{
    return machine_object(check->machine, check->process, address);
}

static const CType *declared_leaf(const Check *check, uint64_t address, uint64_t *rest)
{
    const Object *object = object_at(check, address);
    uint64_t offset = address_offset(address);
    return object && object->type && offset < object->size ? ctype_leaf(object->type, offset, rest)
                                                           : NULL;
}

/* The argument's own type speaks first: it is what the programmer had in mind. `*rest` is how far
 * into the value the offset lies. */
static const CType *type_at(const Check *check, int64_t offset, uint64_t *rest)
{
    const CType *pointee = check->facts.site->arguments[check->data->parameter].pointee;
    const Datatype *type = check->region.type;
    const CType *declared = value_is_known(check->region.buffer)
                                ? declared_leaf(check, check->region.buffer.bits + offset, rest)
                                : NULL;
    if (!pointee || pointee->size <= 1 || offset < 0)
        return declared;
    /* A derived type may start at one member and reach the others. */
    bool is_covered = pointee->kind == CTYPE_RECORD ? (uint64_t)offset < pointee->size
                                                    : offset == 0 || type->signature_length == 1;
    return is_covered && (!declared || (type->basic && type->signature_length == 1))
               ? ctype_leaf(pointee, offset, rest)
               : declared;
}

static Finding *straddle(const Check *check, int64_t offset, const BasicType *type,
                         const CType *leaf)
{
    Arena *arena = check->facts.arena;
    Finding *finding = finding_new(
        arena, GROUP_BUFFER_TYPE, check->facts.location,
        "the datatype of %s puts %s at byte %" PRId64 " of %s, %s%s", check->facts.row->name,
        type->name, offset, argument_name(&check->facts, check->data->parameter),
        leaf ? "in the middle of a value of type " : "where it has only padding",
        leaf ? leaf->name : "");
    finding_note(arena, finding, check->facts.location,
                 "take the displacements from offsetof or MPI_Get_address");
    return finding;
}

static bool check_run_type(void *data, int64_t offset, int64_t bytes, const BasicType *type)
{
    Check *check = data;
    const CType *pointee = check->facts.site->arguments[check->data->parameter].pointee;
    bool is_counted = region_count(check->region) >= 0, is_derived = !check->region.type->basic;
    /* A run through a struct must fit its later members too. */
    bool is_in_record = pointee && pointee->kind == CTYPE_RECORD && is_counted && type->size > 1;
    int64_t end = is_in_record ? MIN(bytes, (int64_t)pointee->size - offset) : 0;
    for (int64_t at = 0; (at == 0 || at < end) && !check->finding && check->runs++ < TYPED_RUNS;
         at += type->size) {
        uint64_t rest = 0;
        const CType *leaf = type_at(check, offset + at, &rest);
        check->finding = rule_buffer_type(&check->facts, check->data->parameter, leaf, type,
                                          is_counted ? bytes : -1);
        bool is_inside =
            leaf && leaf->kind != CTYPE_UNKNOWN && leaf->kind != CTYPE_COMPLEX && rest != 0;
        /* What looks like padding may be a bit-field, but not at an odd offset. */
        bool is_astray = !leaf && pointee && pointee->kind == CTYPE_RECORD && offset + at >= 0 &&
                         (uint64_t)(offset + at) < pointee->size && type->kind != CTYPE_UNKNOWN &&
                         (offset + at) % MIN(MAX(type->size, 1), 4) != 0;
        if (!check->finding && is_derived && type->size > 1 && (is_inside || is_astray))
            check->finding = straddle(check, offset + at, type, leaf);
    }
    return !check->finding && check->runs < TYPED_RUNS;
}

static void check_type(Check *check)
{
    int64_t count = region_count(check->region);
    if (count == 0 || explorer_has_finding(check->explorer, check->event->call->location))
        return;
    const Datatype *type = check->region.type;
    check->runs = 0;
    check->finding = NULL;
    datatype_each_run(type, count > 0 && type->is_dense && type->signature_length == 1 ? count : 1,
                      true, check_run_type, check);
    if (check->finding) {
        witness_argument(check->explorer, check->event, check->finding);
        explorer_report(check->explorer, check->finding, 0);
    }
}

static const char *object_name(const Check *check, const Object *object)
{
    return object->name ? arena_printf(check->facts.arena, "'%s'", object->name) : NULL;
}

static Finding *overflow(const Check *check, uint64_t address, int64_t first, int64_t end,
                         int64_t element_bytes)
{
    const Object *object = object_at(check, address);
    int64_t offset = address_offset(address);
    if (!object || !object->is_sized ||
        (offset + first >= 0 && (uint64_t)(offset + end) <= object->size))
        return NULL;
    Finding *finding =
        rule_buffer_extent(&check->facts, check->data->parameter, object_name(check, object),
                           object->size, offset + first, offset + end, element_bytes);
    if (finding && object->origin)
        NOTE(check->explorer, finding, object->origin, "its %zu bytes are %s here",
             (size_t)object->size, object->kind == OBJECT_HEAP ? "allocated" : "declared");
    return finding;
}

static Finding *dead_buffer(const Check *check, const CallFacts *facts, const Data *data)
{
    return finding_new(facts->arena, GROUP_INVALID_ARGUMENT, check->facts.location,
                       "the buffer %s of %s has been freed, or has gone out of scope",
                       argument_name(facts, data->parameter), facts->row->name);
}

static bool is_dynamic(const Check *check, uint64_t address)
{
    return is_address(address) &&
           memory_is_dynamic(&check->process->memory, address_object(address));
}

static bool check_run_extent(void *data, int64_t offset, int64_t bytes,
                             const BasicType *type G_GNUC_UNUSED)
{
    Check *check = data;
    uint64_t buffer = check->region.buffer.bits;
    check->finding = is_dynamic(check, buffer + offset) && !object_at(check, buffer + offset)
                         ? dead_buffer(check, &check->facts, check->data)
                         : overflow(check, buffer + offset, 0, bytes, 0);
    if (is_address(buffer) && is_address(offset)) {
        check->finding = finding_new(
            check->facts.arena, GROUP_BUFFER_OVERFLOW, check->facts.location,
            "the datatype of %s has an address as a displacement, but the buffer is not MPI_BOTTOM",
            check->facts.row->name);
        finding_note(
            check->facts.arena, check->finding, check->facts.location,
            "subtract the address of the buffer from each displacement, with MPI_Aint_diff");
    }
    return !check->finding;
}

/* The inputs, if any, for which a region that is not empty would fit. */
static Value fits_for_inputs(const Check *check, int64_t first, int64_t end)
{
    Machine *machine = check->machine;
    Region region = check->region;
    const Object *object = object_at(check, region.buffer.bits);
    int64_t extent = datatype_extent(region.type);
    if (!object || !value_is_known(object->stated_size))
        return concrete(0);
    Value offset = value_binary(machine, OP_SUB, INT64, region.buffer,
                                concrete(address_of(address_object(region.buffer.bits), 0)));
    Value length =
        value_binary(machine, OP_ADD, INT64,
                     value_binary(machine, OP_MUL, INT64, region.count, concrete(extent)),
                     concrete(end - region_count(region) * extent));
    Value conditions[] = {
        value_compare(machine, COMPARE_GREATER | COMPARE_SIGNED, INT64, region.count, concrete(0)),
        value_compare(machine, COMPARE_GREATER | COMPARE_EQUAL | COMPARE_SIGNED, INT64, offset,
                      concrete(-first)),
        value_compare(machine, COMPARE_LESS | COMPARE_EQUAL | COMPARE_SIGNED, INT64,
                      value_binary(machine, OP_ADD, INT64, offset, length), object->stated_size)};
    return value_binary(machine, OP_AND, BOOLEAN,
                        value_binary(machine, OP_AND, BOOLEAN, conditions[0], conditions[1]),
                        conditions[2]);
}

static bool report_overflow(Check *check, Value is_right)
{
    if (!check->finding)
        return false;
    witness_argument(check->explorer, check->event, check->finding);
    explorer_report_unless(check->explorer, check->finding, is_right);
    return true;
}

/* A user thinks of the blocks of all members as one buffer, so the numbers are those of all. */
static Finding *overflow_of_all_blocks(const Check *check, int64_t element_bytes)
{
    const Data *data = check->data;
    uint64_t start = data->whole.buffer.bits;
    int64_t lowest = 0, highest = 0, first, end;
    for (uint32_t i = 0; i < data_region_count(data); i++) {
        Region block = data->blocks[i];
        if (!block.type || !value_is_known(block.buffer))
            continue;
        datatype_span(block.type, region_count(block), &first, &end);
        if (first < end) {
            lowest = MIN(lowest, (int64_t)(block.buffer.bits - start) + first);
            highest = MAX(highest, (int64_t)(block.buffer.bits - start) + end);
        }
    }
    Finding *finding = overflow(check, start, lowest, highest, element_bytes);
    if (finding)
        NOTE(check->explorer, finding, check->event->call->location,
             "this buffer holds a block for each of the %u ranks", data_region_count(data));
    return finding ? finding : check->finding;
}

static bool check_extent(Check *check)
{
    Region region = check->region;
    int64_t first, end;
    datatype_span(region.type, region_count(region), &first, &end);
    if (!value_is_known(region.buffer) || first >= end)
        return false;
    check->finding = NULL;
    /* Displacements that are addresses, or differences of addresses, lead into other objects. */
    bool is_scattered = !region.type->basic && (region.type->true_lower < -OFFSET_BIAS ||
                                                region.type->true_upper > OFFSET_BIAS);
    int64_t element_bytes = region.type->basic ? datatype_extent(region.type) : 0;
    if (is_scattered)
        datatype_each_run(region.type, region_count(region), false, check_run_extent, check);
    else
        check->finding = overflow(check, region.buffer.bits, first, end, element_bytes);
    if (check->finding && check->data->is_per_member && !is_scattered)
        check->finding = overflow_of_all_blocks(check, element_bytes);
    return check->finding && report_overflow(check, fits_for_inputs(check, first, end));
}

/* Neither its buffer nor its partner can be compared with such a region. */
static void bound_if_unknown(const Check *check)
{
    const Call *call = check->event->call;
    Region region = check->region;
    if (region_count(region) == 0)
        return;
    bool lacks_type = !region.type && call->row->primitive != DO_LOCAL_DATA;
    const char *what = !value_is_known(region.count)    ? "a count that could not be followed"
                       : !value_is_known(region.buffer) ? "a buffer that could not be followed"
                       : lacks_type                     ? "a datatype that could not be followed"
                                                        : NULL;
    if (what)
        machine_lesser_bound(check->machine, what, *call->location);
}

/* Numbers of objects are reused, so a dead one is not always noticed. */
static bool check_life(Check *check, const Call *operation, const Data *data)
{
    Value buffer = data->whole.buffer;
    bool has_bytes = false;
    for (uint32_t i = 0; i < data_region_count(data); i++)
        has_bytes |= region_bytes(data_region(data, i)) > 0;
    if (!has_bytes || buffer.kind != VALUE_CONCRETE || !is_dynamic(check, buffer.bits) ||
        data_is_alive(check->explorer, operation->rank, data))
        return false;
    const Call *call = check->event->call;
    CallFacts facts = call_facts(check->explorer, operation);
    check->finding = dead_buffer(check, &facts, data);
    if (operation != call)
        NOTE(check->explorer, check->finding, operation->location,
             "a persistent request keeps the address that it was given here");
    NOTE(check->explorer, check->finding, call->location,
         "keep the memory for as long as MPI may use it");
    witness_argument(check->explorer, check->event, check->finding);
    explorer_report(check->explorer, check->finding, 0);
    return true;
}

static bool check_data(Check *check, const Data *data)
{
    check->data = data;
    for (uint32_t i = 0; i < data_region_count(data); i++) {
        check->region = data_region(data, i);
        bound_if_unknown(check);
        /* Where a function's name gives the type, so does its prototype. */
        if (check->region.type && i == 0 && !check->facts.row->element)
            check_type(check);
        if (check->region.type && check_extent(check))
            return true;
    }
    return false;
}

/* The arrays of requests, statuses and a constructor's lists are buffers too. */
static bool check_list(Check *check, int parameter)
{
    const Call *call = check->event->call;
    const Vocabulary *vocabulary = check->facts.vocabulary;
    Role role = call->row->roles[parameter];
    Value length = call_argument(check->machine, call, ROLE_LENGTH, 0);
    uint64_t element_bytes = 0;
    if (role == ROLE_REQUESTS || role == ROLE_INSPECTED_TYPES)
        element_bytes = vocabulary->handle_bytes[role_handle_kind(call->row, role)];
    else if (role == ROLE_STATUSES && call->row->form == COMPLETE_ALL)
        element_bytes = vocabulary->words[WORD_STATUS_SIZE].bits;
    else if (role == ROLE_NUMBERS || role == ROLE_WIDE_NUMBERS)
        element_bytes = role == ROLE_NUMBERS ? sizeof(int32_t) : sizeof(int64_t);
    if (element_bytes == 0 || length.kind != VALUE_CONCRETE || length.bits > INT32_MAX ||
        call->arguments[parameter].kind != VALUE_CONCRETE)
        return false;
    Data list = {.parameter = parameter};
    check->data = &list;
    check->finding = overflow(check, call->arguments[parameter].bits, 0,
                              (int64_t)(length.bits * element_bytes), (int64_t)element_bytes);
    check->data = NULL;
    return report_overflow(check, concrete(0));
}

static bool check_array(Check *check, const Data *array)
{
    check->data = array;
    check->finding =
        array->is_used && value_is_known(array->whole.buffer)
            ? overflow(check, array->whole.buffer.bits, 0, region_count(array->whole), 0)
            : NULL;
    return report_overflow(check, concrete(0));
}

typedef struct {
    uint64_t first, end;
} Run;

typedef struct {
    GArray *runs;
    uint64_t base;
} Runs;

static bool add_run(void *data, int64_t offset, int64_t bytes, const BasicType *type G_GNUC_UNUSED)
{
    Runs *runs = data;
    g_array_append_val(runs->runs, ((Run){runs->base + offset, runs->base + offset + bytes}));
    return true;
}

static int compare_runs(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static GArray *sorted_runs(const Region *regions, uint32_t count)
{
    Runs runs = {g_array_new(false, false, sizeof(Run)), 0};
    for (const Region *region = regions; region < regions + count && runs.runs->len < MAX_RUNS;
         region++) {
        runs.base = region->buffer.bits;
        if (value_is_known(region->buffer) && region_bytes(*region) > 0)
            datatype_each_run(region->type, region_count(*region), false, add_run, &runs);
    }
    g_array_sort(runs.runs, compare_runs);
    return runs.runs;
}

static bool runs_overlap(const GArray *a, const GArray *b)
{
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        Run x = g_array_index(a, Run, i), y = g_array_index(b, Run, j);
        if (x.first < y.end && y.first < x.end)
            return true;
        x.end <= y.end ? i++ : j++;
    }
    return false;
}

static bool region_span(Region region, Run *span)
{
    int64_t first = 0, end = 0;
    if (region.type && value_is_known(region.buffer))
        datatype_span(region.type, region_count(region), &first, &end);
    *span = (Run){region.buffer.bits + first, region.buffer.bits + end};
    return first < end;
}

bool regions_overlap(Region a, Region b)
{
    Run x, y;
    if (!region_span(a, &x) || !region_span(b, &y) || x.first >= y.end || y.first >= x.end)
        return false;
    g_autoptr(GArray) a_runs = sorted_runs(&a, 1);
    g_autoptr(GArray) b_runs = sorted_runs(&b, 1);
    return runs_overlap(a_runs, b_runs);
}

static GArray *data_runs(const Data *data)
{
    return sorted_runs(data->is_per_member ? data->blocks : &data->whole, data_region_count(data));
}

static void report_overlap(const Check *check, const char *text, const char *advice)
{
    const Call *call = check->event->call;
    Finding *finding =
        finding_new(check->facts.arena, GROUP_BUFFER_OVERLAP, *call->location, "%s", text);
    NOTE(check->explorer, finding, call->location, "%s", advice);
    witness_argument(check->explorer, check->event, finding);
    explorer_report(check->explorer, finding, 0);
}

static void check_overlap(const Check *check)
{
    const Call *call = check->event->call;
    const Data *receive = &call->receive;
    bool shares_object =
        call->send.is_used && (!call->is_in_place || call->row->primitive == DO_ACCESS) &&
        call->row->form != DATA_PACK && call->row->form != DATA_UNPACK &&
        address_object(call->send.whole.buffer.bits) == address_object(receive->whole.buffer.bits);
    bool may_repeat =
        row_has(call->row, ROLE_RECEIVE_OFFSETS) ||
        (receive->whole.type && !receive->whole.type->is_dense && !receive->whole.type->basic);
    if (!receive->is_used || (!shares_object && !may_repeat) ||
        explorer_has_finding(check->explorer, call->location))
        return;
    g_autoptr(GArray) received = data_runs(receive);
    g_autoptr(GArray) sent = shares_object ? data_runs(&call->send) : NULL;
    check->machine->steps += 8UL * received->len;
    if (sent && runs_overlap(sent, received)) {
        report_overlap(
            check,
            arena_printf(check->facts.arena,
                         "the send buffer %s of %s overlaps its receive buffer %s",
                         argument_name(&check->facts, call->send.parameter), call->row->name,
                         argument_name(&check->facts, receive->parameter)),
            call->row->primitive == DO_COLLECTIVE
                ? "use separate buffers, or pass MPI_IN_PLACE for one of them"
            : call->row->primitive == DO_ACCESS ? "use separate buffers"
                                                : "use separate buffers, or MPI_Sendrecv_replace");
        return;
    }
    for (guint i = 1; i < received->len; i++) {
        if (g_array_index(received, Run, i).first < g_array_index(received, Run, i - 1).end) {
            report_overlap(check,
                           arena_printf(check->facts.arena, "%s writes some bytes of %s twice",
                                        call->row->name,
                                        argument_name(&check->facts, receive->parameter)),
                           "the blocks of a receive buffer must not overlap; check the "
                           "displacements against the counts");
            return;
        }
    }
}

void observe_buffers(Explorer *explorer, const Event *event)
{
    if (event->kind != EVENT_CALL && event->kind != EVENT_START)
        return;
    const Call *call = event->call, *operation = event->kind == EVENT_START ? event->other : call;
    Check check = {explorer, event, explorer_machine(explorer),
                   event->marking->ranks[call->rank]->process, .facts = call_facts(explorer, call)};
    if (check_life(&check, operation, &operation->send) ||
        check_life(&check, operation, &operation->receive) || event->kind == EVENT_START)
        return;
    for (int i = 0; call->row->roles[i] != ROLE_END; i++)
        if (check_list(&check, i))
            return;
    for (uint32_t i = 0; i < call->array_count; i++)
        if (check_life(&check, call, &call->arrays[i]) || check_array(&check, &call->arrays[i]))
            return;
    if (!check_data(&check, &call->send) && !check_data(&check, &call->receive) &&
        !check_data(&check, &call->symmetric))
        check_overlap(&check);
}
