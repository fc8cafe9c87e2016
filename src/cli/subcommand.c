#include "cli/subcommand.h"

#include "cli/libcurl.h"
#include "cli/output.h"
#include "manifest/fields/names.h"
#include "util/text.h"

#include <inttypes.h>
#include <string.h>

enum { HELP_COLUMN = 29 };

typedef struct {
    const Subcommand *subcommand;
    GPtrArray *operands;
    GStringChunk *texts;
    Arguments arguments;
    gboolean wants_help;
} Parser;

static gboolean take_operand(G_GNUC_UNUSED const char *flag, const char *word, Parser *parser,
                             GError **error)
{
    char *copy = g_string_chunk_insert(parser->texts, word);
    if (parser->operands->len < parser->subcommand->most_operands)
        g_ptr_array_add(parser->operands, copy);
    else if (parser->subcommand->input != INPUT_NONE)
        g_array_append_vals(parser->arguments.input.sources, &(InputSource){.path = copy}, 1);
    else
        return refuse(error, ERROR_MALFORMED, "\"%s\" is one argument too many", word);
    return TRUE;
}

static gboolean take_cluster(const char *flag, const char *word, Parser *parser, GError **error)
{
    const char *equals = strchr(word, '=');
    if (!equals || equals == word || !equals[1])
        return refuse(error, ERROR_MALFORMED, "%s: \"%s\" is not NAME=PATH", flag, word);
    InputSource source = {.cluster = g_string_chunk_insert_len(parser->texts, word, equals - word),
                          .path = g_string_chunk_insert(parser->texts, equals + 1)};
    const char *fault = name_fault(NAME_LABEL_VALUE, source.cluster);
    if (fault)
        return refuse(error, ERROR_MALFORMED, "%s: \"%s\" cannot name a member: %s", flag,
                      source.cluster, fault);
    g_array_append_val(parser->arguments.input.sources, source);
    return TRUE;
}

/* GOption keeps a function in a pointer to data. */
#define CALLBACK_FLAG(name, value, function, help)                                                 \
    {                                                                                              \
        name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, __extension__(void *) function,    \
            help, value                                                                            \
    }

static GArray *gather_flags(Parser *parser)
{
    InputFlags *input = &parser->arguments.input;
    const GOptionEntry input_flags[] = {
        CALLBACK_FLAG("cluster", "NAME=PATH", take_cluster, "read PATH as one member's objects"),
        LIST_FLAG("set", "FIELD=VALUE", &input->settings, "override a field of the Scenario"),
        SWITCH_FLAG("stock", &input->stock, "decide as a default Karmada and Kueue would"),
        SWITCH_FLAG("strict", &input->strict, "make warnings errors"),
        SWITCH_FLAG("keep-going", &input->keep_going, "skip invalid objects, with a warning"),
        SWITCH_FLAG("allow-extenders", &input->allow_extenders,
                    "call the scheduler extenders that the input names"),
    };
    const GOptionEntry last_flags[] = {
        FLAG("help", 'h', G_OPTION_ARG_NONE, &parser->wants_help, "show this help", NULL),
        CALLBACK_FLAG(G_OPTION_REMAINING, NULL, take_operand, NULL),
    };
    GArray *flags = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *flag = parser->subcommand->flags; flag && flag->long_name; flag++)
        g_array_append_vals(flags, flag, 1);
    if (parser->subcommand->input != INPUT_NONE)
        g_array_append_vals(flags, input_flags, G_N_ELEMENTS(input_flags));
    return g_array_append_vals(flags, last_flags, G_N_ELEMENTS(last_flags));
}

static void describe_flag(GString *help, const GOptionEntry *flag)
{
    g_autoptr(GString) form = g_string_new("      --");
    if (flag->short_name)
        g_string_printf(form, "  -%c, --", flag->short_name);
    g_string_append(form, flag->long_name);
    if (flag->arg_description)
        g_string_append_printf(form, " %s", flag->arg_description);
    g_string_append_printf(help, "%-*s  %s\n", HELP_COLUMN, form->str, flag->description);
}

static bool print_help(const Subcommand *subcommand, const GOptionEntry *flags, GError **error)
{
    g_autoptr(GString) help = g_string_new(NULL);
    const char *usage = subcommand->usage ? subcommand->usage : "";
    g_string_printf(help, "Usage: berth %s [FLAG...]%s%s\n\n%c%s.\n", subcommand->name,
                    *usage ? " " : "", usage, g_ascii_toupper(*subcommand->summary),
                    subcommand->summary + 1);
    if (subcommand->details)
        g_string_append_printf(help, "\n%s", subcommand->details);
    if (subcommand->input != INPUT_NONE)
        g_string_append(help, "\nINPUT is a YAML or JSON file, a directory of them, or - for "
                              "standard input.\n");
    g_string_append(help, "\nFlags:\n");
    for (const GOptionEntry *flag = flags; *flag->long_name; flag++)
        describe_flag(help, flag);
    g_string_append_printf(help, "\nExample:\n%s", subcommand->example);
    return output_write(NULL, help->str, error);
}

