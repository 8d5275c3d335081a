#!/bin/sh
grep -q sudo && echo "No sudo." >&2 && exit 2
exit 0
