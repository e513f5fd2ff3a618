resource_files = \
	data/help-overlay.ui \
	data/org.weft.Weft.svg \
	data/player-bar.ui \
	data/style.css \
	data/window.ui

EXTRA_DIST += $(resource_files) data/weft.gresource.xml data/org.weft.Weft.desktop.in

if WITH_GUI
icondir = $(datadir)/icons/hicolor/scalable/apps
icon_DATA = data/org.weft.Weft.svg

desktopdir = $(datadir)/applications
desktop_DATA = data/org.weft.Weft.desktop
CLEANFILES += $(desktop_DATA)

data/org.weft.Weft.desktop: data/org.weft.Weft.desktop.in
	$(AM_V_GEN) $(MKDIR_P) data && $(MSGFMT) --desktop -d $(srcdir)/po --template $< -o $@
endif
