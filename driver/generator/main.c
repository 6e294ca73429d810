/* Writes every man page and completion under a share/ folder, where man and the shells look. */
#include "driver/generator/generator.h"

#include <stdio.h>
#include <sys/stat.h>

static const struct {
    const char *prefix, *ending;
    Writer *write;
} kinds[] = {
    {"man/man1/", ".1", write_man_page},
    {"bash-completion/completions/", "", write_bash_completion},
    {"zsh/site-functions/_", "", write_zsh_completion},
    {"fish/vendor_completions.d/", ".fish", write_fish_completion},
};

int main(int argc, char **argv)
{
    static const char *const programs[] = {"spmd", "spmdclang", "spmdclang++"};
    if (argc != 2) {
        fputs("usage: spmd_manuals FOLDER\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(programs); j++) {
            g_autoptr(GString) text = g_string_new(NULL);
            kinds[i].write(text, programs[j]);
            g_autofree char *path =
                g_strconcat(argv[1], "/", kinds[i].prefix, programs[j], kinds[i].ending, NULL);
            g_autofree char *folder = g_path_get_dirname(path);
            g_autoptr(GError) error = NULL;
            g_mkdir_with_parents(folder, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
            if (!g_file_set_contents(path, text->str, -1, &error)) {
                fprintf(stderr, "%s\n", error->message);
                return 1;
            }
        }
    }
    return 0;
}
