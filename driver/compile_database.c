/* Reads a compilation database. Its commands may be for any compiler and write files, so only the
 * flags that change the meaning of the source are kept. */
#include "driver/compile_database.h"

#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/response_file.h"

#include <jansson.h>
#include <string.h>

void compilation_free(void *compilation)
{
    Compilation *self = compilation;
    g_free(self->file);
    g_free(self->directory);
    g_free(self->target);
    g_ptr_array_unref(self->flags);
    g_clear_pointer(&self->options, g_ptr_array_unref);
    g_free(self);
}

static bool bears_on_meaning(const char *flag)
{
    const char *feature = after_prefix(flag, g_str_has_prefix(flag, "-fno-") ? "-fno-" : "-f");
    if (feature)
        return is_one_of(feature, LIST("PIC", "PIE", "pic", "pie", "builtin", "char8_t", "common",
                                       "exceptions", "fast-math", "freestanding", "gnu89-inline",
                                       "ms-extensions", "openmp", "openmp-simd", "openmp=libomp",
                                       "openmp=libgomp", "permissive", "rtti", "short-enums",
                                       "short-wchar", "signed-char", "unsigned-char", "wrapv"));
    if (g_str_has_prefix(flag, "-include-pch"))
        return false;
    return is_one_of(flag, LIST("-ansi", "-m32", "-m64", "-pthread", "-undef")) ||
           starts_with_one_of(flag, LIST("-D", "-I", "-O", "-U", "-idirafter", "-imacros",
                                         "-include", "-iquote", "-isysroot", "-isystem", "-march=",
                                         "-mavx", "-mfma", "-msse", "-nostdinc", "-std=", "--std",
                                         "-stdlib=", "--sysroot", "--target=", "-target", "-x"));
}

/* Not those that write a file, or name a program to run: reading a database must do neither. */
static void keep_option(Compilation *compilation, const char *flag)
{
    const char *side_file = after_prefix(flag, "--spmd-contracts=");
    if (side_file) {
        g_autofree char *path = g_canonicalize_filename(side_file, compilation->directory);
        words_add_printf(compilation->options, "--spmd-contracts=%s", path);
    } else if (strcmp(flag, "--spmd-shmem") == 0 ||
               starts_with_one_of(flag,
                                  LIST("--spmd-np=", "--spmd-args=", "--spmd-steps=", "-Wspmd",
                                       "-Wno-spmd", "-Werror=spmd", "-Wno-error=spmd"))) {
        words_add(compilation->options, flag);
    }
}

/* CMake keeps a target's objects in NAME.dir, and Meson in NAME.p. */
static char *target_of(const char *object)
{
    const char *end = g_strrstr(object, ".dir/");
    if (!end)
        end = g_strrstr(object, ".p/");
    return end ? g_strndup(object, end - object) : NULL;
}

static void keep_flags(Compilation *compilation, const Words *command)
{
    /* -Xclang only passes the next word on; CMake wraps -include in it for precompiled headers. */
    g_autoptr(Words) words = words_new();
    for (guint i = 0; i < command->len; i++)
        if (strcmp(words_at(command, i), "-Xclang") != 0)
            response_file_expand(words, words_at(command, i), compilation->directory);

    for (guint i = 0; i < words->len; i++) {
        const char *flag = words_at(words, i);
        bool has_value = option_takes_value(flag) && i + 1 < words->len;
        const char *value = has_value ? words_at(words, ++i) : NULL;
        if (value && !compilation->target && strcmp(flag, "-o") == 0)
            compilation->target = target_of(value);
        keep_option(compilation, flag);
        if (!bears_on_meaning(flag) ||
            g_str_has_suffix(value ? value : flag, INSTALLED_UNCHECKED_HEADERS))
            continue;
        words_add(compilation->flags, flag);
        if (value)
            words_add(compilation->flags, value);
    }
}

static bool read_command(const json_t *entry, Words *command, GError **error)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *argument = json_string_value(json_array_get(arguments, i));
        if (!argument)
            return fail(error, "\"arguments\" holds something that is not a string");
        words_add(command, argument);
    }
    const char *text = json_string_value(json_object_get(entry, "command"));
    if (command->len == 0 && text && !words_add_split(command, text, "\"command\"", error))
        return false;
    return command->len > 0 || fail(error, "it has neither \"arguments\" nor \"command\"");
}

/* A C++ compiler takes a file that ends in .c as C++. */
static bool runs_cxx_compiler(const Words *command)
{
    for (guint i = 0; i < command->len && words_at(command, i)[0] != '-' && i < 2; i++) {
        g_autofree char *name = g_path_get_basename(words_at(command, i));
        if (strstr(name, "++") || g_str_has_prefix(name, "mpicxx"))
            return true;
    }
    return false;
}

static bool read_entry(const json_t *entry, const char *base, GPtrArray *compilations,
                       GError **error)
{
    const char *file = json_string_value(json_object_get(entry, "file"));
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    if (!file || !directory)
        return fail(error, "it lacks \"%s\"", file ? "directory" : "file");
    g_autoptr(Words) command = words_new();
    if (!read_command(entry, command, error))
        return false;
    Language language;
    /* CMake lists the stub from which it precompiles a header. */
    if (!source_language(file, &language) || strstr(file, "/cmake_pch."))
        return true;

    Compilation *compilation = g_new(Compilation, 1);
    *compilation = (Compilation){.file = g_strdup(file),
                                 .directory = g_canonicalize_filename(directory, base),
                                 .language = runs_cxx_compiler(command) ? LANGUAGE_CXX : language,
                                 .flags = words_new(),
                                 .options = words_new()};
    keep_flags(compilation, command);
    g_ptr_array_add(compilations, compilation);
    return true;
}

char *compile_database_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_strdup(path)
               : g_build_filename(path, "compile_commands.json", NULL);
}

bool compile_database_read(const char *path, GPtrArray *compilations, GError **error)
{
    g_autofree char *file = compile_database_file(path);
    if (!g_file_test(file, G_FILE_TEST_EXISTS))
        return fail(
            error, "there is no %s; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", file);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(file, &text, NULL, error))
        return false;
    const char *after_mark = after_prefix(text, "\xEF\xBB\xBF");
    json_error_t cause;
    json_auto_t *entries = json_loads(after_mark ? after_mark : text, 0, &cause);
    if (!entries)
        return fail(error, "%s:%d: this is not JSON: %s", file, cause.line, cause.text);
    if (!json_is_array(entries))
        return fail(error, "%s is not a list of compile commands", file);

    g_autofree char *absolute = g_canonicalize_filename(file, NULL);
    g_autofree char *base = g_path_get_dirname(absolute);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (!read_entry(json_array_get(entries, i), base, compilations, error)) {
            g_prefix_error(error, "%s: entry %zu: ", file, i + 1);
            return false;
        }
    }
    return compilations->len > 0 || fail(error, "%s lists no C or C++ source", file);
}
