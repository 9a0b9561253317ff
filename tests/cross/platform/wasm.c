// What a wasm toolchain's C library and compiler runtime would supply. wasm.mjs supplies the rest.
#include <stddef.h>
#include <stdint.h>

// With bulk memory these three built-ins are single instructions.
void *memcpy(void *to, const void *from, size_t count) { return __builtin_memcpy(to, from, count); }
void *memmove(void *to, const void *from, size_t count) { return __builtin_memmove(to, from, count); }
void *memset(void *to, int byte, size_t count) { return __builtin_memset(to, byte, count); }

int memcmp(const void *left, const void *right, size_t count) {
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i]) return a[i] - b[i];
    }
    return 0;
}

// 128-bit arithmetic. Each is written on 64-bit halves, or it would compile to a call to itself.
__extension__ typedef unsigned __int128 Wide;

static Wide join(uint64_t high, uint64_t low) { return (Wide)high << 64 | low; }

Wide __lshrti3(Wide value, int bits) {
    const uint64_t high = (uint64_t)(value >> 64), low = (uint64_t)value;
    if (bits >= 64) return high >> (bits - 64);
    return bits ? join(high >> bits, high << (64 - bits) | low >> bits) : value;
}

Wide __multi3(Wide a, Wide b) {
    const uint64_t x = (uint64_t)a, y = (uint64_t)b, half = UINT32_MAX;
    const uint64_t first = (x >> 32) * (y & half) + ((x & half) * (y & half) >> 32);
    const uint64_t second = (x & half) * (y >> 32) + (first & half);
    const uint64_t carried = (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
    return join(carried + x * (uint64_t)(b >> 64) + y * (uint64_t)(a >> 64), x * y);
}
