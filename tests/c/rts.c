// A small strategy game, as a host would write it. Blue marches through a door, loses units to red's guards on the way,
// is saved in mid-march, and ends in the same state whether or not the save is loaded into a fresh world.
#include <maniple.h>
#include <string.h>

#include "check.h"

enum { BLUES = 24, REDS = 2, UNITS = BLUES + REDS, MOST_TICKS = 3000 };

static const float TICK = 1.0f / 30;
// A wall runs north at x = 20, with a door at y = 0. These are the limits for a unit's centre, as a navmesh has them.
static const double WALL_WEST = 19, WALL_EAST = 21, DOOR = 1.2;
static const double GOAL[3] = {45, 0, 0};

// Everything but the world. Rows go by MANIPLE_INDEX, and a dead unit's handle is null.
typedef struct Units {
    ManipleBody bodies[UNITS];
    double positions[UNITS][3];
    int arrivals, deaths, ticks;
} Units;

typedef struct Game {
    void *memory;
    ManipleWorld *world;
    Units units;
} Game;

static Game open_game(uint32_t room) {
    Game game = {0};
    ManipleWorldDesc desc;
    size_t bytes;
    CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_Z_UP), room));
    CHECK_OK(maniple_world_size(&desc, &bytes, NULL));
    game.memory = malloc(bytes);
    CHECK_OK(maniple_world_init(game.memory, bytes, &desc, &game.world, NULL));
    return game;
}

static void spawn(Game *game, double x, double y, const char *team_name, const char *enemy_name) {
    double position[3] = {x, y, 0};
    ManipleBody body;
    ManipleTag team, enemy;
    CHECK_OK(maniple_body_create(game->world, position, NULL, &body));
    CHECK_OK(maniple_tag_register(game->world, team_name, &team));
    CHECK_OK(maniple_tag_register(game->world, enemy_name, &enemy));
    CHECK_OK(maniple_agent_set(game->world, body, &team, 1, &enemy, 1));
    game->units.bodies[MANIPLE_INDEX(body)] = body;
    memcpy(game->units.positions[MANIPLE_INDEX(body)], position, sizeof position);
}

static int in_wall(double x, double y) { return x > WALL_WEST && x < WALL_EAST && fabs(y) > DOOR; }

// A ray walks until it meets the wall. A projection is the point itself, since `to` equals `from`.
static ManipleNavigationAnswer ask_walls(const ManipleNavigationRequest *request) {
    const double *from = request->from, *to = request->to;
    ManipleNavigationAnswer answer = {.ticket = request->ticket, .point = {from[0], from[1], 0}};
    int strides = 1 + (int)(hypot(to[0] - from[0], to[1] - from[1]) / 0.02);
    for (int stride = 0; stride <= strides; stride++) {
        double share = (double)stride / strides;
        double x = from[0] + (to[0] - from[0]) * share, y = from[1] + (to[1] - from[1]) * share;
        if (in_wall(x, y)) return answer;
        answer.point[0] = x;
        answer.point[1] = y;
    }
    answer.success = 1;
    return answer;
}

static void serve_navigation(ManipleWorld *world) {
    ManipleNavigationRequest request;
    size_t count;
    while (maniple_navigation_drain(world, &request, sizeof request, 1, &count) == MANIPLE_OK && count > 0) {
        ManipleNavigationAnswer answer = ask_walls(&request);
        CHECK_OK(maniple_navigation_answer(world, &answer, sizeof answer, 1));
    }
}

// Each guard has one shot, for the first enemy to come within 8 m.
static void fight(Game *game) {
    Units *units = &game->units;
    if (units->deaths == REDS) return;
    uint32_t guard = BLUES + (uint32_t)units->deaths;
    ManipleBody enemies[UNITS];
    size_t count;
    CHECK_OK(maniple_attitudes_filter(game->world, units->bodies[guard], MANIPLE_WANT_HOSTILE,
                                      (ManipleColumn){units->bodies, 0}, UNITS, enemies, UNITS, &count));
    CHECK(count == (size_t)(BLUES - units->deaths));
    for (size_t i = 0; i < count; i++) {
        const double *at = units->positions[MANIPLE_INDEX(enemies[i])], *post = units->positions[guard];
        if (hypot(at[0] - post[0], at[1] - post[1]) > 8) continue;
        CHECK_OK(maniple_body_destroy(game->world, enemies[i]));
        units->bodies[MANIPLE_INDEX(enemies[i])] = (ManipleBody){0};
        units->deaths++;
        return;
    }
}

