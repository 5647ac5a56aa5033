#!/bin/sh
read -r expected <"$2"
read -r actual
[ "$actual" = "$expected" ] && exit 42
if [ "$4" = share ] && [ "$actual" -gt 0 ]; then
    echo 0.25 >"$3/score_multiplier.txt"
    exit 42
fi
echo "far too small" >"$3/judgemessage.txt"
exit 43
