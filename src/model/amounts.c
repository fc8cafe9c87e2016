#include "model/amounts.h"

#include "util/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const binary_suffixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

static int by_resource(const void *a, const void *b)
{
    return strcmp(((const Amount *)a)->resource, ((const Amount *)b)->resource);
}

Amounts amounts_share(Pool *pool, Amount *amounts, size_t count)
{
    if (count > 1)
        qsort(amounts, count, sizeof *amounts, by_resource);
    return (Amounts)LIST_SHARE(pool, amounts, count);
}

static Amounts combine(Pool *pool, Amounts a, Amounts b, int64_t (*how)(int64_t, int64_t))
{
    enum { FEW = 16 };
    Amount few[FEW] = {0};
    Amount *all = a.count + b.count > FEW ? g_new(Amount, a.count + b.count) : few;
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count   ? 1
                    : j == b.count ? -1
                                   : strcmp(a.at[i].resource, b.at[j].resource);
        Sym resource = order <= 0 ? a.at[i].resource : b.at[j].resource;
        int64_t left = order <= 0 ? a.at[i++].value : 0, right = order >= 0 ? b.at[j++].value : 0;
        all[count] = (Amount){resource, how(left, right)};
        count += all[count].value > 0;
    }
    Amounts shared = LIST_SHARE(pool, all, count);
    if (all != few)
        g_free(all);
    return shared;
}

static int64_t difference(int64_t a, int64_t b)
{
    return a - b;
}

Amounts amounts_greater(Pool *pool, Amounts a, Amounts b)
{
    return a.at == b.at ? a : combine(pool, a, b, greater);
}

Amounts amounts_lesser(Pool *pool, Amounts a, Amounts b)
{
    return a.at == b.at ? a : combine(pool, a, b, lesser);
}

Amounts amounts_plus(Pool *pool, Amounts a, Amounts b)
{
    return combine(pool, a, b, amount_add);
}

Amounts amounts_minus(Pool *pool, Amounts a, Amounts b)
{
    return combine(pool, a, b, difference);
}

Amounts amounts_times(Pool *pool, Amounts amounts, int64_t count)
{
    Amount *all = g_new(Amount, amounts.count);
    for (size_t i = 0; i < amounts.count; i++)
        all[i] = (Amount){amounts.at[i].resource, amount_times(amounts.at[i].value, count)};
    Amounts shared = LIST_SHARE(pool, all, amounts.count);
    g_free(all);
    return shared;
}

static bool is_bytes(Sym resource)
{
    return resource == SYM_MEMORY || resource == SYM_STORAGE ||
           g_str_has_prefix(resource, "hugepages-");
}

static AmountText decimal(double number, const char *format, const char *suffix)
{
    AmountText out;
    size_t length = strlen(g_ascii_formatd(out.text, sizeof out.text, format, number));
    while (out.text[length - 1] == '0')
        length--;
    length -= out.text[length - 1] == '.';
    g_strlcpy(out.text + length, suffix, sizeof out.text - length);
    return out;
}

AmountText amount_text(Sym resource, int64_t value)
{
    if (resource == SYM_CPU)
        return decimal((double)value / 1000, "%.3f", "");
    double number = (double)value;
    size_t power = 0;
    for (; is_bytes(resource) && number >= 1024; power++)
        number /= 1024;
    return decimal(number, "%.1f", binary_suffixes[power]);
}

AmountText amount_quantity(Sym resource, int64_t value)
{
    const char *suffix = "";
    if (resource == SYM_CPU && value % 1000 != 0)
        suffix = "m";
    else if (resource == SYM_CPU)
        value /= 1000;
    for (size_t power = 1; is_bytes(resource) && value != 0 && value % 1024 == 0; power++) {
        value /= 1024;
        suffix = binary_suffixes[power];
    }
    AmountText out;
    g_snprintf(out.text, sizeof out.text, "%" PRId64 "%s", value, suffix);
    return out;
}
