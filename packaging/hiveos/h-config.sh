#!/usr/bin/env bash
# Sourced by HiveOS before each start: turns the flight sheet into a configuration file and a file of extra arguments.

# A subshell keeps our variables and umask out of the caller's shell.
(
    # shellcheck source=packaging/hiveos/h-manifest.conf
    source "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"
    umask 077
    printf '%s\n' "${CUSTOM_USER_CONFIG:-}" >"$CUSTOM_CONFIG_FILENAME.arguments"
    jq --null-input --arg urls "${CUSTOM_URL:-}" --arg user "${CUSTOM_TEMPLATE:-}" --arg pass "${CUSTOM_PASS:-x}" \
        --arg algo "${CUSTOM_ALGO:-}" --arg worker "${WORKER_NAME:-}" --arg http "$LODEMINER_HTTP" '
        def named: split("%WORKER_NAME%") | join($worker);
        {
            algo: $algo,
            http: $http,
            pools: [$urls | splits("\\s+") | select(. != "") | {
                url: (if contains("://") then . else "stratum+tcp://" + . end),
                user: ($user | named),
                pass: ($pass | named)
            }]
        } | with_entries(select(.value != "" and .value != []))' >"$CUSTOM_CONFIG_FILENAME"
)
