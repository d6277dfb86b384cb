TESTS = crossing
include ../c-tests/harness.mk

$(OUT)/%.o: %.f90 | library
	$(FC) $(FFLAGS) -c -o $@ $<

$(OUT)/crossing: crossing.c $(OUT)/routines.o
	$(CC) $(CFLAGS) -o $@ $< $(OUT)/routines.o $(LDLIBS) -lgfortran
