#include "maniple_lua.h"

#include <stdio.h>
#include <string.h>

// Define MANIPLE_LUA_CXX if Lua itself was compiled as C++, with C++ linkage.
#if defined(__cplusplus) && !defined(MANIPLE_LUA_CXX)
#include <lua.hpp>
#else
#include <lauxlib.h>
#include <lua.h>
#endif

enum { NPC = 1, LEADER, PATTERN, BACK, SIDE, SPEED, CATCH_UP_DISTANCE, CATCH_UP_SPEED, SLOT, LEADER_REF_TYPE };

// Each argument's name in a script, and how the library's messages about it begin.
static const char *const NAMES[][2] = {
    {"NPC", "follower:"},
    {"Leader", "leader:"},
    {"Pattern", "desc.pattern_name:"},
    {"BackDistance", "back:"},
    {"SideDistance", "side:"},
    {"Speed", "speed:"},
    {"CatchupDistance", "catch_up_distance:"},
    {"MaxCatchupSpeed", "catch_up_speed:"},
    {"Slot", "slot:"},
    {"LeaderRefType", "desc.id_kind_name:"},
};

typedef struct Server {
    ManipleLuaResolver resolve;
    void *user;
} Server;

// Raises a Lua error, and so does not return.
static void refuse(lua_State *lua, int argument, const char *cause) {
    luaL_argerror(lua, argument, lua_pushfstring(lua, "%s: %s", NAMES[argument - 1][0], cause));
}

static void expected(lua_State *lua, int argument, const char *what) {
    const int type = lua_type(lua, argument);
    const char *got = type == LUA_TNUMBER || type == LUA_TSTRING ? luaL_tolstring(lua, argument, NULL)
                                                                 : luaL_typename(lua, argument);
    refuse(lua, argument, lua_pushfstring(lua, type == LUA_TSTRING ? "%s expected, got \"%s\"" : "%s expected, got %s", what, got));
}

// Raises the library's error, as one about the script's argument where it is.
static void check(lua_State *lua, ManipleWorld *world, ManipleResult result) {
    ManipleError error;
    if (result == MANIPLE_OK) return;
    if (maniple_last_error(world, &error) != MANIPLE_OK || error.code != result) {
        luaL_error(lua, "Maniple refused the call with error %d", (int)result);
    }
    for (int argument = NPC; argument <= LEADER_REF_TYPE; argument++) {
        const size_t length = strlen(NAMES[argument - 1][1]);
        if (strncmp(error.message, NAMES[argument - 1][1], length) == 0) refuse(lua, argument, error.message + length + 1);
    }
    luaL_error(lua, "%s", error.message);
}

static ManipleLuaSpawn spawn_at(lua_State *lua, int argument, const char *what) {
    const Server *server = (const Server *)lua_touserdata(lua, lua_upvalueindex(1));
    ManipleLuaSpawn spawn = {NULL, {0}};
    if (!lua_isnoneornil(lua, argument)) spawn = server->resolve(lua, argument, server->user);
    if (spawn.world == NULL) expected(lua, argument, what);
    return spawn;
}

// A distance or a speed. Those after SideDistance may be left out.
static float amount_at(lua_State *lua, int argument) {
    int is_number;
    const lua_Number number = lua_tonumberx(lua, argument, &is_number);
    if (argument > SIDE && lua_isnoneornil(lua, argument)) return 0;
    if (!is_number || !(number >= 0 && number <= 1e30)) expected(lua, argument, "a finite number, 0 or more,");
    return (float)number;
}

static lua_Integer whole_at(lua_State *lua, int argument, lua_Integer least, lua_Integer most, const char *what) {
    int is_whole;
    const lua_Integer number = lua_tointegerx(lua, argument, &is_whole);
    if (!is_whole || number < least || number > most) expected(lua, argument, what);
    return number;
}

// A string. One with a zero byte in it becomes a name that nothing has, rather than its first part.
static const char *name_at(lua_State *lua, int argument, const char *what) {
    size_t length;
    const char *name;
    if (lua_isnoneornil(lua, argument)) return "";
    if (!lua_isstring(lua, argument)) expected(lua, argument, what);
    name = lua_tolstring(lua, argument, &length);
    return strlen(name) == length ? name : "?";
}

static int follow(lua_State *lua) {
    const char *const leader_forms = "a spawn or an id above 0";
    const ManipleLuaSpawn npc = spawn_at(lua, NPC, "a spawn");
    const ManipleFollower follower = {npc.body, {0}};
    ManipleFollowDesc desc;
    char digits[24];
    int is_whole;
    lua_Integer pattern;
    memset(&desc, 0, sizeof desc);
    desc.struct_size = sizeof desc;

    if (lua_isnumber(lua, LEADER)) {
        desc.leader_id = (uint64_t)whole_at(lua, LEADER, 1, LUA_MAXINTEGER, leader_forms);
        desc.id_kind_name = name_at(lua, LEADER_REF_TYPE, "a name");
    } else {
        const ManipleLuaSpawn leader = spawn_at(lua, LEADER, leader_forms);
        if (leader.world != npc.world) refuse(lua, LEADER, "is in another zone");
        desc.leader = leader.body;
    }
    // 3.0 and "3" are pattern 3 too.
    pattern = lua_tointegerx(lua, PATTERN, &is_whole);
    snprintf(digits, sizeof digits, "%lld", (long long)pattern);
    desc.pattern_name = is_whole ? digits : name_at(lua, PATTERN, "a name or a number");
    desc.back = amount_at(lua, BACK);
    desc.side = amount_at(lua, SIDE);
    desc.speed = amount_at(lua, SPEED);
    desc.catch_up_distance = amount_at(lua, CATCH_UP_DISTANCE);
    desc.catch_up_speed = amount_at(lua, CATCH_UP_SPEED);
    if (!lua_isnoneornil(lua, SLOT)) desc.slot = (uint32_t)whole_at(lua, SLOT, 0, INT32_MAX, "a whole number, 0 or more,");
    check(lua, npc.world, maniple_follower_start(npc.world, follower, &desc));
    return 0;
}

static int stop(lua_State *lua) {
    const ManipleLuaSpawn npc = spawn_at(lua, NPC, "a spawn");
    const ManipleFollower follower = {npc.body, {0}};
    check(lua, npc.world, maniple_follower_stop(npc.world, follower));
    return 0;
}

void maniple_lua_register(lua_State *lua, ManipleLuaResolver resolve, void *user) {
    static const luaL_Reg functions[] = {{"FormationFollow", follow}, {"StopFormationFollow", stop}, {NULL, NULL}};
    Server *server;
    lua_pushglobaltable(lua);
    server = (Server *)lua_newuserdatauv(lua, sizeof *server, 0);
    server->resolve = resolve;
    server->user = user;
    luaL_setfuncs(lua, functions, 1);
    lua_pop(lua, 1);
}
