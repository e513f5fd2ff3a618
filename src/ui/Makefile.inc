if WITH_GUI
noinst_LTLIBRARIES += libui.la libresources.la
ui_cflags = $(render_cflags) $(GTK_CFLAGS)

libui_la_SOURCES = \
	src/ui/application.c \
	src/ui/application.h \
	src/ui/canvas.c \
	src/ui/canvas.h \
	src/ui/diagnoser.c \
	src/ui/diagnoser.h \
	src/ui/dialogs.c \
	src/ui/dialogs.h \
	src/ui/export-dialog.c \
	src/ui/exporter.c \
	src/ui/exporter.h \
	src/ui/finder.c \
	src/ui/finder.h \
	src/ui/form.c \
	src/ui/form.h \
	src/ui/history.c \
	src/ui/history.h \
	src/ui/input/input.h \
	src/ui/input/overview.c \
	src/ui/input/panel.c \
	src/ui/input/stage.c \
	src/ui/input/timeline-keys.c \
	src/ui/input/timeline-pointer.c \
	src/ui/job.c \
	src/ui/job.h \
	src/ui/notice.c \
	src/ui/notice.h \
	src/ui/outputs.c \
	src/ui/outputs.h \
	src/ui/panel-window.c \
	src/ui/panel-window.h \
	src/ui/picture-job.c \
	src/ui/picture-job.h \
	src/ui/player-bar.c \
	src/ui/player-bar.h \
	src/ui/player.c \
	src/ui/player.h \
	src/ui/preferences.c \
	src/ui/preferences.h \
	src/ui/recent.c \
	src/ui/recent.h \
	src/ui/scroller.c \
	src/ui/scroller.h \
	src/ui/search-box.c \
	src/ui/search-box.h \
	src/ui/second-run.c \
	src/ui/second-run.h \
	src/ui/session-actions.c \
	src/ui/session-actions.h \
	src/ui/session.c \
	src/ui/session.h \
	src/ui/shortcuts.c \
	src/ui/shortcuts.h \
	src/ui/sidebar/bookmarks.c \
	src/ui/sidebar/communicator-choice.c \
	src/ui/sidebar/details-page.c \
	src/ui/sidebar/findings-page.c \
	src/ui/sidebar/list-editor.c \
	src/ui/sidebar/list-editor.h \
	src/ui/sidebar/region-groups.c \
	src/ui/sidebar/section.c \
	src/ui/sidebar/section.h \
	src/ui/sidebar/sidebar.h \
	src/ui/sidebar/source-box.c \
	src/ui/stage-options.c \
	src/ui/stage-options.h \
	src/ui/toast.c \
	src/ui/toast.h \
	src/ui/what-if-controls.c \
	src/ui/what-if-controls.h \
	src/ui/what-if.c \
	src/ui/what-if.h \
	src/ui/window-keys.c \
	src/ui/window-keys.h \
	src/ui/window.c \
	src/ui/window.h \
	src/ui/workspace.c \
	src/ui/workspace.h
libui_la_CFLAGS = $(ui_cflags)
libui_la_LIBADD = libresources.la libloading.la librender.la $(GTK_LIBS)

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
