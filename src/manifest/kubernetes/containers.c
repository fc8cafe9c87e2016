/* containers.c - a pod's containers: their names, images, resources and host ports. */
#include "manifest/fields/decoder_state.h"
#include "manifest/kubernetes/pod_spec.h"

#include <string.h>

enum { LAST_PORT = 65535 };

static const char container_fields[] =
    "name image imagePullPolicy terminationMessagePath terminationMessagePolicy volumeMounts env "
    "args command resources ports securityContext livenessProbe readinessProbe startupProbe "
    "envFrom lifecycle workingDir resizePolicy restartPolicy restartPolicyRules volumeDevices "
    "stdin stdinOnce tty";

static Sym read_image(Decoder *decoder, Value *container)
{
    const char *image = field_text(decoder, field_require(decoder, container, "image"), NULL);
    if (!image)
        return SYM_EMPTY;
    const char *slash = strrchr(image, '/');
    if (strchr(slash ? slash : image, ':'))
        return pool_sym(decoder->pool, image);
    size_t size = strlen(image) + sizeof ":latest";
    char *tagged = SCRATCH_NEW(decoder, char, size);
    g_stpcpy(g_stpcpy(tagged, image), ":latest");
    return pool_sym_sized(decoder->pool, tagged, size - 1);
}

/* Its port is 0 if it takes none of the host's. */
static HostPort read_port(Decoder *decoder, Value *item, Role role, bool host_network)
{
    HostPort port = {0};
    if (!field_item(decoder, item))
        return port;
    field_require(decoder, item, "containerPort");
    int32_t inner = (int32_t)field_integer(decoder, item, "containerPort", 1, LAST_PORT, 0);
    port.port = (int32_t)field_integer(decoder, item, "hostPort", 0, LAST_PORT, 0);
    port.protocol = field_choice(decoder, item, "protocol", "TCP UDP SCTP", PROTOCOL_TCP);
    port.address = field_sym(decoder, item, "hostIP");
    if (host_network && role == ROLE_MAIN && port.port != 0 && inner != 0 && port.port != inner)
        field_invalid(decoder, item, "hostPort",
                      "must match `containerPort` when `hostNetwork` is true");
    if (host_network && port.port == 0)
        port.port = inner;
    fields_known(decoder, item, "name containerPort hostPort protocol hostIP");
    return port;
}

/* `taken` holds the shared ports of the containers that run at the same time as this one. */
static HostPorts read_ports(Decoder *decoder, Value *container, Role role, bool host_network,
                            GHashTable **taken)
{
    Value *list = field_list(decoder, container, "ports");
    if (!list)
        return (HostPorts){0};
    HostPort *ports = SCRATCH_NEW(decoder, HostPort, list->length);
    size_t count = 0;
    VALUE_FOR_EACH (item, list) {
        HostPort port = read_port(decoder, item, role, host_network);
        if (port.port == 0)
            continue;
        if (!*taken)
            *taken = g_hash_table_new(NULL, NULL);
        if (!g_hash_table_add(*taken, (void *)POOL_SHARE(decoder->pool, &port)))
            field_error(decoder, item, "hostPort", "Duplicate value: %d", port.port);
        ports[count++] = port;
    }
    return (HostPorts)LIST_SHARE(decoder->pool, ports, count);
}

/* These never bear on placement, but an unquoted number in one is the commonest of refusals. */
static void check_arguments(Decoder *decoder, Value *container)
{
    Value *lists[] = {field_list(decoder, container, "command"),
                      field_list(decoder, container, "args")};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        VALUE_FOR_EACH (word, lists[i])
            field_text(decoder, word, NULL);
    Value *variables = field_list(decoder, container, "env");
    VALUE_FOR_EACH (variable, variables) {
        if (!field_item(decoder, variable) || !field_require(decoder, variable, "name"))
            continue;
        field_text(decoder, variable, "name");
        field_text(decoder, variable, "value");
    }
}

static Container read_container(Decoder *decoder, Value *item, Role role, PodSpec *pod,
                                GHashTable **ports_taken)
{
    Container container = {.name = SYM_EMPTY, .role = role};
    if (!field_item(decoder, item))
        return container;
    Sym name = field_required_name(decoder, item, "name", NAME_DNS_LABEL);
    container.name = name ? name : SYM_EMPTY;
    container.image = read_image(decoder, item);
    container.resources = field_container_resources(decoder, item);
    container.ports = read_ports(decoder, item, role, pod->host_network, ports_taken);
    int restart = field_choice(decoder, item, "restartPolicy", "Always OnFailure Never", -1);
    if (role == ROLE_INIT && restart == RESTART_ALWAYS) {
        container.role = ROLE_SIDECAR;
        pod->features |= FEATURE_SIDECARS;
    }
    if (resource_list_get(container.resources.requests, SYM_STORAGE) != NOT_NAMED)
        pod->features |= FEATURE_STORAGE_ISOLATION;
    if (!decoder_reads_stored(decoder))
        check_arguments(decoder, item);
    fields_known(decoder, item, container_fields);
    return container;
}

static void check_unique_names(Decoder *decoder, Value *lists[2], Containers containers)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Container *container = containers.at;
    for (size_t i = 0; i < 2; i++)
        VALUE_FOR_EACH (item, lists[i]) {
            Sym name = container++->name;
            if (name != SYM_EMPTY && !g_hash_table_add(seen, (void *)name))
                field_error(decoder, item, "name", "Duplicate value: \"%s\"", name);
        }
}

static Containers share(Pool *pool, const Container *all, size_t count)
{
    return (Containers){
        pool_share_through(pool, all->resources.requests.at, all, count * sizeof *all), count};
}

void containers_read(Decoder *decoder, Value *spec, PodSpec *pod)
{
    Value *first = field_list(decoder, spec, "initContainers");
    size_t errors = fields_error_count(decoder);
    Value *lasting = field_list(decoder, spec, "containers");
    if (!lasting || lasting->length == 0) {
        if (fields_error_count(decoder) == errors)
            field_error(decoder, spec, "containers", "Required value");
        return;
    }
    Container *all = SCRATCH_NEW(decoder, Container, lasting->length + (first ? first->length : 0));
    size_t count = 0;
    g_autoptr(GHashTable) ports_taken = NULL;
    VALUE_FOR_EACH (item, first) {
        all[count++] = read_container(decoder, item, ROLE_INIT, pod, &ports_taken);
        if (ports_taken)
            g_hash_table_remove_all(ports_taken);
    }
    VALUE_FOR_EACH (item, lasting)
        all[count++] = read_container(decoder, item, ROLE_MAIN, pod, &ports_taken);
    pod->containers = share(decoder->pool, all, count);
    if (count > 1)
        check_unique_names(decoder, (Value *[]){first, lasting}, pod->containers);
}

const PodTemplate *pod_template_with_container(Pool *pool, const PodTemplate *template,
                                               Container container)
{
    PodSpec pod = *template->spec;
    size_t count = pod.containers.count;
    Container *all = g_new(Container, count + 1);
    memcpy(all, pod.containers.at, count * sizeof *all);
    all[count] = container;
    pod.containers = share(pool, all, count + 1);
    g_free(all);
    return pod_template_share(pool, *template, &pod);
}