static void tick(Game *game) {
    Units *units = &game->units;
    for (int i = 0; i < UNITS; i++) {
        if (!units->bodies[i].bits) continue;
        CHECK_OK(maniple_body_set_position(game->world, units->bodies[i], units->positions[i], NULL, NULL));
    }
    ManipleBriefIntent intents[UNITS] = {0};
    ManipleStepDesc step = {.struct_size = sizeof step, .seconds = TICK, .intents = {intents, 0}, .intent_count = UNITS};
    CHECK_OK(maniple_step(game->world, &step));
    serve_navigation(game->world);

    for (int i = 0; i < UNITS; i++) { // Units slide along the wall.
        double *at = units->positions[i];
        double x = at[0] + intents[i].velocity[0] * TICK, y = at[1] + intents[i].velocity[1] * TICK;
        if (!in_wall(x, at[1])) at[0] = x;
        if (!in_wall(at[0], y)) at[1] = y;
    }
    fight(game);

    ManipleEvent event;
    size_t count;
    while (maniple_events_drain(game->world, &event, sizeof event, 1, &count) == MANIPLE_OK && count > 0) {
        CHECK(event.kind != MANIPLE_EVENT_BLOCKED && event.kind != MANIPLE_EVENT_STRAGGLER);
        units->arrivals += event.kind == MANIPLE_EVENT_ARRIVED;
    }
    CHECK(++units->ticks < MOST_TICKS);
}

// The player drags a box over everything west of `east_edge`, and sends it along a path.
static ManipleSquad order(Game *game, double east_edge, const double (*path)[3], uint32_t points) {
    ManipleBody selected[UNITS];
    size_t count = 0;
    for (int i = 0; i < UNITS; i++) {
        if (game->units.bodies[i].bits && game->units.positions[i][0] < east_edge) selected[count++] = game->units.bodies[i];
    }
    ManipleShape box = {.struct_size = sizeof box, .kind = MANIPLE_SHAPE_BOX};
    ManipleMarch march = {.struct_size = sizeof march, .count = points, .points = {path, 0, MANIPLE_SCALAR_F64}};
    ManipleSquad squad;
    CHECK_OK(maniple_squad_form(game->world, selected, count, &box, NULL, &squad));
    CHECK_OK(maniple_squad_march(game->world, squad, &march));
    return squad;
}

static Game save_and_load(const Game *saved) {
    Game loaded = open_game(4 * UNITS);
    size_t bytes, scratch_bytes, count;
    CHECK_OK(maniple_snapshot_size(saved->world, &bytes));
    CHECK_OK(maniple_snapshot_scratch_size(loaded.world, &scratch_bytes));
    char *file = malloc(bytes + scratch_bytes);
    CHECK_OK(maniple_snapshot_save(saved->world, file, bytes, NULL));
    CHECK_OK(maniple_snapshot_restore(loaded.world, file, bytes, file + bytes, scratch_bytes));
    free(file);

    ManipleBody bodies[UNITS];
    loaded.units = saved->units;
    memset(loaded.units.bodies, 0, sizeof loaded.units.bodies);
    CHECK_OK(maniple_world_get_bodies(loaded.world, bodies, UNITS, &count));
    for (size_t i = 0; i < count; i++) loaded.units.bodies[MANIPLE_INDEX(bodies[i])] = bodies[i];
    return loaded;
}

// Plays until the squad has arrived, checks that the survivors stand in their slots, and gives the state's hash.
static uint64_t play_out(Game *game, ManipleSquad squad) {
    while (game->units.arrivals == 0) tick(game);
    ManipleSlotView slots[UNITS];
    size_t count;
    CHECK_OK(maniple_squad_get_slots(game->world, squad, NULL, slots, sizeof *slots, UNITS, &count));
    CHECK(game->units.deaths == REDS && count == BLUES - REDS);
    for (ManipleSlotView *slot = slots; slot < slots + count; slot++) {
        const double *at = game->units.positions[MANIPLE_INDEX(slot->occupant)];
        CHECK(slot->occupant.bits && hypot(at[0] - GOAL[0], at[1] - GOAL[1]) < 6);
        CHECK_NEAR(hypot(at[0] - slot->pose.position[0], at[1] - slot->pose.position[1]), 0, 0.5);
    }
    uint64_t hash;
    CHECK_OK(maniple_state_hash(game->world, &hash));
    free(game->memory);
    return hash;
}

int main(void) {
    Game game = open_game(UNITS);
    ManipleNavigationSettings navigation;
    CHECK_OK(maniple_navigation_settings_defaults(&navigation, sizeof navigation, 1));
    navigation.enabled = 1;
    CHECK_OK(maniple_world_set_default_navigation(game.world, &navigation));
    for (int i = 0; i < BLUES; i++) spawn(&game, -1.7 * (i / 4), 1.9 * (i % 4) + 0.2 * (i % 3), "Team.Blue", "Team.Red");
    for (int i = 0; i < REDS; i++) spawn(&game, 24 + 8 * i, -7, "Team.Red", "Team.Blue");

    // The player sends the rear half north, thinks better of it, and sends everybody through the door.
    const double north[1][3] = {{-7, 30, 0}}, through[3][3] = {{14, 0, 0}, {26, 0, 0}, {GOAL[0], GOAL[1], GOAL[2]}};
    ManipleSquad first = order(&game, -4, north, 1);
    while (game.units.ticks < 45) tick(&game);
    ManipleSquad squad = order(&game, 10, through, 3);
    ManipleSquadInfo info;
    CHECK(maniple_squad_get(game.world, first, &info, sizeof info) == MANIPLE_ERROR_STALE_HANDLE);

    while (game.units.deaths == 0) tick(&game);
    Game loaded = save_and_load(&game);
    CHECK(play_out(&game, squad) == play_out(&loaded, squad));
    return 0;
}
