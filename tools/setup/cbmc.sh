#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: cbmc.sh DESTINATION
# Unpacks CBMC 6.6 from Debian 13, with the C and C++ libraries that it was built against.
# DESTINATION/bin holds its programs, each of which runs through that C library's loader.
. "$(dirname "$0")/common.sh"

destination=$1

say "Downloading CBMC 6.6 (Debian 13 packages) into $destination"
make_scratch_beside "$destination"
use_debian_13 deb CBMC "Or install CBMC 6.6, and link its folder of programs as $destination/bin."
private_apt download cbmc minisat libc6 libstdc++6 libgcc-s1
for package in cbmc_6.6*.deb minisat_*.deb lib*.deb; do
	dpkg-deb --extract "$package" root
done

loader=$(cd root && echo usr/lib/*/ld-linux*.so.*)
mkdir root/bin
for program in cbmc goto-cc goto-instrument; do
	cat >root/bin/$program <<-END
		#!/bin/sh
		root=\$(dirname "\$0")/..
		exec "\$root/$loader" --library-path "\$root/${loader%/*}:\$root/usr/lib" \\
		    "\$root/usr/bin/$program" "\$@"
	END
	chmod +x root/bin/$program
done
root/bin/cbmc --version >/dev/null
cd - >/dev/null
mv -T "$scratch/root" "$destination"
