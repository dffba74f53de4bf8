#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: packages.sh GROUP...   (build, peers, avr, riscv, engine, card, docs, fuzz, test)
# Installs the system packages that are missing on Debian 12; lists them on other systems.
. "$(dirname "$0")/common.sh"

missing=()

# need PACKAGE DESCRIPTION PROBE...: the probe, not the package database, decides, so that
# tools installed in any other way count.
need() {
	local package=$1 description=$2
	shift 2
	"$@" >/dev/null 2>&1 || missing+=("$(printf '%-26s %s' "$package" "$description")")
}

has_header() { "$1" -x "$2" -E -include "$3" /dev/null; }
has_python() { python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; }
has_python_headers() { test -f "$(python3 -c 'import sysconfig as s; print(s.get_path("include"))')/Python.h"; }
has_libfuzzer() { compgen -G "$("$1" -print-runtime-dir)/libclang_rt.fuzzer*"; }
has_cargo() { printf '1.85\n%s\n' "$(cargo --version | cut -d' ' -f2)" | sort -CV; }

for group in "$@"; do
	case $group in
	build)
		need build-essential "C and C++ compilers" has_header g++ c++ cstdio
		need cmake "CMake 3.21 or later" cmake --version
		need ninja-build "Ninja" ninja --version
		need ccache "compiler cache" ccache --version
		need python3-venv "Python 3.11 or later, with venv" has_python
		need gcc-arm-none-eabi "Arm bare-metal GCC" arm-none-eabi-gcc --version
		need libnewlib-arm-none-eabi "its C library" has_header arm-none-eabi-gcc c string.h
		need cargo-web "Cargo 1.85 or later, to download the libraries" has_cargo
		need ca-certificates "TLS roots for the downloads" \
			test -s /etc/ssl/certs/ca-certificates.crt -o -s /etc/ssl/cert.pem
		;;
	peers)
		need libssl-dev "OpenSSL 3, for the benchmark" has_header gcc c openssl/ec.h
		;;
	avr)
		need gcc-avr "AVR GCC" avr-gcc --version
		need avr-libc "its C library" has_header avr-gcc c avr/pgmspace.h
		need libsimavr-dev "simavr, as a library" has_header gcc c simavr/sim_avr.h
		;;
	riscv)
		need gcc-riscv64-unknown-elf "RISC-V bare-metal GCC" riscv64-unknown-elf-gcc --version
		need picolibc-riscv64-unknown-elf "its C library" \
			riscv64-unknown-elf-gcc --specs=picolibc.specs -E -include string.h -x c /dev/null
		;;
	engine)
		need verilator "Verilator 5" verilator --version
		;;
	card)
		need pcscd "the PC/SC service" test -x /usr/sbin/pcscd
		need vsmartcard-vpcd "its virtual reader" test -e /usr/lib/pcsc/drivers/serial/libifdvpcd.so
		need opensc "opensc-tool" command -v opensc-tool
		need iproute2 "ip" command -v ip
		;;
	docs)
		need doxygen "Doxygen, for the C reference" doxygen --version
		;;
	fuzz)
		need clang-14 "Clang" clang-14 --version
		need libclang-rt-14-dev "libFuzzer" has_libfuzzer clang-14
		need llvm-14 "llvm-cov" llvm-cov-14 --version
		;;
	test)
		need git "lists the files to lint" git --version
		need clang-format "clang-format 14" clang-format --version
		need clang-tidy "clang-tidy 14" clang-tidy --version
		need valgrind "Valgrind and its headers" has_header gcc c valgrind/memcheck.h
		need mosquitto "an MQTT broker" test -x /usr/sbin/mosquitto
		need libcoap3-bin "a CoAP client" command -v coap-client-notls
		need tshark "reads the studies' pcap files" command -v tshark
		need iverilog "Icarus Verilog" command -v iverilog
		need libpcsclite-dev "PC/SC's headers, for pyscard" test -f /usr/include/PCSC/winscard.h
		need swig "SWIG, for pyscard" swig -version
		need python3-dev "Python's headers, for pyscard" has_python_headers
		need qemu-user "qemu-arm" qemu-arm --version
		need clang-14 "Clang, for Arm Linux" clang-14 --version
		need binutils-arm-linux-gnueabihf "its linker" arm-linux-gnueabihf-ld --version
		need libc6-dev-armhf-cross "its C library" test -f /usr/arm-linux-gnueabihf/lib/crt1.o
		need libgcc-12-dev-armhf-cross "its runtime" \
			test -f /usr/lib/gcc-cross/arm-linux-gnueabihf/12/libgcc.a
		;;
	*) die "unknown package group '$group'" "Choose from: build, peers, avr, riscv, engine, card, docs, fuzz, test." ;;
	esac
done

[ ${#missing[@]} -gt 0 ] || exit 0
packages=("${missing[@]%% *}")

is_debian_12 || die "packages are installed automatically on Debian 12 only." \
	"Install these with your system's package manager (Debian's names), then run this again:" \
	"${missing[@]}"

as_root=()
if [ "$(id -u)" -ne 0 ]; then
	command -v sudo >/dev/null || die "installing packages needs root, and sudo is missing." \
		"As root, run: apt-get install ${packages[*]}"
	as_root=(sudo)
fi

say "Installing with apt-get:"
printf '    %s\n' "${missing[@]}"
"${as_root[@]}" apt-get update -qq || say "Some package lists did not update; trying anyway"
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
	apt-get install -q -y --no-install-recommends "${packages[@]}" ||
	die "apt-get could not install the packages." \
		"Fix the error above, or run as root: apt-get install ${packages[*]}"
