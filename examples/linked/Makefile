# Links the code of two packages, one with Fortran, into a program.
host: host.c library/legacy library/parity
	$(CC) host.c $(shell rsub config --cflags --link library/legacy --link library/parity --libs) -o $@

library/legacy: ../legacy
library/parity: parity
library/legacy library/parity:
	rsub install --static $< --library library
