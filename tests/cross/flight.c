// Aircraft: a pivot that pitches, with a spread for each axis.
#include "scene.h"

static ManipleSquad wing;

void play_flight(uint32_t tick) {
    if (tick == 0) {
        ManipleBody aircraft[7];
        wing = spawn_squad(aircraft, COUNT(aircraft), MANIPLE_SHAPE_VEE, -500, 0);
        ManipleSquadSettings settings;
        MUST(maniple_squad_get_settings(world, wing, &settings, sizeof settings));
        settings.upright = 0;
        settings.spread[1] = 1.7f;
        MUST(maniple_squad_set_settings(world, wing, &settings));
        const ManipleGroup group = {.squad = wing};
        ManipleSteering steering;
        MUST(maniple_group_get_steering(world, group, &steering, sizeof steering));
        steering.flying = 1;
        MUST(maniple_group_set_steering(world, group, &steering));
    }
    drive(wing, 0.07f, -0.006f, tick / 250 % 2 ? -0.3f : 0.4f);
}
