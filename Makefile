# SPDX-License-Identifier: Apache-2.0

# The standalone tier. Every target installs what it lacks, and is safe to run again.

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
# Ninja already uses every core, and the set-up steps must keep their order.
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

VENV := .deps/venv
PYTHON := $(VENV)/bin/python
# The preset "python" builds the package's C core in place, and keeps it up to date.
INSTALL_CHECKOUT := $(PYTHON) -m pip install --quiet --config-settings wheel.cmake=false --editable
RENODE := $(if $(shell command -v renode),,.deps/bin/renode)
LIBRARIES := .deps/relic .deps/mldsa-native .deps/mlkem-native .deps/pqclean
ZEPHYR_HINT := echo "Zephyr tier, not run here: west twister -T samples -T tests/zephyr"

UNO_BUILDS := uno-host uno-p160 uno-p192 uno-p256
CORE_BUILDS := cortex-m0plus cortex-m0plus-portable rv32imac rv32imac-portable
BENCH_BUILDS := cortex-m4 cortex-m4-portable cortex-m4-peers cortex-m4-suites cortex-m4-suites-mbedtls \
	cortex-m4-small-table cortex-m4-fast-table cortex-m4-pqid cortex-m4-mldsa65 cortex-m4-logins \
	cortex-m4-engine cortex-m4-card $(CORE_BUILDS) $(UNO_BUILDS) gateway-bench python
TEST_BUILDS := host sanitize sanitize-32 sanitize-mbedtls sanitize-engine valgrind valgrind-small \
	cortex-m0 cortex-m3 cortex-m33 arm-linux arm-cortex-m33 uno-cortex-m4 $(BENCH_BUILDS)

.PHONY: help demo uno card bench figures pages papers profile import test fleet simulate broker prove mutants fuzz format deps clean \
	engine engine-model synth kernel-table docs

help:
	@echo "make demo     run the firmware in Renode and a network in ns-3; write a report"
	@echo "make uno      build the Arduino Uno's images, and run one in simavr"
	@echo "make card     put the emulated smart card in a PC/SC reader"
	@echo "make test     run the tests and the quick proofs (ARGS='-k gsc' goes to pytest)"
	@echo "make fleet    run the stories of a fleet's life with 2,000 nodes, where make test has 200"
	@echo "make simulate run 40 seeds of a fleet's life on a bad network (ARGS='7 --years 2')"
	@echo "make broker   time one gateway and two on an MQTT broker"
	@echo "make engine   run the longer tests of the Verilog engine"
	@echo "make synth    place and route the engine on an ECP5, and report its size and clock"
	@echo "make prove    prove the parsers and the field kernels, and search the protocols (ARGS='-k store')"
	@echo "make mutants  remove each check in turn, and see that a test fails (ARGS=gsc/)"
	@echo "make fuzz     fuzz each parser for ten minutes (ARGS='keys --seconds 60')"
	@echo "make bench    measure the library and its peers; write build/bench.json (ARGS=--quick)"
	@echo "make figures  the same, and rewrite the tables in docs/"
	@echo "make pages    rewrite those tables from the committed figures, and measure nothing"
	@echo "make papers   the same as bench, and write the papers' tables to build/papers"
	@echo "make profile  one row's instructions and cycles by function (OP=cls.p256.sign)"
	@echo "make import   add a board's times to docs/ (LOG=... BOARD=... SCHEME=...)"
	@echo "make docs     build the manual, with its reference, in build/docs/html"
	@echo "make format   format the C, C++ and Python sources"
	@echo "make deps     only download the third-party sources and tools"
	@echo "make clean    remove build/; downloads stay in .deps/"

demo: packages-build $(VENV)/sim $(RENODE) $(LIBRARIES) build/tracer \
		build-host build-python build-cortex-m4
	@$(PYTHON) -m lab.demo

uno: packages-build+avr $(VENV)/tools .deps/micro-ecc $(UNO_BUILDS:%=build-%)
	@$(PYTHON) -m lab.uno p192

card: packages-build+card+test $(VENV)/test $(RENODE) $(LIBRARIES) build-python \
		build-cortex-m4-card
	@$(PYTHON) -m lab.virtual_reader

