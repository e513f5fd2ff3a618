/* Recognises MPI functions by name, since producers label them as anything, and spell them as the
 * Fortran compiler did. */
#pragma once

#include "trace/category.h"

/* The C spelling of an MPI function's name, and its category; or NULL if @name is none. */
char *weft_mpi_name_dup_canonical(const char *name, WeftCategory *category);
