#!/usr/bin/env bash
# Sourced by the HiveOS agent: sets `khs` and `stats`, to 0 and null if the miner does not answer.

# shellcheck disable=SC2034
{ read -r khs && read -r stats; } < <(
    # shellcheck source=packaging/hiveos/h-manifest.conf
    source "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"
    curl --silent --fail --noproxy '*' --max-time 5 "http://$LODEMINER_HTTP/status" | jq --compact-output '
        .hash_rate / 1000,
        {
            hs: [.cards[].hash_rate / 1000],
            hs_units: "khs",
            temp: [.cards[].celsius],
            fan: [.cards[].fan_percent],
            bus_numbers: [.cards[].pci_bus],
            uptime: .uptime_seconds,
            ver: .version,
            ar: [.shares.accepted, .shares.rejected, ([.cards[].wrong_results] | add, (map(tostring) | join(";")))],
            algo: .algorithm
        }'
) || khs=0 stats=null
