#!/usr/bin/env bash
# The portable archive mines from any folder, on no library of the system's but glibc, or on none at all.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

tar --extract --file "$packages"/lodeminer-*-linux-*.tar.gz --strip-components=1
mkdir elsewhere
ln -s "$work/lodeminer" elsewhere/miner

system_libraries() { grep '\.so' "/proc/$demo/maps" | grep -vF "$work" | sed 's|.*/||' | sort -u; }

start_demo elsewhere/miner
expect "$(system_libraries | grep -vE '^(ld-linux|lib(c|dl|m|pthread|resolv|rt)\.so)')" ""
[[ $(system_libraries) == *libc.so.6* ]] || fail "the system's glibc is new enough, but was not used"
stop "$demo"

echo "glibc 2.999" >lib/lodeminer/glibc/version
start_demo ./lodeminer
expect "$(system_libraries)" ""
expect "$(cat "/proc/$demo/comm")" lodeminer
stop "$demo"

echo '{"mistyped": 1}' >ccminer.conf
[[ $(./lodeminer 2>&1) == *ccminer.conf*mistyped* ]] || fail "the file beside the launcher was not read"

grep -q '^libcurl' share/doc/lodeminer/licences/PACKAGES || fail "libcurl is not among the carried packages"
while read -r package _; do
    [[ -s share/doc/lodeminer/licences/$package ]] || fail "no licence for $package"
done <share/doc/lodeminer/licences/PACKAGES
