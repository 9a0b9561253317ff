// Marches: round corners, through the gap in the navmesh's wall, with an order replaced, extended and halted.
#include "scene.h"

static ManipleSquad squad;

static void order(const double (*points)[3], uint32_t count, uint32_t extend) {
    const ManipleMarch march = {.struct_size = sizeof march, .count = count, .points = {points, 0, MANIPLE_SCALAR_F64},
                                .facing = {-1, 1, 0}, .extend = extend};
    MUST(maniple_squad_march(world, squad, &march));
}

void play_march(uint32_t tick) {
    static const double NORTH[][3] = {{GAP_X - 10, 985, 0}, {GAP_X, 992, 0}, {GAP_X, 1018, 0}, {GAP_X + 15, 1025, 0}};
    static const double SOUTH[][3] = {{GAP_X, 1016, 0}, {GAP_X, 990, 0}, {GAP_X + 30, 980, 0}};
    if (tick == 0) {
        ManipleBody units[24];
        squad = spawn_squad(units, COUNT(units), MANIPLE_SHAPE_BOX, GAP_X - 25, 980);
        navigate((ManipleGroup){.squad = squad});
    }
    if (tick == 40) order(NORTH, 2, 0);
    if (tick == 150) order(NORTH + 2, 2, 1);
    if (tick == 950) order(SOUTH, COUNT(SOUTH), 0);
    if (tick == 1800) MUST(maniple_squad_halt(world, squad));
}
