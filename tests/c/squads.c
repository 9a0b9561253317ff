// Each field and call of formations, squads, modifiers and drivers means in C what the header says.
#include "scene.h"

static ManipleTag tag(Scene *scene, const char *name) {
    ManipleTag registered;
    CHECK_OK(maniple_tag_register(scene->world, name, &registered));
    return registered;
}

static ManipleIntent intent_of(Scene *scene, int actor) {
    ManipleIntent intent;
    CHECK_OK(maniple_intent_get(scene->world, scene->actors[actor].body, &intent, sizeof intent));
    return intent;
}

static void units_come_to_rest_in_their_slots(Scene *scene) {
    scene_run(scene, 300);
    for (int i = 0; i < UNITS; i++) {
        ManipleUnitInfo unit;
        ManipleSlotView slot;
        CHECK_OK(maniple_unit_get(scene->world, scene->actors[i].body, &unit, sizeof unit));
        CHECK(unit.seat == MANIPLE_SEAT_SLOT && unit.squad.bits == scene->squads[i / SQUAD_SIZE].bits);
        CHECK_OK(maniple_squad_get_slot(scene->world, unit.squad, unit.slot, &slot, sizeof slot));
        CHECK(slot.occupant.bits == scene->actors[i].body.bits);
        CHECK(!(scene->actors[i].flags & MANIPLE_INTENT_SHOULD_MOVE));
        CHECK_NEAR(scene->actors[i].position[0], 0, 0.11);
        CHECK_NEAR(scene->actors[i].position[1], 30 * (i / SQUAD_SIZE) - (double)slot.offset[1], 0.11);
    }
}

static void authored_formation_reads_back_and_roles_choose_its_slots(Scene *scene) {
    ManipleWorld *world = scene->world;
    ManipleSquad squad = scene->squads[0];
    ManipleTag banner = tag(scene, "Slot.Banner"), trait = tag(scene, "Parade");
    ManipleSlot slots[] = {{.id = 9, .weight = 2, .offset = {4, 1, 0}, .tags = &banner, .tag_count = 1}, {.id = 3}},
                           read[2];
    ManipleFormationDesc desc = {.struct_size = sizeof desc, .id = "pair", .icon = "p\xc3\xa5r.png", .min_units = 2,
                                 .traits = &trait, .trait_count = 1}, again;
    ManipleFormation pair, found;
    char text[16];
    size_t count;
    CHECK_OK(maniple_formation_create(world, &desc, slots, sizeof *slots, 2, &pair));
    CHECK_OK(maniple_formation_find(world, "pair", &found));
    CHECK_OK(maniple_formation_get(world, found, &again, sizeof again));
    CHECK(again.min_units == 2 && again.direction == MANIPLE_DIRECTION_SHARED && again.traits[0] == trait);
    CHECK_OK(maniple_formation_get_text(world, found, MANIPLE_TEXT_ICON, text, sizeof text, &count));
    CHECK(!strcmp(text, desc.icon) && count == 9);
    CHECK_OK(maniple_formation_get_slots(world, found, read, sizeof *read, 2, &count));
    CHECK(read[0].id == 3 && read[1].weight == 2 && read[1].offset[0] == 4 && read[1].tags[0] == banner);

    ManipleBodySettings settings;
    CHECK_OK(maniple_body_settings_defaults(&settings, sizeof settings, 1));
    CHECK_OK(maniple_role_create(world, &banner, 1, NULL, 0, &settings.role));
    ManipleBody bearer = scene->actors[0].body;
    CHECK_OK(maniple_body_set_settings(world, bearer, &settings));
    CHECK(maniple_squad_select_formation(world, squad, pair) == MANIPLE_ERROR_NOT_FOUND);
    CHECK_OK(maniple_squad_add_formations(world, squad, &pair, 1));
    CHECK_OK(maniple_squad_select_formation(world, squad, pair));
    CHECK_OK(maniple_unit_lock(world, bearer, 9));
    scene_run(scene, 1);

    ManipleScore score;
    CHECK_OK(maniple_unit_explain(world, bearer, 3, &score, sizeof score));
    CHECK(!score.allowed && intent_of(scene, 0).slot == 9);
    ManipleSlotView view;
    ManipleSlotQuery near_banner = {.struct_size = sizeof near_banner, .position = {4, -1, 0}, .distance = 0.5};
    CHECK_OK(maniple_squad_get_slots(world, squad, &near_banner, &view, sizeof view, 1, &count));
    CHECK(count == 1 && view.occupant.bits == bearer.bits);

    CHECK_OK(maniple_squad_enable_formation(world, squad, pair, 0));
    ManipleAvailableFormation listed[2];
    CHECK_OK(maniple_squad_get_formations(world, squad, listed, sizeof *listed, 2, &count));
    CHECK_OK(maniple_squad_ensure_formation(world, squad, &found));
    CHECK(listed[0].selectable && !listed[1].selectable && found.bits == listed[0].formation.bits);

    ManipleFormation all[4];
    ManipleBody bodies[64];
    CHECK(maniple_squad_remove_formation(world, squad, found) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_squad_remove_formation(world, squad, pair));
    CHECK_OK(maniple_world_get_formations(world, all, 4, &count));
    CHECK(count == 2 && all[1].bits == pair.bits);
    CHECK_OK(maniple_world_get_bodies(world, bodies, 64, &count));
    CHECK(count >= SQUAD_SIZE && bodies[0].bits == bearer.bits);
}

