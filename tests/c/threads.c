// Jobs on the host's threads, the busy flag, the callback and rollback.
#include <fenv.h>
#include <pthread.h>

#include "scene.h"

enum { JOBS = 4, TICKS = 120 };

static uint64_t hash_of(const Scene *scene) {
    uint64_t hash;
    CHECK_OK(maniple_state_hash(scene->world, &hash));
    return hash;
}

// Runs `work` on this thread and another at once, and adds up what they return.
static uintptr_t on_two_threads(void *(*work)(void *), void *argument) {
    pthread_t thread;
    void *theirs;
    CHECK(!pthread_create(&thread, NULL, work, argument));
    void *ours = work(argument);
    CHECK(!pthread_join(thread, &theirs));
    return (uintptr_t)ours + (uintptr_t)theirs;
}

static void *claim_jobs(void *world) {
    uintptr_t claimed = 0;
    for (uint32_t job = 0; job < JOBS; job++) claimed += maniple_step_run_job(world, job) == MANIPLE_OK;
    return (void *)claimed;
}

static void *claim_positions(void *world) {
    uintptr_t claimed = 0;
    for (uint32_t job = 0; job < JOBS; job++) claimed += maniple_positions_run_job(world, job) == MANIPLE_OK;
    return (void *)claimed;
}

static void two_threads_give_the_hash_of_one_and_each_job_runs_once(Scene *scene) {
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = TICK};
    ManiplePositions positions = scene_positions(scene);
    Scene alone;
    scene_open(&alone);
    for (int tick = 0; tick < TICKS; tick++) {
        uint64_t before = hash_of(scene);
        scene_run(&alone, 1);
        CHECK_OK(maniple_positions_begin(scene->world, &positions, JOBS));
        CHECK(on_two_threads(claim_positions, scene->world) == JOBS);
        CHECK_OK(maniple_positions_finish(scene->world, NULL));
        CHECK_OK(maniple_step_begin(scene->world, &step, JOBS));
        CHECK(on_two_threads(claim_jobs, scene->world) == JOBS);
        CHECK_OK(maniple_step_finish(scene->world));
        scene_move(scene);
        CHECK(hash_of(scene) == hash_of(&alone) && hash_of(scene) != before);
    }
    free(alone.memory);
}

static void begun_step_keeps_the_world_busy_and_finish_runs_what_is_left(Scene *scene) {
    ManipleWorld *world = scene->world;
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = TICK};
    uint64_t hash;
    CHECK(maniple_step_finish(world) == MANIPLE_ERROR_INVALID_STATE);
    CHECK(maniple_step_run_job(world, 0) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_REFUSED(world, maniple_step_begin(world, &step, 65), MANIPLE_ERROR_FULL, "capacities.jobs");
    CHECK_OK(maniple_step_begin(world, &step, 2));
    CHECK_REFUSED(world, maniple_state_hash(world, &hash), MANIPLE_ERROR_BUSY, "in use");
    CHECK(maniple_step_begin(world, &step, 2) == MANIPLE_ERROR_BUSY);
    CHECK(maniple_step_run_job(world, 2) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_step_finish(world));
    scene_move(scene);
    for (int i = 0; i < UNITS; i++) CHECK(scene->actors[i].flags & MANIPLE_INTENT_VALID);
}

