// A world with room for input at the library's limits.
#ifndef MANIPLE_TESTS_HOSTILE_H
#define MANIPLE_TESTS_HOSTILE_H

#include <maniple.h>
#include <string.h>

#include "check.h"

enum { GROUP = 4096, CROWD = GROUP + 1, POINTS = 65536 };

static ManipleWorld *world;
static ManipleBody crowd[CROWD];
static float path[POINTS + 1][3];
static const ManipleVectors PATH = {path, 0, MANIPLE_SCALAR_F32};

static inline ManipleWorldDesc roomy_desc(ManipleCapacities *room) {
    ManipleWorldDesc desc;
    CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_Z_UP), 0));
    CHECK_OK(maniple_capacities_defaults(room, sizeof *room, CROWD));
    room->group_size = GROUP;
    room->leaders = CROWD;
    room->formation_slots = 4 * GROUP;
    room->path_points = 3 * POINTS;
    room->formation_text_bytes = room->tag_name_bytes = 1 << 20;
    room->roles = 128;
    room->tags = 65535;
    desc.capacities = room;
    return desc;
}

// Runs each test in a new world, whose crowd stands stacked at the origin.
static inline void test_each_in_a_crowd(void (*const *tests)(void), size_t count) {
    ManipleCapacities room;
    ManipleWorldDesc desc = roomy_desc(&room);
    size_t bytes;
    CHECK_OK(maniple_world_size(&desc, &bytes, NULL));
    void *block = malloc(bytes);
    for (size_t test = 0; test < count; test++) {
        CHECK_OK(maniple_world_init(block, bytes, &desc, &world, NULL));
        for (int i = 0; i < CROWD; i++) CHECK_OK(maniple_body_create(world, (double[3]){0}, NULL, &crowd[i]));
        tests[test]();
    }
    free(block);
}

static inline ManipleShape shape_of(ManipleShapeKind kind, uint32_t count, float spacing) {
    return (ManipleShape){.struct_size = sizeof(ManipleShape), .kind = kind, .count = count, .spacing = spacing};
}

static inline ManipleResult form(size_t count, ManipleShapeKind kind, float spacing, ManipleSquad *squad) {
    ManipleShape shape = shape_of(kind, 1, spacing);
    return maniple_squad_form(world, crowd, count, &shape, NULL, squad);
}

static inline ManipleResult march(ManipleSquad squad, uint32_t count, uint32_t extend) {
    ManipleMarch order = {.struct_size = sizeof order, .count = count, .points = PATH, .extend = extend};
    return maniple_squad_march(world, squad, &order);
}

static inline ManipleResult follow(int body, ManipleFollowDesc desc) {
    desc.struct_size = sizeof desc;
    return maniple_follower_start(world, (ManipleFollower){.body = crowd[body]}, &desc);
}

#endif
