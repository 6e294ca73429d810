/* Copies and compares recipes. */
#include "lsp/host.h"

Recipe *recipe_copy(const Recipe *recipe)
{
    Recipe copy = {g_strdup(recipe->file),       g_strdup(recipe->directory),
                   g_strdup(recipe->target),     recipe->is_cxx,
                   g_strdupv(recipe->command),   g_strdupv(recipe->options),
                   g_strdupv(recipe->side_files)};
    return g_memdup2(&copy, sizeof copy);
}

void recipe_free(void *recipe)
{
    Recipe *self = recipe;
    g_free(self->file);
    g_free(self->directory);
    g_free(self->target);
    g_strfreev(self->command);
    g_strfreev(self->options);
    g_strfreev(self->side_files);
    g_free(self);
}

static bool same_words(GStrv a, GStrv b)
{
    return g_strv_equal((const char *const *)a, (const char *const *)b);
}

bool recipe_same_command(const Recipe *a, const Recipe *b)
{
    return g_str_equal(a->directory, b->directory) && a->is_cxx == b->is_cxx &&
           same_words(a->command, b->command);
}

bool recipe_equal(const Recipe *a, const Recipe *b)
{
    return g_str_equal(a->file, b->file) && recipe_same_command(a, b) &&
           g_strcmp0(a->target, b->target) == 0 && same_words(a->options, b->options);
}
