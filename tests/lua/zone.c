// A small zone server: it owns the spawns, moves them by their intents, and runs the script named on its command line.
#include <lauxlib.h>
#include <lualib.h>
#include <maniple_lua.h>

#include "../c/check.h"

enum { MOST_SPAWNS = 256, HZ = 20 };

typedef struct Spawn {
    ManipleBody body;
    double position[3];
    // Used when it has no intent.
    float velocity[3];
} Spawn;

static ManipleWorld *world;
static Spawn spawns[MOST_SPAWNS];
static int spawn_count;

static ManipleLuaSpawn resolve(lua_State *lua, int index, void *user) {
    ManipleLuaSpawn found = {NULL, {0}};
    if (lua_islightuserdata(lua, index)) {
        found.world = (ManipleWorld *)user;
        found.body = ((Spawn *)lua_touserdata(lua, index))->body;
    }
    return found;
}

static Spawn *first_argument(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TLIGHTUSERDATA);
    return (Spawn *)lua_touserdata(lua, 1);
}

// Spawn(east, north[, spawn id[, runtime id[, location id]]])
static int spawn(lua_State *lua) {
    CHECK(spawn_count < MOST_SPAWNS);
    Spawn *made = &spawns[spawn_count++];
    for (int axis = 0; axis < 2; axis++) made->position[axis] = luaL_checknumber(lua, 1 + axis);
    CHECK_OK(maniple_body_create(world, made->position, NULL, &made->body));
    for (ManipleIdKind kind = MANIPLE_ID_SPAWN; kind <= MANIPLE_ID_LOCATION; kind++) {
        CHECK_OK(maniple_body_set_id(world, made->body, kind, (uint64_t)luaL_optinteger(lua, 3 + (int)kind, 0)));
    }
    lua_pushlightuserdata(lua, made);
    return 1;
}

static int despawn(lua_State *lua) {
    CHECK_OK(maniple_body_destroy(world, first_argument(lua)->body));
    return 0;
}

// Walk(spawn, speed) sends it east.
static int walk(lua_State *lua) {
    first_argument(lua)->velocity[0] = (float)luaL_checknumber(lua, 2);
    return 0;
}

static int where(lua_State *lua) {
    for (int axis = 0; axis < 2; axis++) lua_pushnumber(lua, first_argument(lua)->position[axis]);
    return 2;
}

static int loading(lua_State *lua) {
    CHECK_OK(maniple_world_set_loading(world, (uint32_t)lua_toboolean(lua, 1)));
    return 0;
}

static int is_live(const Spawn *asked) {
    uint32_t exists;
    CHECK_OK(maniple_body_exists(world, asked->body, &exists));
    return (int)exists;
}

static void tick(void) {
    const ManipleStepDesc step = {.struct_size = sizeof step, .seconds = 1.0f / HZ};
    for (Spawn *each = spawns; each < spawns + spawn_count; each++) {
        if (is_live(each)) CHECK_OK(maniple_body_set_position(world, each->body, each->position, NULL, NULL));
    }
    CHECK_OK(maniple_step(world, &step));
    for (Spawn *each = spawns; each < spawns + spawn_count; each++) {
        ManipleIntent intent;
        if (!is_live(each)) continue;
        CHECK_OK(maniple_intent_get(world, each->body, &intent, sizeof intent));
        const float *velocity = intent.flags & MANIPLE_INTENT_VALID ? intent.velocity : each->velocity;
        for (int axis = 0; axis < 3; axis++) each->position[axis] += velocity[axis] * step.seconds;
    }
}

// Run(seconds) returns how many events of each kind there have been since the last run.
static int run(lua_State *lua) {
    ManipleEvent event;
    size_t count;
    for (long ticks = lround(luaL_checknumber(lua, 1) * HZ); ticks > 0; ticks--) tick();
    lua_newtable(lua);
    while (maniple_events_drain(world, &event, sizeof event, 1, &count) == MANIPLE_OK && count == 1) {
        lua_geti(lua, -1, event.kind);
        lua_pushinteger(lua, lua_tointeger(lua, -1) + 1);
        lua_seti(lua, -3, event.kind);
        lua_pop(lua, 1);
    }
    return 1;
}

int main(int count, char **arguments) {
    static const luaL_Reg functions[] = {{"Spawn", spawn}, {"Despawn", despawn}, {"Walk", walk}, {"Where", where},
                                         {"Loading", loading}, {"Run", run}, {NULL, NULL}};
    ManipleWorldDesc desc;
    size_t bytes;
    CHECK(count == 2);
    CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_Z_UP), MOST_SPAWNS));
    CHECK_OK(maniple_world_size(&desc, &bytes, NULL));
    void *memory = malloc(bytes);
    CHECK_OK(maniple_world_init(memory, bytes, &desc, &world, NULL));

    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    maniple_lua_register(lua, resolve, world);
    CHECK(lua_gettop(lua) == 0);
    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, functions, 0);
#define CONSTANT(name) (lua_pushinteger(lua, MANIPLE_EVENT_##name), lua_setglobal(lua, #name))
    CONSTANT(LEADER_LOST);
    CONSTANT(REQUEST_TIMED_OUT);
    CONSTANT(UNKNOWN_PATTERN);
    const int failed = luaL_dofile(lua, arguments[1]);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    lua_close(lua);
    free(memory);
    return failed;
}
