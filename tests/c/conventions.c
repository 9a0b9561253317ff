// The rules that hold for every call: blocks, pointers, struct sizes, enums, lists, batches and errors.
#include "scene.h"

#define INVALID MANIPLE_ERROR_INVALID_ARGUMENT

static void block_may_have_any_alignment_but_not_less_room(void) {
    ManipleWorldDesc desc;
    ManipleError error;
    size_t bytes;
    CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_UNREAL), 10));
    CHECK_OK(maniple_world_size(&desc, &bytes, &error));
    unsigned char *memory = malloc(bytes + 65);
    for (size_t shift = 0; shift < 64; shift++) {
        ManipleWorld *world = NULL;
        memset(memory, 0xa5, bytes + 65);
        CHECK(maniple_world_init(memory + shift, bytes - 1, &desc, &world, &error) == MANIPLE_ERROR_BUFFER_TOO_SMALL);
        CHECK(!world && memory[shift] == 0xa5 && strstr(error.message, "maniple_world_size"));
        CHECK_OK(maniple_world_init(memory + shift, bytes, &desc, &world, &error));
        CHECK(memory[shift + bytes] == 0xa5 && (!shift || memory[shift - 1] == 0xa5));
        CHECK(last_error_is(world, MANIPLE_OK, ""));
    }
    desc.bodies = UINT32_MAX;
    CHECK(maniple_world_size(&desc, &bytes, &error) == MANIPLE_ERROR_LIMIT_EXCEEDED);
    CHECK(strstr(error.message, "capacities.bodies"));
    CHECK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(99), 10) == INVALID);
    free(memory);
}

static void null_misaligned_or_moved_world_is_refused(Scene *scene) {
    char *copy = memcpy(malloc(scene->bytes), scene->memory, scene->bytes);
    ptrdiff_t head = (char *)scene->world - (char *)scene->memory;
    void *worlds[] = {NULL, (char *)scene->world + 1, copy + head};
    for (int i = 0; i < 3; i++) {
        CHECK_REFUSED(worlds[i], maniple_squad_destroy(worlds[i], scene->squads[0]), INVALID, "world");
    }
    free(copy);
}

static void bad_output_is_noticed_before_anything_changes(Scene *scene) {
    ManipleCapacities used;
    ManipleBody room[2];
    const double origin[3] = {0};
    CHECK_OK(maniple_body_destroy(scene->world, scene->actors[0].body));
    CHECK_REFUSED(scene->world, maniple_body_create(scene->world, origin, NULL, NULL), INVALID, "body: is null");
    void *misaligned = (char *)room + 1;
    CHECK_REFUSED(scene->world, maniple_body_create(scene->world, origin, NULL, misaligned), INVALID, "not aligned");
    CHECK_OK(maniple_world_get_capacities(scene->world, MANIPLE_MEASURE_USAGE, &used, sizeof used));
    CHECK(used.bodies == UNITS - 1);
    CHECK_OK(maniple_world_get_capacities(scene->world, MANIPLE_MEASURE_PEAK, &used, sizeof used));
    CHECK(used.bodies == UNITS);
}

static void failed_call_writes_no_output_and_names_the_capacity(Scene *scene) {
    ManipleBody body = {77};
    const double origin[3] = {0};
    CHECK_REFUSED(scene->world, maniple_body_create(scene->world, origin, NULL, &body), MANIPLE_ERROR_FULL,
                  "capacities.bodies");
    CHECK(body.bits == 77);
}

static void newer_descriptor_is_taken_only_with_a_zero_tail(Scene *scene) {
    struct { ManipleBodySettings known; uint64_t future; } newer;
    ManipleBody body = scene->actors[0].body;
    memset(&newer, 0xff, sizeof newer);
    CHECK_OK(maniple_body_settings_defaults(&newer.known, sizeof newer, 100));
    CHECK(newer.known.struct_size == sizeof newer && newer.future == 0);
    CHECK_NEAR(newer.known.radius, 40, 1e-4);
    CHECK_OK(maniple_body_set_settings(scene->world, body, &newer.known));
    newer.future = 1;
    CHECK_REFUSED(scene->world, maniple_body_set_settings(scene->world, body, &newer.known), INVALID, "does not know");
    newer.known.struct_size = 0;
    CHECK_REFUSED(scene->world, maniple_body_set_settings(scene->world, body, &newer.known), INVALID, "struct_size");
}

