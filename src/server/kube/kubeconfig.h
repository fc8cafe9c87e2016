/* kubeconfig.h - the file of --kubeconfig-out: a context for the control plane, and one for each
 * member under its name. */
#ifndef BERTH_SERVER_KUBE_KUBECONFIG_H
#define BERTH_SERVER_KUBE_KUBECONFIG_H
#include "server/server.h"

/* Replaces the file at one stroke. It does nothing if the server has no such option. */
bool kubeconfig_write(const Server *server, GError **error);
#endif
