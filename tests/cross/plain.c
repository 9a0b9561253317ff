// The functions that need no world: shapes, slot transforms and assignment, in Unreal's axes and unit.
#include "scene.h"

enum { MOST = 70 };

void play_plain(uint32_t tick) {
    if (tick % 50) return;
    const ManipleSpace space = maniple_space(MANIPLE_SPACE_UNREAL);
    ManipleShape shape = shape_of(tick / 50 % (MANIPLE_SHAPE_TRIANGLE + 1), MOST - tick / 50);
    shape.spacing = 150;
    ManipleShapeSlot slots[MOST];
    size_t count;
    MUST(maniple_shape_get_slots(&shape, slots, sizeof *slots, MOST, &count, NULL));
    record(slots, count * sizeof *slots);

    ManiplePose pivot = {{1e8, -3e7, 250}, {1, 0, 0.2f}, {0, 0, 1}};
    pivot.forward[1] = jitter(2);
    double places[MOST][3], units[MOST][3];
    ManiplePlacement placement;
    MUST(maniple_placement_defaults(&placement, sizeof placement, space));
    placement.count = shape.count;
    placement.pivot = &pivot;
    placement.offsets = (ManipleVectors){slots->offset, sizeof *slots, MANIPLE_SCALAR_F32};
    placement.positions = (ManipleVectorsOut){places, 0, MANIPLE_SCALAR_F64};
    MUST(maniple_place_slots(&placement, NULL));
    record(places, count * sizeof *places);

    uint32_t roles[MOST];
    uint8_t fits[2 * MOST];
    for (int i = 0; i < MOST; i++) {
        for (int axis = 0; axis < 3; axis++) units[i][axis] = pivot.position[axis] + jitter(900);
        roles[i] = roll(2);
    }
    for (size_t i = 0; i < sizeof fits; i++) fits[i] = roll(4) ? (uint8_t)roll(2) : MANIPLE_ASSIGN_FORBIDDEN;
    static unsigned char scratch[1 << 17];
    ManipleAssignDesc problem;
    MUST(maniple_assign_desc_defaults(&problem, sizeof problem, space));
    problem.unit_count = 50;
    problem.unit_positions = (ManipleVectors){units, 0, MANIPLE_SCALAR_F64};
    problem.unit_roles = (ManipleColumn){roles, 0};
    problem.slot_count = shape.count;
    problem.slot_positions = (ManipleVectors){places, 0, MANIPLE_SCALAR_F64};
    problem.role_count = 2;
    problem.fits = fits;
    problem.scratch = scratch;
    problem.scratch_size = sizeof scratch;
    int32_t chosen[MOST];
    float prices[MOST];
    MUST(maniple_assign(&problem, (ManipleColumnOut){chosen, 0}, (ManipleColumnOut){prices, 0}, NULL));
    record(chosen, problem.unit_count * sizeof *chosen);
    record(prices, count * sizeof *prices);
}
