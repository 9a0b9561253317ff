// A small world of squads, for the programs that test the C interface.
#ifndef MANIPLE_TESTS_SCENE_H
#define MANIPLE_TESTS_SCENE_H

#include <maniple.h>
#include <stddef.h>
#include <string.h>

#include "check.h"

enum { SQUADS = 6, SQUAD_SIZE = 8, UNITS = SQUADS * SQUAD_SIZE };

// A host's own record, which the batches read and write in place.
typedef struct Actor {
    ManipleBody body;
    float position[3];
    uint32_t flags;
    double velocity[3];
} Actor;

typedef struct Scene {
    void *memory;
    size_t bytes;
    ManipleWorld *world;
    ManipleSquad squads[SQUADS];
    Actor actors[UNITS];
} Scene;

static const float TICK = 1.0f / 30;

// Each squad stands in a file 10 m behind its pivot, and has to form a line there.
static inline void scene_open(Scene *scene) {
    ManipleWorldDesc desc;
    CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_Z_UP), UNITS));
    CHECK_OK(maniple_world_size(&desc, &scene->bytes, NULL));
    scene->memory = malloc(scene->bytes);
    CHECK_OK(maniple_world_init(scene->memory, scene->bytes, &desc, &scene->world, NULL));

    ManipleFormation line;
    ManipleFormationDesc formation = {.struct_size = sizeof formation, .id = "line"};
    ManipleShape shape = {.struct_size = sizeof shape, .kind = MANIPLE_SHAPE_LINE, .count = SQUAD_SIZE, .spacing = 2};
    CHECK_OK(maniple_formation_create_from_shape(scene->world, &formation, &shape, &line));
    for (int squad = 0; squad < SQUADS; squad++) {
        ManipleBody units[SQUAD_SIZE];
        for (int unit = 0; unit < SQUAD_SIZE; unit++) {
            double at[3] = {-10.0 - 1.5 * unit, 30.0 * squad + 0.125 * unit, 0};
            CHECK_OK(maniple_body_create(scene->world, at, NULL, &units[unit]));
            Actor actor = {.body = units[unit], .position = {(float)at[0], (float)at[1], 0}};
            scene->actors[squad * SQUAD_SIZE + unit] = actor;
        }
        ManipleSquadDesc made = {.struct_size = sizeof made, .pivot.position = {0, 30.0 * squad, 0},
                                 .formations = &line, .formation_count = 1, .units = units, .unit_count = SQUAD_SIZE};
        CHECK_OK(maniple_squad_create(scene->world, &made, &scene->squads[squad]));
    }
}

static inline ManiplePositions scene_positions(const Scene *scene) {
    return (ManiplePositions){.struct_size = sizeof(ManiplePositions), .count = UNITS,
                              .bodies = {&scene->actors->body, sizeof(Actor)},
                              .positions = {scene->actors->position, sizeof(Actor), MANIPLE_SCALAR_F32}};
}

static inline ManipleSkippedRows scene_send(Scene *scene) {
    ManipleSkippedRows skipped;
    ManiplePositions batch = scene_positions(scene);
    CHECK_OK(maniple_bodies_set_positions(scene->world, &batch, &skipped));
    return skipped;
}

static inline void scene_move(Scene *scene) {
    ManipleIntents batch = {.struct_size = sizeof batch, .count = UNITS,
                            .bodies = {&scene->actors->body, sizeof(Actor)},
                            .flags = {&scene->actors->flags, sizeof(Actor)},
                            .velocities = {scene->actors->velocity, sizeof(Actor), MANIPLE_SCALAR_F64}};
    CHECK_OK(maniple_intents_read(scene->world, &batch));
    for (Actor *actor = scene->actors; actor < scene->actors + UNITS; actor++) {
        for (int axis = 0; axis < 3; axis++) actor->position[axis] += (float)actor->velocity[axis] * TICK;
    }
}

static inline void scene_run(Scene *scene, int ticks) {
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = TICK};
    while (ticks--) {
        scene_send(scene);
        CHECK_OK(maniple_step(scene->world, &step));
        scene_move(scene);
    }
}

// Runs each test on a scene of its own.
static inline void scene_test_each(void (*const *tests)(Scene *), size_t count) {
    for (size_t i = 0; i < count; i++) {
        Scene scene;
        scene_open(&scene);
        tests[i](&scene);
        free(scene.memory);
    }
}

// Whether the world's last error has this code, and these words in its message.
static inline int last_error_is(const ManipleWorld *world, ManipleResult code, const char *words) {
    ManipleError error;
    CHECK_OK(maniple_last_error(world, &error));
    return error.code == code && strstr(error.message, words);
}

#define CHECK_REFUSED(world, call, code, words) CHECK((call) == (code) && last_error_is((world), (code), (words)))

#endif