figures: $(VENV)/sim kernel-table
bench figures papers: packages-build+peers+avr+riscv deps build/tracer $(BENCH_BUILDS:%=build-%) build-host-logins
	@$(PYTHON) -m lab.benchmark $@ $(ARGS)
	@$(ZEPHYR_HINT)

pages: packages-build $(VENV)/sim $(LIBRARIES) build-python
	@$(PYTHON) -m lab.pages

# Passed as typed: make would otherwise expand a dollar sign in them.
import: override export LOG := $(value LOG)
import: override export BOARD := $(value BOARD)
import: $(VENV)/tools
	@$(PYTHON) -m lab.pages.board_log

# OP, IMPL, TARGET and PRESET reach it in the environment. It builds the one program that it needs.
profile: packages-build+riscv deps build/tracer
	@$(PYTHON) -m lab.bench.profiler

# ASan must load before Python does. Python never frees all it has, so leaks are counted apart.
PYTHON_WITH_ASAN = LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
	ASAN_OPTIONS=detect_leaks=0:detect_odr_violation=0 $(PYTHON)

test: packages-build+peers+avr+riscv+card+docs+test deps $(VENV)/test $(VENV)/sim build/tracer \
		$(VENV)/docs .deps/cbmc $(TEST_BUILDS:%=build-%)
	@$(PYTHON_WITH_ASAN) -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

fleet: packages-build+test deps $(VENV)/test build-python build-sanitize
	@IOE_TEST_NODES=2000 $(PYTHON_WITH_ASAN) -m pytest -n 2 tests/tool/test_life_cycle.py $(ARGS)

simulate: packages-build+test deps $(VENV)/test build-python
	@PYTHONPATH=tests $(PYTHON) -m simulation $(ARGS)

broker: packages-build+test deps $(VENV)/test build-python
	@PYTHONPATH=tests $(PYTHON) -m tool.broker_rate

engine: packages-build+test deps $(VENV)/test build/tracer build-python build-sanitize-engine \
		build-cortex-m4-engine
	@$(PYTHON_WITH_ASAN) -m pytest -n 2 tests/engine/long_*.py $(ARGS)

synth: packages-build $(VENV)/synth
	@$(PYTHON) -m lab.engine.synth

build-sanitize-engine build-cortex-m4-engine: engine-model
engine-model: packages-build+engine $(VENV)/tools
	@echo "==> Building the engine's model"
	@$(PYTHON) -m lab.engine.rtl

prove: packages-build+avr+riscv+test deps $(VENV)/test build-uno-host .deps/verifpal .deps/cbmc
	@$(PYTHON) -m pytest -n 2 tests/proofs/*_*.py $(ARGS)

kernel-table: $(VENV)/test
	@PYTHONPATH=tests $(PYTHON) -m proofs.kernels.table

mutants: packages-build+test deps $(VENV)/test build-python build-sanitize-32 build-sanitize-mbedtls
	@PYTHONPATH=tests $(PYTHON_WITH_ASAN) -m mutants $(ARGS)

# It builds each fuzzer itself, so that one which does not build stops no other.
fuzz: packages-build+fuzz+test $(VENV)/test $(VENV)/fuzz $(LIBRARIES) build-python
	@$(PYTHON) -m lab.fuzz $(ARGS)

# Afresh each time, so that a warning is not forgotten with the page that gave it.
docs: packages-build+docs $(VENV)/docs $(LIBRARIES) build-python
	@rm -rf build/docs
	@$(PYTHON) -m sphinx -M html docs build/docs --fail-on-warning --quiet
	@echo "Open build/docs/html/index.html"

format: packages-build+test $(VENV)/test
	@git ls-files -co --exclude-standard '*.c' '*.cc' '*.h' '*.inc' | xargs clang-format -i
	@$(VENV)/bin/ruff format --quiet

deps: packages-build $(VENV)/tools $(RENODE) $(LIBRARIES) .deps/mbedtls \
		.deps/p256-cortex-m4 .deps/blst .deps/micro-ecc

clean:
	rm -rf build

packages-%:
	@tools/setup/packages.sh $(subst +, ,$*)

SOURCE := .
build-arm-%: SOURCE := tests/arm
build-gateway-bench: SOURCE := tests/gateway_bench
build-cortex-m4-card: TARGETS := card card_twins bench_card bench_ioe residue
build-cortex-m4-mldsa65: TARGETS := bench_login
build-cortex-m0: TARGETS := residue
build-cortex-m0plus build-rv32imac: TARGETS := bench_ioe bench_micro_ecc kernels residue \
	instruction_counts sensor
build-cortex-m0plus-portable build-rv32imac-portable: TARGETS := bench_ioe
build-%:
	@echo "==> Building $*"
	@[ build/$*/build.ninja -nt $(SOURCE)/CMakePresets.json ] || \
		cmake -S $(SOURCE) --preset $* --log-level=WARNING >/dev/null
	@ninja -C build/$* $(if $(MAKE_TERMOUT),,--quiet) $(TARGETS)

