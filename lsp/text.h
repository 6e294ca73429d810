/* A file's text, and the three ways to name a place in it: by offset, as Clang does, and as the
 * editor does. */
#ifndef SPMD_LSP_TEXT_H
#define SPMD_LSP_TEXT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* What the editor counts along a line. */
typedef enum { ENCODING_UTF16, ENCODING_UTF8, ENCODING_UTF32 } Encoding;

typedef struct {
    uint32_t line, character; /* from 0 */
} Position;

typedef struct {
    Position start, end;
} Range;

typedef struct {
    GString *bytes;
    GArray *line_starts; /* size_t */
    size_t hidden;       /* the length of a byte order mark that Clang counts and editors do not */
    Encoding encoding;
} Text;

Text *text_new(const char *bytes, size_t length, Encoding encoding);
Text *text_of_file(const char *path, Encoding encoding); /* empty if it cannot be read */
void text_free(Text *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Text, text_free)

void text_replace(Text *text, size_t start, size_t end, const char *bytes, size_t length);

/* A place past the end of its line, or of the text, stands for that end. */
size_t text_offset(const Text *text, Position position);
size_t text_clang_offset(const Text *text, uint32_t line, uint32_t column);
Position text_position(const Text *text, size_t offset);
Range text_range(const Text *text, size_t start, size_t end);

/* Of the line that holds the offset. The end is before the line break. */
size_t text_line_start(const Text *text, size_t offset);
size_t text_line_end(const Text *text, size_t offset);
size_t text_indentation_end(const Text *text, size_t offset);

/* The end of the name that starts at the offset, or else of the character there. */
size_t text_word_end(const Text *text, size_t offset);
bool is_word_byte(char byte);

/* A line break as this text spells it, and the indentation of the offset's line. */
char *text_new_line(const Text *text, size_t offset);

int position_compare(Position a, Position b);
bool position_from_json(const json_t *json, Position *position);
bool range_from_json(const json_t *json, Range *range);
json_t *range_to_json(Range range);

/* A JSON string of any bytes: what is not printable is spelled as in a warning. */
json_t *printable_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
