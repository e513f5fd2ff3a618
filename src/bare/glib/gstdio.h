#pragma once

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define g_mkdir mkdir
#define g_rename rename
#define g_rmdir rmdir
#define g_unlink unlink
