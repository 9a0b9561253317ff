// Linked into the README's example. It uses libm and a second Rust library before `main` starts.
#include <errno.h>
#include <stdint.h>

#include "../check.h"

size_t neighbour_count_digits(uint32_t number);

__attribute__((constructor)) static void use_the_neighbours(void) {
    volatile double nine = 9.0;
    CHECK(sqrt(nine) == 3.0);
    CHECK(fmod(nine, 4.0) == 1.0);
    CHECK(neighbour_count_digits(12345) == 5);

    // Rust's stand-in for `sqrt` never sets errno, so this shows that the C library's was linked.
    errno = 0;
    CHECK(isnan(sqrt(-nine)));
    CHECK(errno == EDOM || !(math_errhandling & MATH_ERRNO));
}
