/* feature_gates.c - a member's feature gates, judged against its Kubernetes version.
 * Versions are minor numbers: 34 is 1.34. */
#include "manifest/kubernetes/feature_gates.h"

#include <stdlib.h>
#include <string.h>

#define GATES_ANNOTATION "berth.sim/feature-gates"
#define DEFAULT_VERSION 34

typedef struct {
    const char *name;
    uint8_t added, removed, locked; /* 0: always, never, never */
    bool locked_value;
} Gate;

static const Gate gates[] = {
#include "manifest/kubernetes/feature_gates.inc"
};

/* The gates that change behaviour. Each is alpha until `beta`, and from then on by default. */
static const struct Behaviour {
    const char *gate, *field;
    Feature feature;
    int beta;
} behaviours[] = {
    {"PodSchedulingReadiness", "schedulingGates", FEATURE_SCHEDULING_GATES, 27},
    {"SidecarContainers", "initContainers[].restartPolicy", FEATURE_SIDECARS, 29},
    {"PodLevelResources", "spec.resources", FEATURE_POD_LEVEL_RESOURCES, 34},
    {"NodeInclusionPolicyInPodTopologySpread", "nodeAffinityPolicy and nodeTaintsPolicy",
     FEATURE_SPREAD_NODE_POLICIES, 26},
    {"MatchLabelKeysInPodTopologySpread", "topologySpreadConstraints[].matchLabelKeys",
     FEATURE_SPREAD_LABEL_KEYS, 27},
    {"MatchLabelKeysInPodAffinity", "matchLabelKeys and mismatchLabelKeys",
     FEATURE_AFFINITY_LABEL_KEYS, 31},
    {"LocalStorageCapacityIsolation", "ephemeral-storage", FEATURE_STORAGE_ISOLATION, 0},
};

typedef enum { SETTING_NONE, SETTING_OFF, SETTING_ON } Setting;

typedef struct {
    Decoder *decoder;
    Value *annotations;
    int version;
    Setting settings[G_N_ELEMENTS(gates)];
} Member;

static int compare_to_gate(const void *name, const void *gate)
{
    return strcmp(name, ((const Gate *)gate)->name);
}

static const Gate *find_gate(const char *name)
{
    return bsearch(name, gates, G_N_ELEMENTS(gates), sizeof *gates, compare_to_gate);
}

static const struct Behaviour *find_behaviour(Feature feature)
{
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(behaviours) && behaviours[i].feature != feature)
        i++;
    return &behaviours[i];
}

const char *feature_field(Feature feature)
{
    return find_behaviour(feature)->field;
}

const char *feature_gate_name(Feature feature)
{
    return find_behaviour(feature)->gate;
}

static int read_version(Decoder *decoder, Value *status)
{
    const char *text = value_text(field_any(status, "kubernetesVersion"));
    if (!text || !*text)
        return DEFAULT_VERSION;
    const char *major = text + (*text == 'v');
    size_t digits = g_str_has_prefix(major, "1.") ? strspn(major + 2, "0123456789") : 0;
    if (digits >= 1 && digits <= 3 && strchr(".-+", major[2 + digits]))
        return (int)g_ascii_strtoull(major + 2, NULL, 10);
    field_error(decoder, status, "kubernetesVersion",
                "\"%s\" is not a Kubernetes version, such as v1.34.3", text);
    return DEFAULT_VERSION;
}

/* Go's strconv.ParseBool. */
static Setting parse_setting(const char *text)
{
    static const char *const on[] = {"true", "True", "TRUE", "t", "T", "1", NULL};
    static const char *const off[] = {"false", "False", "FALSE", "f", "F", "0", NULL};
    if (g_strv_contains(on, text))
        return SETTING_ON;
    return g_strv_contains(off, text) ? SETTING_OFF : SETTING_NONE;
}

static void report_unknown(const Member *member, const char *name)
{
    g_autoptr(GString) known = g_string_new(gates[0].name);
    for (size_t i = 1; i < G_N_ELEMENTS(gates); i++)
        g_string_append_printf(known, " %s", gates[i].name);
    Sym nearest = nearest_word(member->decoder->pool, name, known->str);
    field_error(member->decoder, member->annotations, GATES_ANNOTATION,
                "unknown feature gate \"%s\": no Kubernetes version up to 1.36 has it%s%s%s", name,
                nearest ? "; did you mean \"" : "", nearest ? nearest : "", nearest ? "\"?" : "");
}

static void report_unsupported(const Member *member, const Gate *gate)
{
    g_autoptr(GString) range = g_string_new(NULL);
    if (gate->added)
        g_string_append_printf(range, ">= 1.%d%s", gate->added, gate->removed ? ", " : "");
    if (gate->removed)
        g_string_append_printf(range, "< 1.%d", gate->removed);
    field_error(member->decoder, member->annotations, GATES_ANNOTATION,
                "feature gate %s is not supported in Kubernetes 1.%d, only in versions %s",
                gate->name, member->version, range->str);
}

static bool is_locked(const Gate *gate, int version)
{
    return gate->locked && version >= gate->locked;
}

static void set_gate(Member *member, const char *name, Setting setting)
{
    const Gate *gate = find_gate(name);
    if (!gate)
        report_unknown(member, name);
    else if (member->version < gate->added || (gate->removed && member->version >= gate->removed))
        report_unsupported(member, gate);
    else if (is_locked(gate, member->version) && (setting == SETTING_ON) != gate->locked_value)
        field_error(member->decoder, member->annotations, GATES_ANNOTATION,
                    "cannot set feature gate %s to %s in Kubernetes 1.%d: it is locked to %s in "
                    "versions >= 1.%d",
                    name, gate->locked_value ? "false" : "true", member->version,
                    gate->locked_value ? "true" : "false", gate->locked);
    else
        member->settings[gate - gates] = setting;
}

static void read_settings(Member *member)
{
    const char *text = value_text(field_any(member->annotations, GATES_ANNOTATION));
    g_auto(GStrv) entries = g_strsplit(text ? text : "", ",", -1);
    for (char **entry = entries; *entry; entry++) {
        if (!*g_strstrip(*entry))
            continue;
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        Setting setting = parts[1] ? parse_setting(g_strstrip(parts[1])) : SETTING_NONE;
        if (setting == SETTING_NONE)
            field_error(member->decoder, member->annotations, GATES_ANNOTATION,
                        "\"%s\" must be NAME=true or NAME=false", *entry);
        else
            set_gate(member, g_strstrip(parts[0]), setting);
    }
}

static bool is_on(const Member *member, const struct Behaviour *behaviour)
{
    const Gate *gate = find_gate(behaviour->gate);
    if (member->version < gate->added)
        return false;
    if (is_locked(gate, member->version))
        return gate->locked_value;
    bool beta = member->version >= behaviour->beta;
    Setting setting = member->settings[gate - gates];
    if (setting == SETTING_NONE)
        setting = member->settings[find_gate(beta ? "AllBeta" : "AllAlpha") - gates];
    return setting == SETTING_NONE ? beta : setting == SETTING_ON;
}

uint32_t field_features_off(Decoder *decoder, Value *document)
{
    size_t errors = fields_error_count(decoder);
    Member member = {
        .decoder = decoder,
        .annotations = value_at(document, "metadata.annotations"),
        .version = read_version(decoder, field_any(document, "status")),
    };
    if (fields_error_count(decoder) == errors)
        read_settings(&member);
    uint32_t off = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(behaviours); i++)
        if (!is_on(&member, &behaviours[i]))
            off |= behaviours[i].feature;
    return off;
}
