/* names.h - the forms that the API server allows for names, label keys and label values. */
#ifndef BERTH_MANIFEST_FIELDS_NAMES_H
#define BERTH_MANIFEST_FIELDS_NAMES_H
#include <stddef.h>

typedef enum {
    NAME_SUBDOMAIN,    /* most objects: "web.example" */
    NAME_DNS_LABEL,    /* namespaces, containers: "web" */
    NAME_SERVICE,      /* a DNS label that starts with a letter */
    NAME_PATH_SEGMENT, /* anything that fits in a URL: "system:node" */
    NAME_QUALIFIED,    /* label keys, resources: "example.com/Name" */
    NAME_LABEL_VALUE,
} NameForm;

/* What is wrong with the name, or NULL. */
const char *name_fault(NameForm form, const char *name);
#endif
