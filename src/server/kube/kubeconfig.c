#include "server/kube/kubeconfig.h"

#include "server/kube/doc.h"
#include "util/json_writer.h"

#define USER "berth"

static void add_context(Doc config, const ServerOptions *options, const char *name, const char *url)
{
    Doc cluster = doc_append(config, "clusters");
    doc_text(cluster, "name", name);
    doc_text(cluster, "cluster.server", url);
    if (options->tls_certificate) {
        g_autofree char *path = g_canonicalize_filename(options->tls_certificate, NULL);
        doc_text(cluster, "cluster.certificate-authority", path);
    } else {
        /* Without it, the JavaScript client refuses plain HTTP. */
        doc_bool(cluster, "cluster.insecure-skip-tls-verify", true);
    }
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
    add_context(config, options, own, server_url(server));
    FOR_EACH (member, engine_clusters(engine))
        add_context(config, options, (*member)->name,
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
