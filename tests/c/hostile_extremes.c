// Legal input that invites quadratic or unbounded work. It prints the processor time of each case's slowest call.
#include <time.h>

#include "hostile.h"

// Far above any case on a desktop, so that only a change in kind fails.
static const double MOST_SECONDS = 2;
static double slowest;

#define TIMED(call) \
    do { \
        clock_t start = clock(); \
        CHECK_OK(call); \
        slowest = fmax(slowest, (double)(clock() - start) / CLOCKS_PER_SEC); \
    } while (0)

static void report(const char *what) {
    printf("%8.1f ms  %s\n", 1000 * slowest, what);
    fflush(stdout);
    check_true(slowest < MOST_SECONDS, what, __FILE__, __LINE__);
    slowest = 0;
}

// Steps with bodies that do as they intend, on a mesh that reaches `half_width` to each side of the X axis.
static void run(int steps, double half_width, const char *what) {
    static ManipleNavigationRequest requests[1024];
    static ManipleNavigationAnswer answers[1024];
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = 0.25f};
    while (steps--) {
        size_t count;
        TIMED(maniple_step(world, &step));
        CHECK_OK(maniple_navigation_drain(world, requests, sizeof *requests, 1024, &count));
        for (size_t i = 0; i < count; i++) {
            const double *to = requests[i].to, y = fmin(fmax(to[1], -half_width), half_width);
            answers[i] = (ManipleNavigationAnswer){requests[i].ticket, {to[0], y, to[2]}, y == to[1], 0};
        }
        TIMED(maniple_navigation_answer(world, answers, sizeof *answers, count));
        for (int i = 0; i < CROWD; i++) {
            ManipleIntent intent;
            ManipleBodyMotion motion;
            CHECK_OK(maniple_intent_get(world, crowd[i], &intent, sizeof intent));
            CHECK_OK(maniple_body_get_motion(world, crowd[i], &motion, sizeof motion));
            for (int axis = 0; axis < 3; axis++) motion.position[axis] += step.seconds * intent.velocity[axis];
            if (!intent.flags) motion.position[0] += 1;
            CHECK_OK(maniple_body_set_position(world, crowd[i], motion.position, NULL, NULL));
        }
    }
    report(what);
}

static void use_navigation(float fallback_radius) {
    ManipleNavigationSettings settings;
    CHECK_OK(maniple_navigation_settings_defaults(&settings, sizeof settings, 1));
    settings.enabled = 1;
    settings.fallback_radius = fallback_radius;
    CHECK_OK(maniple_world_set_default_navigation(world, &settings));
}

static void zigzag(float forward, float side) {
    for (int i = 0; i < POINTS; i++) path[i][0] = forward * (float)i, path[i][1] = side * (float)(i % 2);
}

static void stacked_squad(void) {
    ManipleSquad squad;
    ManipleBodySettings settings;
    TIMED(form(GROUP, MANIPLE_SHAPE_BOX, 2, &squad));
    run(10, 0, "4,096 stacked units");
    for (ManipleShapeKind kind = 0; kind <= MANIPLE_SHAPE_TRIANGLE; kind++) {
        ManipleShape shape = shape_of(kind, 1, kind % 2 ? 100 : 2);
        TIMED(maniple_squad_set_shape(world, squad, &shape));
        run(1, 0, "a new shape for 4,096");
    }
    CHECK_OK(maniple_body_settings_defaults(&settings, sizeof settings, 1));
    settings.radius = settings.top_speed = 1e6f;
    for (int i = 0; i < GROUP; i += 5) TIMED(maniple_body_set_settings(world, crowd[i], &settings));
    run(3, 0, "radii and speeds of 1,000 km");
    TIMED(maniple_units_remove(world, crowd, GROUP));
    report("4,096 leave at once");
}

static void long_paths(void) {
    const float legs[][2] = {{0, 0}, {1e-4f, 1e-4f}, {0.01f, 0}, {0, 0.02f}, {0, 50}, {1, 1}, {1e5f, 1e5f}};
    ManipleSquad squad;
    use_navigation(5);
    CHECK_OK(form(64, MANIPLE_SHAPE_BOX, 2, &squad));
    for (int i = 65; i < 129; i++) CHECK_OK(follow(i, (ManipleFollowDesc){.leader = crowd[64], .back = 1e4f}));
    for (size_t i = 0; i < sizeof legs / sizeof *legs; i++) {
        zigzag(legs[i][0], legs[i][1]);
        TIMED(march(squad, POINTS, 0));
        run(8, 3, "a march along 65,536 points");
        TIMED(maniple_leader_set_trail(world, crowd[64], PATH, POINTS));
        report("a trail along 65,536 points");
    }
}

static void large_march(void) {
    ManipleSquad squad;
    use_navigation(5);
    CHECK_OK(form(GROUP, MANIPLE_SHAPE_BOX, 2, &squad));
    run(4, 1e9, "4,096 on an open mesh");
    zigzag(500, 0);
    TIMED(march(squad, 2, 0));
    run(20, 2, "4,096 march through a corridor");
    zigzag(0.01f, 0.02f);
    TIMED(march(squad, POINTS, 0));
    run(4, 2, "4,096 march along 65,536 points");
}

static void wide_fallback(void) {
    ManipleSquad squad;
    use_navigation(1e6f);
    CHECK_OK(form(GROUP, MANIPLE_SHAPE_LINE, 100, &squad));
    run(20, 1, "4,096 slots far off the mesh");
}

static void long_train(void) {
    use_navigation(5);
    for (int i = 1; i < CROWD; i++) TIMED(follow(i, (ManipleFollowDesc){.leader = crowd[0], .back = 1, .pattern = i % 7}));
    run(8, 2, "4,096 stacked followers");
    zigzag(1, 1);
    TIMED(maniple_leader_set_trail(world, crowd[0], PATH, POINTS));
    run(2, 2, "4,096 followers on a trail of 65,536 points");
    TIMED(maniple_body_destroy(world, crowd[0]));
    report("their leader dies");
}

static void long_chain(void) {
    for (int i = 1; i < CROWD; i++) TIMED(follow(i, (ManipleFollowDesc){.leader = crowd[i - 1], .back = 1}));
    run(3, 0, "a chain of 4,096 leaders");
}

static void shared_id(void) {
    for (int i = 0; i < CROWD; i++) TIMED(maniple_body_set_id(world, crowd[i], MANIPLE_ID_SPAWN, 7));
    for (int i = 0; i < CROWD; i++) TIMED(follow(i, (ManipleFollowDesc){.leader_id = 7, .back = 1}));
    run(3, 0, "4,096 look for the nearest of 4,096");
}

int main(void) {
    void (*const tests[])(void) = {stacked_squad, long_paths, large_march, wide_fallback, long_train, long_chain, shared_id};
    test_each_in_a_crowd(tests, sizeof tests / sizeof *tests);
    return 0;
}