static void box_selection_takes_units_from_their_squads(Scene *scene) {
    ManipleBody units[] = {scene->actors[0].body, scene->actors[SQUAD_SIZE].body};
    ManipleShape shape = {.struct_size = sizeof shape, .kind = MANIPLE_SHAPE_COLUMN};
    const float north[3] = {0, 2, 0};
    ManipleSquad squad;
    ManipleSquadInfo info;
    CHECK_OK(maniple_squad_form(scene->world, units, 2, &shape, north, &squad));
    CHECK_OK(maniple_squad_get(scene->world, squad, &info, sizeof info));
    CHECK(info.units == 2 && info.slots == 2 && info.active && info.pivot.forward[1] == 1);
    CHECK_NEAR(info.pivot.position[1], 15, 1e-6);
    CHECK_OK(maniple_units_remove(scene->world, units, 2));
    CHECK(maniple_squad_get(scene->world, squad, &info, sizeof info) == MANIPLE_ERROR_STALE_HANDLE);
}

static void modifiers_edit_intents_and_drivers_release_once(Scene *scene) {
    ManipleModifierTarget target = {.body = scene->actors[0].body};
    ManipleModifier slow = {.edits = MANIPLE_EDIT_SPEED_OVERRIDE, .speed_override = 0.5f,
                            .add_tags = {tag(scene, "Slow")}};
    ManipleModifier stun = {.edits = MANIPLE_EDIT_DRIVER_POLICY, .driver_policy = MANIPLE_DRIVER_SUSPENDED};
    ManipleModifierSet set;
    // Giving way could speed the slow unit up.
    ManipleSteering steering;
    CHECK_OK(maniple_steering_defaults(&steering, sizeof steering, 1));
    steering.give_way = 0;
    CHECK_OK(maniple_group_set_steering(scene->world, (ManipleGroup){.squad = scene->squads[0]}, &steering));
    CHECK_OK(maniple_modifiers_create(scene->world, &slow, sizeof slow, 1, &target, &set));
    scene_run(scene, 30);
    CHECK_NEAR(intent_of(scene, 0).speed, 0.5, 0.01);
    CHECK(intent_of(scene, 0).tags[0] == slow.add_tags[0] && !intent_of(scene, 1).tags[0]);

    ManipleDriverChange change;
    ManipleDriverPhase phase;
    size_t count;
    CHECK_OK(maniple_drivers_drain(scene->world, &change, sizeof change, 1, &count));
    CHECK(count == 1 && change.phase == MANIPLE_PHASE_ACTIVATE && change.body.bits == target.body.bits);
    CHECK_OK(maniple_driver_answer(scene->world, change.body, 1));
    CHECK_OK(maniple_modifiers_create(scene->world, &stun, sizeof stun, 1, NULL, &set));
    CHECK_OK(maniple_modifiers_bind(scene->world, &target, set));
    scene_run(scene, 1);
    CHECK_OK(maniple_driver_next_phase(scene->world, change.body, &phase));
    CHECK(phase == MANIPLE_PHASE_RELEASE);
    CHECK_OK(maniple_driver_next_phase(scene->world, change.body, &phase));
    CHECK(phase == MANIPLE_PHASE_IDLE);
    CHECK(maniple_modifiers_destroy(scene->world, set) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_modifiers_release(scene->world, &target, set));
    CHECK_OK(maniple_modifiers_destroy(scene->world, set));
}

static ManipleMarchInfo march_of(Scene *scene) {
    ManipleMarchInfo info;
    CHECK_OK(maniple_squad_get_march(scene->world, scene->squads[0], &info, sizeof info));
    return info;
}

