/* expectation.h - the types of what an `expect` compares, so that one which can never hold is an
 * error of the input. */
#ifndef BERTH_MANIFEST_SCENARIO_EXPECTATION_H
#define BERTH_MANIFEST_SCENARIO_EXPECTATION_H
#include "manifest/fields/context.h"

/* A field that is not known here is left to the judge. */
void expectation_check_types(Decoder *decoder, const Value *expect);
#endif
