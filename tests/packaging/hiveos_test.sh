#!/usr/bin/env bash
# Uses the HiveOS archive as HiveOS does, on two pretend cards that mine at the pool of another miner's demo.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

archive=$(echo "$packages"/*hiveos.tar.gz)
name=$(basename "${archive%-*}")
tar --extract --file "$archive"
cp "$build/lodeminer-pretend" "$name/lib/lodeminer/lodeminer"
printf '%s\n' "CUSTOM_CONFIG_FILENAME='$work/config.json'" "CUSTOM_LOG_BASENAME='$work/logs/miner'" \
    LODEMINER_HTTP=127.0.0.1:0 >>"$name/h-manifest.conf"

start_demo "$build/lodeminer"
pool=$(curl --silent --noproxy '*' "http://$(dashboard_in demo.log)/status" | jq -r '.pools[0].url')

export CUSTOM_URL="${pool#stratum+tcp://}"$'\r\n'"$pool" CUSTOM_TEMPLATE='wallet.%WORKER_NAME%' WORKER_NAME='rig "1"'
export CUSTOM_ALGO=skein CUSTOM_PASS='' CUSTOM_USER_CONFIG=$'-b 0\r\n--syslog-prefix "my rig; *"'
# shellcheck source=packaging/hiveos/h-config.sh
source "$name/h-config.sh"
expect "$(jq -r '.pools | map(.url, .user, .pass) | join(",")' config.json)" \
    "$pool,wallet.rig \"1\",x,$pool,wallet.rig \"1\",x"
expect "$(stat -c %a config.json)" 600

LODEMINER_PRETEND_GPUS=2 LD_LIBRARY_PATH=$build/tests/monitor/nvml "$name/h-run.sh" >screen.log &
miner=$!
echo "LODEMINER_HTTP=$(dashboard_in logs/miner.log)" >>"$name/h-manifest.conf"

# Usage: stats_are JQ_CONDITION
stats_are() {
    # shellcheck source=packaging/hiveos/h-stats.sh
    source "$name/h-stats.sh"
    jq --exit-status --argjson khs "$khs" "$1" <<<"$stats" >stats.log
}

eventually stats_are '.ar[0] > 0 and all(.hs[]; . > 0) and .temp == [61, null]'
# shellcheck disable=SC2016
stats_are '((.hs | add) - $khs | fabs) < 0.001 and .hs_units == "khs" and .uptime >= 0' || fail "$khs $stats"
expect "$(jq -c '[.bus_numbers, .fan, .algo]' <<<"$stats")" '[[1,2],[55,null],"skein"]'
expect "$(jq -c '.ar[1:]' <<<"$stats")" '[0,0,"0;0"]'
expect "$(basename "$archive")" "lodeminer-$(jq -r .ver <<<"$stats")_hiveos.tar.gz"

# The miner's answer, with wrong results on one card.
status=$(curl --silent --noproxy '*' "http://$(dashboard_in logs/miner.log)/status" | jq '.cards[1].wrong_results = 25')
# shellcheck disable=SC2317
curl() { echo "$status"; }
stats_are '.ar[2:] == [25, "0;25"]' || fail "$stats"
unset -f curl

stop "$miner"
eventually grep -q 'yes!' screen.log
# shellcheck disable=SC2016
stats_are '. == null and $khs == 0' || fail "a stopped miner shows $khs $stats"
