/* Loads programs and starts the checker on them. */
#include "driver/loading.h"

#include "driver/installation.h"
#include "driver/side_file.h"
#include "skeleton/annotations.h"
#include "skeleton/communication.h"

Program *load_program(const Words *files, const Words *library_folders, const Words *side_files,
                      SkeletonNeed need, GError **error)
{
    g_autoptr(Program) program = program_new();
    for (guint i = 0; library_folders && i < library_folders->len; i++)
        program_add_library_directory(program, words_at(library_folders, i));
    /* First, so that messages name them as this command does. */
    for (guint i = 0; side_files && i < side_files->len; i++) {
        g_autofree char *contents = side_file_read(words_at(side_files, i), error);
        if (!contents)
            return NULL;
        program_add_side_file(program, words_at(side_files, i), contents);
    }
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) cause = NULL;
        if (program_add_file(program, words_at(files, i), &cause))
            continue;
        if (need == SKELETONS_REQUIRED ||
            !g_error_matches(cause, SKELETON_ERROR, SKELETON_ERROR_ABSENT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    g_autofree char *models = installed_path(INSTALLED_MODELS);
    if (!program_add_models(program, models, error))
        return NULL;
    program_link(program);
    return g_steal_pointer(&program);
}

Program *load_symbols(const char *file, GError **error)
{
    g_autoptr(Program) program = program_new();
    if (!program_add_file(program, file, error))
        return NULL;
    program_link(program);
    return g_steal_pointer(&program);
}

bool program_has_main(const Program *program)
{
    SymbolId symbol = program_find(program, "main");
    return symbol != NO_INDEX && (program_symbol(program, symbol)->flags & SYMBOL_DEFINED);
}

unsigned program_mpi_function_count(const Program *program)
{
    unsigned count = 0;
    for (SymbolId i = 0; i < program_symbol_count(program); i++) {
        const Symbol *symbol = program_symbol(program, i);
        count += (symbol->flags & SYMBOL_FUNCTION) && is_communication_function(symbol->name);
    }
    return count;
}

bool program_calls_mpi(const Program *program)
{
    Constant any;
    return (program_header_constant(program, "MPI_COMM_WORLD", &any) ||
            program_header_constant(program, "SHMEM_CMP_EQ", &any)) &&
           program_mpi_function_count(program) > 0;
}

bool program_needs_check(Program *program)
{
    uint32_t annotation_count;
    program_annotations(program, &annotation_count);
    return program_calls_mpi(program) ||
           (annotation_count > 0 && program_mpi_function_count(program) == 0);
}

CheckRequest check_request_from(const Options *options, Effort effort)
{
    return (CheckRequest){
        .effort = effort,
        .process_counts = options->process_counts,
        .arguments = options->arguments,
        .steps = options->steps,
        .wants_possible = filter_severity(&options->filter, GROUP_POSSIBLE) != SEVERITY_OFF,
        .wants_verdict =
            effort == EFFORT_THOROUGH || (effort == EFFORT_BUILD && options->wants_verdict),
        .wants_witnesses = options->wants_witnesses,
    };
}

CheckResult *check_with_options(Program *program, const Options *options, Effort effort)
{
    CheckRequest request = check_request_from(options, effort);
    return check_program(program, &request);
}
