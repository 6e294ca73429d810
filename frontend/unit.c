/* Gathers a module's symbols and puts its record together.
 *
 * Only what the linker must keep is a starting point, and everything else is written when it is
 * first mentioned. So the inline functions that just a dropped body uses cost nothing. */
#include "frontend/unit.h"

#include "frontend/lowering.h"
#include "skeleton/communication.h"

static const char *name_of(LLVMValueRef global)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(global, &length);
    if (!length)
        return "";
    return name[0] == '\1' ? name + 1 : name; /* the mark of an asm label */
}

/* An optimised build has bodies of functions that are defined elsewhere, to inline them. Those
 * that must be inlined may exist nowhere else, and an unoptimised build has them too. */
static bool has_own_definition(LLVMValueRef global)
{
    if (LLVMIsAGlobalIFunc(global) || LLVMIsDeclaration(global))
        return false;
    if (LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage)
        return true;
    static const char always_inline[] = "alwaysinline";
    return LLVMIsAFunction(global) &&
           LLVMGetEnumAttributeAtIndex(
               global, LLVMAttributeFunctionIndex,
               LLVMGetEnumAttributeKindForName(always_inline, sizeof always_inline - 1));
}

static uint32_t linkage_flags(LLVMValueRef global)
{
    uint32_t hidden = LLVMGetVisibility(global) == LLVMHiddenVisibility ? STORED_HIDDEN : 0;
    switch (LLVMGetLinkage(global)) {
    case LLVMInternalLinkage:
    case LLVMPrivateLinkage:
        return STORED_INTERNAL;
    case LLVMExternalLinkage:
        return hidden;
    case LLVMCommonLinkage:
        return STORED_COMMON | hidden;
    default:
        return STORED_WEAK | hidden;
    }
}

static LLVMValueRef aliased_object(LLVMValueRef global)
{
    while (LLVMIsAGlobalAlias(global))
        global = LLVMAliasGetAliasee(global);
    return LLVMIsAFunction(global) || LLVMIsAGlobalVariable(global) ? global : NULL;
}

static void describe_function(UnitWriter *unit, UnitSymbol *symbol, unsigned *hidden_parameters)
{
    LLVMValueRef function = symbol->value;
    symbol->flags |= STORED_FUNCTION;
    symbol->parameter_count = parameter_register_count(unit, LLVMGlobalGetValueType(function));
    symbol->is_communication = is_communication_function(name_of(function));
    unit->communicates |= symbol->is_communication;
    if (!LLVMIsAFunction(function))
        return;
    if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, unit->noreturn_kind))
        symbol->flags |= STORED_NO_RETURN;
    static const char unoptimised[] = "optnone";
    if (LLVMGetEnumAttributeAtIndex(
            function, LLVMAttributeFunctionIndex,
            LLVMGetEnumAttributeKindForName(unoptimised, sizeof unoptimised - 1)))
        symbol->flags |= STORED_UNOPTIMISED;
    if (facts_is_deleting_destructor(unit->facts, function))
        symbol->flags |= STORED_AUXILIARY;
    place_parameters(unit, symbol);
    *hidden_parameters =
        symbol->parameter_count && LLVMGetEnumAttributeAtIndex(function, 1, unit->sret_kind);
}

static void describe_data(const UnitWriter *unit, UnitSymbol *symbol)
{
    symbol->size = size_of(unit, LLVMGlobalGetValueType(symbol->value));
    if (!LLVMIsAGlobalVariable(symbol->value))
        return;
    if (LLVMIsGlobalConstant(symbol->value))
        symbol->flags |= STORED_CONSTANT;
    if (LLVMIsThreadLocal(symbol->value))
        symbol->flags |= STORED_THREAD_LOCAL;
}

/* The compiler declares these, but they lead to a virtual function that may do anything. */
static bool is_thunk(const char *name)
{
    return name_starts_with(name, "_ZTh") || name_starts_with(name, "_ZTv") ||
           name_starts_with(name, "_ZTc");
}

static uint32_t add_symbol(UnitWriter *unit, const UnitSymbol *symbol)
{
    put_bytes(&unit->symbols, symbol, sizeof *symbol);
    return ITEM_COUNT(unit->symbols, UnitSymbol) - 1;
}

