include $(shell rsub config --makefile)
