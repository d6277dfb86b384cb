# Include this in a Makefile at the top of a package, to test its src/ with the tests in tests/native:
#     include $(shell rsub config --makefile)
# `make check FILTER=text` runs only the tests whose names hold that text.
RSUB ?= rsub
export FILTER

.PHONY: check check-memory check-valgrind check-asan
check:
	$(RSUB) test -- "$$FILTER"
check-memory check-valgrind check-asan: check-%:
	$(RSUB) test --under $* -- "$$FILTER"
