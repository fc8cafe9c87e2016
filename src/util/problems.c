#include "util/problems.h"

#include "util/text.h"

enum { MOST_ERRORS_SHOWN = 50 };

struct Problems {
    ProblemsMode mode;
    GString *errors, *warnings; /* not taken yet */
    size_t error_count, errors_taken;
    size_t warning_count;
    GHashTable *causes;
};

Problems *problems_new(ProblemsMode mode)
{
    Problems *problems = g_new0(Problems, 1);
    problems->mode = mode;
    problems->errors = g_string_new(NULL);
    problems->warnings = g_string_new(NULL);
    problems->causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return problems;
}

void problems_free(Problems *problems)
{
    if (!problems)
        return;
    g_string_free(problems->errors, TRUE);
    g_string_free(problems->warnings, TRUE);
    g_hash_table_unref(problems->causes);
    g_free(problems);
}

G_GNUC_PRINTF(4, 0)
static void append_line(GString *out, Place place, const char *label, const char *format,
                        va_list arguments)
{
    if (place.file) {
        text_append_visible(out, place.file);
        if (place.line)
            g_string_append_printf(out, ":%u:%u", place.line, MAX(place.column, 1));
        g_string_append(out, ": ");
    }
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_string_append(out, label);
    text_append_visible(out, text);
    g_string_append_c(out, '\n');
}

G_GNUC_PRINTF(3, 0)
static void add_error(Problems *problems, Place place, const char *format, va_list arguments)
{
    if (problems->error_count++ - problems->errors_taken < MOST_ERRORS_SHOWN)
        append_line(problems->errors, place, "", format, arguments);
}

void problems_error(Problems *problems, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error(problems, place, format, arguments);
    va_end(arguments);
}

void problems_invalid(Problems *problems, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (problems->mode == PROBLEMS_KEEP_GOING)
        append_line(problems->warnings, place, "warning: skipped: ", format, arguments);
    else
        add_error(problems, place, format, arguments);
    va_end(arguments);
}

bool problems_warn(Problems *problems, const char *cause, Place place, const char *format, ...)
{
    if (g_hash_table_contains(problems->causes, cause))
        return false;
    g_hash_table_add(problems->causes, g_strdup(cause));
    problems->warning_count++;
    va_list arguments;
    va_start(arguments, format);
    if (problems->mode == PROBLEMS_STRICT)
        add_error(problems, place, format, arguments);
    else
        append_line(problems->warnings, place, "warning: ", format, arguments);
    va_end(arguments);
    return true;
}

bool problems_has_warned(const Problems *problems, const char *cause)
{
    return g_hash_table_contains(problems->causes, cause);
}

size_t problems_error_count(const Problems *problems)
{
    return problems->error_count;
}

size_t problems_fault_count(const Problems *problems)
{
    return problems->error_count -
           (problems->mode == PROBLEMS_STRICT ? problems->warning_count : 0);
}

static char *take_text(GString *lines)
{
    char *text = lines->len ? g_strdup(lines->str) : NULL;
    g_string_truncate(lines, 0);
    return text;
}

char *problems_take_errors(Problems *problems)
{
    size_t count = problems->error_count - problems->errors_taken;
    if (count > MOST_ERRORS_SHOWN)
        g_string_append_printf(problems->errors, "and %zu more\n", count - MOST_ERRORS_SHOWN);
    problems->errors_taken = problems->error_count;
    return take_text(problems->errors);
}

char *problems_take_warnings(Problems *problems)
{
    return take_text(problems->warnings);
}
