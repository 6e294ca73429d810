/* Calls that the walk does not enter: of the C library, of other libraries, and recursive ones. */
#include "contracts/environment.h"
#include "contracts/openmp.h"
#include "petri/all_counts/walker.h"

#include <string.h>

typedef struct {
    Walker *walker;
    const Function *function;
    const Instruction *at;
    bool runs_later;
} Scan;

static void expose_operand(Operand operand, void *data)
{
    const Scan *scan = data;
    if (!operand_is_constant(operand) || scan->at->op == OP_LOAD)
        return;
    const Constant *constant = operand_constant(scan->function, operand);
    if (constant->kind != CONSTANT_ADDRESS)
        return;
    Thing *thing = thing_of_symbol(scan->walker, constant->symbol);
    walker_escape(scan->walker, thing->address);
    thing->is_unstable |= scan->runs_later && !thing->is_read_only;
    walker_expose_globals(scan->walker, constant->symbol, scan->runs_later);
}

void walker_expose_globals(Walker *walker, SymbolId id, bool runs_later)
{
    uint8_t level = 1 + runs_later;
    if (walker->scan_levels[id] >= level || !walker->graph->nodes[id].has_body)
        return;
    walker->scan_levels[id] = level;
    Program *program = walker->net->program;
    Scan scan = {walker, program_function(program, id), .runs_later = runs_later};
    for (uint32_t i = 0; scan.function && i < scan.function->instruction_count; i++) {
        if (walker->pool->steps++ > walker->pool->budget)
            return;
        scan.at = &scan.function->instructions[i];
        instruction_each_operand(scan.function, scan.at, expose_operand, &scan);
    }
    for (SymbolId other = 0;
         program_symbol(program, id)->calls_indirectly && other < walker->graph->count; other++)
        if (program_symbol(program, other)->flags & SYMBOL_ADDRESS_TAKEN)
            walker_expose_globals(walker, other, runs_later);
}

/* Code that may write whatever its arguments lead to, and call the functions among them. */
static void call_blindly(Walker *walker, const Invocation *call, SymbolId callee)
{
    Program *program = walker->net->program;
    const Symbol *symbol = callee == NO_INDEX ? NULL : program_symbol(program, callee);
    const CallNode *node = symbol ? &walker->graph->nodes[callee] : NULL;
    bool reaches_far = !node || node->has_body, may_call_any = !node;
    if (node)
        walker_expose_globals(walker, callee, false);
    for (uint32_t i = 0; i < call->site->argument_count; i++) {
        walker_escape(walker, call->arguments[i]);
        if (call->site->arguments[i].type.kind != SCALAR_POINTER)
            continue;
        bool is_written = !symbol || i >= 32 || !(symbol->read_only_mask >> i & 1);
        Target targets[MAX_CASES];
        for (uint32_t t = walker_targets(walker, call->arguments[i], targets); t-- > 0;) {
            Thing *thing = targets[t].thing;
            if (!thing) {
                reaches_far |= !expr_is_constant(targets[t].offset);
                may_call_any |= node && node->libc && i > 0 && !expr_is_constant(targets[t].offset);
            } else if (thing->symbol != NO_INDEX && walker->graph->nodes[thing->symbol].has_body) {
                walker_expose_globals(walker, thing->symbol, true);
                reaches_far = true;
            } else {
                reaches_far |= thing->holds_addresses;
                thing->holds_addresses |= is_written && !thing->is_unstable;
                if (is_written)
                    thing_write(walker, thing,
                                (Write){WRITE_UNKNOWN, targets[t].guard, walker->pool->zero,
                                        .value = walker_varying(walker, 64)});
            }
        }
    }
    for (SymbolId id = 0; may_call_any && id < walker->graph->count; id++)
        if (program_symbol(program, id)->flags & SYMBOL_ADDRESS_TAKEN)
            walker_expose_globals(walker, id, false);
    if (reaches_far)
        walker_spoil_escaped(walker);
    if (symbol && (symbol->flags & SYMBOL_NO_RETURN))
        walker_give_up(walker, "a function that does not return");
}

