/* terminal.h - talking to the person at the keyboard: colour, messages and progress. */
#ifndef BERTH_CLI_TERMINAL_H
#define BERTH_CLI_TERMINAL_H
#include "report/page.h"

/* A page for standard output: as wide as its terminal, and coloured unless NO_COLOR is set. */
Page terminal_page(GString *out);

/* To standard error, each line after the label, which may be "". Any thread may call it. */
void terminal_say(Tone tone, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define terminal_notice(...) terminal_say(TONE_FAINT, "notice: ", __VA_ARGS__)

/* A line on standard error, if that is a terminal, that appears once work has lasted a second. */
bool progress_start(void); /* false if it will never be shown */
bool progress_due(void);   /* whether it wants a newer text; cheap enough to ask at every step */
void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void); /* ends it */

/* As last_words(), in place of the progress line. */
void terminal_last_words(const char *line);
#endif
