// Debug draw, which shows every slot and intent of the scene.
#include "scene.h"

void play_draw(uint32_t tick) {
    static ManipleDebugShape shapes[8192];
    if (tick % 100 != 99) return;
    size_t count;
    MUST(maniple_debug_draw(world, MANIPLE_LAYER_ALL, shapes, sizeof *shapes, COUNT(shapes), &count));
    record(shapes, count * sizeof *shapes);
}
