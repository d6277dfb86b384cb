# The default goal of a package's src/, unless its Makevars has a rule of its own first.
all: $(SHLIB)
.PHONY: all shlib-clean

$(SHLIB): $(OBJECTS)
	$(if $(strip $(OBJECTS)),$(SHLIB_LINK) -o $@ $(OBJECTS) $(RSUB_OWN_LIBS))

shlib-clean:
	rm -f $(OBJECTS)

rsub-link-words:
	@$(call rsub-note-link,$(OBJECTS))

# For `rsub test`.
$(RSUB_TEST_OBJECTS): CPPFLAGS += -I. -DRSUB_TEST_INIT=$(RSUB_TEST_INIT)
rsub-test-program: $(RSUB_TEST_OBJECTS)
	$(SHLIB_LD) $(LDFLAGS) -rdynamic -o $@ $^ $(OBJECTS) $(RSUB_OWN_LIBS) -L$(R_HOME)/lib -Wl,-rpath,$(R_HOME)/lib -lrsub
