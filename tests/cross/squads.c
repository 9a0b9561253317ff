// A squad with authored slots, far from the origin: switches, a lock, deaths, recruits, about-faces and an obstacle.
#include "scene.h"

enum { UNITS = 20 };
static const double FAR = 1e6;
static ManipleBody units[UNITS];
static ManipleFormation formations[2];
static ManipleSquad squad;

static void set_up(void) {
    ManipleSlot slots[UNITS + 3];
    for (uint32_t i = 0; i < COUNT(slots); i++) {
        slots[i] = (ManipleSlot){.id = 100 + i, .offset = {i / 5 * -1.6f, i % 5 * 1.6f - 3.2f}};
        slots[i].weight = 1 + jitter(0.5f);
        slots[i].rotation[0] = jitter(3);
    }
    ManipleFormationDesc formation;
    MUST(maniple_formation_desc_defaults(&formation, sizeof formation, 1));
    formation.id = "block";
    MUST(maniple_formation_create(world, &formation, slots, sizeof *slots, COUNT(slots), &formations[0]));
    const ManipleShape wedge = shape_of(MANIPLE_SHAPE_WEDGE, UNITS - 2);
    formation.id = "wedge";
    MUST(maniple_formation_create_from_shape(world, &formation, &wedge, &formations[1]));

    spawn(units, UNITS, FAR, -FAR);
    const ManipleSquadDesc desc = {.struct_size = sizeof desc, .formations = formations, .formation_count = 2,
                                   .units = units, .unit_count = UNITS, .pivot = {{FAR, -FAR, 0}, {1, 0, 0}, {0, 0, 1}}};
    MUST(maniple_squad_create(world, &desc, &squad));
}

void play_squads(uint32_t tick) {
    if (tick == 0) set_up();
    if (tick % 400 == 0) MUST(maniple_squad_select_formation(world, squad, formations[tick / 400 % 2]));
    if (tick == 100) MUST(maniple_unit_lock(world, units[0], 122));
    if (tick % 170 == 169) {
        ManipleBody *fallen = &units[1 + roll(UNITS - 1)];
        despawn(*fallen);
        spawn(fallen, 1, FAR, -FAR);
        MUST(maniple_squad_add_units(world, squad, fallen, 1));
    }
    if (tick == 50) {
        const ManipleObstacle cart = {{FAR + 8, 2 - FAR, 0}, {0, 0, 0}, 1};
        MUST(maniple_group_set_obstacles(world, (ManipleGroup){.squad = squad}, &cart, sizeof cart, 1));
    }
    if (tick % 500 == 300) {
        ManipleSquadInfo info;
        MUST(maniple_squad_get(world, squad, &info, sizeof info));
        for (int axis = 0; axis < 2; axis++) info.pivot.forward[axis] *= -1;
        MUST(maniple_squad_set_pivot(world, squad, &info.pivot));
    }
    drive(squad, 0.06f, 0.004f, 0);
}
