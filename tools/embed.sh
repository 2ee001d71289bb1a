#!/bin/sh
# Prints the C source of `embedded_files` (render/base/embedded.h) for the files named.
set -eu
echo '#include "render/base/embedded.h"'
index=0
for file; do
    echo "static const unsigned char file${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done
echo 'const struct embedded_file embedded_files[] = {'
index=0
for file; do
    echo "{\"$file\", (const char *)file$index, sizeof file$index - 1},"
    index=$((index + 1))
done
echo '{0}};'
