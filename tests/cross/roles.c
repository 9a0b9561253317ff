// Tags: roles that require and prefer slots, and formations chosen by a query on their traits.
#include "scene.h"

static ManipleBody units[16];
static ManipleQuery stances[2];
static ManipleSquad squad;

static void set_up(void) {
    const ManipleTag front = tag("Slot.Front"), back = tag("Slot.Back");
    ManipleRole roles[3] = {{0}};
    MUST(maniple_role_create(world, &front, 1, NULL, 0, &roles[1]));
    MUST(maniple_role_create(world, NULL, 0, &back, 1, &roles[2]));
    squad = spawn_squad(units, COUNT(units), MANIPLE_SHAPE_BOX, 500, 0);
    for (size_t i = 0; i < COUNT(units); i++) {
        ManipleBodySettings settings;
        MUST(maniple_body_get_settings(world, units[i], &settings, sizeof settings));
        settings.role = roles[roll(3)];
        MUST(maniple_body_set_settings(world, units[i], &settings));
    }

    const char *const names[] = {"Stance.Attack.Charge", "Stance.Defence"};
    for (int i = 0; i < 2; i++) {
        const ManipleTag trait = tag(names[i]);
        const ManipleShape shape = shape_of(i ? MANIPLE_SHAPE_BOX : MANIPLE_SHAPE_TRIANGLE, COUNT(units));
        const ManipleFormationDesc desc = {.struct_size = sizeof desc, .id = names[i], .traits = &trait, .trait_count = 1,
                                           .max_units = COUNT(units)};
        ManipleFormation formation;
        MUST(maniple_formation_create_from_shape(world, &desc, &shape, &formation));
        MUST(maniple_squad_add_formations(world, squad, &formation, 1));
        const ManipleQueryNode nodes[] = {
            {i ? MANIPLE_QUERY_NONE : MANIPLE_QUERY_ANY, 0}, {MANIPLE_QUERY_TAG, tag("stance.attack")}, {MANIPLE_QUERY_END, 0}};
        MUST(maniple_query_create(world, nodes, COUNT(nodes), &stances[i]));
    }
}

void play_roles(uint32_t tick) {
    if (tick == 0) set_up();
    if (tick % 260 == 100) {
        ManipleFormation chosen;
        MUST(maniple_squad_select_matching_formation(world, squad, stances[tick / 260 % 2], &chosen));
        record(&chosen, sizeof chosen);
    }
    drive(squad, 0.03f, 0.002f, 0);
}
