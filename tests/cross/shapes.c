// A large squad takes every shape in turn, which spreads its assignment over steps, and then splits.
#include "scene.h"

enum { UNITS = 90, SHAPES = MANIPLE_SHAPE_TRIANGLE + 1, TICKS_A_SHAPE = 130 };
static ManipleBody units[UNITS];
static ManipleSquad squad;

void play_shapes(uint32_t tick) {
    if (tick == 0) {
        ManipleWorldSettings settings;
        MUST(maniple_world_get_settings(world, &settings, sizeof settings));
        settings.assignment_budget = UNITS * UNITS;
        MUST(maniple_world_set_settings(world, &settings));
        squad = spawn_squad(units, UNITS, MANIPLE_SHAPE_BOX, 0, 0);
    }
    if (tick % TICKS_A_SHAPE) return;
    const ManipleShape shape = shape_of(tick / TICKS_A_SHAPE % SHAPES, UNITS);
    MUST(maniple_squad_set_shape(world, squad, &shape));
    if (tick == SHAPES * TICKS_A_SHAPE) {
        ManipleSquad selection;
        MUST(maniple_squad_form(world, units, UNITS / 3, &shape, (float[]){0, 1, 0}, &selection));
    }
}
