/* guard.h - who may ask. With a token, whoever has it; without, programs on this machine, but no
 * page of another site that a browser here has loaded. */
#ifndef BERTH_SERVER_GUARD_H
#define BERTH_SERVER_GUARD_H
#include <stdbool.h>

/* Each argument is the value of that header, or NULL. */
bool guard_accepts_token(const char *authorization, const char *token);
bool guard_accepts_site(const char *host, const char *origin);
#endif
