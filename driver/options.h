/* The options that the wrappers and `spmd` share. */
#ifndef SPMD_DRIVER_OPTIONS_H
#define SPMD_DRIVER_OPTIONS_H

#include "driver/words.h"
#include "report/text.h"

/* All zero is the default. */
typedef struct {
    WarningFilter filter;
    TextStyle style;
    GArray *process_counts;                       /* uint32_t, ascending; or NULL */
    char **arguments;                             /* of the checked program; or NULL */
    Words *side_files;                            /* of contracts; or NULL */
    char *shmem_wrapper;                          /* to stand in for; or NULL */
    char *sarif_path, *html_path, *baseline_path; /* each may be NULL */
    char *source_root;                            /* absolute; or NULL */
    uint64_t steps;
    bool had_baseline; /* all that the options kept in a record say of one */
    bool wants_verdict;
    bool wants_witnesses;
    bool is_disabled; /* -fno-spmd */
} Options;

typedef enum {
    OPTION_OTHER,
    OPTION_OURS,
    OPTION_SHARED, /* applied, and the compiler needs it too */
    OPTION_UNKNOWN_GROUP,
    OPTION_WRONG,
} OptionOutcome;

/* Sets the error for the last two outcomes. */
OptionOutcome options_apply(Options *options, const char *option, GError **error);

/* Applies a text of options, such as SPMDCLANG_FLAGS, which `origin` names. */
bool options_apply_text(Options *options, const char *text, const char *origin, GError **error);
bool options_apply_environment(Options *options, GError **error);

/* Adds the words that reproduce what decides the findings. They name no file, since objects keep
 * them. */
void options_spell(const Options *options, Words *words);

/* Adds those that name files and folders. */
void options_spell_paths(const Options *options, Words *words);

bool options_name_finding_files(const Options *options);

/* Adds those that reproduce how the findings look on our standard error. */
void options_spell_style(const Options *options, Words *words);

void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

#endif
