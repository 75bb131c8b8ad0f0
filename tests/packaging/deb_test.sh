#!/usr/bin/env bash
# The .deb holds the program, its manuals and a service that is not enabled.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

dpkg-deb --extract "$packages"/*.deb root
miner=$work/root/usr/bin/lodeminer
start_demo "$miner"
stop "$demo"

zgrep -q 'max\\\?-temp' root/usr/share/man/man1/lodeminer.1.gz || fail "the man page lacks an option"
grep -q -e --max-temp root/usr/share/bash-completion/completions/lodeminer || fail "the completion lacks an option"
"$miner" --config root/usr/share/doc/lodeminer/config.example.json --check-config >example.log || fail "bad example"
expect "$(find root/etc root/usr/lib/systemd -name '*.wants' -o -name '*.json')" ""
grep -q "^WorkingDirectory=%S/" root/usr/lib/systemd/system/lodeminer.service || fail "found blocks cannot be saved"

if command -v systemd-analyze >/dev/null; then
    sed 's|^ExecStart=lodeminer|ExecStart=/bin/true|' root/usr/lib/systemd/system/lodeminer.service >lodeminer.service
    expect "$(systemd-analyze verify --man=no ./lodeminer.service 2>&1 | grep lodeminer.service)" ""
else
    echo "skipped the service file: systemd-analyze is not installed"
fi
