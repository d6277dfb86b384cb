# `make help` lists the targets.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
TOOL = --manifest-path tools/headers/Cargo.toml --target-dir target/tools
DIST = rsub-$(VERSION)-$(shell uname -m)-linux
JOB_PACKAGES = randomforest desolve jsonlite data.table dplyr stringi
ARM = $(CURDIR)/target/aarch64
ARM_BUILD = $(ARM)/aarch64-unknown-linux-gnu/emulated
ARM_HARNESS = CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ FC=aarch64-linux-gnu-gfortran BUILD="$(ARM_BUILD)" \
    ROUNDS=100 EMULATOR=../tools/aarch64/run R_LIBS="$(ARM)/packages/library"
# Recipes read these from the environment, so that any character is safe in them.
export PREFIX DESTDIR

.PHONY: all help demo test test-aarch64 test-needs test-build test-units bench bench-jobs bench-host profile headers install install-needs dist clean

all: ## Build the command and librsub.so in target/release
	cargo build --release

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 14

demo: ## Fetch a real package and fit a model; build the bundled one of C and Fortran, and call it
	@tools/need-packages gfortran r-mathlib
	@$(MAKE) --no-print-directory all
	@examples/demo target/release/rsub target/demo

test-needs:
	@tools/need-packages gfortran g++ libblas3 liblapack3 libminpack1 r-mathlib libclang1 valgrind python3-venv \
	    pkg-config cmake openssl iproute2 libpangocairo-1.0-0 libtiff6 fonts-dejavu-core
	tools/fetch-packages target/packages

# The release build keeps one core busy for minutes, so the quick builds run beside it.
test: test-needs ## Run every test
	$(MAKE) --jobs=2 --output-sync test-build test-units
	RSUB_VERIFY_HEAP=1 cargo test --release --test suite -- --include-ignored
	python/test target/release
	$(MAKE) -C c-tests BUILD="$(CURDIR)/target/release" check check-valgrind
	$(MAKE) -C fortran-tests BUILD="$(CURDIR)/target/release" check check-valgrind
	$(MAKE) -C examples check

test-build:
	cargo build --release --workspace

test-units:
	RSUB_VERIFY_HEAP=1 cargo test --package rsub --lib
	cargo test --package rsub --doc
	cargo test $(TOOL)

test-aarch64: ## Cross-build for ARM, and run the unit, language, C and Fortran tests under an emulator
	@tools/need-packages gfortran-aarch64-linux-gnu qemu-user
	tools/aarch64/fetch-packages target/aarch64/packages
	tools/aarch64/cargo build --profile emulated
	tools/aarch64/cargo test --profile emulated --lib
	$(MAKE) -C c-tests $(ARM_HARNESS) OUT=../target/aarch64/c-tests check
	$(MAKE) -C fortran-tests $(ARM_HARNESS) OUT=../target/aarch64/fortran-tests check
	tools/aarch64/test-command "$(ARM_BUILD)/rsub"

bench: bench-jobs bench-host ## Time the benchmarks, beside GNU R if it is installed; FLAGS=--scaling adds tenfold sizes
	benches/run.py target/release/rsub $(FLAGS)

bench-jobs: all ## Time whole jobs of real packages
	@tools/need-packages r-recommended $(addprefix r-cran-,$(JOB_PACKAGES))
	benches/jobs.py target/release/rsub

bench-host: all ## Time opening a runtime and calling a routine from C
	$(CC) -O2 -Iinclude -DROUTINE -shared -fpic benches/host.c -o target/identity.so
	$(CC) -O2 -Iinclude benches/host.c -o target/bench-host -Ltarget/release -lrsub
	LD_LIBRARY_PATH=target/release target/bench-host target/identity.so

profile: ## Record again the profile that release builds are optimised with
	@tools/need-packages valgrind python3
	tools/profile/record

headers: ## Write include/ and docs/api.md again from the code
	cargo run --quiet $(TOOL)

install-needs:
	@tools/need-packages python3 $(if $(RMATH),,r-mathlib)

install: all install-needs ## Install under PREFIX; LINK_RSCRIPT=1 adds a link named Rscript
	tools/install target/release "$$DESTDIR$$PREFIX"

dist: all install-needs ## Make a tarball that works wherever it is unpacked
	rm -rf target/$(DIST)
	tools/install target/release target/$(DIST)
	tar -C target --owner=0 --group=0 -czf target/$(DIST).tar.gz $(DIST)

clean: ## Remove everything that was built or fetched
	cargo clean
