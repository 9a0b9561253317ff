// A game written against release 0.1. It is compiled with the header beside it, and is never edited.
#include <stdlib.h>

#include "../../c/check.h"
#include "maniple.h"

enum { UNITS = 9, FOLLOWERS = 2, BODIES = UNITS + FOLLOWERS };

static ManipleWorld *open_world(void) {
    ManipleWorldDesc desc;
    ManipleWorld *world;
    size_t bytes;
    CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_UNREAL), BODIES));
    CHECK_OK(maniple_world_size(&desc, &bytes, NULL));
    CHECK_OK(maniple_world_init(malloc(bytes), bytes, &desc, &world, NULL));
    return world;
}

int main(void) {
    ManipleWorld *world = open_world();
    ManipleBody bodies[BODIES];
    double at[BODIES][3] = {{0}};
    for (int i = 0; i < BODIES; i++) {
        at[i][0] = i < UNITS ? 150.0 * (i / 3) : -1000.0 - 300 * (i - UNITS), at[i][1] = i < UNITS ? 150.0 * (i % 3) : 0;
        CHECK_OK(maniple_body_create(world, at[i], NULL, &bodies[i]));
    }

    ManipleShape box;
    ManipleSquad squad;
    CHECK_OK(maniple_shape_defaults(&box, sizeof box, 100));
    box.kind = MANIPLE_SHAPE_BOX, box.spacing = 150;
    CHECK_OK(maniple_squad_form(world, bodies, UNITS, &box, NULL, &squad));
    const double path[2][3] = {{1500, 150, 0}, {1500, 3000, 0}};
    ManipleMarch march = {.struct_size = sizeof march, .count = 2, .points = {path, 0, MANIPLE_SCALAR_F64}, .pace = 200};
    CHECK_OK(maniple_squad_march(world, squad, &march));

    for (int i = UNITS; i < BODIES; i++) {
        ManipleFollowDesc follow;
        CHECK_OK(maniple_follow_desc_defaults(&follow, sizeof follow, 100));
        follow.leader = bodies[i == UNITS ? 0 : i - 1], follow.back = 600;
        CHECK_OK(maniple_follower_start(world, (ManipleFollower){.body = bodies[i]}, &follow));
    }

    ManipleBriefIntent intents[BODIES] = {0};
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = 0.05f, .intents = {intents, 0}, .intent_count = BODIES};
    ManiplePositions positions = {.struct_size = sizeof positions, .count = BODIES, .bodies = {bodies, 0},
                                  .positions = {at, 0, MANIPLE_SCALAR_F64}};
    for (int frame = 0; frame < 900; frame++) {
        CHECK_OK(maniple_bodies_set_positions(world, &positions, NULL));
        CHECK_OK(maniple_step(world, &step));
        for (int i = 0; i < BODIES; i++) {
            ManipleIntent whole;
            CHECK_OK(maniple_intent_get(world, bodies[i], &whole, sizeof whole));
            CHECK(whole.flags == intents[i].flags && whole.slot == intents[i].slot && whole.speed == intents[i].speed);
            for (int axis = 0; axis < 3; axis++) {
                CHECK(whole.location[axis] == intents[i].location[axis] && whole.facing[axis] == intents[i].facing[axis]);
                at[i][axis] += intents[i].velocity[axis] * step.seconds;
            }
        }
    }

    double centre[2] = {0, 0};
    for (int i = 0; i < UNITS; i++) centre[0] += at[i][0] / UNITS, centre[1] += at[i][1] / UNITS;
    CHECK_NEAR(centre[0], 1500, 10);
    CHECK_NEAR(centre[1], 3000, 10);
    CHECK_NEAR(hypot(at[UNITS][0] - at[0][0], at[UNITS][1] - at[0][1]), 600, 40);
    CHECK_NEAR(hypot(at[UNITS + 1][0] - at[UNITS][0], at[UNITS + 1][1] - at[UNITS][1]), 600, 40);
    return 0;
}
