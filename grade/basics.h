/* Errors, lists of strings and clean text, as all of this folder uses them. */
#ifndef SPMD_GRADE_BASICS_H
#define SPMD_GRADE_BASICS_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { MEGABYTE = 1 << 20 };

#define GRADE_ERROR g_quark_from_static_string("spmd-grade")

/* Sets the error, and is false. */
#define REFUSE(error, ...) (g_set_error(error, GRADE_ERROR, 0, __VA_ARGS__), false)

GPtrArray *strings_new(void);
void strings_add(GPtrArray *strings, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool strings_contain(const GPtrArray *strings, const char *text);
char *strings_join(const GPtrArray *strings, const char *separator);

/* By their bytes, so that no locale has a say. */
void strings_sort(GPtrArray *strings);

/* The names in a folder, sorted; NULL on failure. */
GPtrArray *names_in(const char *folder, GError **error);

/* What follows the last slash. */
const char *last_name(const char *path);

/* Any bytes as a string that every output format can hold. Line breaks stay. */
json_t *json_printable(const char *text);

/* "" and 0 for a member that is missing. */
const char *text_of(const json_t *object, const char *member);
int64_t number_of(const json_t *object, const char *member);

#endif