static void begun_positions_are_no_step_and_finish_reports_their_bad_rows(Scene *scene) {
    ManipleWorld *world = scene->world;
    ManiplePositions positions = scene_positions(scene);
    ManipleSkippedRows skipped;
    scene->actors[7].position[1] = scene->actors[UNITS - 1].position[0] = 1e38f;
    CHECK(maniple_positions_finish(world, NULL) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_REFUSED(world, maniple_positions_begin(world, &positions, 65), MANIPLE_ERROR_FULL, "capacities.jobs");
    CHECK_OK(maniple_positions_begin(world, &positions, 3));
    CHECK(maniple_bodies_set_positions(world, &positions, NULL) == MANIPLE_ERROR_BUSY);
    CHECK(maniple_step_run_job(world, 0) == MANIPLE_ERROR_INVALID_STATE);
    CHECK(maniple_step_finish(world) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_positions_run_job(world, 1));
    CHECK(maniple_positions_run_job(world, 1) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_positions_finish(world, &skipped));
    CHECK(skipped.count == 2 && skipped.first == 7);
    CHECK(last_error_is(world, MANIPLE_ERROR_INVALID_ARGUMENT, "position: "));
}

static void *read_and_fail(void *argument) {
    Scene *scene = argument;
    ManipleIntent intent;
    for (int i = 0; i < 20000; i++) {
        CHECK_OK(maniple_intent_get(scene->world, scene->actors[i % UNITS].body, &intent, sizeof intent));
        CHECK(maniple_intent_get(scene->world, (ManipleBody){0}, &intent, sizeof intent) == MANIPLE_ERROR_STALE_HANDLE);
    }
    return NULL;
}

static void readers_never_turn_each_other_away(Scene *scene) {
    on_two_threads(read_and_fail, scene);
    CHECK(last_error_is(scene->world, MANIPLE_ERROR_STALE_HANDLE, "body: "));
}

static void hold_and_try_to_get_back_in(const ManipleModifierContext *context, ManipleDraft *draft) {
    Scene *scene = context->user;
    ManipleIntent intent;
    CHECK(context->value == 42 && context->group.squad.bits == scene->squads[0].bits && context->distance > 5);
    CHECK(context->slot && context->slot->occupant.bits == context->body.bits);
    CHECK(fegetround() == FE_UPWARD);
    CHECK(maniple_intent_get(scene->world, context->body, &intent, sizeof intent) == MANIPLE_ERROR_BUSY);
    CHECK(maniple_body_destroy(scene->world, context->body) == MANIPLE_ERROR_BUSY);
    CHECK(maniple_step_finish(scene->world) != MANIPLE_OK);
    draft->move_policy = MANIPLE_MOVE_HOLD;
    draft->driver_policy = 99;
}

static void callback_edits_the_draft_in_the_hosts_mode_and_cannot_get_back_in(Scene *scene) {
    ManipleModifier modifier = {.edits = MANIPLE_EDIT_CALLBACK, .callback_value = 42};
    ManipleModifierTarget target = {.squad = scene->squads[0]};
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = TICK, .callback = hold_and_try_to_get_back_in, .user = scene};
    ManipleModifierSet set;
    CHECK_OK(maniple_modifiers_create(scene->world, &modifier, sizeof modifier, 1, &target, &set));
    for (int as_jobs = 0; as_jobs < 2; as_jobs++) {
        scene_run(scene, 1);
        fesetround(FE_UPWARD);
        CHECK_OK(as_jobs ? maniple_step_begin(scene->world, &step, 1) : maniple_step(scene->world, &step));
        if (as_jobs) CHECK_OK(maniple_step_run_job(scene->world, 0) | maniple_step_finish(scene->world));
        CHECK(fegetround() == FE_UPWARD);
        fesetround(FE_TONEAREST);
        ManipleIntent intent;
        CHECK_OK(maniple_intent_get(scene->world, scene->actors[0].body, &intent, sizeof intent));
        CHECK(intent.move_policy == MANIPLE_MOVE_HOLD && intent.driver_policy == MANIPLE_DRIVER_ACTIVE);
    }
}

static void step_after_rollback_repeats_itself_in_any_rounding_mode(Scene *scene) {
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = TICK};
    size_t bytes;
    scene_run(scene, 10);
    CHECK_OK(maniple_rollback_size(scene->world, &bytes));
    char *copy = malloc(bytes);
    CHECK(maniple_rollback_save(scene->world, copy, bytes - 1, NULL) == MANIPLE_ERROR_BUFFER_TOO_SMALL);
    CHECK_OK(maniple_rollback_save(scene->world, copy, bytes, NULL));
    scene_send(scene);
    CHECK_OK(maniple_step(scene->world, &step));
    uint64_t first = hash_of(scene);

    CHECK(maniple_rollback_restore(scene->world, copy, bytes - 1) == MANIPLE_ERROR_CORRUPT);
    CHECK_OK(maniple_rollback_restore(scene->world, copy, bytes));
    CHECK(hash_of(scene) != first);
    fesetround(FE_DOWNWARD);
    scene_send(scene);
    CHECK_OK(maniple_step(scene->world, &step));
    fesetround(FE_TONEAREST);
    CHECK(hash_of(scene) == first);
    free(copy);
}

int main(void) {
    void (*const tests[])(Scene *) = {
        two_threads_give_the_hash_of_one_and_each_job_runs_once,
        begun_step_keeps_the_world_busy_and_finish_runs_what_is_left,
        begun_positions_are_no_step_and_finish_reports_their_bad_rows,
        readers_never_turn_each_other_away,
        callback_edits_the_draft_in_the_hosts_mode_and_cannot_get_back_in,
        step_after_rollback_repeats_itself_in_any_rounding_mode,
    };
    scene_test_each(tests, sizeof tests / sizeof *tests);
    return 0;
}
