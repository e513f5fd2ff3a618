if WITH_GUI
noinst_LTLIBRARIES += libui.la libresources.la
ui_cflags = $(render_cflags) $(GTK_CFLAGS)

libui_la_SOURCES = \
	src/ui/application.c \
	src/ui/application.h \
	src/ui/canvas.c \
	src/ui/canvas.h \
	src/ui/export-dialog.c \
	src/ui/export-dialog.h \
	src/ui/player-bar.c \
	src/ui/player-bar.h \
	src/ui/session-actions.c \
	src/ui/session-actions.h \
	src/ui/session.c \
	src/ui/session.h \
	src/ui/timeline-pane.c \
	src/ui/timeline-pane.h \
	src/ui/window.c \
	src/ui/window.h
libui_la_CFLAGS = $(ui_cflags)
libui_la_LIBADD = libresources.la librender.la $(GTK_LIBS)

BUILT_SOURCES += src/ui/resources.c src/ui/resources.h
nodist_libresources_la_SOURCES = src/ui/resources.c
libresources_la_CFLAGS = $(GLIB_CFLAGS)
src/ui/resources.c src/ui/resources.h: data/weft.gresource.xml $(resource_files)
	$(AM_V_GEN) $(MKDIR_P) $(@D) && $(GLIB_COMPILE_RESOURCES) --sourcedir=$(srcdir)/data \
		--generate --c-name=weft --manual-register --internal --target=$@ $<

bin_PROGRAMS += weft-view
weft_view_SOURCES = src/ui/main.c
weft_view_CFLAGS = $(ui_cflags)
weft_view_LDADD = libui.la libinstallation.la
endif
