// All that the scene needs from a platform, and all that a platform needs from the scene.
#ifndef MANIPLE_CROSS_PLATFORM_H
#define MANIPLE_CROSS_PLATFORM_H

#include <stddef.h>

// Reads from standard input. Returns the count, which is zero at the end.
size_t platform_read(void *bytes, size_t capacity);
void platform_write(const void *bytes, size_t count);
void platform_exit(int code);

void scene_play(void);

#endif
