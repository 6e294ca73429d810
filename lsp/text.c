/* Converts between offsets and positions. Lines end with LF, CR LF or CR, for Clang and the
 * protocol alike. */
#include "lsp/text.h"

#include "report/printable.h"

#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static void find_lines(Text *text)
{
    const char *bytes = text->bytes->str;
    g_array_set_size(text->line_starts, 1);
    for (size_t next = 1; next <= text->bytes->len; next++)
        if (bytes[next - 1] == '\n' || (bytes[next - 1] == '\r' && bytes[next] != '\n'))
            g_array_append_val(text->line_starts, next);
}

Text *text_new(const char *bytes, size_t length, Encoding encoding)
{
    Text *text = g_new(Text, 1);
    *text = (Text){g_string_new_len(bytes, (gssize)length),
                   g_array_new(false, true, sizeof(size_t)), 0, encoding};
    find_lines(text);
    return text;
}

Text *text_of_file(const char *path, Encoding encoding)
{
    g_autofree char *bytes = NULL;
    size_t length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &length, NULL))
        return text_new("", 0, encoding);
    Text *text = text_new(bytes, length, encoding);
    text->hidden = g_str_has_prefix(bytes, byte_order_mark) ? strlen(byte_order_mark) : 0;
    return text;
}

void text_free(Text *text)
{
    g_string_free(text->bytes, true);
    g_array_unref(text->line_starts);
    g_free(text);
}

void text_replace(Text *text, size_t start, size_t end, const char *bytes, size_t length)
{
    g_string_erase(text->bytes, (gssize)start, (gssize)(end - start));
    g_string_insert_len(text->bytes, (gssize)start, bytes, (gssize)length);
    find_lines(text);
}

static size_t start_of_line(const Text *text, uint32_t line)
{
    return line < text->line_starts->len ? g_array_index(text->line_starts, size_t, line)
                                         : text->bytes->len;
}

static uint32_t line_of(const Text *text, size_t offset)
{
    uint32_t low = 0, high = text->line_starts->len;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(start_of_line(text, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

size_t text_line_start(const Text *text, size_t offset)
{
    return MAX(start_of_line(text, line_of(text, offset)), text->hidden);
}

size_t text_line_end(const Text *text, size_t offset)
{
    const char *bytes = text->bytes->str;
    while (offset < text->bytes->len && bytes[offset] != '\n' && bytes[offset] != '\r')
        offset++;
    return offset;
}

size_t text_indentation_end(const Text *text, size_t offset)
{
    size_t start = text_line_start(text, offset);
    return start + strspn(text->bytes->str + start, " \t");
}

/* Moves past one character, and returns what it counts for. A byte that is not UTF-8 counts as one,
 * as it does for an editor that reads the file as Latin-1. */
static uint32_t step(const Text *text, size_t *offset)
{
    const char *at = text->bytes->str + *offset;
    gunichar character = g_utf8_get_char_validated(at, (gssize)(text->bytes->len - *offset));
    bool is_valid = g_unichar_validate(character);
    uint32_t bytes = is_valid ? g_utf8_next_char(at) - at : 1;
    *offset += bytes;
    if (text->encoding == ENCODING_UTF8)
        return bytes;
    return text->encoding == ENCODING_UTF16 && is_valid && character > UINT16_MAX ? 2 : 1;
}

size_t text_offset(const Text *text, Position position)
{
    size_t offset = MAX(start_of_line(text, position.line), text->hidden);
    size_t end = text_line_end(text, offset);
    for (uint32_t count = 0; count < position.character && offset < end;)
        count += step(text, &offset);
    return offset;
}

size_t text_clang_offset(const Text *text, uint32_t line, uint32_t column)
{
    size_t start = start_of_line(text, MAX(line, 1) - 1);
    return MIN(start + MAX(column, 1) - 1, text_line_end(text, start));
}

Position text_position(const Text *text, size_t offset)
{
    Position position = {line_of(text, offset), 0};
    for (size_t at = text_line_start(text, offset); at < offset;)
        position.character += step(text, &at);
    return position;
}

Range text_range(const Text *text, size_t start, size_t end)
{
    return (Range){text_position(text, start), text_position(text, end)};
}

bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte > 0x7F;
}

size_t text_word_end(const Text *text, size_t offset)
{
    size_t end = offset;
    while (is_word_byte(text->bytes->str[end]))
        end++;
    return MIN(MAX(end, offset + 1), text_line_end(text, offset));
}

char *text_new_line(const Text *text, size_t offset)
{
    size_t first_end = text_line_end(text, 0), start = text_line_start(text, offset);
    int length = (int)(start_of_line(text, 1) - first_end);
    return g_strdup_printf("%.*s%.*s", MAX(length, 1), length ? text->bytes->str + first_end : "\n",
                           (int)(text_indentation_end(text, offset) - start),
                           text->bytes->str + start);
}

int position_compare(Position a, Position b)
{
    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.character > b.character) - (a.character < b.character);
}

bool position_from_json(const json_t *json, Position *position)
{
    json_int_t line, character;
    if (json_unpack((json_t *)json, "{sI sI}", "line", &line, "character", &character) != 0 ||
        line < 0 || character < 0)
        return false;
    *position = (Position){MIN(line, INT32_MAX), MIN(character, INT32_MAX)};
    return true;
}

bool range_from_json(const json_t *json, Range *range)
{
    return position_from_json(json_object_get(json, "start"), &range->start) &&
           position_from_json(json_object_get(json, "end"), &range->end) &&
           position_compare(range->start, range->end) <= 0;
}

json_t *range_to_json(Range range)
{
    return json_pack("{s{si si} s{si si}}", "start", "line", range.start.line, "character",
                     range.start.character, "end", "line", range.end.line, "character",
                     range.end.character);
}

json_t *printable_json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) text = g_string_new(NULL);
    append_printable(text, raw);
    return json_string(text->str);
}
