/* token.c - reads a token from a file, since a command line is there for every user to see. */
#include "cli/token.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TOKEN = 4096 };

bool token_read(const char *path, char **token, GError **error)
{
    *token = NULL;
    if (!path)
        return true;
    char text[LONGEST_TOKEN + 2] = {0};
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, LONGEST_TOKEN + 1, file) : 0;
    int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure)
        return refuse(error, ERROR_INVALID, "%s: %s", path, g_strerror(failure));
    bool valid = length <= LONGEST_TOKEN && strlen(text) == length && *g_strstrip(text);
    for (const char *letter = text; *letter; letter++)
        valid = valid && g_ascii_isgraph(*letter);
    if (!valid)
        return refuse(error, ERROR_INVALID,
                      "%s: a token is one word of 1 to %d printable ASCII characters", path,
                      LONGEST_TOKEN);
    *token = g_strdup(text);
    return true;
}
