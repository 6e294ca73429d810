/* The names of a tour, and the values of registers. A symbol's name stands for its address, and a
 * register's for the value that it was last given. */
#include "analysis/fold.h"
#include "analysis/paths/tour.h"

NameRecord *name_record(const Tour *tour, Name name)
{
    return name < tour->first_name
               ? NULL
               : &g_array_index(tour->names, NameRecord, name - tour->first_name);
}

Name names_add(Tour *tour, uint32_t count)
{
    g_array_set_size(tour->names, tour->names->len + count);
    return tour->first_name + tour->names->len - count;
}

bool name_is_symbol(const Tour *tour, Name name)
{
    return name >= FIRST_SYMBOL_NAME && name < tour->first_name;
}

bool name_is_object(const Tour *tour, Name name)
{
    const NameRecord *record = name_record(tour, name);
    return record ? record->kind == NAMES_LOCAL || record->kind == NAMES_ALLOCATION
                  : name_is_symbol(tour, name);
}

/* What the root was given existed before anything that the tour declares or allocates. */
static bool is_older(const Tour *tour, Name given, Name made)
{
    const Activation *root = ((const Spot *)tour->spots->pdata[0])->activation;
    return given >= root->first_name &&
           given - root->first_name < root->function->parameter_count &&
           name_is_object(tour, made) && !name_is_symbol(tour, made);
}

bool names_are_apart(const Tour *tour, Name a, Name b)
{
    return (name_is_object(tour, a) && name_is_object(tour, b)) || is_older(tour, a, b) ||
           is_older(tour, b, a);
}

uint64_t name_size(const Tour *tour, Name name)
{
    if (name_is_symbol(tour, name))
        return program_symbol(tour->survey->program, name - FIRST_SYMBOL_NAME)->size;
    return name_record(tour, name) ? name_record(tour, name)->size : 0;
}

const char *name_label(const Tour *tour, Name name)
{
    if (!name_is_symbol(tour, name))
        return name_record(tour, name) ? name_record(tour, name)->label : NULL;
    const Global *global = program_global(tour->survey->program, name - FIRST_SYMBOL_NAME);
    return global ? global->name : NULL;
}

Datum datum_as_signed(Datum datum, uint32_t bits)
{
    if (datum_is_number(datum) && bits > 1)
        datum.offset = sign_extended(datum.offset, bits);
    return datum;
}

Datum datum_of_constant(Constant constant)
{
    switch (constant.kind) {
    case CONSTANT_BITS:
        return datum_number((int64_t)constant.bits);
    case CONSTANT_ADDRESS:
        return (Datum){FIRST_SYMBOL_NAME + constant.symbol, .offset = (int64_t)constant.bits};
    case CONSTANT_UNINITIALISED:
        return (Datum){.base = NAME_UNSET};
    default:
        return UNKNOWN;
    }
}

Datum tour_operand(const Tour *tour, const Path *path, Operand operand)
{
    const Activation *activation = tour->spot->activation;
    if (operand_is_constant(operand))
        return datum_of_constant(*operand_constant(activation->function, operand));
    Name name = activation->first_name + operand;
    const Binding *binding = path_find(path, name, BINDING_REGISTER);
    return binding ? binding->datum : (Datum){.base = name};
}

Datum tour_argument(const Tour *tour, const Path *path, uint32_t index)
{
    const CallSite *site = spot_site(tour->spot);
    if (index >= site->argument_count || site->arguments[index].type.kind == SCALAR_FLOAT)
        return UNKNOWN;
    return datum_as_signed(tour_operand(tour, path, site->arguments[index].value),
                           site->arguments[index].type.bits);
}

void tour_assign(Tour *tour, Path *path, Name first, Datum *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        path_renew(tour, path, first + i, values, count);
    for (uint32_t i = 0; i < count; i++)
        if (values[i].base != NAME_UNKNOWN)
            path_bind(path, (Binding){first + i, BINDING_REGISTER, .datum = values[i]});
}

void tour_set_result(Tour *tour, Path *path, Datum value)
{
    const Instruction *instruction = tour->spot->trail.instruction;
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        Datum part = i == 0 ? value : UNKNOWN;
        tour_assign(tour, path, tour->spot->activation->first_name + instruction->result + i, &part,
                    1);
    }
}

Datum tour_make(Tour *tour, Path *path, uint32_t slot, NameKind kind)
{
    uint32_t *made = pair_map_at(&tour->made_names, spot_number(tour->spot), slot << 2 | kind);
    if (!*made) {
        *made = names_add(tour, 1);
        *name_record(tour, *made) = (NameRecord){.spot = tour->spot, .kind = kind};
    }
    Name name = *made;
    path_renew(tour, path, name, NULL, 0);
    if (kind != NAMES_VALUE)
        path_begin_object(path, name, 0);
    return (Datum){.base = name};
}
