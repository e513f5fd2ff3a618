noinst_LTLIBRARIES += liblayout.la

liblayout_la_SOURCES = \
	src/layout/animation/animation.c \
	src/layout/animation/ring.c \
	src/layout/animation/ring.h \
	src/layout/animation/traffic.c \
	src/layout/description.c \
	src/layout/description.h \
	src/layout/geometry.c \
	src/layout/geometry.h \
	src/layout/legend.c \
	src/layout/legend.h \
	src/layout/ruler.c \
	src/layout/ruler.h \
	src/layout/scene.c \
	src/layout/scene.h \
	src/layout/thinning.c \
	src/layout/thinning.h \
	src/layout/timeline/calls.c \
	src/layout/timeline/frame.c \
	src/layout/timeline/frame.h \
	src/layout/timeline/links.c \
	src/layout/timeline/markers.c \
	src/layout/timeline/timeline.c \
	src/layout/units.c \
	src/layout/units.h \
	src/layout/view.c \
	src/layout/view.h
liblayout_la_CFLAGS = $(trace_cflags)
liblayout_la_LIBADD = libanalysis.la
