# shellcheck shell=bash disable=SC2034
# Sourced by each test, whose arguments are the build folder and the folder of packages. It leaves the test in an
# empty folder outside the checkout, and stops the test's background jobs at the end.
set -euo pipefail
top=$(readlink -f "$(dirname "$0")/../..")
build=$1
packages=$2

for tool in dpkg-deb dpkg-shlibdeps curl jq; do
    command -v "$tool" >/dev/null || { echo "skipped: $tool is not installed" && exit 77; }
done

work=$(mktemp -d "${TMPDIR:-/tmp}/lodeminer test.XXXXXX")
trap 'jobs -rp | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    tail -n 20 ./*.log >&2
    exit 1
}

# Usage: expect ACTUAL EXPECTED
expect() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }

# Repeats a command until it succeeds.
eventually() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never came true: $*"
        sleep 0.2
    done
}

# Prints the ADDRESS:PORT of the dashboard that a log announces.
dashboard_in() {
    eventually grep -qs 'Dashboard at' "$1"
    sed -n 's|.*Dashboard at http://\(.*\)/$|\1|p' "$1"
}

# Leaves a program's demo running as the job $demo, once it has had a share accepted.
start_demo() {
    rm -f demo.log
    "$1" --demo --cpu --threads 1 --api-bind 0 --http 0 --time-limit 600 >demo.log 2>&1 &
    demo=$!
    eventually demo_has_share
}

demo_has_share() {
    kill -0 "$demo" || fail "the demo has ended"
    grep -qs 'yes!' demo.log
}

# Usage: stop JOB
stop() {
    local status=0
    kill "$1"
    wait "$1" || status=$?
    expect "$status" 7
}
