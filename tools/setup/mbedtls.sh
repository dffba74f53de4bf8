#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: mbedtls.sh DESTINATION
# Unpacks Mbed TLS 3.6 from Debian 13's source package. Point releases move, so apt checks it
# against the archive's signature, with a private state that leaves the system's lists alone.
. "$(dirname "$0")/common.sh"

destination=$1
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
by_hand="Or unpack an Mbed TLS 3.6 release archive as $destination."

command -v apt-get >/dev/null && [ -r $keyring ] ||
	die "downloading Mbed TLS needs apt and debian-archive-keyring." "$by_hand"

# shellcheck disable=SC2016
mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
	awk '$1 ~ /^(bookworm|trixie|(old)*stable)$/ && $2 ~ /debian/ && !found++ { print $2 }')
[ -n "$mirror" ] || die "apt's sources name no Debian mirror." "Add one." "$by_hand"

say "Downloading Mbed TLS 3.6 (Debian 13 source package) into $destination"
make_scratch_beside "$destination"
cd "$scratch"
mkdir -p lists/partial cache/archives/partial source
echo "deb-src [signed-by=$keyring] $mirror trixie main" >sources.list
private_apt() {
	apt-get -qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=- \
		-o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" \
		-o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 "$@"
}
private_apt update && private_apt source --download-only mbedtls ||
	die "apt could not download or verify Mbed TLS." \
		"Check the network, and update debian-archive-keyring." "$by_hand"
tar -xf mbedtls_3.6*.orig.tar.*[^c] -C source --strip-components=1 --no-same-owner
cd - >/dev/null
mv -T "$scratch/source" "$destination"