/* Also spells out kubectl's "-ojson" and "-o=json", which GOption does not know. */
static GPtrArray *gather_words(Parser *parser, char **words)
{
    GPtrArray *all = g_ptr_array_new();
    g_ptr_array_add(all, "berth");
    for (bool in_flags = true; *words; words++) {
        in_flags = in_flags && strcmp(*words, "--") != 0;
        if (in_flags && g_str_has_prefix(*words, "-o") && (*words)[2]) {
            g_ptr_array_add(all, "-o");
            g_ptr_array_add(
                all, g_string_chunk_insert(parser->texts, *words + 2 + ((*words)[2] == '=')));
        } else {
            g_ptr_array_add(all, *words);
        }
    }
    g_ptr_array_add(all, NULL);
    return all;
}

/* GOption's message for an unknown flag ends in that flag. */
static bool refuse_unknown_flag(const char *message, const GOptionEntry *flags, GError **error)
{
    const char *word = strchr(message, '-');
    word = word ? word : message;
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    Guess guess = {.word = name + strspn(name, "-")};
    for (const GOptionEntry *flag = flags; *flag->long_name; flag++)
        guess_offer(&guess, flag->long_name);
    if (guess.best)
        return refuse(error, ERROR_MALFORMED, "unknown flag %s; did you mean --%s?", name,
                      guess.best);
    return refuse(error, ERROR_MALFORMED, "unknown flag %s", name);
}

static bool parse(Parser *parser, const GOptionEntry *flags, char **words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_main_group(context, g_option_group_new("", "", "", parser, NULL));
    g_option_context_add_main_entries(context, flags, NULL);

    g_autoptr(GPtrArray) all = gather_words(parser, words);
    int count = (int)all->len - 1;
    char **vector = (char **)all->pdata;
    g_autoptr(GError) failure = NULL;
    if (g_option_context_parse(context, &count, &vector, &failure))
        return true;
    if (g_error_matches(failure, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
        return refuse_unknown_flag(failure->message, flags, error);
    return refuse(error, ERROR_MALFORMED, "%c%s", g_ascii_tolower(*failure->message),
                  failure->message + 1);
}

static bool check_arguments(const Subcommand *subcommand, const Arguments *arguments,
                            GError **error)
{
    if (arguments->operand_count < subcommand->least_operands ||
        (subcommand->input == INPUT_REQUIRED && arguments->input.sources->len == 0))
        return refuse(error, ERROR_MALFORMED, "%s needs %s", subcommand->name, subcommand->usage);
    if (arguments->input.strict && arguments->input.keep_going)
        return refuse(error, ERROR_MALFORMED, "--strict and --keep-going do not go together");
    return true;
}

static void free_values(const GOptionEntry *flags)
{
    for (const GOptionEntry *flag = flags; flag->long_name; flag++) {
        if (flag->arg == G_OPTION_ARG_FILENAME)
            g_clear_pointer((char **)flag->arg_data, g_free);
        else if (flag->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_clear_pointer((char ***)flag->arg_data, g_strfreev);
    }
}

static Status run_parsed(Parser *parser, GError **error)
{
    Arguments *arguments = &parser->arguments;
    arguments->operand_count = parser->operands->len;
    g_ptr_array_add(parser->operands, NULL);
    arguments->operands = (char **)parser->operands->pdata;
    if (!check_arguments(parser->subcommand, arguments, error))
        return STATUS_BAD_INPUT;
    /* Found out later, a missing library would look like an extender that is down. */
    if (arguments->input.allow_extenders && !libcurl_load(error))
        return STATUS_ENVIRONMENT_FAILED;
    return parser->subcommand->run(arguments, error);
}

Status subcommand_main(const Subcommand *subcommand, char **words, GError **error)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(InputSource));
    Parser parser = {subcommand, operands, texts, {.input.sources = sources}, FALSE};
    g_autoptr(GArray) gathered = gather_flags(&parser);
    const GOptionEntry *flags = (const void *)gathered->data;
    if (!parse(&parser, flags, words, error))
        return STATUS_BAD_INPUT;

    Status status = STATUS_DONE;
    if (parser.wants_help)
        print_help(subcommand, flags, error);
    else
        status = run_parsed(&parser, error);
    free_values(flags);
    return status;
}

bool flag_duration(const char *flag, const char *text, Time *duration, GError **error)
{
    return !text || duration_parse(text, duration) ||
           refuse(error, ERROR_MALFORMED, "%s: \"%s\" is not a duration such as 90s, 1h30m or 2d",
                  flag, text);
}

bool flag_integer(const char *flag, const char *text, int64_t least, int64_t most, int64_t *number,
                  GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, least, most, number, NULL) ||
           refuse(error, ERROR_MALFORMED,
                  "%s: \"%s\" is not a whole number from %" PRId64 " to %" PRId64, flag, text,
                  least, most);
}

bool flag_choice(const char *flag, const char *text, const char *choices, int *choice,
                 GError **error)
{
    if (!text)
        return true;
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], text) == 0) {
            *choice = i;
            return true;
        }
    }
    return refuse(error, ERROR_MALFORMED, "%s: \"%s\" is not one of %s", flag, text, choices);
}
