/* quantity.h - Kubernetes' quantities ("500m", "1.5Gi", "129e6"), read exactly. */
#ifndef BERTH_MANIFEST_FIELDS_QUANTITY_H
#define BERTH_MANIFEST_FIELDS_QUANTITY_H
#include "model/amounts.h"

/* In thousandths, to which the API server rounds every quantity up. Arenas align to 8. */
__extension__ typedef __int128 Quantity __attribute__((aligned(8)));

#define QUANTITY_UNIT ((Quantity)1000)
#define QUANTITY_MAX (INT64_MAX * QUANTITY_UNIT) /* larger ones stick here, so sums are safe */

/* This follows ParseQuantity, and also allows spaces around the text. It returns false for text
 * that is no quantity. */
bool quantity_parse(const char *text, Quantity *quantity);

/* Of one that is not negative: thousandths for cpu, else whole units, rounded up. */
int64_t quantity_amount(Sym resource, Quantity quantity);

/* The quantity must not be negative. quantity_parse reads the text back. */
AmountText quantity_text(Sym resource, Quantity quantity);
#endif
