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

# use_debian_13 KIND WHAT BY_HAND: enters $scratch, and fetches Debian 13's index of KIND (deb or
# deb-src) for private_apt. Point releases move, so apt checks what it downloads against the
# archive's signature. Its state is private, and leaves the system's lists alone.
use_debian_13() {
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
	wanted=$2 by_hand=$3

	command -v apt-get >/dev/null && [ -r $keyring ] ||
		die "downloading $wanted needs apt and debian-archive-keyring." "$by_hand"
	# shellcheck disable=SC2016
	mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk '$1 ~ /^(bookworm|trixie|(old)*stable)$/ && $2 ~ /debian/ && !found++ { print $2 }')
	[ -n "$mirror" ] || die "apt's sources name no Debian mirror." "Add one." "$by_hand"

	cd "$scratch"
	mkdir -p lists/partial cache/archives/partial
	echo "$1 [signed-by=$keyring] $mirror trixie main" >sources.list
	private_apt update
}

private_apt() {
	apt-get -qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=- \
		-o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" \
		-o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 "$@" ||
		die "apt could not download or verify $wanted." \
			"Check the network, and update debian-archive-keyring." "$by_hand"
}
