// Runs ahead and rolls back, as a predicting client does.
#include "scene.h"

void play_rollback(uint32_t tick) {
    static unsigned char copy[4 << 20];
    if (tick % 130 != 1) return;
    size_t bytes;
    MUST(maniple_rollback_save(world, copy, sizeof copy, &bytes));
    for (int ahead = 0; ahead < 3; ahead++) MUST(maniple_step(world, &step));
    MUST(maniple_rollback_restore(world, copy, bytes));
}
