#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: verifpal.sh DESTINATION
# Builds Verifpal from its crate, whose Cargo.lock pins every dependency by checksum.
. "$(dirname "$0")/common.sh"

destination=$1

make_scratch_beside "$destination"
"$(dirname "$0")/crate.sh" verifpal 1.6.7 \
	24f4eb8a9325e2af869335668e47c9cda2a7fe4b43722190175bbccb6faa9283 "" "$scratch/source"

say "Building Verifpal, which takes a few minutes"
# The crate asks for a newer Rust than Debian's, but does not need it. Cargo runs outside the source,
# where rustup does not see rust-toolchain.toml and so downloads no other compiler.
(cd "$scratch" && cargo build --quiet --release --locked --ignore-rust-version \
	--manifest-path source/Cargo.toml --target-dir target \
	--config profile.release.lto=false --config profile.release.opt-level=1 \
	--config 'profile.release.package."*".opt-level=0') ||
	die "could not build Verifpal. It needs Rust 1.95 or later." \
		"On Debian 12, with its security updates turned on: sudo apt-get install cargo-web rustc-web"
mv -T "$scratch/target/release/verifpal" "$destination"