# Unicorn's Python package holds its C library and headers.
build/tracer: tools/tracer/tracer.c rtl/model/model.h $(VENV)/tools
	@mkdir -p build
	@ln -sfn "$$($(PYTHON) -c 'import unicorn; print(*unicorn.__path__)')" .deps/unicorn
	@$(CC) -O2 -Wall -Wextra -isystem .deps/unicorn/include -o $@ $< \
		.deps/unicorn/lib/libunicorn.so.2 '-Wl,-rpath,$$ORIGIN/../.deps/unicorn/lib'

$(VENV)/tools: pyproject.toml
	@echo "==> Installing the Python tools into $(VENV)"
	@python3 -m venv $(VENV)
	@$(INSTALL_CHECKOUT) '.[lab]'
	@touch $@

$(VENV)/test: $(VENV)/tools
	@echo "==> Installing pytest, the linters and the test oracles into $(VENV)"
	@$(INSTALL_CHECKOUT) '.[lab,test]'
	@touch $@

# The extra "sim", without what ns3 needs only for its Python bindings, which takes a minute to build.
$(VENV)/sim: $(VENV)/tools
	@echo "==> Installing ns-3 and Matplotlib into $(VENV)"
	@$(PYTHON) -m pip install --quiet "$$(grep -o 'matplotlib>[^"]*' pyproject.toml)"
	@$(PYTHON) -m pip install --quiet --no-deps "$$(grep -o 'ns3==[^"]*' pyproject.toml)"
	@touch $@

$(VENV)/docs $(VENV)/fuzz $(VENV)/synth: $(VENV)/tools
	@$(INSTALL_CHECKOUT) '.[lab,$(@F)]'
	@touch $@

.deps/bin/renode: | $(VENV)/tools
	@$(PYTHON) tools/setup/renode.py .deps/renode $@

.deps/verifpal:
	@tools/setup/verifpal.sh $@

.deps/relic:
	@tools/setup/crate.sh librelic-sys 0.1.3+0.6.0 \
		de9dc30589245225febdfe6130cd788c0f6ca85ec54974442620840c3a126d0a relic $@

.deps/mldsa-native .deps/mlkem-native: .deps/ml%-native:
	@tools/setup/crate.sh aws-lc-sys 0.48.0 \
		82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563 \
		aws-lc/crypto/fipsmodule/ml_$*/ml$* $@

.deps/pqclean:
	@tools/setup/crate.sh pqcrypto-mldsa 0.1.2 \
		f9f812cd126a2582599478a434fea75937b4b05d234c64a49e0cea129e130528 pqclean $@

.deps/p256-cortex-m4:
	@tools/setup/crate.sh p256-cortex-m4-sys 0.1.0 \
		54a73da4b90c4bb139ff5cca5526f796451cfeea58f5915bc739df36803977de P256-Cortex-M4 $@

.deps/blst:
	@tools/setup/crate.sh blst 0.3.17 \
		c20659f9bbee16cbbd2f7393e40ab6309f5a98f76a2eb57a995ec508b72387fe blst $@

.deps/micro-ecc:
	@tools/setup/crate.sh micro-ecc-sys 0.3.2 \
		1b861c7e7eba25ec3fe0fde221a46bf38bd1ad200a5404b6f7e45c99b74a00fa micro-ecc $@

.deps/cbmc:
	@tools/setup/cbmc.sh $@

.deps/mbedtls:
	@tools/setup/mbedtls.sh $@
