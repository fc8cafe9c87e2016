/* kubelet.c - what a kubelet subtracts from capacity: two reservations and a threshold. */
#include "manifest/fields/fields.h"
#include "manifest/kubernetes/node.h"

#include <string.h>

#define WHOLE (100 * QUANTITY_UNIT)

static const char *const reservations[] = {"kubeReserved", "systemReserved"};

/* A quantity of bytes, or a percentage of the capacity. */
static bool parse_threshold(const char *text, int64_t capacity, int64_t *bytes)
{
    bool is_percent = g_str_has_suffix(text, "%");
    g_autofree char *number = g_strndup(text, strlen(text) - is_percent);
    Quantity quantity;
    if (!quantity_parse(number, &quantity) || quantity < 0 || (is_percent && quantity > WHOLE))
        return false;
    if (!is_percent)
        *bytes = quantity_amount(SYM_MEMORY, quantity);
    else /* to a kubelet, 100% switches the threshold off */
        *bytes = quantity == WHOLE ? 0 : (int64_t)(capacity * quantity / WHOLE);
    return true;
}

void kubelet_check(Decoder *decoder, Value *kubelet)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reservations); i++) {
        Value *reserved = field_map(decoder, kubelet, reservations[i]);
        VALUE_FOR_EACH (entry, reserved) {
            field_quantity(decoder, entry, NULL, 0);
            entry->read = strchr(entry->key, '/') != NULL;
        }
        fields_known(decoder, reserved, "cpu memory ephemeral-storage pid");
    }
    Value *thresholds = field_map(decoder, kubelet, "evictionHard");
    VALUE_FOR_EACH (entry, thresholds) {
        int64_t bytes;
        if (!value_text(entry) || !parse_threshold(entry->text, 0, &bytes))
            field_invalid(decoder, entry, NULL,
                          "must be a quantity such as 100Mi, or a percentage such as 10%");
    }
    fields_known(decoder, thresholds,
                 "memory.available nodefs.available nodefs.inodesFree imagefs.available "
                 "imagefs.inodesFree containerfs.available containerfs.inodesFree pid.available");
    fields_known(decoder, kubelet, "kubeReserved systemReserved evictionHard");
}

static int64_t threshold_of(const Value *kubelet, Sym resource, int64_t capacity)
{
    const char *signal = strcmp(resource, SYM_MEMORY) == 0    ? "memory.available"
                         : strcmp(resource, SYM_STORAGE) == 0 ? "nodefs.available"
                                                              : NULL;
    const char *text =
        signal ? value_text(value_get(value_get(kubelet, "evictionHard"), signal)) : NULL;
    int64_t bytes;
    return text && parse_threshold(text, capacity, &bytes) ? bytes : 0;
}

int64_t kubelet_allocatable(const Value *kubelet, Sym resource, int64_t capacity)
{
    int64_t kept = threshold_of(kubelet, resource, capacity);
    for (size_t i = 0; i < G_N_ELEMENTS(reservations); i++) {
        const char *text = value_text(value_get(value_get(kubelet, reservations[i]), resource));
        Quantity quantity;
        if (text && quantity_parse(text, &quantity) && quantity > 0)
            kept = amount_add(kept, quantity_amount(resource, quantity));
    }
    return MAX(capacity - kept, 0);
}
