#pragma once

#include <libintl.h>
#include <string.h>

#define _(text) gettext(text)
#define N_(text) (text)
