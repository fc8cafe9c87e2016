#include "manifest/kubernetes/pod_os.h"

#include "manifest/fields/decoder_state.h"

#include <string.h>

#define REFUSAL_WARNING                                                                            \
    "spec.os does not choose a node, and a kubelet's refusal of a pod for another system is not "  \
    "simulated; give the pod a nodeSelector on " OS_LABEL

enum { SYSTEM_LINUX, SYSTEM_WINDOWS };

static bool term_allows(const NodeTerm *term, Label system)
{
    FOR_EACH (requirement, term->labels)
        if (requirement->key == system.key && !requirement_holds(requirement, system.value))
            return false;
    return true;
}

static bool may_run_on(Pool *pool, const PodSpec *pod, const char *name)
{
    Label system = {pool_sym(pool, OS_LABEL), pool_sym(pool, name)};
    Sym selected = labels_get(pod->node_selector, system.key);
    if (selected)
        return selected == system.value;
    FOR_EACH (term, pod->affinity.required)
        if (term_allows(term, system))
            return true;
    return pod->affinity.required.count == 0;
}

/* Every fleet is taken to have Linux nodes, and one with Windows nodes to say so. */
void pod_os_read(Decoder *decoder, Value *spec, const PodSpec *pod)
{
    Value *os = field_map(decoder, spec, "os");
    if (!os || !field_require(decoder, os, "name"))
        return;
    int system = field_choice(decoder, os, "name", "linux windows", -1);
    fields_known(decoder, os, "name");
    if (system == SYSTEM_WINDOWS && field_any(spec, "resources"))
        field_error(decoder, spec, "resources", "Forbidden: may not be set for a windows pod");
    if (system < 0 || decoder_reads_resident(decoder) ||
        !may_run_on(decoder->pool, pod, system == SYSTEM_LINUX ? "windows" : "linux"))
        return;
    decoder->state->has_straying_linux_pod |= system == SYSTEM_LINUX;
    if (system == SYSTEM_WINDOWS || decoder->state->has_windows_node)
        field_warn(decoder, NULL, os, NULL, REFUSAL_WARNING);
}

void pod_os_note_node(Decoder *decoder, const Value *node)
{
    const Value *label = value_get(value_at(node, "metadata.labels"), OS_LABEL);
    if (g_strcmp0(value_text(label), "windows") != 0)
        return;
    decoder->state->has_windows_node = true;
    if (decoder->state->has_straying_linux_pod)
        field_warn(decoder, REFUSAL_WARNING, label, NULL,
                   "a pod for Linux may come here: " REFUSAL_WARNING);
}
