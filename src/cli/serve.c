/* serve.c - `berth serve`: a simulation behind HTTP, kept in a database. */
#include "cli/http_client.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "cli/token.h"
#include "plugins/registry.h"
#include "server/restart.h"
#include "server/server.h"

enum { MOST_CONNECTIONS = 1000 * 1000, MEBIBYTE = 1 << 20 };
#define SLOWEST_CLOCK 0.001
#define FASTEST_CLOCK 1e6

static struct {
    char *database, *listen, *clock, *token_file, *tls_certificate, *tls_key, *tls_authority;
    char *kubeconfig;
    char *max_size, *kept_events, *kept_commands, *max_connections, *idle_timeout;
} flags;

static const GOptionEntry entries[] = {
    VALUE_FLAG("db", "FILE", &flags.database, "the database (berth.db)"),
    VALUE_FLAG("listen", "HOST:PORT", &flags.listen,
               "the address (127.0.0.1:8642); port 0 picks one"),
    VALUE_FLAG("clock", "real|manual|60x", &flags.clock, "how virtual time passes (real)"),
    VALUE_FLAG("token-file", "FILE", &flags.token_file, "the bearer token that clients must give"),
    VALUE_FLAG("tls-cert", "FILE", &flags.tls_certificate, "serve HTTPS with this PEM certificate"),
    VALUE_FLAG("tls-key", "FILE", &flags.tls_key, "the certificate's private key"),
    VALUE_FLAG("tls-ca", "FILE", &flags.tls_authority, "its root certificate, for the kubeconfig"),
    VALUE_FLAG("kubeconfig-out", "FILE", &flags.kubeconfig, "write a kubeconfig for this server"),
    VALUE_FLAG("max-db-size", "MIB", &flags.max_size, "refuse writes beyond this size (no limit)"),
    VALUE_FLAG("keep-events", "N", &flags.kept_events, "events to keep (1000000)"),
    VALUE_FLAG("keep-commands", "N", &flags.kept_commands, "commands to keep for replay (1000000)"),
    VALUE_FLAG("max-connections", "N", &flags.max_connections, "clients at a time (1000)"),
    VALUE_FLAG("idle-timeout", "TIME", &flags.idle_timeout,
               "drop a silent client after this (60s)"),
    END_OF_FLAGS,
};

static bool read_clock(const char *text, double *speed, GError **error)
{
    *speed = !text || g_str_equal(text, "real");
    if (!text || *speed > 0 || g_str_equal(text, "manual"))
        return true;
    const char *suffix = text + strspn(text, "0123456789.");
    g_autofree char *number = g_strndup(text, (size_t)(suffix - text));
    char *end;
    *speed = g_ascii_strtod(number, &end);
    if (*end || !g_str_equal(suffix, "x") || *speed < SLOWEST_CLOCK || *speed > FASTEST_CLOCK)
        return refuse(error, ERROR_MALFORMED,
                      "--clock: \"%s\" is not real, manual, or a speed from 0.001x to 1000000x",
                      text);
    return true;
}

static bool read_limits(ServerOptions *options, GError **error)
{
    StoreLimits *limits = &options->simulation.limits;
    int64_t mebibytes = 0;
    if (!flag_integer("--max-db-size", flags.max_size, 1, INT32_MAX, &mebibytes, error) ||
        !flag_integer("--keep-events", flags.kept_events, 1, INT64_MAX, &limits->kept_events,
                      error) ||
        !flag_integer("--keep-commands", flags.kept_commands, 1, INT64_MAX, &limits->kept_commands,
                      error) ||
        !flag_integer("--max-connections", flags.max_connections, 1, MOST_CONNECTIONS,
                      &options->max_connections, error) ||
        !flag_duration("--idle-timeout", flags.idle_timeout, &options->idle_timeout, error))
        return false;
    limits->max_bytes = mebibytes * MEBIBYTE;
    if (options->idle_timeout == 0 || options->idle_timeout > DAY)
        return refuse(error, ERROR_MALFORMED, "--idle-timeout: it must be from 1ms to 24h");
    return true;
}

