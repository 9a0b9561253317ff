// Leaders that turn back, stop and teleport, each with followers in one pattern. A squad follows the first.
#include "scene.h"

enum { PATTERNS = MANIPLE_PATTERN_ECHELON_RIGHT + 1, FOLLOWERS = 4 };
static ManipleBody leaders[PATTERNS];

static void set_up(void) {
    for (uint32_t pattern = 0; pattern < PATTERNS; pattern++) {
        ManipleBody bodies[1 + FOLLOWERS];
        spawn(bodies, COUNT(bodies), 2000, pattern * 200.0);
        leaders[pattern] = bodies[0];
        MUST(maniple_body_set_id(world, bodies[0], MANIPLE_ID_SPAWN, 70 + pattern));
        const ManipleFollowDesc desc = {.struct_size = sizeof desc, .leader_id = 70 + pattern, .pattern = pattern,
                                        .back = 1.5f, .side = 1.2f, .keep_side = pattern % 2};
        for (int i = 1; i <= FOLLOWERS; i++) MUST(maniple_follower_start(world, (ManipleFollower){.body = bodies[i]}, &desc));
        if (pattern == MANIPLE_PATTERN_FLANK_LEFT) navigate((ManipleGroup){.leader = bodies[0]});
    }
    ManipleBody escort[6];
    const ManipleFollower squad = {.squad = spawn_squad(escort, COUNT(escort), MANIPLE_SHAPE_COLUMN, 1985, 0)};
    const ManipleFollowDesc desc = {.struct_size = sizeof desc, .leader = leaders[0], .back = 3, .slot = 5};
    MUST(maniple_follower_start(world, squad, &desc));
}

void play_following(uint32_t tick) {
    if (tick == 0) set_up();
    for (uint32_t i = 0; i < PATTERNS; i++) {
        const uint32_t clock = tick + 37 * i;
        if (clock % 450 >= 400) continue;
        double *position = actor_of(leaders[i])->position;
        position[0] += clock / 300 % 2 ? -0.06 : 0.06;
        position[1] += clock / 110 % 3 * 0.02;
        position[2] += clock / 200 % 2 ? -0.005 : 0.005;
        if (tick == 1500 && i % 3 == 1) position[0] += 60;
    }
}
