/* main.c - finds the subcommand, and turns its error into a message and an exit status. */
#include "cli/output.h"
#include "cli/staged_file.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "util/memory.h"
#include "util/text.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const Subcommand *const subcommands[] = {
    &subcommand_run,     &subcommand_explain, &subcommand_capacity, &subcommand_validate,
    &subcommand_compare, &subcommand_bench,   &subcommand_serve,    &subcommand_queue,
    &subcommand_suspend, &subcommand_release, &subcommand_ungate,   &subcommand_check,
    &subcommand_events,
};

static const char version[] = "berth " PACKAGE_VERSION "\n"
                              "follows Kubernetes 1.34.3, Karmada f8fdd02 and Kueue ff69552\n";

static char *describe_berth(void)
{
    GString *help = g_string_new("Usage: berth COMMAND [FLAG...] [ARGUMENT...]\n\n"
                                 "Simulate a fleet of Kubernetes clusters in virtual time.\n\n"
                                 "Commands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        g_string_append_printf(help, "  %-10s%s\n", subcommands[i]->name, subcommands[i]->summary);
    g_string_append(help, "\nFlags:\n"
                          "  -h, --help     show this help; after a command, that command's\n"
                          "      --version  show the versions of berth and of what it follows\n\n"
                          "Example:\n"
                          "  berth run scenarios/tour.yaml\n\n"
                          "Exit status: 0 done, 1 an expectation failed, 2 bad usage or input,\n"
                          "3 the environment failed. The manual is berth(1).\n");
    return g_string_free(help, FALSE);
}

static const Subcommand *find_subcommand(const char *name, GError **error)
{
    Guess guess = {.word = name};
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (strcmp(subcommands[i]->name, name) == 0)
            return subcommands[i];
        guess_offer(&guess, subcommands[i]->name);
    }
    if (guess.best)
        refuse(error, ERROR_MALFORMED, "unknown command \"%s\"; did you mean %s?", name,
               guess.best);
    else if (g_file_test(name, G_FILE_TEST_EXISTS))
        refuse(error, ERROR_MALFORMED, "\"%s\" is no command; did you mean: berth run %s", name,
               name);
    else if (*name == '-')
        refuse(error, ERROR_MALFORMED, "a command must come before %s", name);
    else
        refuse(error, ERROR_MALFORMED, "unknown command \"%s\"", name);
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
}

static Status dispatch(char **words, const Subcommand **subcommand, GError **error)
{
    bool helps = asks_for_help(words[0]);
    if (helps && (!words[1] || asks_for_help(words[1]))) {
        g_autofree char *help = describe_berth();
        output_write(NULL, help, error);
    } else if (!strcmp(words[0], "--version") || !strcmp(words[0], "version")) {
        output_write(NULL, version, error);
    } else if ((*subcommand = find_subcommand(words[helps], error))) {
        return subcommand_main(*subcommand, helps ? (char *[]){"--help", NULL} : words + 1, error);
    }
    return STATUS_DONE;
}

static Status report(const GError *error, const Subcommand *subcommand)
{
    terminal_say(TONE_BAD, error->domain == INPUT_ERROR ? "" : "berth: ", "%s", error->message);
    if (g_error_matches(error, BERTH_ERROR, ERROR_MALFORMED))
        terminal_say(TONE_PLAIN, "", "Try 'berth %s%s--help'.", subcommand ? subcommand->name : "",
                     subcommand ? " " : "");
    bool ours = error->domain == BERTH_ERROR || error->domain == INPUT_ERROR;
    return ours && error->code != ERROR_ENVIRONMENT ? STATUS_BAD_INPUT : STATUS_ENVIRONMENT_FAILED;
}

static void exit_for_want_of_memory(G_GNUC_UNUSED void *unused)
{
    static GMutex first; /* other threads that run out wait here for the end */
    g_mutex_lock(&first);
    staged_files_remove();
    terminal_last_words("berth: " OUT_OF_MEMORY "\n");
    _exit(STATUS_ENVIRONMENT_FAILED);
}

int main(int argc, char **argv)
{
    memory_set_handler((MemoryHandler){.handle = exit_for_want_of_memory});
    memory_heed_limits(1);
    if (argc < 2) {
        g_autofree char *help = describe_berth();
        terminal_say(TONE_PLAIN, "", "%s", help);
        return STATUS_BAD_INPUT;
    }
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a write that fails */
    const Subcommand *subcommand = NULL;
    g_autoptr(GError) error = NULL;
    Status status = dispatch(argv + 1, &subcommand, &error);
    progress_clear();
    return (int)(error ? report(error, subcommand) : status);
}
