#!/usr/bin/env bash
# Makes the packages that the other tests use.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

rm -rf "$packages"
"$top/packaging/assemble" "$build" "$packages" >assemble.log
expect "$(xargs -d '\n' ls <assemble.log | wc -l)" 3
