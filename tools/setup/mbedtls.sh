#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: mbedtls.sh DESTINATION
# Unpacks Mbed TLS 3.6 from Debian 13's source package.
. "$(dirname "$0")/common.sh"

destination=$1

say "Downloading Mbed TLS 3.6 (Debian 13 source package) into $destination"
make_scratch_beside "$destination"
use_debian_13 deb-src "Mbed TLS" "Or unpack an Mbed TLS 3.6 release archive as $destination."
private_apt source --download-only mbedtls
mkdir source
tar -xf mbedtls_3.6*.orig.tar.*[^c] -C source --strip-components=1 --no-same-owner
cd - >/dev/null
mv -T "$scratch/source" "$destination"
