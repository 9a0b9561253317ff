// Platforms with a C library.
#include <stdio.h>
#include <stdlib.h>

#include "platform.h"

#ifdef FLUSH_TO_ZERO
#include <xmmintrin.h>
// MXCSR's flush-to-zero and denormals-are-zero bits, which game threads often set.
enum { FLUSH_BITS = 0x8040 };
#endif

size_t platform_read(void *bytes, size_t capacity) { return fread(bytes, 1, capacity, stdin); }
void platform_write(const void *bytes, size_t count) { fwrite(bytes, 1, count, stdout); }
void platform_exit(int code) { exit(code); }

int main(void) {
#ifdef FLUSH_TO_ZERO
    _mm_setcsr(_mm_getcsr() | FLUSH_BITS);
    scene_play();
    if ((_mm_getcsr() & FLUSH_BITS) == FLUSH_BITS) return 0;
    puts("the library did not give the floating-point mode back");
    return 1;
#else
    scene_play();
    return 0;
#endif
}
