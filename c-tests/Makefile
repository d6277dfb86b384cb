TESTS = objects errors errors-with-exceptions embedding runtimes rembedded loops porting throwing
include harness.mk

$(OUT)/errors-with-exceptions: errors.c
	$(CC) $(CFLAGS) -fexceptions -o $@ $< $(LDLIBS)

$(OUT)/%: %.c
	$(CC) $(CFLAGS) -o $@ $< $(LDLIBS)

$(OUT)/throwing: throwing.cpp
	$(CXX) $(patsubst -std=%,-std=c++17,$(CFLAGS)) -o $@ $< $(LDLIBS)
