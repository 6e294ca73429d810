/* Has libyaml parse the file, and flattens its two levels into a list of keys. */
#include "grade/settings.h"

#include "support/spelling.h"

#include <string.h>
#include <sys/stat.h>
#include <yaml.h>

enum { LARGEST_FILE = 64 * 1024, LETTERS_PER_SLIP = 3 };

typedef struct {
    char *key;
    size_t line;
    GPtrArray *values;
    bool is_list, is_section;
} Setting;

struct Settings {
    char *path;
    GPtrArray *items; /* Setting */
    GPtrArray *known; /* the keys that were asked for, and their sections */
    GPtrArray *texts; /* that were handed out */
    char *complaint;
};

static void setting_free(void *pointer)
{
    Setting *setting = pointer;
    g_ptr_array_unref(setting->values);
    g_free(setting->key);
    g_free(setting);
}

void settings_free(Settings *settings)
{
    g_ptr_array_unref(settings->items);
    g_ptr_array_unref(settings->known);
    g_ptr_array_unref(settings->texts);
    g_free(settings->complaint);
    g_free(settings->path);
    g_free(settings);
}

static const Setting *find(const Settings *settings, const char *key)
{
    for (guint i = settings->items->len; i-- > 0;)
        if (strcmp(((Setting *)settings->items->pdata[i])->key, key) == 0)
            return settings->items->pdata[i];
    return NULL;
}

char *settings_place(const Settings *settings, const char *key)
{
    const Setting *setting = find(settings, key);
    return setting ? g_strdup_printf("%s:%zu", settings->path, setting->line)
                   : g_strdup(settings->path);
}

void settings_complain(Settings *settings, const char *key, const char *format, ...)
{
    if (settings->complaint)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = settings_place(settings, key);
    settings->complaint = g_strdup_printf("%s: %s", place, text);
}

bool settings_are_sound(const Settings *settings, GError **error)
{
    return !settings->complaint || REFUSE(error, "%s", settings->complaint);
}

static void add_value(Settings *settings, Setting *setting, const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE) {
        settings_complain(settings, setting->key, "'%s' cannot hold keys or nested lists",
                          setting->key);
        return;
    }
    g_autofree char *text = g_strstrip(g_strdup((const char *)node->data.scalar.value));
    if (*text)
        g_ptr_array_add(setting->values, g_steal_pointer(&text));
}

static void add_mapping(Settings *settings, yaml_document_t *document, const yaml_node_t *mapping,
                        const char *prefix)
{
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top && !settings->complaint; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(document, pair->value);
        const char *typed = key->type == YAML_SCALAR_NODE ? (char *)key->data.scalar.value : "?";
        g_autofree char *name = g_strdelimit(g_ascii_strdown(typed, -1), "_ ", '-');
        Setting *setting = g_new(Setting, 1);
        *setting = (Setting){g_strconcat(prefix, name, NULL), key->start_mark.line + 1,
                             strings_new(), value->type == YAML_SEQUENCE_NODE,
                             value->type == YAML_MAPPING_NODE && !*prefix};
        const Setting *earlier = find(settings, setting->key);
        g_ptr_array_add(settings->items, setting);
        if (earlier) {
            settings_complain(settings, setting->key, "'%s' is given in line %zu already", name,
                              earlier->line);
        } else if (setting->is_section) {
            g_autofree char *inner = g_strconcat(name, ".", NULL);
            add_mapping(settings, document, value, inner);
        } else if (setting->is_list) {
            for (const yaml_node_item_t *item = value->data.sequence.items.start;
                 item < value->data.sequence.items.top; item++)
                add_value(settings, setting, yaml_document_get_node(document, *item));
        } else {
            add_value(settings, setting, value);
        }
    }
}

static const char *advice_on(const char *line)
{
    if (line[strspn(line, " ")] == '\t')
        return "; indent with spaces, not tabs";
    if (g_str_has_prefix(line, "```"))
        return "; remove the lines of backquotes";
    return strpbrk(line, "*%@`") || strchr(line, ':') != strrchr(line, ':')
               ? "; a value that starts with * or holds ': ' needs quotes"
               : "; write 'key: value', and indent the keys of a section alike";
}

static char *describe_failure(const yaml_parser_t *parser, const char *path, const char *text)
{
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += text[i] == '\n';
        return g_strdup_printf("%s:%zu: %s; save the file as plain UTF-8 text", path, line,
                               parser->problem);
    }
    size_t line = parser->problem_mark.line;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return g_strdup_printf("%s:%zu: %s%s", path, line + 1, parser->problem,
                           advice_on(line < g_strv_length(lines) ? lines[line] : ""));
}

