#include "util/duration.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define LONGEST_DURATION (365250 * DAY)

/* Longer names come before those that they begin with. */
static const struct {
    const char *name;
    double milliseconds;
} units[] = {
    {"ns", 1e-6},  {"us", 1e-3},  {"\u00b5s", 1e-3}, {"\u03bcs", 1e-3}, {"ms", 1},
    {"s", SECOND}, {"m", MINUTE}, {"h", HOUR},       {"d", DAY},
};

static bool scan_decimal(const char **text, double *number)
{
    const char *at = *text;
    double scale = 1;
    bool any = g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]));
    for (*number = 0; g_ascii_isdigit(*at); at++)
        *number = *number * 10 + (*at - '0');
    if (*at == '.')
        for (at++; g_ascii_isdigit(*at); at++)
            *number += (*at - '0') / (scale *= 10);
    *text = at;
    return any;
}

static bool scan_unit(const char **text, double *milliseconds)
{
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_has_prefix(*text, units[i].name)) {
            *text += strlen(units[i].name);
            *milliseconds = units[i].milliseconds;
            return true;
        }
    }
    return false;
}

static bool parse_seconds(const char *text, double *milliseconds)
{
    char *end;
    if (*text == '-' || *text == '+' || text[strspn(text, "0123456789.eE+-")])
        return false;
    *milliseconds = g_ascii_strtod(text, &end) * SECOND;
    return end != text && !*end;
}

static bool parse_with_units(const char *text, double *milliseconds)
{
    *milliseconds = 0;
    do {
        double count, unit;
        if (!scan_decimal(&text, &count) || !scan_unit(&text, &unit))
            return false;
        *milliseconds += count * unit;
    } while (*text);
    return true;
}

bool duration_parse(const char *text, Time *duration)
{
    if (!text)
        return false;
    text += *text == '+';
    double milliseconds;
    if (!parse_seconds(text, &milliseconds) && !parse_with_units(text, &milliseconds))
        return false;
    if (milliseconds > LONGEST_DURATION)
        return false;
    *duration = llround(milliseconds);
    return true;
}

TimeText duration_text(Time duration)
{
    static const struct {
        Time size;
        const char *name;
    } parts[] = {{DAY, "d"}, {HOUR, "h"}, {MINUTE, "m"}, {SECOND, "s"}, {1, "ms"}};
    if (duration == NEVER || duration == NO_TIME)
        return (TimeText){"never"};
    if (duration == 0)
        return (TimeText){"0s"};
    TimeText result = {"-"};
    size_t used = duration < 0;
    Time rest = ABS(duration);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); rest %= parts[i++].size)
        if (rest >= parts[i].size)
            used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%" PRId64 "%s",
                                     rest / parts[i].size, parts[i].name);
    return result;
}

/* In the pattern, 0 stands for any digit. */
static bool has_pattern(const char *text, const char *pattern)
{
    for (; *pattern; pattern++, text++)
        if (*pattern == '0' ? !g_ascii_isdigit(*text) : g_ascii_toupper(*text) != *pattern)
            return false;
    return true;
}

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

static bool parse_zone(const char *text, Time *offset)
{
    *offset = 0;
    if (has_pattern(text, "Z"))
        return !text[1];
    if ((*text != '+' && *text != '-') || !has_pattern(text + 1, "00:00") || text[6])
        return false;
    int hours = two_digits(text + 1), minutes = two_digits(text + 4);
    *offset = (hours * HOUR + minutes * MINUTE) * (*text == '-' ? -1 : 1);
    return hours < 24 && minutes < 60;
}

static bool parse_date(const char *text, Time *midnight)
{
    enum { JULIAN_DAY_OF_1970 = 719163 };
    int year = two_digits(text) * 100 + two_digits(text + 2);
    int month = two_digits(text + 5), day = two_digits(text + 8);
    if (month > 12 || !g_date_valid_dmy(day, month, year))
        return false;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, day, month, year);
    *midnight = ((Time)g_date_get_julian(&date) - JULIAN_DAY_OF_1970) * DAY;
    return true;
}

bool timestamp_parse(const char *text, Time *unix_time)
{
    Time midnight, offset, fraction = 0;
    if (!text || !has_pattern(text, "0000-00-00T00:00:00") || !parse_date(text, &midnight))
        return false;
    int hour = two_digits(text + 11), minute = two_digits(text + 14),
        second = two_digits(text + 17);
    text += 19;
    if (has_pattern(text, ".0")) {
        Time worth = SECOND;
        for (text++; g_ascii_isdigit(*text); text++)
            fraction += (*text - '0') * (worth /= 10);
    }
    if (hour > 23 || minute > 59 || second > 59 || !parse_zone(text, &offset))
        return false;
    *unix_time = midnight + hour * HOUR + minute * MINUTE + second * SECOND + fraction - offset;
    return true;
}

TimeText timestamp_text(Time unix_time)
{
    int milliseconds = (int)((unix_time % SECOND + SECOND) % SECOND);
    time_t seconds = unix_time / SECOND - (unix_time % SECOND < 0);
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    TimeText result;
    /* %Y would write a year before 1000 without its zeros. */
    size_t used = (size_t)snprintf(result.text, sizeof result.text, "%04d", parts.tm_year + 1900);
    used += strftime(result.text + used, sizeof result.text - used, "-%m-%dT%H:%M:%SZ", &parts);
    if (milliseconds)
        snprintf(result.text + used - 1, sizeof result.text - used, ".%03dZ", milliseconds);
    return result;
}
