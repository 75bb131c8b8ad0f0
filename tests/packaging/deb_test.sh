#!/usr/bin/env bash
# The .deb holds the program, on the system's libraries, with its manuals and a service that is not enabled.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

dpkg-deb --extract "$packages"/*.deb root
miner=$work/root/usr/bin/lodeminer
depends=$(dpkg-deb --field "$packages"/*.deb Depends)
for library in libc6 libcurl libssl libjansson libmicrohttpd libspdlog; do
    [[ $depends == *"$library"* ]] || fail "$library is not among: $depends"
done
expect "$(find root -name '*.so*')" ""
grep -q 'section 7' root/usr/share/doc/lodeminer/copyright || fail "the permission for CUDA is missing"

# The distribution's libraries alone will do, even where the compiler has newer ones.
LD_LIBRARY_PATH=$("$top/packaging/system-library-path" "$work/libraries")
export LD_LIBRARY_PATH
start_demo "$miner"
grep -qF "$(realpath libraries/libstdc++.so.6)" "/proc/$demo/maps" || fail "another libstdc++ is in use"
stop "$demo"
# The system's libstdc++ throws this one, and ours catches it.
[[ $("$miner" --demo --cpu --log-file / 2>&1) == *--log-file:* ]] || fail "a library's exception was lost"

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
