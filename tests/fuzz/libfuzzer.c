/* libfuzzer.c - libFuzzer's way in, to the target that $FUZZ_TARGET names. */
#include "fuzz/targets.h"

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    const char *name = g_getenv("FUZZ_TARGET");
    for (size_t i = 0; i < FUZZ_TARGET_COUNT; i++) {
        if (g_strcmp0(name, fuzz_targets[i].name) == 0) {
            fuzz_targets[i].run(text->str, size);
            return 0;
        }
    }
    g_error("set FUZZ_TARGET to the name of a folder under tests/fuzz/seeds");
}
