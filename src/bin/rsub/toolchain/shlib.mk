# The default goal of a package's src/, unless its Makevars has a rule of its own first.
all: $(SHLIB)
.PHONY: all shlib-clean

$(SHLIB): $(OBJECTS)
	$(if $(strip $(OBJECTS)),$(SHLIB_LINK) -o $@ $(OBJECTS) $(ALL_LIBS))

shlib-clean:
	rm -f $(OBJECTS)
