#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: crate.sh NAME VERSION SHA256 FOLDER DESTINATION
# Takes one folder of sources out of a crate, or all of it if FOLDER is empty. Nothing is run.
. "$(dirname "$0")/common.sh"

name=$1 version=$2 sha256=$3 folder=$4 destination=$5

command -v cargo >/dev/null || die "Cargo 1.85 or later is needed, to download ${folder:-$name}." \
	"On Debian 12: sudo apt-get install cargo-web"
say "Downloading ${folder:-$name} (crate $name $version) into $destination"
make_scratch_beside "$destination"
(cd "$scratch" && cargo info --quiet "$name@$version" >/dev/null) ||
	die "cargo could not download $name $version." "Check the network and run this again."

for archive in "${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/"$name-$version.crate"; do
	if sha256sum --check --status <<<"$sha256  $archive"; then
		tar -xzf "$archive" -C "$scratch" --no-same-owner
		mv -T "$scratch/$name-$version/$folder" "$destination"
		exit 0
	fi
done
die "no copy of $name $version in Cargo's cache has the pinned SHA-256." \
	"Delete $archive and run this again."