uint32_t unit_symbol(UnitWriter *unit, LLVMValueRef global)
{
    uint32_t *known = map_slot(&unit->symbol_numbers, key_of(global));
    if (*known)
        return *known - 1;
    const char *name = name_of(global);
    UnitSymbol symbol = {.value = global,
                         .declaration = facts_of_global(unit->facts, global),
                         .name = pool_string(unit->pool, name, strlen(name)),
                         .flags = linkage_flags(global)};
    if (LLVMIsAGlobalAlias(global))
        symbol.flags |= aliased_object(global) ? STORED_DEFINED | STORED_ALIAS : 0;
    else if (has_own_definition(global))
        symbol.flags |= STORED_DEFINED;
    unsigned hidden_parameters = 0;
    if (LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMFunctionTypeKind)
        describe_function(unit, &symbol, &hidden_parameters);
    else
        describe_data(unit, &symbol);
    SymbolFacts facts = facts_symbol(unit->facts, symbol.declaration, hidden_parameters);
    symbol.flags |= is_thunk(name) ? 0 : facts.flags;
    symbol.display_name = facts.display_name;
    symbol.read_only_mask = facts.read_only_mask;
    symbol.contract_party = facts.contract_party;
    *known = add_symbol(unit, &symbol) + 1;
    return *known - 1;
}

uint32_t unit_symbol_named(UnitWriter *unit, const char *name, bool is_function)
{
    LLVMValueRef global = is_function ? LLVMGetNamedFunction(unit->module, name)
                                      : LLVMGetNamedGlobal(unit->module, name);
    if (global)
        return unit_symbol(unit, global);
    uint32_t *known = map_slot(&unit->symbol_numbers, key_of_bytes(name, strlen(name)));
    if (!*known) {
        UnitSymbol symbol = {.name = pool_string(unit->pool, name, strlen(name)),
                             .flags = is_function ? STORED_FUNCTION : 0};
        *known = add_symbol(unit, &symbol) + 1;
    }
    return *known - 1;
}

static void mention_if_kept(UnitWriter *unit, LLVMValueRef global)
{
    if (LLVMIsDeclaration(global))
        return;
    switch (LLVMGetLinkage(global)) {
    case LLVMExternalLinkage:
    case LLVMInternalLinkage:
    case LLVMWeakAnyLinkage:
    case LLVMWeakODRLinkage:
    case LLVMCommonLinkage:
        unit_symbol(unit, global);
        break;
    default:
        break;
    }
}

static void mention_roots(UnitWriter *unit)
{
    for (LLVMValueRef it = LLVMGetFirstFunction(unit->module); it; it = LLVMGetNextFunction(it))
        mention_if_kept(unit, it);
    for (LLVMValueRef it = LLVMGetFirstGlobal(unit->module); it; it = LLVMGetNextGlobal(it))
        mention_if_kept(unit, it);
    for (LLVMValueRef it = LLVMGetFirstGlobalAlias(unit->module); it;
         it = LLVMGetNextGlobalAlias(it))
        mention_if_kept(unit, it);
}

static void write_structors(UnitWriter *unit, const char *list_name, Bytes *out)
{
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, list_name);
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    Bytes items = {0};
    uint32_t count = 0;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef entry = LLVMGetOperand(entries, (unsigned)i);
        LLVMValueRef function = LLVMGetAggregateElement(entry, 1);
        if (!LLVMIsAGlobalValue(function))
            continue;
        put_number(&items, LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0)));
        put_number(&items, unit_symbol(unit, function));
        count++;
    }
    put_list(out, count, &items);
    bytes_free(&items);
}

/* Goes on from symbol `next` until no new one turns up. */
static uint32_t write_definitions(UnitWriter *unit, uint32_t next)
{
    Lowering lowering = {.unit = unit};
    Bytes body = {0};
    for (; next < ITEM_COUNT(unit->symbols, UnitSymbol); next++) {
        UnitSymbol symbol = *unit_symbol_at(unit, next);
        size_t start = unit->definitions.size;
        body.size = 0;
        if (symbol.flags & STORED_ALIAS) {
            put_number(&unit->definitions, unit_symbol(unit, aliased_object(symbol.value)));
        } else if (symbol.flags & STORED_DEFINED && symbol.flags & STORED_FUNCTION) {
            write_function(&lowering, next, &body);
            put_number(&unit->definitions, lowering.counts.callees);
            put_bytes(&unit->definitions, lowering.callees.data, lowering.callees.size);
            put_part(&unit->definitions, &body);
        } else if (symbol.flags & STORED_DEFINED) {
            write_global(unit, next, &body);
            put_number(&unit->definitions, 0);
            put_part(&unit->definitions, &body);
        }
        unit_symbol_at(unit, next)->definition = start;
        unit_symbol_at(unit, next)->body_size = unit->definitions.size - start;
    }
    bytes_free(&body);
    lowering_free(&lowering);
    return next;
}