static bool read_flags(ServerOptions *options, GError **error)
{
    *options = (ServerOptions){
        .simulation.database = flags.database ? flags.database : "berth.db",
        .listen = flags.listen ? flags.listen : "127.0.0.1:8642",
        .tls_certificate = flags.tls_certificate,
        .tls_key = flags.tls_key,
        .tls_authority = flags.tls_authority,
        .kubeconfig_path = flags.kubeconfig,
        .max_connections = 1000,
        .idle_timeout = MINUTE,
    };
    if (!flags.tls_certificate != !flags.tls_key)
        return refuse(error, ERROR_MALFORMED, "--tls-cert and --tls-key go together");
    if (flags.tls_authority && !flags.tls_certificate)
        return refuse(error, ERROR_MALFORMED, "--tls-ca needs --tls-cert");
    return read_clock(flags.clock, &options->simulation.speed, error) &&
           read_limits(options, error);
}

static bool check_files(const ServerOptions *options, const InputFlags *input, GError **error)
{
    const FileFlag files[] = {
        {"--token-file", flags.token_file, .use = USE_READ},
        {"--tls-cert", flags.tls_certificate, .use = USE_READ},
        {"--tls-key", flags.tls_key, .use = USE_READ},
        {"--tls-ca", flags.tls_authority, .use = USE_READ},
        {"--db", options->simulation.database, .use = USE_DATABASE},
        {"--kubeconfig-out", flags.kubeconfig, USE_REPLACE, ".yaml .yml .json",
         "{\"kind\":\"Config\","},
    };
    return output_check_files(files, G_N_ELEMENTS(files), input->sources, error);
}

static void log_lines(const char *lines)
{
    terminal_notice("%s", lines);
}

static bool run_server(const ServerOptions *options, GError **error)
{
    bool has_said_so = restart_has_happened();
    g_autoptr(Server) server = server_new(options, error);
    if (!server)
        return false;
    g_autofree char *line = g_strdup_printf("listening on %s\n", server_url(server));
    return (has_said_so || output_write(NULL, line, error)) && server_run(server, error);
}

static Status serve(const Arguments *arguments, GError **error)
{
    ServerOptions options;
    g_autofree char *token = NULL;
    if (!read_flags(&options, error) || !check_files(&options, &arguments->input, error) ||
        (!restart_has_happened() && !token_read(flags.token_file, &token, error)))
        return STATUS_BAD_INPUT;
    options.token = token;

    const InputFlags *input = &arguments->input;
    g_autoptr(GPtrArray) settings = input_settings(input, NULL);
    InputRequest seed = {.sources = {(const void *)input->sources->data, input->sources->len},
                         .settings = (const char *const *)settings->pdata};
    g_autoptr(Registry) registry = registry_new();
    SimulationOptions *simulation = &options.simulation;
    simulation->seed = seed.sources.count || *seed.settings ? &seed : NULL;
    simulation->seed_mode = input_problems_mode(input);
    simulation->allows_extenders = input->allow_extenders;
    simulation->plugins = registry->plugin_infos;
    simulation->engine = (EngineOptions){.registry = registry,
                                         .post = input->allow_extenders ? http_post_json : NULL};
    simulation->log = log_lines;
    return run_server(&options, error) ? STATUS_DONE : STATUS_ENVIRONMENT_FAILED;
}

const Subcommand subcommand_serve = {
    .name = "serve",
    .usage = "[INPUT...]",
    .summary = "keep a fleet in a database, and take commands over HTTP",
    .details = "INPUT seeds a new database, and is ignored when the database has state.\n"
               "Any address but loopback needs --token-file. SIGTERM stops the server.\n",
    .example = "  berth serve --clock manual fleet.yaml\n"
               "  berth serve --db fleet.db --clock 60x --listen :8642 --token-file token\n",
    .flags = entries,
    .input = INPUT_OPTIONAL,
    .run = serve,
};
