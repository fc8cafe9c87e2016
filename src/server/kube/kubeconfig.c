#include "server/kube/kubeconfig.h"

#include "document/doc.h"
#include "server/http/host.h"
#include "server/http/tls.h"
#include "util/json_writer.h"

#define USER "berth"

/* A client takes only a root for an authority, but for those that are written in Go. */
static const char *find_authority(const Server *server)
{
    const ServerOptions *options = server_options(server);
    const char *chosen = g_getenv(X509_get_default_cert_file_env());
    const char *const files[] = {options->tls_authority, options->tls_certificate,
                                 chosen ? chosen : X509_get_default_cert_file()};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (files[i] && tls_is_rooted_in(server_tls(server), files[i], NULL))
            return files[i];
    options->simulation.log("the root of --tls-cert is not known, so the kubeconfig will do only "
                            "for kubectl and other Go clients: name the root with --tls-ca");
    return options->tls_certificate;
}

/* What a client needs in order to accept the certificate. */
static void describe_trust(const Server *server, Doc cluster)
{
    if (server_tls(server)) {
        g_autofree char *path = g_canonicalize_filename(find_authority(server), NULL);
        doc_text(cluster, "certificate-authority", path);
        g_autofree char *host =
            authority_host(server_url(server) + strlen("https://"), &(const char *){0});
        if (tls_is_valid_for(server_tls(server), host))
            return;
        g_autofree char *name = tls_some_name(server_tls(server));
        doc_text(cluster, "tls-server-name", name);
        if (!name)
            server_options(server)->simulation.log(
                "clients will refuse --tls-cert: no subjectAltName of it names this server");
    } else {
        /* Without it, the JavaScript client refuses plain HTTP. */
        doc_bool(cluster, "insecure-skip-tls-verify", true);
    }
}

static void add_context(Doc config, Doc trust, const char *name, const char *url)
{
    Doc cluster = doc_append(config, "clusters");
    doc_text(cluster, "name", name);
    doc_put(cluster, "cluster", trust.map);
    doc_text(cluster, "cluster.server", url);
    Doc context = doc_append(config, "contexts");
    doc_text(context, "name", name);
    doc_text(context, "context.cluster", name);
    doc_text(context, "context.user", USER);
}

bool kubeconfig_write(const Server *server, GError **error)
{
    const ServerOptions *options = server_options(server);
    if (!options->kubeconfig_path)
        return true;
    const Engine *engine = simulation_engine(server_simulation(server));
    g_autoptr(Arena) arena = arena_new();
    Doc config = doc_typed(arena, "v1", "Config");
    const char *own = engine_find_cluster(engine, "berth") ? "berth_control_plane" : "berth";
    doc_text(config, "current-context", own);
    Doc trust = doc_new(arena);
    describe_trust(server, trust);
    add_context(config, trust, own, server_url(server));
    FOR_EACH (member, engine_clusters(engine))
        add_context(config, trust, (*member)->name,
                    arena_printf(arena, "%s/apis/cluster.karmada.io/v1alpha1/clusters/%s/proxy",
                                 server_url(server), (*member)->name));
    Doc user = doc_append(config, "users");
    doc_text(user, "name", USER);
    /* Over TLS, kubectl would prompt for a password if it had no token to send. */
    doc_text(user, "user.token", options->token ? options->token : "none");

    g_autofree char *json = value_to_json(config.map);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(options->kubeconfig_path, arena_printf(arena, "%s\n", json), -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0600, &failure) ||
           refuse(error, ERROR_ENVIRONMENT, "--kubeconfig-out: %s", failure->message);
}