/* The arguments that the function reads, as a list. NULL if one leads to memory that may change. */
static const Expr *steady_arguments(Walker *walker, const Invocation *call,
                                    const LibcFunction *libc)
{
    Exprs *pool = walker->pool;
    const Expr *list = pool->zero;
    for (uint32_t i = 0; i < call->site->argument_count; i++) {
        Target targets[MAX_CASES] = {{.offset = call->arguments[i]}};
        bool is_pointer = call->site->arguments[i].type.kind == SCALAR_POINTER;
        uint32_t count = libc_writes(libc, i) ? 0
                         : is_pointer         ? walker_targets(walker, call->arguments[i], targets)
                                              : 1;
        for (uint32_t t = 0; t < count; t++) {
            const Thing *thing = targets[t].thing;
            if (thing ? !thing->is_read_only && (thing != walker->inputs || thing->writes)
                      : is_pointer && !expr_is_constant(targets[t].offset))
                return NULL;
            if (targets[t].offset->uses & USES_ADDRESS)
                return NULL;
            list =
                expr_node(pool, EXPR_PAIR, thing ? thing->number + 1 : 0, targets[t].offset, list);
            if (count > 1)
                list = expr_node(pool, EXPR_PAIR, 0,
                                 expr_given(pool, targets[t].guard, walker->guard), list);
        }
    }
    return list;
}

/* Whether it is a lone number that is uniform so far, and so stays uniform if parsing fails. */
static bool is_uniform_number(Walker *walker, const Expr *pointer)
{
    Thing *thing = pointer->kind == EXPR_ADDRESS ? thing_at(walker, pointer) : NULL;
    if (!thing || !thing->size || !expr_is_constant(thing->size) ||
        (thing->size->number != 4 && thing->size->number != 8))
        return false;
    return (!thing->writes && thing->symbol == NO_INDEX) ||
           expr_is_uniform(walker_load(walker, pointer, thing->size->number));
}

/* Whether the text names a variable of the environment that is the same on all ranks. */
static bool names_shared_variable(Walker *walker, const Expr *text)
{
    Program *program = walker->net->program;
    Target targets[MAX_CASES];
    if (environment_may_change(program) || walker_targets(walker, text, targets) != 1 ||
        !targets->thing || targets->thing->symbol == NO_INDEX ||
        targets->offset != walker->pool->zero)
        return false;
    const Global *global = program_global(program, targets->thing->symbol);
    g_autofree char *name =
        global ? g_strndup((const char *)global->bytes, global->byte_count) : NULL;
    return name && !environment_differs_by_rank(name);
}

static void call_plainly(Walker *walker, const Invocation *call, SymbolId callee,
                         const LibcFunction *libc)
{
    Exprs *pool = walker->pool;
    bool is_lookup = libc->effect == LIBC_INPUT && call->site->argument_count == 1 &&
                     names_shared_variable(walker, call->arguments[0]);
    const Expr *list =
        libc->effect == LIBC_PURE || is_lookup ? steady_arguments(walker, call, libc) : NULL;
    for (uint32_t i = 0; i < call->site->argument_count; i++) {
        const Expr *argument = call->arguments[i];
        if (i == 0 && ((libc->flags & LIBC_RETURNS_FIRST) || libc_writes(libc, 1)))
            walker_escape(walker, argument);
        if (!libc_writes(libc, i) || call->site->arguments[i].type.kind != SCALAR_POINTER)
            continue;
        bool is_parsed = list && expr_is_uniform(list) && (libc->flags & LIBC_WRITES_REST) &&
                         is_uniform_number(walker, argument);
        walker_spoil(walker, argument, NULL, !is_parsed);
    }
    if (!list || call->instruction->result_count != 1 || (libc->flags & LIBC_RETURNS_FIRST))
        return;
    Scalar type = call->activation->function->registers[call->instruction->result].type;
    if (type.kind == SCALAR_POINTER && !is_lookup)
        return;
    const Expr *value =
        expr_apply(pool, NAME_CALL + callee, list, is_lookup ? walker->inputs->seed : NULL,
                   range_of_bits(type.bits));
    call->results[0] = is_lookup ? walker_input_pointer(walker, value) : value;
}

static const Expr *length_of(Walker *walker, const Invocation *call, const LibcFunction *libc)
{
    const Expr *length = libc->length ? walker->pool->one : NULL;
    for (uint32_t i = 0; i < call->site->argument_count && i < 8; i++)
        if (libc->length >> i & 1)
            length = expr_multiply(walker->pool, length, call->arguments[i]);
    return length;
}

