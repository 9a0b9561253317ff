// Prints a snapshot half way. If standard input holds one, the scene goes on from that instead, in a new world.
#include "platform/platform.h"
#include "scene.h"

static unsigned char snapshot[1 << 20], scratch[1 << 20];

static int digit_value(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static size_t read_hex(void) {
    static char text[2 * sizeof snapshot];
    size_t length = 0;
    for (size_t count; (count = platform_read(text + length, sizeof text - length));) length += count;
    for (size_t i = 0; i < length / 2; i++) {
        snapshot[i] = (unsigned char)(digit_value(text[2 * i]) << 4 | digit_value(text[2 * i + 1]));
    }
    return length / 2;
}

void play_snapshot(uint32_t tick) {
    if (tick != 1007) return;
    // Events are no part of a snapshot.
    record_events();
    size_t bytes;
    MUST(maniple_snapshot_save(world, snapshot, sizeof snapshot, &bytes));
    print_hex("snapshot ", snapshot, bytes);
    print("\n");

    bytes = read_hex();
    if (!bytes) return;
    create_world();
    MUST(maniple_snapshot_restore(world, snapshot, bytes, scratch, sizeof scratch));
    print("resumed\n");
}
