// The MSVC ABI without Microsoft's SDK. MinGW's libraries supply `memcpy`, its kin and the stack probe.
#include "platform.h"

__declspec(dllimport) void *GetStdHandle(unsigned long which);
__declspec(dllimport) int ReadFile(void *file, void *bytes, unsigned long count, unsigned long *done, void *overlapped);
__declspec(dllimport) int WriteFile(void *file, const void *bytes, unsigned long count, unsigned long *done, void *overlapped);
__declspec(dllimport) void ExitProcess(unsigned code);

#define STANDARD_INPUT ((unsigned long)-10)
#define STANDARD_OUTPUT ((unsigned long)-11)

// Every object that uses floating point refers to this marker of the C runtime.
int _fltused;

size_t platform_read(void *bytes, size_t capacity) {
    unsigned long done = 0;
    ReadFile(GetStdHandle(STANDARD_INPUT), bytes, (unsigned long)capacity, &done, NULL);
    return done;
}

void platform_write(const void *bytes, size_t count) {
    unsigned long done;
    WriteFile(GetStdHandle(STANDARD_OUTPUT), bytes, (unsigned long)count, &done, NULL);
}

void platform_exit(int code) { ExitProcess((unsigned)code); }

void mainCRTStartup(void) {
    scene_play();
    platform_exit(0);
}
