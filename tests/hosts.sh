#!/usr/bin/env bash
# Runs the suites that test Maniple inside real hosts. Each is tests/NAME/run.sh, and installs what it needs.
set -euo pipefail
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

usage() {
    local suite
    printf 'usage: tests/hosts.sh NAME...\nsuites:'
    for suite in "$tests"/*/run.sh; do printf ' %s' "$(basename "$(dirname "$suite")")"; done
    echo
    exit 2
} >&2

[[ $# -gt 0 ]] || usage
for name; do
    [[ -f $tests/$name/run.sh ]] || { echo "error: there is no suite called '$name'" >&2; usage; }
done
for name; do
    started=$SECONDS
    bash "$tests/$name/run.sh" || { echo "hosts: $name FAILED" >&2; exit 1; }
    echo "hosts: $name passed in $((SECONDS - started)) s"
done
