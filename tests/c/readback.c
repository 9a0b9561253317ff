// What a host sets can be read back, changed, drawn and destroyed again.
#include "scene.h"

static void a_body_gives_back_its_motion_and_tags(Scene *scene) {
    ManipleWorld *world = scene->world;
    ManipleBody body = scene->actors[0].body;
    ManipleBodyMotion motion;
    CHECK_OK(maniple_body_set_position(world, body, (double[]){1, 2, 3}, (float[]){0, 5, 0}, (float[]){4, -1, 0}));
    CHECK_OK(maniple_body_get_motion(world, body, &motion, sizeof motion));
    CHECK(motion.position[0] == 1 && motion.position[1] == 2 && motion.position[2] == 3);
    CHECK(motion.facing[0] == 0 && motion.facing[1] == 1 && motion.velocity[0] == 4 && motion.velocity[1] == -1);

    ManipleTag wounded, tags[2];
    size_t count;
    CHECK_OK(maniple_tag_register(world, "State.Wounded", &wounded));
    CHECK_OK(maniple_body_set_tags(world, body, &wounded, 1));
    CHECK_OK(maniple_body_get_tags(world, body, tags, 2, &count));
    CHECK(count == 1 && tags[0] == wounded);
}

static size_t count_slots(const Scene *scene, ManipleSquad squad) {
    ManipleSlotQuery all;
    size_t count;
    CHECK_OK(maniple_slot_query_defaults(&all, sizeof all, 1));
    CHECK_OK(maniple_squad_get_slots(scene->world, squad, &all, NULL, sizeof(ManipleSlotView), 0, &count));
    return count;
}

static void a_formation_changes_in_every_squad_and_outlives_them(Scene *scene) {
    ManipleWorld *world = scene->world;
    ManipleFormation line;
    CHECK_OK(maniple_squad_match_formation(world, scene->squads[0], (ManipleQuery){0}, &line));
    ManipleShape ring = {.struct_size = sizeof ring, .kind = MANIPLE_SHAPE_RING, .count = 11, .spacing = 2};
    CHECK_OK(maniple_formation_set_shape(world, line, &ring));
    CHECK(count_slots(scene, scene->squads[1]) == 11);
    ManipleSlot pair[2] = {{.id = 7}, {.id = 9, .offset = {0, 2, 0}}};
    CHECK_OK(maniple_formation_set_slots(world, line, pair, sizeof *pair, 2));
    CHECK(count_slots(scene, scene->squads[2]) == 2);

    ManipleSquad squads[SQUADS];
    size_t count;
    CHECK_OK(maniple_world_get_squads(world, squads, SQUADS, &count));
    CHECK(count == SQUADS && !memcmp(squads, scene->squads, sizeof squads));
    for (size_t i = 0; i < count; i++) {
        CHECK(maniple_formation_destroy(world, line) == MANIPLE_ERROR_INVALID_STATE);
        CHECK_OK(maniple_squad_destroy(world, squads[i]));
    }
    CHECK_OK(maniple_formation_destroy(world, line));
    CHECK(maniple_formation_find(world, "line", &line) == MANIPLE_ERROR_NOT_FOUND);
}

static void a_role_is_destroyed_only_when_no_body_has_it(Scene *scene) {
    ManipleBodySettings settings;
    ManipleBody body;
    CHECK_OK(maniple_body_destroy(scene->world, scene->actors[0].body));
    CHECK_OK(maniple_body_settings_defaults(&settings, sizeof settings, 1));
    CHECK_OK(maniple_role_create(scene->world, NULL, 0, NULL, 0, &settings.role));
    CHECK_OK(maniple_body_create(scene->world, (double[]){0, 0, 0}, &settings, &body));
    CHECK(maniple_role_destroy(scene->world, settings.role) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_body_destroy(scene->world, body));
    CHECK_OK(maniple_role_destroy(scene->world, settings.role));
}

static void a_new_navigation_default_leaves_existing_groups_alone(Scene *scene) {
    ManipleNavigationSettings given, got;
    CHECK_OK(maniple_navigation_settings_defaults(&given, sizeof given, 1));
    given.filter = 12;
    CHECK_OK(maniple_world_set_default_navigation(scene->world, &given));
    CHECK_OK(maniple_world_get_default_navigation(scene->world, &got, sizeof got));
    CHECK(!memcmp(&given, &got, sizeof got));
    CHECK_OK(maniple_group_get_navigation(scene->world, (ManipleGroup){.squad = scene->squads[0]}, &got, sizeof got));
    CHECK(got.filter == 0);
}

