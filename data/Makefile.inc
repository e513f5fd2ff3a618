resource_files = \
	data/export-options.ui \
	data/org.weft.Weft.svg \
	data/player-bar.ui \
	data/search-box.ui \
	data/stage-options.ui \
	data/style.css \
	data/timeline-menu.ui \
	data/weft-play-backwards-symbolic.svg \
	data/weft-tear-off-symbolic.svg \
	data/what-if-controls.ui \
	data/window.ui \
	data/workspace.ui

EXTRA_DIST += $(resource_files) data/weft.gresource.xml data/org.weft.Weft.desktop.in \
	data/org.weft.Weft.gschema.xml data/org.weft.Weft.metainfo.xml.in data/org.weft.Weft.mime.xml

if WITH_GUI
icondir = $(datadir)/icons/hicolor/scalable/apps
icon_DATA = data/org.weft.Weft.svg

mimedir = $(datadir)/mime/packages
mime_DATA = data/org.weft.Weft.mime.xml

desktopdir = $(datadir)/applications
desktop_DATA = data/org.weft.Weft.desktop

metainfodir = $(datadir)/metainfo
metainfo_DATA = data/org.weft.Weft.metainfo.xml

gsettings_SCHEMAS = data/org.weft.Weft.gschema.xml

# The window finds this when it runs from the build folder.
noinst_DATA += data/gschemas.compiled
CLEANFILES += $(desktop_DATA) $(metainfo_DATA) data/gschemas.compiled

data/gschemas.compiled: data/org.weft.Weft.gschema.xml
	$(AM_V_GEN) $(MKDIR_P) data && $(GLIB_COMPILE_SCHEMAS) --strict --targetdir=data $(srcdir)/data

data/org.weft.Weft.desktop: data/org.weft.Weft.desktop.in $(translations)
	$(AM_V_GEN) $(MKDIR_P) data && $(MSGFMT) --desktop -d $(srcdir)/po --template $< -o $@

data/org.weft.Weft.metainfo.xml: data/org.weft.Weft.metainfo.xml.in $(translations)
	$(AM_V_GEN) $(MKDIR_P) data && $(MSGFMT) --xml -d $(srcdir)/po --template $< -o $@
endif

@GSETTINGS_RULES@
