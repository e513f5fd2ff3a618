noinst_LTLIBRARIES += librender.la
render_cflags = $(trace_cflags) $(CAIRO_CFLAGS)

librender_la_SOURCES = \
	src/render/encoder.c \
	src/render/encoder.h \
	src/render/export.c \
	src/render/export.h \
	src/render/film.c \
	src/render/film.h \
	src/render/format.c \
	src/render/format.h \
	src/render/hatching.c \
	src/render/hatching.h \
	src/render/painter.c \
	src/render/painter.h \
	src/render/palette.c \
	src/render/palette.h \
	src/render/pixels.c \
	src/render/pixels.h \
	src/render/png.c \
	src/render/png.h \
	src/render/strip.c \
	src/render/strip.h \
	src/render/typesetter.c \
	src/render/typesetter.h
librender_la_CFLAGS = $(render_cflags)
librender_la_LIBADD = liblayout.la $(CAIRO_LIBS)
