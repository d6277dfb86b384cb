# `make check` builds the example hosts against the release build, and runs them.
BUILD ?= $(abspath ../target/release)
OUT = ../target/examples
CFLAGS = -std=c99 -g -O2 -Wall -Wextra -Werror -pthread -I../include
export R_LIBS ?= $(abspath ../target/packages/library)

.PHONY: check fuzz
check: $(OUT)/variance $(OUT)/threads $(OUT)/names $(OUT)/fuzz
	$(OUT)/fuzz
	$(OUT)/variance | diff - variance.out
	$(OUT)/threads | diff - threads.out
	$(OUT)/names | diff - names.out
	python3 host.py "$(BUILD)/librsub.so" | diff - variance.out
	cargo build --quiet --release --example host
	../target/release/examples/host | diff - host.out

CLANG ?= clang
fuzz:
	@mkdir -p $(OUT)
	$(CLANG) $(CFLAGS) -fsanitize=fuzzer,address -o $(OUT)/fuzzer fuzz.c -L"$(BUILD)" -Wl,-rpath,"$(BUILD)" -lrsub
	cd $(OUT) && RSUB_VALGRIND=2 ./fuzzer -max_total_time=10

$(OUT)/fuzz: CFLAGS += -DWITHOUT_LIBFUZZER
$(OUT)/%: %.c ../include/rsub.h
	@mkdir -p $(OUT)
	$(CC) $(CFLAGS) -o $@ $< -L"$(BUILD)" -Wl,-rpath,"$(BUILD)" -lrsub
