#!/bin/sh
# embed.sh NAME FILE - prints C that defines `const char NAME[]` as the file's bytes and a NUL.
set -eu
test -r "$2"
echo "const char ${1}[] = {"
od -An -v -to1 "$2" | sed "s/ \([0-7][0-7][0-7]\)/'\\\\\1',/g"
echo "0};"