static void unknown_enums_and_booleans_are_named(Scene *scene) {
    ManipleBodySettings settings;
    ManipleBody body = scene->actors[0].body;
    CHECK_OK(maniple_body_get_settings(scene->world, body, &settings, sizeof settings));
    settings.move_policy = 3;
    CHECK_REFUSED(scene->world, maniple_body_set_settings(scene->world, body, &settings), INVALID, "move_policy");
    CHECK_REFUSED(scene->world, maniple_squad_set_active(scene->world, scene->squads[0], 2), INVALID, "active");
    ManipleSteering steering;
    ManipleGroup both = {scene->squads[0], body};
    CHECK_REFUSED(scene->world, maniple_group_get_steering(scene->world, both, &steering, sizeof steering), INVALID,
                  "both");
}

static void lists_count_and_queues_keep_the_rest(Scene *scene) {
    ManipleBody units[SQUAD_SIZE];
    size_t count;
    CHECK_OK(maniple_squad_get_units(scene->world, scene->squads[1], NULL, 0, &count));
    CHECK(count == SQUAD_SIZE);
    CHECK(maniple_squad_get_units(scene->world, scene->squads[1], units, 3, &count) == MANIPLE_ERROR_BUFFER_TOO_SMALL);
    CHECK(count == SQUAD_SIZE && units[2].bits == scene->actors[SQUAD_SIZE + 2].body.bits);

    struct { ManipleEvent known; uint64_t future; } events[5];
    int assigned = 0;
    scene_run(scene, 1);
    do {
        CHECK_OK(maniple_events_drain(scene->world, &events->known, sizeof *events, 5, &count));
        for (size_t i = 0; i < count; i++) {
            assigned += events[i].known.kind == MANIPLE_EVENT_SLOT_ASSIGNED && !events[i].future;
        }
    } while (count == 5);
    CHECK(assigned == UNITS);
}

static void bad_row_is_skipped_and_its_squad_carries_on(Scene *scene) {
    scene->actors[3].position[1] = NAN;
    CHECK_OK(maniple_body_destroy(scene->world, scene->actors[5].body));
    ManipleSkippedRows skipped = scene_send(scene);
    CHECK(skipped.count == 2 && skipped.first == 3 && last_error_is(scene->world, INVALID, "position"));
    scene_run(scene, 2);
    for (int i = 0; i < UNITS; i++) CHECK(!(scene->actors[i].flags & MANIPLE_INTENT_SHOULD_MOVE) == (i == 3 || i == 5));
    ManipleIntent intent;
    CHECK(maniple_intent_get(scene->world, scene->actors[5].body, &intent,
          sizeof intent) == MANIPLE_ERROR_STALE_HANDLE);
}

// More rows than the library looks up at once, so that a batch spans several of its blocks.
static void every_column_equals_the_single_intent(Scene *scene) {
    enum { ROWS = 3 * UNITS };
    ManipleIntent rows[ROWS], one;
    ManipleBody bodies[ROWS];
    scene_run(scene, 20);
    memset(rows, 0, sizeof rows);
    for (int row = 0; row < ROWS; row++) bodies[row] = scene->actors[row * 7 % UNITS].body;
    const uint32_t stride = sizeof *rows, narrow = MANIPLE_SCALAR_F32;
    ManipleIntents batch = {sizeof batch, ROWS, {bodies, 0}, {&rows->flags, stride},
                            {rows->location, stride, MANIPLE_SCALAR_F64},
                            {rows->velocity, stride, narrow}, {rows->facing, stride, narrow},
                            {rows->prediction, stride, narrow},
                            {&rows->speed, stride}, {&rows->response, stride}, {&rows->slot, stride},
                            {&rows->move_policy, stride}, {&rows->driver_policy, stride}, {rows->tags, stride}};
    CHECK_OK(maniple_intents_read(scene->world, &batch));
    for (int row = 0; row < ROWS; row++) {
        CHECK_OK(maniple_intent_get(scene->world, bodies[row], &one, sizeof one));
        CHECK(one.speed > 0 && one.slot_tag_count > 0 && !memcmp(&one, &rows[row], offsetof(ManipleIntent, slot_tags)));
    }
}

int main(void) {
    void (*const tests[])(Scene *) = {
        null_misaligned_or_moved_world_is_refused,
        bad_output_is_noticed_before_anything_changes,
        failed_call_writes_no_output_and_names_the_capacity,
        newer_descriptor_is_taken_only_with_a_zero_tail,
        unknown_enums_and_booleans_are_named,
        lists_count_and_queues_keep_the_rest,
        bad_row_is_skipped_and_its_squad_carries_on,
        every_column_equals_the_single_intent,
    };
    block_may_have_any_alignment_but_not_less_room();
    scene_test_each(tests, sizeof tests / sizeof *tests);
    return 0;
}