static void defaults_of_replication_are_as_the_header_says(Scene *scene) {
    ManipleSquadState state;
    ManipleSquadLists lists, no_lists = {.struct_size = sizeof lists};
    ManipleViewer viewer, newcomer = {.struct_size = sizeof viewer};
    ManiplePivots pivots, no_pivots = {.struct_size = sizeof pivots};
    ManipleFormationRequest request;
    CHECK_OK(maniple_squad_state_defaults(&state, sizeof state, 1));
    CHECK(state.active && state.upright && state.spread[1] == 1 && !state.formation.bits);
    CHECK(maniple_squad_lists_defaults(&lists, sizeof lists, 1) == MANIPLE_OK && !memcmp(&lists, &no_lists, sizeof lists));
    CHECK(maniple_viewer_defaults(&viewer, sizeof viewer, 1) == MANIPLE_OK && !memcmp(&viewer, &newcomer, sizeof viewer));
    CHECK(maniple_pivots_defaults(&pivots, sizeof pivots, 1) == MANIPLE_OK && !memcmp(&pivots, &no_pivots, sizeof pivots));
    CHECK_OK(maniple_formation_request_defaults(&request, sizeof request, 1));
    CHECK(maniple_squad_request_formation(scene->world, scene->squads[0], &request, NULL) == MANIPLE_ERROR_DENIED);
}

// How many shapes of a layer and kind end at a level point.
static int drawn_to(const Scene *scene, ManipleDebugLayers layer, ManipleDebugKind kind, double x, double y) {
    ManipleDebugShape shapes[64];
    size_t count;
    int found = 0;
    CHECK_OK(maniple_debug_draw(scene->world, layer, shapes, sizeof *shapes, 64, &count));
    for (ManipleDebugShape *it = shapes; it < shapes + count; it++) {
        found += it->kind == kind && hypot(it->to[0] - x, it->to[1] - y) < 0.01;
    }
    return found;
}

static void debug_draw_shows_paths_trails_and_failed_projections(Scene *scene) {
    ManipleWorld *world = scene->world;
    const double path[2][3] = {{10, 30, 0}, {10, 45, 0}}, come[2][3] = {{-20, 58, 0}, {-12, 58, 0}};
    ManipleMarch march = {.struct_size = sizeof march, .count = 2, .points = {path, 0, MANIPLE_SCALAR_F64}};
    CHECK_OK(maniple_squad_march(world, scene->squads[1], &march));
    CHECK(drawn_to(scene, MANIPLE_LAYER_PATHS, MANIPLE_DRAW_LINE, 10, 45) == 1);

    ManipleBody leader = scene->actors[2 * SQUAD_SIZE].body, follower = scene->actors[2 * SQUAD_SIZE + 1].body;
    ManipleFollowDesc follow = {.struct_size = sizeof follow, .leader = leader, .back = 8};
    CHECK_OK(maniple_units_remove(world, &follower, 1));
    CHECK_OK(maniple_follower_start(world, (ManipleFollower){.body = follower}, &follow));
    CHECK_OK(maniple_leader_set_trail(world, leader, (ManipleVectors){come, 0, MANIPLE_SCALAR_F64}, 2));
    CHECK(drawn_to(scene, MANIPLE_LAYER_TRAILS, MANIPLE_DRAW_LINE, -12, 58) == 1);

    ManipleNavigationSettings navigation;
    CHECK_OK(maniple_navigation_settings_defaults(&navigation, sizeof navigation, 1));
    navigation.enabled = 1;
    CHECK_OK(maniple_group_set_navigation(world, (ManipleGroup){.squad = scene->squads[0]}, &navigation));
    for (int tick = 0; tick < 60; tick++) { // There is no mesh anywhere.
        scene_run(scene, 1);
        ManipleNavigationRequest asked;
        size_t count;
        while (maniple_navigation_drain(world, &asked, sizeof asked, 1, &count) == MANIPLE_OK && count > 0) {
            ManipleNavigationAnswer none = {.ticket = asked.ticket, .point = {asked.from[0], asked.from[1], asked.from[2]}};
            CHECK_OK(maniple_navigation_answer(world, &none, sizeof none, 1));
        }
    }
    CHECK(drawn_to(scene, MANIPLE_LAYER_NAVIGATION, MANIPLE_DRAW_POINT, 0, 7) == 1);
}

int main(void) {
    void (*const tests[])(Scene *) = {
        a_body_gives_back_its_motion_and_tags,
        a_formation_changes_in_every_squad_and_outlives_them,
        a_role_is_destroyed_only_when_no_body_has_it,
        a_new_navigation_default_leaves_existing_groups_alone,
        defaults_of_replication_are_as_the_header_says,
        debug_draw_shows_paths_trails_and_failed_projections,
    };
    scene_test_each(tests, sizeof tests / sizeof *tests);
    return 0;
}