/* A stray `---` starts another document, whose keys count like the first one's. */
static void parse(Settings *settings, const char *saved, size_t size)
{
    /* Text that was copied from a web page is indented with no-break spaces. */
    g_autoptr(GString) text = g_string_new_len(saved, (gssize)size);
    g_string_replace(text, "\u00a0", " ", 0);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text->str, text->len);
    for (bool has_more = true; has_more && !settings->complaint;) {
        yaml_document_t document;
        if (!yaml_parser_load(&parser, &document)) {
            settings->complaint = describe_failure(&parser, settings->path, text->str);
            break;
        }
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        has_more = root != NULL;
        if (root && root->type == YAML_MAPPING_NODE)
            add_mapping(settings, &document, root, "");
        else if (root && (root->type != YAML_SCALAR_NODE || root->data.scalar.length > 0))
            settings_complain(settings, "", "expected lines such as 'version: 1'");
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
}

Settings *settings_read(const char *path, GError **error)
{
    g_autoptr(Settings) settings = g_new(Settings, 1);
    *settings = (Settings){g_strdup(path), g_ptr_array_new_with_free_func(setting_free),
                           strings_new(), strings_new(), NULL};
    if (!path)
        return g_steal_pointer(&settings);
    struct stat status;
    g_autofree char *text = NULL;
    size_t size;
    if (stat(path, &status) == 0 && status.st_size > LARGEST_FILE)
        settings_complain(settings, "", "it is larger than %d bytes", LARGEST_FILE);
    else if (g_file_get_contents(path, &text, &size, error))
        parse(settings, text, size);
    else
        return NULL;
    return settings_are_sound(settings, error) ? g_steal_pointer(&settings) : NULL;
}

static const Setting *ask(Settings *settings, const char *key)
{
    strings_add(settings->known, "%s", key);
    const char *dot = strchr(key, '.');
    if (dot) {
        g_autofree char *name = g_strndup(key, dot - key);
        strings_add(settings->known, "%s", name);
        const Setting *section = find(settings, name);
        if (section && section->values->len > 0)
            settings_complain(settings, name, "'%s' takes indented lines such as '%s: ...'", name,
                              dot + 1);
    }
    const Setting *setting = find(settings, key);
    if (setting && setting->is_section)
        settings_complain(settings, key, "'%s' takes a value, not indented keys", key);
    return setting && setting->values->len > 0 ? setting : NULL;
}

const char *settings_text(Settings *settings, const char *key, const char *separator)
{
    const Setting *setting = ask(settings, key);
    if (!setting)
        return NULL;
    char *text = strings_join(setting->values, separator);
    g_ptr_array_add(settings->texts, text);
    return text;
}

GPtrArray *settings_list(Settings *settings, const char *key)
{
    const Setting *setting = ask(settings, key);
    GPtrArray *list = strings_new();
    for (guint i = 0; setting && i < setting->values->len; i++) {
        g_auto(GStrv) items = g_strsplit(setting->values->pdata[i], ",", setting->is_list ? 1 : -1);
        for (char **item = items; *item; item++)
            if (*g_strstrip(*item))
                strings_add(list, "%s", *item);
    }
    return list;
}

char *suggestion_among(const char *typed, const GPtrArray *names)
{
    const char *nearest = NULL;
    size_t least = MAX(strlen(typed) / LETTERS_PER_SLIP, 2) + 1;
    g_autofree char *plain = g_ascii_strdown(typed, -1);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = g_ascii_strdown(names->pdata[i], -1);
        size_t distance = edit_distance(plain, name);
        nearest = distance < least ? names->pdata[i] : nearest;
        least = MIN(least, distance);
    }
    return nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : g_strdup("");
}

static const char *own_name(const char *key)
{
    return strchr(key, '.') ? strchr(key, '.') + 1 : key;
}

static void reject(Settings *settings, const char *key)
{
    const char *name = own_name(key), *elsewhere = NULL;
    g_autoptr(GPtrArray) siblings = strings_new();
    for (guint i = 0; i < settings->known->len; i++) {
        const char *known = settings->known->pdata[i];
        if (own_name(known) - known == name - key && strncmp(known, key, name - key) == 0) {
            if (!strings_contain(siblings, own_name(known)))
                strings_add(siblings, "%s", own_name(known));
        } else if (strcmp(own_name(known), name) == 0) {
            /* The last, since a requirement has a deduction of its name, which is read first. */
            elsewhere = known;
        }
    }
    g_autofree char *suggestion = suggestion_among(name, siblings);
    g_autofree char *all = strings_join(siblings, ", ");
    if (elsewhere && own_name(elsewhere) == elsewhere)
        settings_complain(settings, key, "'%s' belongs to no section; do not indent it", name);
    else if (elsewhere)
        settings_complain(settings, key, "'%s' belongs under '%.*s:', indented", name,
                          (int)strcspn(elsewhere, "."), elsewhere);
    else if (*suggestion)
        settings_complain(settings, key, "unknown key '%s'%s", name, suggestion);
    else
        settings_complain(settings, key, "unknown key '%s'; here there are %s", name, all);
}

void settings_reject_unknown(Settings *settings)
{
    for (guint i = 0; i < settings->items->len; i++) {
        const char *key = ((Setting *)settings->items->pdata[i])->key;
        if (!strings_contain(settings->known, key))
            reject(settings, key);
    }
}
