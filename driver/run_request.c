/* Reads [OPTION...] PROGRAM [ARG...], and checks that the program can be traced. */
#include "driver/run_request.h"

#include "checks/checker.h"
#include "driver/messages.h"
#include "driver/request.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_MEGABYTES = 32, MAX_MEGABYTES = 4000, MAX_SECONDS = 10000000 };

static bool read_number(const char *option, const char *text, uint32_t most, uint32_t *number,
                        GError **error)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL))
        return fail(error, "%s needs a whole number from 1 to %u, not '%s'", option, most, text);
    *number = value;
    return true;
}

static bool apply_value(RunRequest *request, const char *option, const char *value, GError **error)
{
    if (!*value)
        return fail(error, "%s needs a value", option);
    if (is_one_of(option, LIST("-n", "-np")))
        return read_number(option, value, MAX_PROCESS_COUNT, &request->size, error);
    if (strcmp(option, "--timeout") == 0)
        return read_number(option, value, MAX_SECONDS, &request->seconds, error);
    if (strcmp(option, "--trace-limit") == 0)
        return read_number(option, value, MAX_MEGABYTES, &request->trace_megabytes, error);
    if (g_str_has_prefix(option, "--mpiexec"))
        return words_add_split(strcmp(option, "--mpiexec") == 0 ? request->mpiexec
                                                                : request->mpiexec_flags,
                               value, option, error);
    *(strcmp(option, "--finding") == 0 ? &request->finding
      : strcmp(option, "--keep") == 0  ? &request->kept
                                       : &request->opened) = value;
    return true;
}

/* Moves on to the option's last word. */
static bool apply_option(RunRequest *request, char ***next, GError **error)
{
    static const char *const names[] = {"-np",           "-n",        "--timeout",
                                        "--trace-limit", "--mpiexec", "--mpiexec-flags",
                                        "--finding",     "--keep",    "--open"};
    const char *word = **next, *value;
    if (strcmp(word, "--replay") == 0)
        return request->replays = true;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (take_value(next, names[i], &value))
            return apply_value(request, names[i], value, error);
    OptionOutcome outcome = options_apply(&request->options, word, error);
    if (outcome == OPTION_OTHER)
        return fail(error, "unknown option '%s'; those for mpiexec go into --mpiexec-flags='...'",
                    word);
    return outcome == OPTION_OURS || outcome == OPTION_SHARED;
}

static bool is_linked_statically(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    size_t count = 0;
    bool is_static = elf_kind(elf) == ELF_K_ELF && elf_getphdrnum(elf, &count) == 0;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        is_static &= !gelf_getphdr(elf, i, &header) || header.p_type != PT_INTERP;
    }
    elf_end(elf);
    close(descriptor);
    return is_static;
}

/* Like mpiexec, it takes a program in this folder without "./". */
static bool find_program(RunRequest *request, const char *name, GError **error)
{
    g_autofree char *path = strchr(name, '/') ? g_strdup(name)
                            : g_file_test(name, G_FILE_TEST_IS_REGULAR)
                                ? g_strconcat("./", name, NULL)
                                : g_find_program_in_path(name);
    if (!path || access(path, F_OK) != 0)
        return fail(error, "cannot run %s: %s", name, g_strerror(path ? errno : ENOENT));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return fail(error, "%s is not a program; build one with spmdclang, and name that", name);
    if (is_linked_statically(path))
        return fail(error, "%s is not linked dynamically, so its calls cannot be traced", name);
    words_add(request->command, path);
    return true;
}

bool run_request_read(RunRequest *request, char **arguments, GError **error)
{
    *request = (RunRequest){.mpiexec = words_new(),
                            .mpiexec_flags = words_new(),
                            .trace_megabytes = DEFAULT_MEGABYTES,
                            .command = words_new()};
    if (!options_apply_environment(&request->options, error))
        return false;
    /* That page is the build's. */
    g_clear_pointer(&request->options.html_path, g_free);
    for (; *arguments && **arguments == '-' && strcmp(*arguments, "--") != 0; arguments++)
        if (!apply_option(request, &arguments, error))
            return false;
    arguments += g_strcmp0(*arguments, "--") == 0;
    request->replays |= request->finding != NULL;
    if (request->opened)
        return (!*arguments && !request->replays && !request->kept && request->size == 0) ||
               fail(error, "--open runs nothing, so it takes no program, -n, --replay or --keep");
    if (!*arguments)
        return fail(error, "no program: try 'spmd run -n 4 ./program'");
    if (request->size == 0 && !request->replays)
        return fail(error, "how many processes? Put -n N before the program");
    if (!find_program(request, *arguments, error))
        return false;
    while (*++arguments)
        words_add(request->command, *arguments);
    return true;
}

void run_request_clear(RunRequest *request)
{
    options_clear(&request->options);
    g_clear_pointer(&request->mpiexec, g_ptr_array_unref);
    g_clear_pointer(&request->mpiexec_flags, g_ptr_array_unref);
    g_clear_pointer(&request->command, g_ptr_array_unref);
}
