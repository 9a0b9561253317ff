// Checks for the C and C++ test programs. The first that fails prints its place and ends the program.
#ifndef MANIPLE_TESTS_CHECK_H
#define MANIPLE_TESTS_CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check_true(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(1);
}

static inline void check_near(double got, double want, double tolerance, const char *text, const char *file, int line) {
    if (fabs(got - want) <= tolerance) return;
    fprintf(stderr, "%s:%d: %s is %.17g, not %.17g within %g\n", file, line, text, got, want, tolerance);
    exit(1);
}

#define CHECK(condition) check_true(!!(condition), #condition, __FILE__, __LINE__)
#define CHECK_NEAR(got, want, tolerance) check_near((got), (want), (tolerance), #got, __FILE__, __LINE__)
// For a result code: zero is success, and any other is printed.
#define CHECK_OK(call) check_near((double)(call), 0, 0, #call, __FILE__, __LINE__)

#endif
