# SPDX-License-Identifier: Apache-2.0


name: Twister

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  twister:
    runs-on: ubuntu-24.04
    # The compiler that the published stack sizes were measured with.
    container: debian:12
    timeout-minutes: 180
    env:
      ZEPHYR_TOOLCHAIN_VARIANT: gnuarmemb
      GNUARMEMB_TOOLCHAIN_PATH: /usr
    steps:
      - name: Install the toolchains and QEMU
        run: |
          apt-get update
          apt-get install -y --no-install-recommends build-essential ca-certificates ccache \
            cmake device-tree-compiler gcc-arm-none-eabi gcc-multilib git gperf \
            libnewlib-arm-none-eabi make ninja-build python3-dev python3-venv qemu-system-arm verilator \
            gcc-riscv64-unknown-elf qemu-system-misc

      - uses: actions/checkout@v4
        with:
          path: ioe-crypto
          persist-credentials: false

      - name: Install Renode and west
        run: |
          make -C ioe-crypto .deps/bin/renode
          python3 -m venv .venv
          .venv/bin/pip install west
          printf '%s\n' "$PWD/ioe-crypto/.deps/bin" "$PWD/.venv/bin" >>"$GITHUB_PATH"

      - name: Make the workspace
        run: |
          west init -l ioe-crypto
          west update --narrow --fetch-opt=--depth=1
          pip install -r zephyr/scripts/requirements-base.txt \
            -r zephyr/scripts/requirements-build-test.txt \
            -r zephyr/scripts/requirements-run-test.txt \
            -r ioe-crypto/tests/zephyr/requirements.txt ./ioe-crypto

      - name: Run Twister
        run: |
          west twister -T ioe-crypto/samples -T ioe-crypto/tests/zephyr --inline-logs \
            -p native_sim -p nrf52840dk_renode -p nrf52840dk_engine -p mps2/an385 -p nrf52840dk/nrf52840 \
            -p nrf52dk/nrf52832 -p qemu_cortex_m0 -p bbc_microbit

      # Debian's compiler does not find its 32-bit runtime from Zephyr's flags, and its linker warns
      # of QEMU's single memory.
      - name: Run the scheme suite on RISC-V
        env:
          ZEPHYR_TOOLCHAIN_VARIANT: cross-compile
          CROSS_COMPILE: /usr/bin/riscv64-unknown-elf-
        run: |
          libgcc=$(riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -print-libgcc-file-name)
          west twister -T ioe-crypto/tests/zephyr/schemes -p qemu_riscv32 -O twister-riscv \
            --force-toolchain --inline-logs -x EXTRA_LDFLAGS="-L${libgcc%/*} -Wl,--no-warn-rwx-segments"

      - name: Check that the tests were executed
        run: |
          python3 ioe-crypto/tools/count_executed.py twister-out/twister.json
          python3 ioe-crypto/tools/count_executed.py twister-riscv/twister.json
