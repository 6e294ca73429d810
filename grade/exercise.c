/* Gives the keys of an exercise file their meaning. */
#include "grade/exercise.h"

#include "grade/formula.h"
#include "grade/settings.h"
#include "skeleton/communication.h"

#include <math.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1,
    DEFAULT_POINTS = 100,
    MOST_POINTS = 1000000,
    DEFAULT_SECONDS = 60,
    MOST_SECONDS = 86400,
    DEFAULT_MEGABYTES = 2048,
    LEAST_MEGABYTES = 512, /* Clang's libraries alone take most of that */
    MOST_MEGABYTES = 1 << 20,
};

static void read_version(Settings *settings)
{
    const char *text = settings_text(settings, "version", ", ");
    if (!text)
        settings_complain(settings, "version", "an exercise needs the line 'version: %d'",
                          FORMAT_VERSION);
    else if (!g_regex_match_simple("^1(\\.0)?$", text, 0, 0))
        settings_complain(settings, "version", "this spmd reads exercises of version %d, not '%s'",
                          FORMAT_VERSION, text);
}

static unsigned read_number(Settings *settings, const char *key, unsigned usual, unsigned least,
                            unsigned most)
{
    const char *text = settings_text(settings, key, ", ");
    guint64 number = usual;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        settings_complain(settings, key, "expected a whole number from %u to %u, not '%s'", least,
                          most, text);
    return number;
}

/* The position of the key's word among the words; 0 if it has none. */
static unsigned read_choice(Settings *settings, const char *key, const char *const *words)
{
    const char *text = settings_text(settings, key, ", ");
    for (unsigned i = 0; text && words[i]; i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return i;
    if (text)
        settings_complain(settings, key, "expected '%s' or '%s', not '%s'", words[0], words[1],
                          text);
    return 0;
}

/* However small a share is, it costs something. */
static Points share_of(Points whole, double percent)
{
    return MAX(llround((double)whole * percent / 100), percent > 0);
}

/* A percentage is of `whole`; there may be none if that is 0. */
static Points read_points(Settings *settings, const char *key, Points usual, Points whole)
{
    const char *text = settings_text(settings, key, ", ");
    if (!text)
        return usual;
    double number = g_ascii_strtod(text, NULL);
    bool is_share = g_str_has_suffix(text, "%");
    if (g_regex_match_simple("^([0-9]+|[0-9]*\\.[0-9]{1,2}0*) ?%?$", text, 0, 0) &&
        (is_share ? whole > 0 && number <= 100 : number <= MOST_POINTS))
        return is_share ? share_of(whole, number) : llround(number * POINT);
    settings_complain(settings, key, "expected points such as 10 or 2.5%s, not '%s'",
                      whole > 0 ? ", or a share such as 25%" : "", text);
    return usual;
}

static void read_rubric(Settings *settings, Exercise *exercise)
{
    Points whole = exercise->points = read_points(settings, "points", DEFAULT_POINTS * POINT, 0);
    if (whole == 0)
        settings_complain(settings, "points", "an exercise needs more than 0 points");
    Points any_finding = read_points(settings, "deductions.findings", -1, whole);
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        g_autofree char *key = g_strconcat("deductions.", fault_name(fault), NULL);
        bool is_covered = any_finding >= 0 && (int)fault < GROUP_POSSIBLE;
        Points usual = is_covered ? any_finding : share_of(whole, fault_default_percent(fault));
        exercise->deductions[fault] = read_points(settings, key, usual, whole);
    }
}

/* Undoes what an editor for prose makes of dashes and quotes, where they cannot be meant. */
static char *read_code(Settings *settings, const char *key, const char *separator)
{
    static const char *const spellings[][2] = {{"–", "-"},  {"−", "-"},  {"—", "--"}, {"×", "*"},
                                               {"“", "\""}, {"”", "\""}, {"‘", "'"},  {"’", "'"}};
    const char *text = settings_text(settings, key, separator);
    if (!text)
        return NULL;
    GString *code = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(code, spellings[i][0], spellings[i][1], 0);
    return g_string_free(code, false);
}

static Unread read_for_driver(Settings *settings, const char *key, const char *separator)
{
    return (Unread){read_code(settings, key, separator), settings_place(settings, key)};
}

static char *read_formula(Settings *settings, const char *key)
{
    char *text = read_code(settings, key, ", ");
    g_autoptr(GError) error = NULL;
    int64_t limit;
    if (text && !formula_limit(text, 1, &limit, &error))
        settings_complain(settings, key, "%s", error->message);
    return text;
}

static char *find_file(Settings *settings, const Exercise *exercise, const char *key,
                       const char *name)
{
    g_autofree char *folder = g_path_get_dirname(exercise->path);
    char *path = g_canonicalize_filename(name, folder);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        settings_complain(settings, key, "there is no '%s' beside the exercise file", name);
    return path;
}

/* All the teacher's files go into one folder. `names` has those that are taken. */
static GPtrArray *read_files(Settings *settings, const Exercise *exercise, const char *key,
                             GPtrArray *names)
{
    g_autoptr(GPtrArray) listed = settings_list(settings, key);
    GPtrArray *paths = strings_new();
    for (guint i = 0; i < listed->len; i++) {
        char *path = find_file(settings, exercise, key, listed->pdata[i]);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            settings_complain(settings, key, "'%s' is not a file", (char *)listed->pdata[i]);
        if (strings_contain(names, last_name(path)))
            settings_complain(settings, key, "two files are named '%s'", last_name(path));
        strings_add(names, "%s", last_name(path));
        g_ptr_array_add(paths, path);
    }
    return paths;
}

