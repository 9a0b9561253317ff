// A world holds a million units, and a step gives each of them an intent.
#include <maniple.h>

#include "check.h"

enum { SQUAD_SIZE = 20, SQUADS = 50000, UNITS = SQUADS * SQUAD_SIZE };

int main(void) {
    // Only the pools that squads need, which leaves out the memory of every other feature.
    ManipleCapacities capacities = {.struct_size = sizeof capacities, .bodies = UNITS, .units = UNITS, .squads = SQUADS,
                                    .group_size = SQUAD_SIZE, .formations = 1, .formation_slots = SQUAD_SIZE,
                                    .formation_text_bytes = 16, .listed_formations = SQUADS, .squad_slots = UNITS};
    ManipleWorldDesc desc = {.struct_size = sizeof desc, .space = maniple_space(MANIPLE_SPACE_Z_UP),
                             .capacities = &capacities};
    ManipleWorld *world;
    size_t bytes;
    CHECK_OK(maniple_world_size(&desc, &bytes, NULL));
    CHECK(bytes / UNITS < 400);
    void *memory = malloc(bytes);
    CHECK_OK(maniple_world_init(memory, bytes, &desc, &world, NULL));

    ManipleFormation line;
    ManipleFormationDesc named = {.struct_size = sizeof named, .id = "line"};
    ManipleShape shape = {.struct_size = sizeof shape, .kind = MANIPLE_SHAPE_LINE, .count = SQUAD_SIZE, .spacing = 2};
    CHECK_OK(maniple_formation_create_from_shape(world, &named, &shape, &line));
    ManipleBody *units = malloc(UNITS * sizeof *units);
    for (int rank = 0; rank < SQUADS; rank++) {
        ManipleBody *own = units + rank * SQUAD_SIZE;
        for (int file = 0; file < SQUAD_SIZE; file++) {
            CHECK_OK(maniple_body_create(world, (double[]){5.0 * rank, 2.0 * file - 19, 0}, NULL, &own[file]));
        }
        ManipleSquad squad;
        ManipleSquadDesc made = {.struct_size = sizeof made, .pivot.position = {5.0 * rank + 3, 0, 0},
                                 .formations = &line, .formation_count = 1, .units = own, .unit_count = SQUAD_SIZE};
        CHECK_OK(maniple_squad_create(world, &made, &squad));
    }

    ManipleWorldSettings settings;
    CHECK_OK(maniple_world_get_settings(world, &settings, sizeof settings));
    settings.assignment_budget = UINT32_MAX;
    CHECK_OK(maniple_world_set_settings(world, &settings));
    CHECK_OK(maniple_step(world, &(ManipleStepDesc){.struct_size = sizeof(ManipleStepDesc), .seconds = 0.1f}));
    for (int unit = 0; unit < UNITS; unit++) { // Each one's slot is 3 m straight ahead.
        ManipleIntent intent;
        CHECK_OK(maniple_intent_get(world, units[unit], &intent, sizeof intent));
        CHECK(intent.velocity[0] > 0);
        CHECK_NEAR(intent.location[0], 5.0 * (unit / SQUAD_SIZE) + 3, 1e-3);
        CHECK_NEAR(intent.location[1], 2.0 * (unit % SQUAD_SIZE) - 19, 1e-3);
    }
    free(units);
    free(memory);
    return 0;
}
