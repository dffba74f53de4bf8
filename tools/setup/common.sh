# SPDX-License-Identifier: Apache-2.0
# Shared by the set-up scripts. Each one fills a scratch folder and renames it when done, so an
# interrupted run leaves nothing that looks finished.

set -euo pipefail

say() { printf '==> %s\n' "$*"; }

die() {
	printf 'error: %s\n' "$1" >&2
	shift
	[ $# -eq 0 ] || printf '  %s\n' "$@" >&2
	exit 1
}

is_debian_12() {
	[ -r /etc/os-release ] && (. /etc/os-release && [ "$ID ${VERSION_ID:-}" = "debian 12" ])
}

# Sets $scratch to a new folder beside $1, removed on exit.
make_scratch_beside() {
	mkdir -p "$(dirname "$1")"
	scratch=$(realpath "$(mktemp -d "$1.XXXXXX")")
	trap 'rm -rf "$scratch"' EXIT
}
