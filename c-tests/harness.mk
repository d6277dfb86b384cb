# Shared by c-tests and fortran-tests. Each of TESTS is a program that links librsub.so and asserts its results.
BUILD ?= $(abspath ../target/debug)
# To cross-test, also set CC, CXX, FC, OUT, R_LIBS and EMULATOR.
FC = gfortran
OUT = ../target/$(notdir $(CURDIR))
CFLAGS = -std=c17 -g -O2 -Wall -Wextra -Werror -pthread -I../include -I../c-tests
FFLAGS = -g -O2 -Wall -Wextra -Werror -J$(OUT)
LDLIBS = -L"$(BUILD)" -Wl,-rpath,"$(BUILD)" -lrsub -lm
PROGRAMS = $(TESTS:%=$(OUT)/%)
export R_LIBS ?= $(abspath ../target/packages/library)

.PHONY: check check-valgrind library
check: $(PROGRAMS)
	@for program in $^; do echo "$$program"; $(EMULATOR) "$$program" || exit; done

check-valgrind: $(PROGRAMS)
	@for program in $^; do \
	    echo "valgrind $$program"; \
	    ROUNDS=4 valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite \
	        --show-leak-kinds=definite "$$program" || exit; \
	done

library:
	@[ "$(BUILD)" != "$(abspath ../target/debug)" ] || cargo build --quiet
	@[ -n "$(EMULATOR)" ] || ../tools/fetch-packages ../target/packages
	@mkdir -p $(OUT)

$(PROGRAMS): $(wildcard ../include/*.h ../include/R_ext/*.h) ../c-tests/expect.h | library
