#include "manifest/fields/names.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_LABEL = 63, LONGEST_SUBDOMAIN = 253 };

static const char label_too_long[] = "must be no more than 63 characters";
static const char subdomain_too_long[] = "must be no more than 253 characters";

#define WORD_RULE                                                                                  \
    "alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric "       \
    "character"
#define SUBDOMAIN_RULE                                                                             \
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or "   \
    "'.', and must start and end with an alphanumeric character"

static bool is_lower_or_digit(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
}

/* DNS labels, joined by dots if `dotted`. */
static bool is_dns_name(const char *text, size_t length, bool dotted)
{
    char before = '.';
    for (size_t i = 0; i < length; before = text[i++]) {
        if (is_lower_or_digit(text[i]) || (text[i] == '-' && before != '.'))
            continue;
        if (text[i] != '.' || !dotted || !is_lower_or_digit(before))
            return false;
    }
    return is_lower_or_digit(before);
}

static bool is_word(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isalnum(text[i]) && text[i] != '-' && text[i] != '_' && text[i] != '.')
            return false;
    return length > 0 && g_ascii_isalnum(text[0]) && g_ascii_isalnum(text[length - 1]);
}

/* This follows IsDNS1123Subdomain. */
static const char *subdomain_fault(const char *name, size_t length)
{
    if (length > LONGEST_SUBDOMAIN)
        return subdomain_too_long;
    return is_dns_name(name, length, true) ? NULL : SUBDOMAIN_RULE;
}

/* This follows IsDNS1123Label. */
static const char *dns_label_fault(const char *name, size_t length)
{
    if (length > LONGEST_LABEL)
        return label_too_long;
    if (is_dns_name(name, length, false))
        return NULL;
    return "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', "
           "and must start and end with an alphanumeric character";
}

/* This follows IsDNS1035Label. */
static const char *service_fault(const char *name, size_t length)
{
    if (length > LONGEST_LABEL)
        return label_too_long;
    if (is_dns_name(name, length, false) && g_ascii_isalpha(name[0]))
        return NULL;
    return "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with "
           "an alphabetic character, and end with an alphanumeric character";
}

/* This follows IsValidPathSegmentName. */
static const char *path_segment_fault(const char *name, size_t length)
{
    if (length > LONGEST_SUBDOMAIN)
        return subdomain_too_long;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return "may not be '.' or '..'";
    return strpbrk(name, "/%") ? "may not contain '/' or '%'" : NULL;
}

/* This follows IsQualifiedName. */
static const char *qualified_fault(const char *name, size_t length)
{
    const char *slash = memchr(name, '/', length);
    if (slash) {
        size_t prefix = (size_t)(slash - name);
        if (prefix > LONGEST_SUBDOMAIN)
            return "prefix part must be no more than 253 characters";
        if (!is_dns_name(name, prefix, true))
            return "prefix part " SUBDOMAIN_RULE;
        name = slash + 1;
        length -= prefix + 1;
    }
    if (length > LONGEST_LABEL)
        return "name part must be no more than 63 characters";
    return is_word(name, length) ? NULL : "name part must consist of " WORD_RULE;
}

/* This follows IsValidLabelValue. */
static const char *label_value_fault(const char *value, size_t length)
{
    if (length > LONGEST_LABEL)
        return label_too_long;
    if (length == 0 || is_word(value, length))
        return NULL;
    return "a valid label must be an empty string or consist of " WORD_RULE;
}

const char *name_fault(NameForm form, const char *name)
{
    static const char *(*const faults[])(const char *, size_t) = {
        [NAME_SUBDOMAIN] = subdomain_fault, [NAME_DNS_LABEL] = dns_label_fault,
        [NAME_SERVICE] = service_fault,     [NAME_PATH_SEGMENT] = path_segment_fault,
        [NAME_QUALIFIED] = qualified_fault, [NAME_LABEL_VALUE] = label_value_fault,
    };
    return faults[form](name, strlen(name));
}
