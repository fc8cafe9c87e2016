/* duration.h - virtual time, in milliseconds, and its text forms. */
#ifndef BERTH_UTIL_DURATION_H
#define BERTH_UTIL_DURATION_H
#include <stdbool.h>
#include <stdint.h>

typedef int64_t Time;

#define SECOND INT64_C(1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define NEVER INT64_MAX   /* later than any time */
#define NO_TIME INT64_MIN /* has not happened, or was not given */

/* Go's form plus `d`; a bare number is seconds. Refuses negatives and over 1,000 years, so that
 * sums of a few durations cannot overflow. */
bool duration_parse(const char *text, Time *duration);

typedef struct {
    char text[40];
} TimeText;

TimeText duration_text(Time duration); /* "1h30m", "0s"; duration_parse reads it back */

/* RFC 3339, to and from milliseconds since 1970. */
bool timestamp_parse(const char *text, Time *unix_time);
TimeText timestamp_text(Time unix_time);
#endif
