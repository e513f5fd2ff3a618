# What every build installs for the shell.
if RECORDER_ONLY
built_weft = bare/weft$(EXEEXT)
reading_commands =
else
built_weft = weft$(EXEEXT)
reading_commands = compare dump export index info load pack predict replay report sense unpack view
endif

man1_MANS = man/weft.1 $(patsubst %,man/weft-%.1,add-mpi record recover $(reading_commands))
CLEANFILES += $(man1_MANS)
EXTRA_DIST += data/help-to-man.awk data/modulefile.in data/weft.bash

man/%.1: $(built_weft) data/help-to-man.awk
	$(AM_V_GEN) $(MKDIR_P) man && LC_ALL=C LANGUAGE=C ./$(built_weft) $(patsubst weft-%,%,$(filter-out weft,$*)) --help >$@.help && \
		$(AWK) -v page=$* -v version=$(VERSION) -v manual='$(docdir)' -f $(srcdir)/data/help-to-man.awk $@.help >$@.new && \
		rm $@.help && mv $@.new $@

doc_DATA = README.md
manualdir = $(docdir)/docs
manual_DATA = $(wildcard $(srcdir)/docs/*)

completionsdir = $(datadir)/bash-completion/completions
completions_DATA = data/completions/weft
CLEANFILES += $(completions_DATA)

$(completions_DATA): data/weft.bash
	$(AM_V_GEN) $(MKDIR_P) $(@D) && cp $< $@

modulefilesdir = $(datadir)/modulefiles/weft
modulefiles_DATA = data/modulefiles/$(VERSION)
CLEANFILES += $(modulefiles_DATA)

$(modulefiles_DATA): data/modulefile.in Makefile
	$(AM_V_GEN) $(MKDIR_P) $(@D) && sed -e 's|@bindir[@]|$(bindir)|' -e 's|@libdir[@]|$(libdir)|' \
		-e 's|@includedir[@]|$(includedir)|' $< >$@.new && mv $@.new $@
