#!/usr/bin/env bash
# What `cmake --install` leaves in a prefix mines without the checkout.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

cmake --install "$build" --prefix "$work/prefix" >install.log
start_demo prefix/bin/lodeminer
expect "$(grep -F "$top" "/proc/$demo/maps")" ""
stop "$demo"
