/* quantity.c - a quantity is digits, moved by a power of ten and scaled by a power of two. The
 * digits may be any number, so those after the point are multiplied out as on paper. */
#include "manifest/fields/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_EXPONENT = 1 << 30 };

typedef struct {
    const char *whole, *fraction;
    int64_t whole_count, count; /* digits before the point, and in all */
    int64_t ten_power;
    int two_power;
} Number;

static const char *skip_digits(const char *at)
{
    while (*at >= '0' && *at <= '9')
        at++;
    return at;
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static const char *read_digits(const char *at, Number *number)
{
    number->whole = at;
    at = skip_digits(at);
    number->whole_count = at - number->whole;
    number->fraction = at + (*at == '.');
    at = skip_digits(number->fraction);
    number->count = number->whole_count + (at - number->fraction);
    return at;
}

/* These return the end of what they read, or NULL if it is not there. */
static const char *read_exponent(const char *at, Number *number)
{
    if (*at != 'e' && *at != 'E')
        return NULL;
    bool negative = at[1] == '-';
    at += negative || at[1] == '+' ? 2 : 1;
    const char *end = skip_digits(at);
    if (end == at)
        return NULL;
    int64_t exponent = 0;
    for (; at < end; at++)
        exponent = MIN(exponent * 10 + (*at - '0'), LARGEST_EXPONENT);
    number->ten_power = negative ? -exponent : exponent;
    return end;
}

static const char *read_suffix(const char *at, Number *number)
{
    static const char binary[] = "KMGTPE", decimal[] = "num kMGTPE";
    if (*at == '\0' || *at == ' ')
        return at;
    const char *found = strchr(binary, *at);
    if (found && at[1] == 'i') {
        number->two_power = 10 * (int)(found - binary + 1);
        return at + 2;
    }
    found = strchr(decimal, *at);
    if (!found)
        return NULL;
    number->ten_power = 3 * (found - decimal) - 9;
    return at + 1;
}

static unsigned digit_at(const Number *number, int64_t index)
{
    if (index < 0 || index >= number->count)
        return 0;
    return (unsigned)(index < number->whole_count ? number->whole[index]
                                                  : number->fraction[index - number->whole_count]) -
           '0';
}

/* The digits from `point` on, as a fraction, times the power of two, rounded up. */
static uint64_t scaled_fraction(const Number *number, int64_t point)
{
    uint64_t carry = 0;
    bool inexact = false;
    for (int64_t i = number->count - 1; i >= point && (i >= 0 || carry != 0); i--) {
        carry += (uint64_t)digit_at(number, i) << number->two_power;
        inexact |= carry % 10 != 0;
        carry /= 10;
    }
    return carry + inexact;
}

static Quantity thousandths(const Number *number)
{
    int64_t point = number->whole_count + number->ten_power + 3;
    Quantity whole = 0;
    for (int64_t i = 0; i < point && (i < number->count || whole != 0); i++) {
        whole = whole * 10 + digit_at(number, i);
        if (whole > QUANTITY_MAX >> number->two_power)
            return QUANTITY_MAX;
    }
    Quantity sum = (whole << number->two_power) + scaled_fraction(number, point);
    return MIN(sum, QUANTITY_MAX);
}

bool quantity_parse(const char *text, Quantity *quantity)
{
    const char *at = skip_spaces(text);
    bool negative = *at == '-';
    Number number = {0};
    at = read_digits(at + (negative || *at == '+'), &number);
    const char *end = read_exponent(at, &number);
    if (!end)
        end = read_suffix(at, &number);
    if (number.count == 0 || !end || *skip_spaces(end) != '\0')
        return false;
    Quantity size = thousandths(&number);
    *quantity = negative ? -size : size;
    return true;
}

int64_t quantity_amount(Sym resource, Quantity quantity)
{
    if (resource == SYM_CPU)
        return (int64_t)MIN(quantity, INT64_MAX);
    if (quantity <= INT64_MAX - QUANTITY_UNIT) /* the usual case, spared a wide division */
        return ((int64_t)quantity + 999) / 1000;
    return quantity >= QUANTITY_MAX ? INT64_MAX : (int64_t)((quantity + 999) / QUANTITY_UNIT);
}

AmountText quantity_text(Sym resource, Quantity quantity)
{
    quantity = MIN(quantity, QUANTITY_MAX);
    int64_t units = (int64_t)(quantity / QUANTITY_UNIT);
    int rest = (int)(quantity % QUANTITY_UNIT);
    if (rest == 0)
        return amount_quantity(resource == SYM_CPU ? SYM_PODS : resource, units);
    AmountText out;
    if (units == 0)
        g_snprintf(out.text, sizeof out.text, "%dm", rest);
    else
        g_snprintf(out.text, sizeof out.text, "%" PRId64 "%03dm", units, rest);
    return out;
}
