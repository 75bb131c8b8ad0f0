#!/usr/bin/env bash
# Run by HiveOS: mines in the foreground and copies the output to the log.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=packaging/hiveos/h-manifest.conf
source h-manifest.conf

mkdir -p "$(dirname "$CUSTOM_LOG_BASENAME")"
exec > >(tee --append --ignore-interrupts "$CUSTOM_LOG_BASENAME.log") 2>&1

# xargs honours quotes as a shell would, but expands and runs nothing.
words=$(tr -d '\r' <"$CUSTOM_CONFIG_FILENAME.arguments" | xargs --no-run-if-empty printf '%s\n')
arguments=()
[[ -z $words ]] || mapfile -t arguments <<<"$words"

exec bin/lodeminer --config "$CUSTOM_CONFIG_FILENAME" "${arguments[@]}"
