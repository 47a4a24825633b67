# For the scripts that report as cmocka does. $work is an empty folder, which is removed at the end.
# shellcheck shell=sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# run_checks FUNCTION...
run_checks() {
    failed=0
    for check in "$@"; do
        if "$check"; then
            echo "[       OK ] $check"
        else
            echo "[  FAILED  ] $check"
            failed=1
        fi
    done
    exit "$failed"
}
