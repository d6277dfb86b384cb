TESTS = objects errors errors-with-exceptions embedding runtimes rembedded loops porting
include harness.mk

$(OUT)/errors-with-exceptions: errors.c
	$(CC) $(CFLAGS) -fexceptions -o $@ $< $(LDLIBS)

$(OUT)/%: %.c
	$(CC) $(CFLAGS) -o $@ $< $(LDLIBS)
