// Following for Lua 5.4 spawn scripts. Compile maniple_lua.c into the server, as C or as C++, and link Maniple and Lua.
#ifndef MANIPLE_LUA_H
#define MANIPLE_LUA_H

#include <maniple.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

// What one of the server's spawn objects is in Maniple.
typedef struct ManipleLuaSpawn {
    // The world of its zone. Null says that the value is no spawn.
    ManipleWorld *world;
    ManipleBody body;
} ManipleLuaSpawn;

// Turns the value at the stack position `index` into a body. It must leave the stack as it found it.
typedef ManipleLuaSpawn (*ManipleLuaResolver)(struct lua_State *lua, int index, void *user);

// Sets two globals, neither of which returns a value:
//
//     FormationFollow(NPC, Leader, Pattern, BackDistance, SideDistance
//                     [, Speed[, CatchupDistance[, MaxCatchupSpeed[, Slot[, LeaderRefType]]]]])
//     StopFormationFollow(NPC)
//
// `resolve` must not be null, and is given `user`. Like any Lua call that allocates, this may raise a memory error.
void maniple_lua_register(struct lua_State *lua, ManipleLuaResolver resolve, void *user);

#ifdef __cplusplus
}
#endif

#endif