typedef struct {
    UnitWriter *unit;
    Bytes stored;
    uint32_t count;
} HeaderConstants;

static void write_header_constant(const HeaderConstant *constant, void *data)
{
    HeaderConstants *all = data;
    Constant value = {CONSTANT_BITS, NO_INDEX, constant->bits};
    if (constant->symbol) {
        value.kind = CONSTANT_ADDRESS;
        value.symbol = unit_symbol_named(all->unit, constant->symbol, constant->is_function);
    }
    put_number(&all->stored, constant->name);
    put_constant(&all->stored, value);
    all->count++;
}

static void write_symbols(const UnitWriter *unit, Bytes *out)
{
    uint32_t count = ITEM_COUNT(unit->symbols, UnitSymbol);
    put_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const UnitSymbol *symbol = unit_symbol_at(unit, i);
        put_number(out, symbol->name);
        put_number(out, symbol->display_name == symbol->name ? 0 : symbol->display_name);
        put_number(out, symbol->flags);
        if (symbol->flags & STORED_FUNCTION) {
            put_number(out, symbol->parameter_count);
            put_number(out, symbol->read_only_mask);
        } else {
            put_number(out, symbol->size);
        }
        if (symbol->flags & STORED_SHIFTED)
            put_number(out, symbol->position_count);
        for (uint32_t k = 0; k < symbol->position_count; k++)
            put_number(out, (uint32_t)(argument_position(unit, symbol, k) + 1));
        if (symbol->flags & STORED_DEFINED)
            put_bytes(out, unit->definitions.data + symbol->definition, symbol->body_size);
    }
}

static void learn_target(UnitWriter *unit)
{
    const char *triple = LLVMGetTarget(unit->module);
    unit->architecture = STORED_OTHER_ARCHITECTURE;
    if (name_starts_with(triple, "x86_64"))
        unit->architecture = STORED_X86_64;
    if (name_starts_with(triple, "aarch64"))
        unit->architecture = STORED_AARCH64;
    unit->layout = LLVMGetModuleDataLayout(unit->module);
    unit->pointer = (Scalar){SCALAR_POINTER, LLVMPointerSize(unit->layout) == 4 ? 32 : 64};
    unit->loop_kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(unit->module), "llvm.loop",
                                               strlen("llvm.loop"));
    unit->byval_kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    unit->sret_kind = LLVMGetEnumAttributeKindForName("sret", strlen("sret"));
    unit->noreturn_kind = LLVMGetEnumAttributeKindForName("noreturn", strlen("noreturn"));
}

Bytes unit_write(UnitWriter *unit, const UnitSettings *settings)
{
    Pool *pool = unit->pool;
    learn_target(unit);
    uint32_t source = pool_string(pool, settings->source, strlen(settings->source));
    uint32_t options = pool_string(pool, settings->options, strlen(settings->options));
    uint32_t directory = pool_string(pool, settings->directory, strlen(settings->directory));
    mention_roots(unit);
    Bytes structors = {0};
    write_structors(unit, "llvm.global_ctors", &structors);
    write_structors(unit, "llvm.global_dtors", &structors);
    uint32_t written = write_definitions(unit, 0);
    HeaderConstants constants = {.unit = unit};
    if (unit->communicates)
        facts_each_header_constant(unit->facts, write_header_constant, &constants);
    write_definitions(unit, written);
    Bytes contracts = {0};
    write_contracts(unit, &contracts);

    Bytes out = {0};
    put_part(&out, &pool->strings);
    put_number(&out, source);
    put_number(&out, options);
    put_number(&out, unit->instruction_count);
    put_number(&out, unit->architecture);
    put_number(&out, directory);
    put_number(&out, pool->file_count);
    put_bytes(&out, pool->files.data, pool->files.size);
    put_number(&out, pool->type_count);
    put_part(&out, &pool->types);
    write_symbols(unit, &out);
    put_bytes(&out, structors.data, structors.size);
    put_number(&out, constants.count);
    put_part(&out, &constants.stored);
    put_bytes(&out, contracts.data, contracts.size);
    bytes_free(&contracts);
    bytes_free(&structors);
    bytes_free(&constants.stored);
    return out;
}

void unit_free(UnitWriter *unit)
{
    bytes_free(&unit->symbols);
    bytes_free(&unit->definitions);
    bytes_free(&unit->positions);
    map_free(&unit->symbol_numbers);
    map_free(&unit->debug_files);
    map_free(&unit->struct_names);
    map_free(&unit->intrinsics);
}