static void allocate(Walker *walker, const Invocation *call, const LibcFunction *libc)
{
    const Expr *size = length_of(walker, call, libc), *address = thing_new(walker, size)->address;
    if (libc->flags & LIBC_ZEROES)
        walker_write(walker, address, (Write){WRITE_FILL, .value = walker->pool->zero});
    if (libc->effect == LIBC_REALLOCATE)
        walker_copy(walker, address, call->arguments[0], size, NULL);
    if (libc->writes)
        walker_store(walker, call->arguments[0], 8, address);
    if (call->instruction->result_count == 1)
        call->results[0] = libc->writes ? walker->pool->zero : address;
}

/* Whether a constant argument has the directive %n, which writes through another. */
static bool prints_a_count(const Walker *walker, const Invocation *call)
{
    for (uint32_t i = 0; i < call->site->argument_count; i++) {
        const Thing *thing = thing_at(walker, call->arguments[i]);
        const Global *global = thing && thing->is_read_only
                                   ? program_global(walker->net->program, thing->symbol)
                                   : NULL;
        g_autofree char *text =
            global ? g_strndup((const char *)global->bytes, global->byte_count) : NULL;
        for (const char *at = text; at && (at = strchr(at, '%')); at += *at != '\0') {
            at += 1 + strspn(at + 1, "0123456789$*.-+ #'hljzt");
            if (*at == 'n')
                return true;
        }
    }
    return false;
}

static void call_libc(Walker *walker, const Invocation *call, SymbolId callee,
                      const LibcFunction *libc)
{
    Exprs *pool = walker->pool;
    uint32_t count = call->site->argument_count;
    switch (libc->effect) {
    case LIBC_PRINT:
        if (prints_a_count(walker, call))
            call_blindly(walker, call, callee);
        return;
    case LIBC_FREE:
        return;
    case LIBC_ALLOCATE:
    case LIBC_REALLOCATE:
        if (count == 0)
            break;
        allocate(walker, call, libc);
        return;
    case LIBC_COPY:
        if (!(libc->flags & LIBC_BYTEWISE) || count < 3) {
            call_plainly(walker, call, callee, libc);
            return;
        }
        walker_copy(walker, call->arguments[0], call->arguments[1], call->arguments[2], NULL);
        walker_escape(walker, call->arguments[0]);
        return;
    case LIBC_INPUT:
        if (count >= 3)
            walk_option_call(walker, call);
        else
            call_plainly(walker, call, callee, libc);
        return;
    case LIBC_PURE:
    case LIBC_FILL:
    case LIBC_CLOCK:
    case LIBC_OPAQUE:
        call_plainly(walker, call, callee, libc);
        return;
    case LIBC_CALLBACK:
        if (libc->flags & LIBC_KEEPS)
            break;
        call_blindly(walker, call, callee);
        return;
    case LIBC_EXIT:
        walker_end_process(walker, count > 0 ? call->arguments[0] : pool->zero);
        return;
    case LIBC_THROW:
    case LIBC_ABORT:
        if ((libc->effect == LIBC_THROW || (libc->flags & LIBC_CATCHABLE)) &&
            walker->graph->catches)
            break;
        walker_end_process(walker, pool->one);
        return;
    default:
        break;
    }
    walker_give_up(walker, "a thread, a jump or an exception, which the proof does not follow");
}

static bool is_of_threads(const Symbol *symbol, const CallNode *node)
{
    return openmp_step(symbol->name) != TEAM_NONE ||
           (node->libc && node->libc->flags & LIBC_IN_THREAD);
}

void walk_external(Walker *walker, const Invocation *call, SymbolId callee)
{
    Analyses *analyses = walker->net->analyses;
    const CallNode *node = callee == NO_INDEX ? NULL : &walker->graph->nodes[callee];
    bool is_described = node && node->libc && node->libc->effect != LIBC_CALLBACK;
    if (node && !node->has_body &&
        is_of_threads(program_symbol(walker->net->program, callee), node))
        walker_give_up(walker, "the proof does not cover threads");
    else if (!is_described &&
             (control_call_communicates(analyses, call->activation->function, call->instruction) ||
              (node && control_function_communicates(analyses, callee))))
        walker_give_up(walker,
                       !node ? "a call through a pointer may communicate"
                             : arena_printf(walker->arena, "%s %s",
                                            program_display_name(walker->net->program, callee),
                                            node->has_body ? "communicates and is recursive"
                                                           : "may communicate, or call what does"));
    else if (node && node->libc)
        call_libc(walker, call, callee, node->libc);
    else
        call_blindly(walker, call, callee);
}
