/* What the server needs from the program around it: how to compile a source, and check it. */
#ifndef SPMD_LSP_HOST_H
#define SPMD_LSP_HOST_H

#include "checks/checker.h"
#include "report/filter.h"

/* A recipe's command appends the skeleton to this descriptor. */
#define RECORD_DESCRIPTOR 3
#define RECORD_PATH "/proc/self/fd/" G_STRINGIFY(RECORD_DESCRIPTOR)

/* How one source is compiled. It owns its strings, and its paths are absolute. */
typedef struct {
    char *file, *directory;
    char *target; /* of the build; or NULL */
    bool is_cxx;
    GStrv command;    /* without the source's name */
    GStrv options;    /* of the checker, as the build gives them */
    GStrv side_files; /* that the command reads, other than sources and headers */
} Recipe;

typedef struct {
    const Recipe *recipe;
    char *record; /* the path of its skeleton */
} Member;

/* The members that make one program, by position. The options of its `lead` count. */
typedef struct {
    guint lead;
    GArray *members; /* guint */
} Assembly;

/* The server sets the first three, and `check` the others. */
typedef struct {
    Effort effort;
    bool skips_proof;
    struct Partners *partners;
    Program *program;
    CheckResult *result; /* NULL if the program has nothing to check */
    WarningFilter filter;
} Checked;

typedef struct {
    void *context;
    const char *version;
    const char *database; /* the one that the user named; or NULL */

    bool (*is_source)(const char *path, bool *is_cxx);
    Recipe *(*default_recipe)(void *context, const char *file, bool is_cxx, GError **error);
    bool (*read_database)(void *context, const char *path, GPtrArray *recipes, GError **error);

    /* `members` holds Member, and `assemblies` gets Assembly. These two run in a process that ends
     * soon after. */
    bool (*assemble)(const GArray *members, GArray *assemblies, GError **error);
    bool (*check)(void *context, const GArray *members, Assembly assembly, Checked *checked,
                  GError **error);
} Host;

Recipe *recipe_copy(const Recipe *recipe);
void recipe_free(void *recipe);
bool recipe_same_command(const Recipe *a, const Recipe *b);
bool recipe_equal(const Recipe *a, const Recipe *b);

#endif
