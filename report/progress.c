/* Redraws the line in place. It must never wrap, since a carriage return goes back only one row. */
#include "report/progress.h"

#include "report/printable.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FIRST_PAUSE_MICROSECONDS = 300000, PAUSE_MICROSECONDS = 100000, USUAL_WIDTH = 80 };

static const char start_again[] = "\r\033[K";

struct Progress {
    FILE *out; /* NULL if it is no terminal */
    gint64 due_time;
    bool is_showing;
};

Progress *progress_new(FILE *out)
{
    bool is_able = isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    Progress *progress = g_new(Progress, 1);
    *progress = (Progress){.out = is_able ? out : NULL,
                           .due_time = g_get_monotonic_time() + FIRST_PAUSE_MICROSECONDS};
    return progress;
}

void progress_free(Progress *progress)
{
    progress_erase(progress);
    g_free(progress);
}

static size_t terminal_width(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

/* The line would overwrite what the user is typing. */
static bool is_in_background(FILE *out)
{
    pid_t foreground = tcgetpgrp(fileno(out));
    return foreground > 0 && foreground != getpgrp();
}

void progress_show(Progress *progress, const char *format, ...)
{
    progress->due_time = g_get_monotonic_time() + PAUSE_MICROSECONDS;
    if (!progress->out || is_in_background(progress->out))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) line = g_string_new(start_again);
    size_t width = 0, limit = terminal_width(progress->out), fitting = line->len;
    for (const char *next = text, *end = text + strlen(text); next < end && width < limit;) {
        Glyph glyph = append_glyph(line, next, end - next);
        next += glyph.bytes;
        width += glyph.width;
        if (width < limit)
            fitting = line->len;
    }
    fwrite(line->str, 1, fitting, progress->out);
    fflush(progress->out);
    progress->is_showing = true;
}

bool progress_is_due(const Progress *progress)
{
    return progress->out && g_get_monotonic_time() >= progress->due_time;
}

void progress_erase(Progress *progress)
{
    if (!progress->is_showing)
        return;
    fputs(start_again, progress->out);
    fflush(progress->out);
    progress->is_showing = false;
}