/* A misspelt name would forbid nothing, or fail the whole class. */
static void check_pattern(Settings *settings, Library *library, const char *key,
                          const char *pattern)
{
    if (!g_regex_match_simple("^[A-Za-z0-9_:*?]+$", pattern, 0, 0))
        settings_complain(settings, key, "'%s' is not a function's name; put commas between names",
                          pattern);
    const GPtrArray *names = library_names(library);
    bool is_known = library_row(library, pattern);
    for (guint i = 0; i < names->len && !is_known; i++)
        is_known = library_matches(library, pattern, names->pdata[i]);
    g_autofree char *capitals = g_ascii_strup(pattern, -1);
    if (!is_known && is_communication_function(capitals)) {
        g_autofree char *suggestion = suggestion_among(pattern, names);
        settings_complain(settings, key, "MPI has no function '%s'%s", pattern, suggestion);
    } else if (!is_known && g_str_has_prefix(capitals, "COLLECTIVE")) {
        settings_complain(settings, key, "unknown word '%s'; did you mean 'collectives'?", pattern);
    }
}

static GPtrArray *read_calls(Settings *settings, Library *library, const char *key,
                             bool keeps_choices)
{
    g_autoptr(GPtrArray) listed = settings_list(settings, key);
    GPtrArray *calls = strings_new();
    for (guint i = 0; i < listed->len; i++) {
        g_auto(GStrv) choices =
            g_regex_split_simple("\\s+or\\s+|\\s*\\|\\s*", listed->pdata[i], 0, 0);
        for (char **choice = choices; *choice; choice++) {
            check_pattern(settings, library, key, *choice);
            if (!keeps_choices)
                strings_add(calls, "%s", *choice);
        }
        if (keeps_choices)
            g_ptr_array_add(calls, g_strjoinv(" or ", choices));
    }
    return calls;
}

static void read_communication(Settings *settings, Exercise *exercise)
{
    static const char *const answers[] = {"no", "yes", "false", "true", "off", "on", NULL};
    static const char *const kinds[] = {
        [PATTERN_MESSAGES] = "messages", [PATTERN_PARTNERS] = "partners", NULL};
    exercise->needs_every_rank = read_choice(settings, "communication.every-rank", answers) % 2;
    exercise->most_messages = read_formula(settings, "communication.messages");
    exercise->most_rounds = read_formula(settings, "communication.rounds");
    exercise->pattern = read_choice(settings, "communication.pattern", kinds);
    const char *reference = settings_text(settings, "communication.reference", ", ");
    if (reference)
        exercise->reference = find_file(settings, exercise, "communication.reference", reference);
    else if (settings_text(settings, "communication.pattern", ""))
        settings_complain(settings, "communication.pattern", "'pattern' needs a 'reference'");
}

static void read_keys(Settings *settings, Exercise *exercise)
{
    exercise->title = g_strdup(settings_text(settings, "title", ", "));
    read_rubric(settings, exercise);
    exercise->processes = read_for_driver(settings, "processes", ",");
    exercise->arguments = read_for_driver(settings, "arguments", " ");
    exercise->steps = read_for_driver(settings, "steps", ",");
    exercise->flags = read_for_driver(settings, "flags", " ");
    exercise->sources = settings_list(settings, "sources");

    g_autoptr(GPtrArray) names = strings_new();
    exercise->public_files = read_files(settings, exercise, "files.public", names);
    exercise->private_files = read_files(settings, exercise, "files.private", names);
    exercise->contracts = read_files(settings, exercise, "files.contracts", names);
    exercise->required = read_calls(settings, exercise->library, "calls.required", true);
    exercise->forbidden = read_calls(settings, exercise->library, "calls.forbidden", false);
    exercise->external = read_calls(settings, exercise->library, "calls.external", false);
    read_communication(settings, exercise);
    exercise->seconds = read_number(settings, "limits.seconds", DEFAULT_SECONDS, 1, MOST_SECONDS);
    exercise->megabytes = read_number(settings, "limits.megabytes", DEFAULT_MEGABYTES,
                                      LEAST_MEGABYTES, MOST_MEGABYTES);
    settings_reject_unknown(settings);
}

Exercise *exercise_read(const char *path, GError **error)
{
    g_autoptr(Settings) settings = settings_read(path, error);
    if (!settings)
        return NULL;
    g_autoptr(Exercise) exercise = g_new0(Exercise, 1);
    exercise->library = library_new();
    if (path) {
        exercise->path = g_canonicalize_filename(path, NULL);
        read_version(settings);
    }
    read_keys(settings, exercise);
    return settings_are_sound(settings, error) ? g_steal_pointer(&exercise) : NULL;
}

GPtrArray *exercise_files(const Exercise *exercise)
{
    GPtrArray *paths = g_ptr_array_new();
    g_ptr_array_extend(paths, exercise->public_files, NULL, NULL);
    g_ptr_array_extend(paths, exercise->private_files, NULL, NULL);
    g_ptr_array_extend(paths, exercise->contracts, NULL, NULL);
    return paths;
}

void exercise_free(Exercise *exercise)
{
    GPtrArray *lists[] = {exercise->sources,   exercise->public_files, exercise->private_files,
                          exercise->contracts, exercise->required,     exercise->forbidden,
                          exercise->external};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    Unread values[] = {exercise->processes, exercise->arguments, exercise->steps, exercise->flags};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_free(values[i].text);
        g_free(values[i].place);
    }
    library_free(exercise->library);
    g_free(exercise->path);
    g_free(exercise->title);
    g_free(exercise->most_messages);
    g_free(exercise->most_rounds);
    g_free(exercise->reference);
    g_free(exercise);
}
