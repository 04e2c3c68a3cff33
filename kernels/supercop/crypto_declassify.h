/* Marks bytes as public, so that the audit's run under Valgrind lets branches depend on them. It computes nothing. */
#pragma once
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define crypto_declassify(bytes, length) ((void)VALGRIND_MAKE_MEM_DEFINED(bytes, length))
#else
#define crypto_declassify(bytes, length) ((void)(bytes), (void)(length))
#endif
