#include "manifest/kubernetes/pod_spec.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/kind.h"
#include "manifest/kubernetes/membership.h"
#include "manifest/kubernetes/pod_os.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static const char spec_fields[] =
    "dnsPolicy enableServiceLinks securityContext serviceAccount serviceAccountName volumes "
    "imagePullSecrets automountServiceAccountToken hostname subdomain containers initContainers "
    "ephemeralContainers restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds "
    "nodeSelector nodeName hostNetwork hostPID hostIPC hostUsers shareProcessNamespace affinity "
    "schedulerName tolerations hostAliases priorityClassName priority dnsConfig readinessGates "
    "runtimeClassName preemptionPolicy overhead topologySpreadConstraints setHostnameAsFQDN os "
    "schedulingGates resourceClaims resources hostnameOverride";

static void read_gate(Decoder *decoder, Value *item, Sym *gate)
{
    Sym name = field_item(decoder, item)
                   ? field_required_name(decoder, item, "name", NAME_QUALIFIED)
                   : NULL;
    *gate = name ? name : SYM_EMPTY;
    if (strcmp(*gate, ADMISSION_GATE) == 0 &&
        !pod_is_gated_for_others(decoder->state->frame->document))
        field_warn(decoder, NULL, item, "name",
                   "berth's quota does not remove Kueue's gate: the pods wait for `ungate`");
    fields_known(decoder, item, "name");
}

static Syms read_gates(Decoder *decoder, Value *spec)
{
    Value *list = field_bounded(decoder, field_list(decoder, spec, "schedulingGates"));
    if (!list)
        return (Syms){0};
    Sym *gates = SCRATCH_NEW(decoder, Sym, list->length);
    size_t count = 0;
    VALUE_FOR_EACH (item, list)
        read_gate(decoder, item, &gates[count++]);
    Value *repeat = fields_repeat(list, gates, sizeof *gates, sizeof *gates);
    if (repeat)
        field_error(decoder, repeat, NULL, "Duplicate value: an earlier gate has this name");
    qsort(gates, count, sizeof *gates, texts_in_order);
    return (Syms)LIST_SHARE(decoder->pool, gates, count);
}

/* Volumes are left unread, so that a dump's are not kept. */
static void warn_of_claims(Decoder *decoder, const Value *spec)
{
    const Value *volumes = value_get(spec, "volumes");
    VALUE_FOR_EACH (volume, volumes)
        VALUE_FOR_EACH (field, volume->type == VALUE_MAP ? volume : NULL)
            if (field->type == VALUE_MAP &&
                word_position(field->key, "persistentVolumeClaim ephemeral awsElasticBlockStore "
                                          "gcePersistentDisk azureDisk azureFile cinder rbd iscsi "
                                          "vsphereVolume portworxVolume") >= 0)
                field_warn(decoder, NULL, field, NULL, VOLUME_CLAIMS_WARNING);
    const Value *claims = value_get(spec, "resourceClaims");
    if (claims && claims->first)
        field_warn(decoder, NULL, claims, NULL, RESOURCE_CLAIMS_WARNING);
}

static void read_placement(Decoder *decoder, Value *spec, PodSpec *pod)
{
    pod->node_selector = field_labels(decoder, spec, "nodeSelector");
    pod->tolerations = field_tolerations(decoder, spec, "tolerations");
    Value *affinity = field_map(decoder, spec, "affinity");
    pod->affinity = field_node_affinity(decoder, affinity, "nodeAffinity");
    pod_relations_read(decoder, spec, affinity, pod);
    fields_known(decoder, affinity, "nodeAffinity podAffinity podAntiAffinity");
}

static Time read_grace(Decoder *decoder, Value *spec)
{
    int64_t seconds =
        field_integer(decoder, spec, "terminationGracePeriodSeconds", INT64_MIN, INT64_MAX, 30);
    return seconds < 0 ? SECOND : MIN(seconds, LONGEST_TIME / SECOND) * SECOND;
}

static void read_spec(Decoder *decoder, Value *spec, PodSpec *pod)
{
    *pod = (PodSpec){.host_network = field_bool(decoder, spec, "hostNetwork", false)};
    containers_read(decoder, spec, pod);
    pod->resources = field_pod_resources(decoder, spec, pod->containers);
    if (pod->resources.requests.count > 0)
        pod->features |= FEATURE_POD_LEVEL_RESOURCES;
    pod->overhead = field_resource_list(decoder, spec, "overhead");
    read_placement(decoder, spec, pod);
    pod_os_read(decoder, spec, pod);
    pod->grace = read_grace(decoder, spec);
    pod->restart_policy = (int16_t)field_choice(decoder, spec, "restartPolicy",
                                                "Always OnFailure Never", RESTART_ALWAYS);
    pod->deadline = field_seconds(decoder, spec, "activeDeadlineSeconds", 1, NEVER);
    warn_of_claims(decoder, spec);
}

PodTemplate pod_template_read(Decoder *decoder, Value *spec, PodSpec *pod)
{
    read_spec(decoder, spec, pod);
    PodTemplate template = {.gates = read_gates(decoder, spec)};
    if (template.gates.count > 0)
        pod->features |= FEATURE_SCHEDULING_GATES;
    template.priority_class = field_name(decoder, spec, "priorityClassName", NAME_SUBDOMAIN);
    template.runtime_class = field_name(decoder, spec, "runtimeClassName", NAME_SUBDOMAIN);
    Sym scheduler = field_sym(decoder, spec, "schedulerName");
    template.scheduler_name = scheduler ? scheduler : SYM_DEFAULT_SCHEDULER;
    template.node_name = field_name(decoder, spec, "nodeName", NAME_SUBDOMAIN);
    if (template.node_name && template.gates.count > 0)
        field_error(decoder, spec, "nodeName",
                    "Forbidden: cannot be set until all schedulingGates have been cleared");
    template.has_priority = field_any(spec, "priority") != NULL;
    template.priority = (int32_t)field_integer(decoder, spec, "priority", INT32_MIN, INT32_MAX, 0);
    template.never_preempts =
        (int16_t)field_choice(decoder, spec, "preemptionPolicy", "PreemptLowerPriority Never", 0);
    fields_known(decoder, spec, spec_fields);
    return template;
}

const PodTemplate *pod_template_share(Pool *pool, PodTemplate template, const PodSpec *pod)
{
    template.spec = pool_share_through(pool, pod->containers.at, pod, sizeof *pod);
    return pool_share_through(pool, template.spec, &template, sizeof template);
}