static void march_reports_its_phase_and_ends_with_the_facing_asked_for(Scene *scene) {
    const float path[][3] = {{10, 0, 0}, {20, 0, 0}};
    ManipleMarch march = {.struct_size = sizeof march, .count = 2, .points = {path, 0, MANIPLE_SCALAR_F32}, .pace = 2,
                          .facing = {0, 1, 0}};
    scene_run(scene, 300);
    CHECK(march_of(scene).phase == MANIPLE_MARCH_STANDING);
    CHECK_OK(maniple_squad_march(scene->world, scene->squads[0], &march));
    scene_run(scene, 150);
    CHECK(march_of(scene).phase == MANIPLE_MARCH_MARCHING);
    CHECK_NEAR(march_of(scene).pace, 2, 0.01);
    CHECK_NEAR(march_of(scene).remaining, 10, 1);
    scene_run(scene, 600);
    CHECK(march_of(scene).phase == MANIPLE_MARCH_STANDING);
    CHECK_NEAR(intent_of(scene, 0).facing[1], 1, 1e-3);
}

static void debug_draw_gives_only_the_chosen_layers(Scene *scene) {
    ManipleDebugShape shapes[2 * UNITS];
    size_t count;
    scene_run(scene, 1);
    CHECK_OK(maniple_debug_draw(scene->world, MANIPLE_LAYER_SLOTS, shapes, sizeof *shapes, 2 * UNITS, &count));
    CHECK(count == 2 * UNITS && shapes[0].kind == MANIPLE_DRAW_POINT && shapes[0].layer == MANIPLE_LAYER_SLOTS);
    CHECK(shapes[1].kind == MANIPLE_DRAW_LABEL && !strcmp(shapes[1].text, "1"));
}

// Facing +Y in Unreal's axes, a slot's right is -X.
static void shapes_are_placed_without_a_world(void) {
    ManipleShape shape;
    ManipleShapeSlot slots[2];
    size_t count;
    CHECK_OK(maniple_shape_defaults(&shape, sizeof shape, 100));
    shape.count = 2;
    CHECK_OK(maniple_shape_get_slots(&shape, slots, sizeof *slots, 2, &count, NULL));

    ManiplePlacement placement;
    ManiplePose pivot = {.position = {1e8, 0, 0}, .forward = {0, 1, 0}};
    double positions[2][3];
    CHECK_OK(maniple_placement_defaults(&placement, sizeof placement, maniple_space(MANIPLE_SPACE_UNREAL)));
    placement.count = 2;
    placement.pivot = &pivot;
    placement.spread[1] = 2;
    placement.offsets = (ManipleVectors){slots->offset, sizeof *slots, MANIPLE_SCALAR_F32};
    placement.positions = (ManipleVectorsOut){positions, 0, MANIPLE_SCALAR_F64};
    CHECK_OK(maniple_place_slots(&placement, NULL));
    for (int i = 0; i < 2; i++) {
        CHECK_NEAR(positions[i][0] - 1e8, slots[i].sides & MANIPLE_SIDE_RIGHT ? -150 : 150, 1e-3);
    }
}

static void batch_of_pivots_skips_a_bad_row_and_moves_the_rest(Scene *scene) {
    const float positions[3][3] = {{1, 2, 0}, {NAN, 0, 0}, {5, 6, 0}}, north[3][3] = {{0, 2, 0}, {0, 2, 0}, {0, 2, 0}};
    ManiplePivots batch = {.struct_size = sizeof batch, .count = 3, .squads = {scene->squads, 0},
                           .positions = {positions, 0, MANIPLE_SCALAR_F32}, .forwards = {north, 0, MANIPLE_SCALAR_F32}};
    ManipleSkippedRows skipped;
    CHECK_OK(maniple_squads_set_pivots(scene->world, &batch, &skipped));
    CHECK(skipped.count == 1 && skipped.first == 1);
    CHECK(last_error_is(scene->world, MANIPLE_ERROR_INVALID_ARGUMENT, "pivot.position"));
    const double expected_y[3] = {2, 30, 6};
    for (int row = 0; row < 3; row++) {
        ManipleSquadInfo info;
        CHECK_OK(maniple_squad_get(scene->world, scene->squads[row], &info, sizeof info));
        CHECK(info.pivot.position[1] == expected_y[row] && info.pivot.forward[1] == (row == 1 ? 0 : 1));
    }
}

int main(void) {
    void (*const tests[])(Scene *) = {
        units_come_to_rest_in_their_slots,
        authored_formation_reads_back_and_roles_choose_its_slots,
        box_selection_takes_units_from_their_squads,
        modifiers_edit_intents_and_drivers_release_once,
        march_reports_its_phase_and_ends_with_the_facing_asked_for,
        debug_draw_gives_only_the_chosen_layers,
        batch_of_pivots_skips_a_bad_row_and_moves_the_rest,
    };
    shapes_are_placed_without_a_world();
    scene_test_each(tests, sizeof tests / sizeof *tests);
    return 0;
}
