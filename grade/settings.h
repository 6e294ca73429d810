/* A YAML file of keys and values that a person wrote by hand. Each error names its line. */
#ifndef SPMD_GRADE_SETTINGS_H
#define SPMD_GRADE_SETTINGS_H

#include "grade/basics.h"

typedef struct Settings Settings;

/* The keys of a section are named "section.key". They are in lower case, with dashes. Without a
 * path there are none. */
Settings *settings_read(const char *path, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* Each makes the key a known one, and is NULL or empty if it has no value. A list is written as
 * YAML's, or with commas; as one text, its items have `separator` between them. */
const char *settings_text(Settings *settings, const char *key, const char *separator);
GPtrArray *settings_list(Settings *settings, const char *key);

/* "FILE:LINE" of a key. */
char *settings_place(const Settings *settings, const char *key);

/* Only the first complaint is kept. */
void settings_complain(Settings *settings, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Complains of the first key that nobody has asked for. */
void settings_reject_unknown(Settings *settings);

/* False if there was a complaint. */
bool settings_are_sound(const Settings *settings, GError **error);

/* "; did you mean 'NAME'?" for the nearest of the names, or "" if none is near. */
char *suggestion_among(const char *typed, const GPtrArray *names);

#endif
