# Include this in a Makefile at the top of a package, to test its src/ with the tests in tests/native:
#     include $(shell rsub config --makefile)
# `make check FILTER=text` runs only the tests whose names hold that text.
# `RSUB_TEST_FLAGS = --legacy` is for a package that was written for R before 3.0.
RSUB ?= rsub
export FILTER

.PHONY: check check-memory check-valgrind check-asan
check:
	$(RSUB) test $(RSUB_TEST_FLAGS) -- "$$FILTER"
check-memory check-valgrind check-asan: check-%:
	$(RSUB) test $(RSUB_TEST_FLAGS) --under $* -- "$$FILTER"
