/* Starts Clang with a response file that is a pipe, and writes the source and the buffers there. */
#include "lsp/clang_run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const ClangRun *run;
    int arguments; /* the end that Clang reads */
} Child;

static int complain(const char *deed, const char *subject)
{
    fprintf(stderr, "error: cannot %s %s: %s\n", deed, subject, g_strerror(errno));
    return EXIT_FAILURE;
}

static bool fail_to(const char *deed, GError **error)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot %s: %s", deed,
                g_strerror(errno));
    return false;
}

static int become_clang(void *data)
{
    const Child *child = data;
    const Recipe *recipe = child->run->recipe;
    int arguments = fcntl(child->arguments, F_DUPFD, RECORD_DESCRIPTOR + 1);
    if (arguments < 0 || dup2(child->run->record, RECORD_DESCRIPTOR) < 0 ||
        fcntl(RECORD_DESCRIPTOR, F_SETFD, 0) < 0)
        return complain("make room for", "the skeleton");
    if (chdir(recipe->directory) != 0)
        return complain("enter", recipe->directory);
    g_autofree char *response_file = g_strdup_printf("@/proc/self/fd/%d", arguments);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)recipe->command);
    g_strv_builder_add_many(command, "-fno-color-diagnostics", "-fno-crash-diagnostics",
                            "-fno-caret-diagnostics", "-ferror-limit=1", NULL);
    /* Unlike a dependency file, this list keeps any name, and comes after an error too. */
    g_strv_builder_add_many(command, "-Xclang", "-header-include-file", "-Xclang",
                            "/proc/self/fd/1", "-Xclang", "-sys-header-deps", NULL);
    g_strv_builder_add_many(command, recipe->is_cxx ? "-xc++" : "-xc", response_file, NULL);
    g_auto(GStrv) words = g_strv_builder_end(command);
    execvp(words[0], words);
    return complain("run", words[0]);
}

static void close_element(void *descriptor)
{
    descriptor_clear(descriptor);
}

bool clang_run_prepare(ClangRun *run, const Recipe *recipe, GError **error)
{
    clang_run_clear(run);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_to("make a pipe", error);
    *run = (ClangRun){.recipe = recipe_copy(recipe),
                      .arguments = ends[1],
                      .record = nameless_file_new(),
                      .descriptors = g_array_new(false, false, sizeof(int))};
    g_array_set_clear_func(run->descriptors, close_element);
    stat(recipe->directory, &run->directory);
    bool has_started = job_start(&run->job, become_clang, &(Child){run, ends[0]}, error);
    close(ends[0]);
    return has_started;
}

/* A build folder may have been removed and made anew, while Clang waited in the old one. */
bool clang_run_fits(const ClangRun *run, const Recipe *recipe)
{
    struct stat now;
    return run->job.process > 0 && recipe_same_command(run->recipe, recipe) &&
           stat(recipe->directory, &now) == 0 && now.st_dev == run->directory.st_dev &&
           now.st_ino == run->directory.st_ino;
}

static void add_argument(GString *arguments, const char *argument)
{
    for (; *argument; argument++)
        g_string_append_c(g_string_append_c(arguments, '\\'), *argument);
    g_string_append_c(arguments, '\n');
}

/* The name by which another process opens it. It stays open until the run ends. */
static char *lend(ClangRun *run, int descriptor)
{
    g_array_append_val(run->descriptors, descriptor);
    g_autofree char *server = g_file_read_link("/proc/self", NULL);
    return g_strdup_printf("/proc/%s/fd/%d", server, descriptor);
}

/* Clang knows the replaced file by its inode, whichever path leads there. A descriptor names it,
 * because the option cannot spell a path with a semicolon. */
static bool add_buffer(ClangRun *run, GString *arguments, const Document *document)
{
    const GString *bytes = document->text->bytes;
    int copy = nameless_file_new(), original = open(document->file->path, O_PATH | O_CLOEXEC);
    g_autofree char *from = original < 0 ? g_strdup(document->file->path) : lend(run, original);
    g_autofree char *to = lend(run, copy);
    g_autofree char *pair = g_strconcat(from, ";", to, NULL);
    if (!strchr(from, ';')) {
        g_string_append(arguments, "-Xclang -remap-file -Xclang ");
        add_argument(arguments, pair);
    }
    return write(copy, bytes->str, bytes->len) == (ssize_t)bytes->len;
}

bool clang_run_start(ClangRun *run, const File *source, const Files *files, GError **error)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (guint i = 0; i < files->documents->len; i++) {
        const Document *document = files->documents->pdata[i];
        /* Of two buffers of one file, the first counts. */
        if (document->file->document == document && !add_buffer(run, arguments, document))
            return fail_to("copy a buffer", error);
    }
    /* Clang's driver insists on an input that exists. */
    if (!source->exists)
        g_string_append(arguments, "/dev/null -Xclang -include -Xclang ");
    add_argument(arguments, source->path);
    /* If Clang has ended, its own words tell why. */
    if (write(run->arguments, arguments->str, arguments->len) < 0 && errno != EPIPE)
        return fail_to("give Clang its arguments", error);
    descriptor_clear(&run->arguments);
    return true;
}

void clang_run_clear(ClangRun *run)
{
    job_cancel(&run->job);
    descriptor_clear(&run->arguments);
    descriptor_clear(&run->record);
    g_clear_pointer(&run->recipe, recipe_free);
    g_clear_pointer(&run->descriptors, g_array_unref);
}
