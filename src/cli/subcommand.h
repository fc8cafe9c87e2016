/* subcommand.h - what a subcommand is, and how its command line is read.
 * A new one is one file that defines a Subcommand, and one line in the table of main.c. */
#ifndef BERTH_CLI_SUBCOMMAND_H
#define BERTH_CLI_SUBCOMMAND_H
#include "cli/session.h"

typedef enum {
    STATUS_DONE,
    STATUS_EXPECTATION_FAILED,
    STATUS_BAD_INPUT, /* or bad usage */
    STATUS_ENVIRONMENT_FAILED,
} Status;

typedef enum { INPUT_NONE, INPUT_OPTIONAL, INPUT_REQUIRED } InputUse;

typedef struct {
    char **operands; /* those before INPUT; ends in NULL */
    size_t operand_count;
    InputFlags input;
} Arguments;

typedef struct {
    const char *name;
    const char *usage;   /* after the flags: "BINDING [GATE]" */
    const char *summary; /* one line, for the list of subcommands */
    const char *details; /* for --help, in whole lines; or NULL */
    const char *example; /* whole lines, each indented by two spaces */

    /* They point at static variables of the subcommand's file, and end in END_OF_FLAGS. */
    const GOptionEntry *flags;
    /* With INPUT, whatever follows `most_operands` is that, and the input's flags are taken too. */
    size_t least_operands, most_operands;
    InputUse input;

    /* If it sets the error, that is printed and decides the status, whatever is returned. */
    Status (*run)(const Arguments *arguments, GError **error);
} Subcommand;

/* A gboolean, a char * and a char ** that ends in NULL. Values are taken as raw bytes: GOption's
 * own conversions depend on the locale, and read 010 as 8. */
#define FLAG(name, letter, type, variable, help, value)                                            \
    {                                                                                              \
        name, letter, 0, type, variable, help, value                                               \
    }
#define SWITCH_FLAG(name, variable, help) FLAG(name, 0, G_OPTION_ARG_NONE, variable, help, NULL)
#define VALUE_FLAG(name, value, variable, help)                                                    \
    FLAG(name, 0, G_OPTION_ARG_FILENAME, variable, help, value)
#define LIST_FLAG(name, value, variable, help)                                                     \
    FLAG(name, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, help, value)
#define OUTPUT_FLAG(formats, variable)                                                             \
    FLAG("output", 'o', G_OPTION_ARG_FILENAME, variable, "the form of the result", formats)
#define END_OF_FLAGS G_OPTION_ENTRY_NULL

/* Reads the words after the subcommand's name, then runs it or prints its help. */
Status subcommand_main(const Subcommand *subcommand, char **words, GError **error);

/* For the values of flags. A NULL `text`, a flag that was not given, leaves the result as it is. */
bool flag_duration(const char *flag, const char *text, Time *duration, GError **error);
bool flag_integer(const char *flag, const char *text, int64_t least, int64_t most, int64_t *number,
                  GError **error);
/* `choices` is like "table|json"; the result is an index into it. */
bool flag_choice(const char *flag, const char *text, const char *choices, int *choice,
                 GError **error);

enum { FORMAT_TABLE, FORMAT_JSON };
#define TABLE_OR_JSON "table|json"

extern const Subcommand subcommand_run;
extern const Subcommand subcommand_explain;
extern const Subcommand subcommand_capacity;
extern const Subcommand subcommand_validate;
extern const Subcommand subcommand_compare;
extern const Subcommand subcommand_bench;
extern const Subcommand subcommand_serve;
extern const Subcommand subcommand_queue;
extern const Subcommand subcommand_suspend;
extern const Subcommand subcommand_release;
extern const Subcommand subcommand_ungate;
extern const Subcommand subcommand_check;
extern const Subcommand subcommand_events;
#endif
