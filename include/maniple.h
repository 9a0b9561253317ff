/* Maniple: group movement for games. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Conventions, in full in docs/c-api.md:
 * - A call returns MANIPLE_OK or an error code. A failed call changes nothing and writes no output;
 *   maniple_last_error names the argument and the cause. No call allocates, blocks or aborts.
 * - Pointers must be aligned and not null, unless they are called optional or come with a count of zero.
 *   They are borrowed for the call only. The one exception is the block given to maniple_world_init.
 * - Any call can fail with MANIPLE_ERROR_INVALID_ARGUMENT (a null pointer, an unknown enum value, a number that is not
 *   finite), MANIPLE_ERROR_STALE_HANDLE or MANIPLE_ERROR_BUSY. Each declaration lists the errors that it adds.
 * - Lengths, positions and directions are in the host's unit and axes, times in seconds, angles in radians.
 *   Offsets are forward, right, up. Strings are UTF-8 and end with a zero byte. Booleans are 0 or 1.
 * - A struct that starts with struct_size may grow: set that to its sizeof, or have its defaults function do so.
 *   Outputs may be uninitialised: a `size` or `element_size` beside one is the sizeof of its type.
 * - A call that lists things sets *count to how many there are. With capacity 0 it only counts. With too little it
 *   fills the array and sets *count, but returns MANIPLE_ERROR_BUFFER_TOO_SMALL.
 * - Calls that take a const world may run on several threads at once. Any other call needs the world to itself.
 */

#ifndef MANIPLE_H
#define MANIPLE_H

/* Generated from ffi/src by `cargo pack --header`. Do not edit. */

#include <stddef.h>
#include <stdint.h>

// The index of any handle: a number below its pool's capacity that no other live object of its type has. Use it for the
// host's own arrays. Once the object is gone, a new one may get its index.
#define MANIPLE_INDEX(handle) ((uint32_t)(handle).bits)

// The version of this header: major * 1000000 + minor * 1000 + patch.
#define MANIPLE_VERSION 1001

// Instead of a slot index: the unit's role allows no slot, or not the one it is locked to.
#define MANIPLE_ASSIGN_NO_LEGAL_SLOT -2

// Instead of a slot index: every slot that the unit may take went to another.
#define MANIPLE_ASSIGN_NO_FREE_SLOT -1

// In `fits`: the role may not take the slot.
#define MANIPLE_ASSIGN_FORBIDDEN 255

// The most different tags in one list, such as a slot's tags or an agent's teams.
#define MANIPLE_MAX_TAGS_PER_SET 256

// A ground: the walkable surface. It lives in the block given to `maniple_ground_init`.
//
// Any number of threads and worlds may read it at once. A call that changes it fails with `MANIPLE_ERROR_BUSY` while
// anyone does, as a step does until it has finished. Every call on a ground takes an optional `error`.
typedef struct ManipleGround ManipleGround;

// A world: everything that the library knows. It lives in the block given to `maniple_world_init`.
typedef struct ManipleWorld ManipleWorld;

// `MANIPLE_OK` or a `MANIPLE_ERROR_*` code. Treat a code that you do not know as an error.
typedef uint32_t ManipleResult;

// Why a call failed. Calls without a world take an optional pointer to one, and write it only when they fail.
typedef struct ManipleError {
    // What the call returned.
    ManipleResult code;
    // "argument: cause", in English, ending with a zero byte. The wording may change between releases.
    char message[252];
} ManipleError;

// A `MANIPLE_AXIS_*` value: one of the host's axes, with a sign.
typedef uint32_t ManipleAxis;

// The host's axes and unit of length. Every position, vector and length that crosses the API is in this space.
typedef struct ManipleSpace {
    // The way an unrotated body faces.
    ManipleAxis forward;
    // That body's right.
    ManipleAxis right;
    // Away from the ground.
    ManipleAxis up;
    // 1 for metres, 100 for centimetres. From 0.001 to 10,000.
    float units_per_metre;
} ManipleSpace;

// A `MANIPLE_SCALAR_*` value: the type of a vector's three components.
typedef uint32_t ManipleScalar;

// One input vector x, y, z in each row of the host's array.
typedef struct ManipleVectors {
    // The first row's x, at any alignment. Null leaves an optional column out.
    const void *data;
    // Bytes from one row to the next. Zero means that the vectors are packed.
    uint32_t stride;
    // The components' type.
    ManipleScalar scalar;
} ManipleVectors;

// One input value in each row of the host's array. Its type is given where the column is used.
typedef struct ManipleColumn {
    // The first row's value, at any alignment. Null leaves an optional column out.
    const void *data;
    // Bytes from one row to the next. Zero means that the values are packed.
    size_t stride;
} ManipleColumn;

// An assignment problem. Give units and slots in a stable order, since that settles ties.
typedef struct ManipleAssignDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows of each `unit_` column. At most 4,096.
    uint32_t unit_count;
    // The rows of each `slot_` column. At most 4,096.
    uint32_t slot_count;
    // The rows of `fits`. At most 64. Zero means one role that may take any slot.
    uint32_t role_count;
    // The axes and unit of the positions and the spacing.
    struct ManipleSpace space;
    // The distance between neighbouring slots. Zero, the default, derives it as the mean distance from a slot to its
    // nearest neighbour.
    float spacing;
    // The bonus for each unit of a slot's weight. Bonuses are multiples of the spacing, from 0 to 1,000, and are
    // squared in the cost. 3 by default.
    float weight_bonus;
    // The bonus for each slot tag that a unit's role prefers. 2 by default.
    float preferred_bonus;
    // The bonus for keeping one's slot. 0.25 by default.
    float stay_bonus;
    // Boolean: the units stand in the formation already, so they are not first moved onto it as a whole.
    uint32_t in_formation;
    // Must be zero.
    uint32_t reserved;
    // Where each unit stands.
    struct ManipleVectors unit_positions;
    // Optional `uint32_t`: each unit's row of `fits`. 0 if left out.
    struct ManipleColumn unit_roles;
    // Optional `int32_t`: the index of the slot that each unit holds now, or any negative number for none.
    struct ManipleColumn unit_slots;
    // Optional `uint32_t` boolean: the unit takes the slot it holds or nothing. Ignored for a unit that holds none.
    struct ManipleColumn unit_locks;
    // Where each slot is, in the same frame as the units.
    struct ManipleVectors slot_positions;
    // Optional `float`: heavier slots fill first. At most 1e6 either way. 1 if left out.
    struct ManipleColumn slot_weights;
    // Optional `float`: the prices from the last solve. With them and `unit_slots`, a solve after a small change is
    // much faster. The result is optimal whatever they hold.
    struct ManipleColumn slot_prices;
    // For each role in turn, a byte for each slot: how many of its tags the role prefers, or
    // `MANIPLE_ASSIGN_FORBIDDEN`.
    const uint8_t *fits;
    // Working memory, at any alignment and with any content. Nothing in it is kept between calls.
    void *scratch;
    // The bytes at `scratch`: at least `maniple_assign_scratch_size`.
    size_t scratch_size;
} ManipleAssignDesc;

// One output value in each row of the host's array. The bytes between values are never touched.
typedef struct ManipleColumnOut {
    // The first row's value, at any alignment. Null leaves an optional column out.
    void *data;
    // Bytes from one row to the next. Zero means that the values are packed.
    size_t stride;
} ManipleColumnOut;

// `MANIPLE_RULE_*` flags: the options of the attitude rule. A new world has none.
typedef uint32_t ManipleAttitudeRules;

// A body: one of the host's actors. It may be a unit or a follower, a leader, and a team agent.
typedef struct ManipleBody {
    // Zero is null. The low 32 bits are its `MANIPLE_INDEX`.
    uint64_t bits;
} ManipleBody;

// A `MANIPLE_ATTITUDE_*` value: how one body regards another. Its size and numbers are those of Unreal's
// `TEnumAsByte<ETeamAttitude::Type>`.
typedef uint8_t ManipleAttitude;

// A `MANIPLE_REASON_*` value: which part of the rule decided an attitude.
typedef uint32_t ManipleAttitudeReason;

// A registered dotted name, such as `Faction.Guard`. Tags are numbered from 1 as they are registered; zero is none.
typedef uint16_t ManipleTag;

// Why an observer regards a target as it does. Where several tags could decide, it names the lowest.
typedef struct ManipleAttitudeExplanation {
    // A `MANIPLE_ATTITUDE_*` value.
    uint32_t attitude;
    // The part of the rule that decided.
    ManipleAttitudeReason reason;
    // The deciding tag: the hostile-to tag that matched, or the shared team. Otherwise zero.
    ManipleTag tag;
    // The team tag that `tag` matched, which is `tag` itself or lies under it.
    ManipleTag team;
} ManipleAttitudeExplanation;

// `MANIPLE_WANT_*` flags: the attitudes that a filter keeps.
typedef uint32_t ManipleWantedAttitudes;

// A row of a perception cache that is out of date.
typedef struct ManipleAttitudeChange {
    // The row's index.
    uint32_t row;
    // The `MANIPLE_ATTITUDE_*` value that holds now.
    uint32_t attitude;
} ManipleAttitudeChange;

// An agent that is hostile to another by its own tags, when the other's tags do not return it.
typedef struct ManipleOneWayHostility {
    // The hostile agent. It stands for all agents with the same tags.
    struct ManipleBody observer;
    // The agent that it is hostile to, which likewise stands for its like.
    struct ManipleBody target;
    // The observer's hostile-to tag.
    ManipleTag tag;
    // The target's team tag that it matches.
    ManipleTag team;
    // Zero.
    uint32_t reserved;
} ManipleOneWayHostility;

// A `MANIPLE_MOVE_*` value: where a member is to go.
typedef uint32_t ManipleMovePolicy;

// A `MANIPLE_DRIVER_*` value: whether the host's driver should apply a member's intent.
typedef uint32_t ManipleDriverPolicy;

// A role: the slot tags that a unit requires and prefers.
typedef struct ManipleRole {
    // Zero is null.
    uint64_t bits;
} ManipleRole;

// What a body is like.
typedef struct ManipleBodySettings {
    // The sizeof this struct.
    uint32_t struct_size;
    // 0.4 m by default.
    float radius;
    // No intent is faster. 5 m/s by default.
    float top_speed;
    // How fast the host can change its velocity, which sets how early it brakes. Above zero; 12 m/s/s by default.
    float acceleration;
    // What modifiers start from.
    ManipleMovePolicy move_policy;
    // What modifiers start from.
    ManipleDriverPolicy driver_policy;
    // Any number, such as an entity id or a pointer. Events carry it.
    uint64_t host_value;
    // The slots that it requires and prefers as a unit; null for any.
    struct ManipleRole role;
} ManipleBodySettings;

// Where the library believes a body to be.
typedef struct ManipleBodyMotion {
    // Its last valid position.
    double position[3];
    // The level unit vector that it faces along, as given or derived; zero if that is not known yet.
    float facing[3];
    // Its velocity, as given or derived.
    float velocity[3];
} ManipleBodyMotion;

// The size of each of a world's pools. A feature whose capacities are zero takes no memory. A call that finds a pool
// full names the field to raise.
typedef struct ManipleCapacities {
    // The sizeof this struct.
    uint32_t struct_size;
    // Bodies of every kind. At most 16,777,216.
    uint32_t bodies;
    // Bodies that are in squads.
    uint32_t units;
    // Squads.
    uint32_t squads;
    // Bodies and squads that follow a leader, or wait to.
    uint32_t followers;
    // Bodies that lead. One counts from its first follower, trail or group setting until it is destroyed.
    uint32_t leaders;
    // The ids that leaders are found by, up to three for a body. Zero leaves out their memory for each body.
    uint32_t body_ids;
    // The most members in one group, and the most slots in one formation. At most 4,096.
    uint32_t group_size;
    // Formation definitions, with one for each squad that has a private layout.
    uint32_t formations;
    // The slots of all those definitions.
    uint32_t formation_slots;
    // The bytes of all formations' ids, names, descriptions and icons.
    uint32_t formation_text_bytes;
    // The entries of all squads' lists of available formations.
    uint32_t listed_formations;
    // The slots of each squad's current formation, summed over squads.
    uint32_t squad_slots;
    // Squads that march at one time. Each takes memory for `group_size` units, up to all of them.
    uint32_t marches;
    // The points of all marches' paths, with two more for each march. A way over a ground takes one for each corner.
    uint32_t path_points;
    // Room for marches to measure the free width. Each has a little of its own, and uses about 30 and 4 for each unit.
    uint32_t corridor_stations;
    // Roles. At most 65,535.
    uint32_t roles;
    // Tags, with their implied parents. At most 65,535, with those of shapes, for which room is added.
    uint32_t tags;
    // The bytes of all tags' full names.
    uint32_t tag_name_bytes;
    // Distinct sets of tags in use. At most 65,535.
    uint32_t tag_sets;
    // Tag queries.
    uint32_t queries;
    // The modifiers of all sets.
    uint32_t modifiers;
    // Bindings of modifier sets: this many to squads, as many to leaders' followers, and as many to bodies.
    uint32_t modifier_bindings;
    // Obstacles: this many for squads, and as many for followers.
    uint32_t obstacles;
    // Navigation requests that one step may make. Zero leaves navigation out, with its memory for each slot.
    uint32_t navigation_requests;
    // Bodies that have team or hostile-to tags. Zero leaves out their memory for each body.
    uint32_t agents;
    // Teams that have info or stacks. At most 65,535.
    uint32_t teams;
    // The bytes of all teams' public and private info.
    uint32_t team_info_bytes;
    // The counted tags of all teams.
    uint32_t team_stacks;
    // On an authority that writes deltas: the bytes of its published state, about 32 a body, 160 a squad and 40 a
    // slot. Zero, the default, leaves out network ids and all tracking of changes. A replica needs none.
    uint32_t published_bytes;
    // Events that wait to be drained.
    uint32_t events;
    // The most jobs that a step is split into. At most 64; zero counts as one.
    uint32_t jobs;
    // 1 makes room for the crowd, which takes 116 bytes for each of `bodies`. Zero, the default, leaves it out.
    uint32_t crowd;
    // Bodies that are steered in no group. Zero by default.
    uint32_t loners;
    // The corners of all loners' paths, the host's or the ground's. Zero by default.
    uint32_t loner_points;
    // The most steps by which the host applies intents late. Each takes 12 bytes a body. At most 16; zero by default.
    uint32_t lag_steps;
    // The nodes of one search for a way over the ground, at about 200 bytes each. Zero, the default, finds no ways.
    uint32_t path_nodes;
    // Units and followers that walk a path of their own at one time, the host's or the ground's. Zero, the default,
    // means none, or with `path_nodes` 32 and one for every 16 units or followers.
    uint32_t detours;
} ManipleCapacities;

// A `MANIPLE_MEASURE_*` value: what to count in each pool.
typedef uint32_t ManipleMeasure;

// How bodies avoid each other.
typedef struct ManipleCrowdSettings {
    // The sizeof this struct.
    uint32_t struct_size;
    // Boolean: every body avoids every other, and not only its own group. It needs `capacities.crowd`. Off by default.
    uint32_t enabled;
    // Boolean: a body refuses to make way for one that it is hostile to. On by default.
    uint32_t enemies_block;
    // How many steps late the host applies each intent, up to `capacities.lag_steps`. It counts without the crowd too.
    uint32_t lag_steps;
    // Walkers whose heights differ by more than this are on different floors, and ignore each other. 2 m by default.
    float floor_height;
} ManipleCrowdSettings;

// Whom a body avoids in the crowd, and who makes way for whom.
typedef struct ManipleAvoidance {
    // The sizeof this struct.
    uint32_t struct_size;
    // A bit for each layer that it is on. 1 by default. Nobody avoids a body that is on none.
    uint32_t layers;
    // A bit for each layer whose bodies it avoids. All by default.
    uint32_t mask;
    // A body makes way for one of higher priority. From 0, the default, to 255.
    uint32_t priority;
} ManipleAvoidance;

// A squad.
typedef struct ManipleSquad {
    // Zero is null.
    uint64_t bits;
} ManipleSquad;

// A `MANIPLE_ARRANGE_*` value: how several squads stand at the end of one order.
typedef uint32_t ManipleArrangement;

// Several squads, and where to send them.
typedef struct ManipleDeployment {
    // The sizeof this struct.
    uint32_t struct_size;
    // The length of `squads`, at most 256.
    uint32_t count;
    // Each at most once.
    const struct ManipleSquad *squads;
    // One number for each squad, the lowest in front; or null for all the same.
    const uint32_t *ranks;
    // The middle of the first line.
    double point[3];
    // The way to face at the end, of any length; zero for the way from the squads to the point.
    float facing[3];
    // The speed wanted; zero for the fastest that each squad can keep up.
    float pace;
    // The room between one squad and the next; zero for 2 m.
    float gap;
    // How they stand at the end.
    ManipleArrangement arrangement;
    // Boolean: all keep the pace of the slowest.
    uint32_t keep_together;
    // Zero.
    uint32_t reserved;
} ManipleDeployment;

// `MANIPLE_LAYER_*` bits: what shapes show, for the host to choose and colour by.
typedef uint32_t ManipleDebugLayers;

// A `MANIPLE_DRAW_*` value: how to draw a shape. Ignore kinds that you do not know.
typedef uint32_t ManipleDebugKind;

// One thing to draw.
typedef struct ManipleDebugShape {
    // How to draw it.
    ManipleDebugKind kind;
    // The bit of the layer that it is in.
    ManipleDebugLayers layer;
    // Its position, or a line's start.
    double from[3];
    // A line's end; otherwise the same as `from`.
    double to[3];
    // The body that it belongs to, or null.
    struct ManipleBody body;
    // The squad that it belongs to, or null.
    struct ManipleSquad squad;
    // A label's text; otherwise empty.
    char text[16];
} ManipleDebugShape;

// A `MANIPLE_PHASE_*` value: what the host's driver should do for a body now.
typedef uint32_t ManipleDriverPhase;

// A driver that has to activate or release.
typedef struct ManipleDriverChange {
    // The body.
    struct ManipleBody body;
    // Its host value.
    uint64_t host_value;
    // `MANIPLE_PHASE_ACTIVATE` or `MANIPLE_PHASE_RELEASE`.
    ManipleDriverPhase phase;
    // Zero.
    uint32_t reserved;
} ManipleDriverChange;

// A `MANIPLE_EVENT_*` value. Each names the fields of `ManipleEvent` that it fills. Ignore kinds that you do not know.
typedef uint32_t ManipleEventKind;

// A formation's definition.
typedef struct ManipleFormation {
    // Zero is null.
    uint64_t bits;
} ManipleFormation;

// Something that happened in a call or a step. Fields that its kind does not name are null or zero.
typedef struct ManipleEvent {
    // What happened.
    ManipleEventKind kind;
    // A number whose meaning depends on the kind.
    uint32_t value;
    // The body that it happened to, which may be gone by now.
    struct ManipleBody body;
    // A second body, such as a leader.
    struct ManipleBody other;
    // The squad that it happened to or in.
    struct ManipleSquad squad;
    // The formation concerned.
    struct ManipleFormation formation;
    // The host value of `body`, or of `squad` when there is no body.
    uint64_t host_value;
} ManipleEvent;

// A `MANIPLE_ID_*` value: one of the three numbers that a host can give a body, for followers to find it by.
typedef uint32_t ManipleIdKind;

// A `MANIPLE_PATTERN_*` value: how followers are laid out. Slot n counts from 1, and its rank is n / 2, rounded up.
typedef uint32_t ManiplePattern;

// A request to follow. In every field, zero means the default.
typedef struct ManipleFollowDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // What `leader_id` is.
    ManipleIdKind id_kind;
    // Whom to follow. Leave it null to give `leader_id` instead.
    struct ManipleBody leader;
    // The leader is the nearest other body with this id, once there is one.
    uint64_t leader_id;
    // The pattern, unless `pattern_name` is given.
    ManiplePattern pattern;
    // The slot to claim, up to 4,096. By default it takes the lowest free one, and moves up when there is a gap.
    uint32_t slot;
    // The pattern's spacing along the trail. Only `MANIPLE_PATTERN_OFFSET` takes negative distances.
    float back;
    // Its spacing across the trail.
    float side;
    // The follower cruises at this speed or the leader's, whichever is higher. 2 m/s by default.
    float speed;
    // Farther than this from its slot, it runs until it is back. By default 2 * hypot(back, side), at least 2 m.
    float catch_up_distance;
    // The speed of that run, which caps every other. By default 2.5 * cruise. The body's top speed caps it in turn.
    float catch_up_speed;
    // Farther than this from its slot, it is left behind. By default 10 * the catch-up distance, at least 100 m.
    float left_behind_distance;
    // How many seconds the request waits for its leader. 30 by default.
    float retry_seconds;
    // Boolean: it keeps its side of the road when the leader turns back, instead of its side of the leader.
    uint32_t keep_side;
    // Boolean: the request also waits until `maniple_leader_set_trail` has been called for the leader.
    uint32_t wait_for_path;
    // Zero.
    uint32_t reserved;
    // Optional: the pattern's name, alias or number as a script wrote it. Case and outer spaces are ignored. An empty
    // or unknown name means behind, and raises `MANIPLE_EVENT_UNKNOWN_PATTERN`.
    const char *pattern_name;
    // Optional: the name of the id's kind, in place of `id_kind`. It is ignored when `leader` is given.
    const char *id_kind_name;
} ManipleFollowDesc;

// What follows a leader. Set exactly one field, and leave the other null.
typedef struct ManipleFollower {
    // A body that is in no squad.
    struct ManipleBody body;
    // A squad's pivot.
    struct ManipleSquad squad;
} ManipleFollower;

// A `MANIPLE_FOLLOW_*` value: how far a follower's request has come.
typedef uint32_t ManipleFollowStatus;

// A follower's present state.
typedef struct ManipleFollowerInfo {
    // Its leader; null while the request has found none.
    struct ManipleBody leader;
    // With `MANIPLE_FOLLOW_NONE`, the other fields are zero.
    ManipleFollowStatus status;
    // Its pattern.
    ManiplePattern pattern;
    // Its slot number; zero while it waits for an automatic one.
    uint32_t slot;
    // Boolean: it is running to get back to its slot.
    uint32_t catching_up;
} ManipleFollowerInfo;

// A `MANIPLE_DIRECTION_*` value: which way a formation's slots face.
typedef uint32_t ManipleDirection;

// A tag query.
typedef struct ManipleQuery {
    // Zero is null.
    uint64_t bits;
} ManipleQuery;

// Everything about a formation but its slots. The world copies it all.
typedef struct ManipleFormationDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // Which way its slots face.
    ManipleDirection direction;
    // The fewest units with which it is selectable.
    uint32_t min_units;
    // The most units with which it is selectable; zero for no limit.
    uint32_t max_units;
    // It is selectable only for squads whose tags match. A null query passes every squad.
    struct ManipleQuery condition;
    // Its stable identity: not empty, unique in the world, and compared byte for byte.
    const char *id;
    // Optional: for the host to show. Never used as identity.
    const char *display_name;
    // Optional: for the host to show.
    const char *description;
    // Optional: the host's name for an icon.
    const char *icon;
    // What the formation as a whole is for. Squads select by them.
    const ManipleTag *traits;
    // How many those are.
    size_t trait_count;
} ManipleFormationDesc;

// One place in a formation.
typedef struct ManipleSlot {
    // Its identity within the formation. Any number; never an index.
    uint32_t id;
    // Heavier slots are filled first. From -10,000 to 10,000; only differences count.
    float weight;
    // Forward, right and up from the pivot.
    float offset[3];
    // Yaw to the right, pitch up and roll to the right. Used with `MANIPLE_DIRECTION_PER_SLOT`.
    float rotation[3];
    // What roles require or prefer.
    const ManipleTag *tags;
    // How many those are.
    size_t tag_count;
} ManipleSlot;

// A `MANIPLE_SHAPE_*` value: the pattern that a shape lays its slots out in.
typedef uint32_t ManipleShapeKind;

// A recipe for slots. Zero in any field after `spacing` means its default, and a kind ignores what it has no use for.
typedef struct ManipleShape {
    // The sizeof this struct.
    uint32_t struct_size;
    // The pattern.
    ManipleShapeKind kind;
    // How many slots, from 1 to 4,096.
    uint32_t count;
    // The least distance between two slots of a rank.
    float spacing;
    // How many slots stand abreast in a line, column or box. It wins over `ranks`.
    uint32_t files;
    // The most ranks in a line, column, box, hollow square, ring or fan.
    uint32_t ranks;
    // The distance between ranks as a multiple of `spacing`, from 0.01 to 10. The default is 1.
    float rank_gap;
    // In radians, from 0.1 to pi: between the arms of a wedge or vee (90 degrees), or across a fan (120 degrees).
    float angle;
    // Picks one scatter among many.
    uint32_t seed;
    // The fewest slots abreast in a line, column or box whose `files` is not given.
    uint32_t min_files;
    // The most slots abreast there. It wins over `ranks`.
    uint32_t max_files;
    // The width over the depth of a line, column or box without `files` or `ranks`, from 0.001 to 1,000.
    float aspect;
    // Opens a lane through the middle of a line, column or box, as a multiple of `spacing`, up to 100.
    float center_gap;
    // Boolean: every second rank of a line, column or box stands behind the gaps of the one before it.
    uint32_t staggered;
    // Boolean: a squad's units may stand so close that they touch. A spacing of zero then means just that.
    uint32_t tight;
} ManipleShape;

// A `MANIPLE_TEXT_*` value: one of a formation's strings.
typedef uint32_t ManipleFormationText;

// What a ground is made with. None of it can change afterwards.
typedef struct ManipleGroundDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // The host's axes and unit. A world that uses the ground must have the same.
    struct ManipleSpace space;
    // Room for tiles.
    uint32_t tiles;
    // Room for polygons. A grid takes one for each rectangle of cells: about one for each corner of its walls.
    uint32_t polygons;
    // Room for the corners of all polygons, and of their detail triangles.
    uint32_t corners;
    // Room for links that lead both ways, or twice as many that lead one way.
    uint32_t links;
    // Room for the gaps between walls: one for each polygon that each gap crosses.
    uint32_t narrows;
    // Room for filters, which are numbered from 0. 8 by default.
    uint32_t filters;
    // How far the mesh already keeps from real walls: the agent radius that it was baked for. Zero by default.
    float margin;
    // Edges this near each other, seen from above, are joined. From 1 mm to 1 m; 1 cm by default.
    float weld;
    // Edges are joined where their heights differ by at most this. 0.5 m by default.
    float step_height;
    // Paths know the gaps between walls up to this wide. 10 m by default, and at most 100 m. With zero, tiles are
    // quicker to set and `narrows` may be zero, but paths take no radius above the margin.
    float widest_gap;
} ManipleGroundDesc;

// What a ground holds.
typedef struct ManipleGroundInfo {
    // Equal for grounds with the same lengths, filters and tiles, in whatever order those came.
    uint64_t hash;
    // The host's axes and unit.
    struct ManipleSpace space;
    // The tiles in use.
    uint32_t tiles;
    // The polygons in use.
    uint32_t polygons;
    // The corners in use.
    uint32_t corners;
    // The links in use. One that leads one way counts as half, and the sum is rounded up.
    uint32_t links;
    // The narrows in use.
    uint32_t narrows;
    // How many narrows, or cuts of an edge, have ever found no room. Unless it is zero, a path may take a gap that is
    // too small or miss a join: raise `narrows`, or else `corners`.
    uint32_t dropped;
} ManipleGroundInfo;

// How to ask a ground.
typedef struct ManipleGroundSearch {
    // The sizeof this struct.
    uint32_t struct_size;
    // The number of a filter. One that was never set allows every area at a cost of 1. Zero by default.
    uint32_t filter;
    // How far to the side of a point the ground is looked for. 2 m by default.
    float extent_level;
    // How far above and below. 2 m by default.
    float extent_height;
    // A path, or a nearest point, keeps this less the ground's margin from its edges. Zero by default.
    float radius;
} ManipleGroundSearch;

// Where a ray ended.
typedef struct ManipleGroundHit {
    // Where it ended, at the height of the ground.
    double point[3];
    // The level normal of what stopped it, toward the ground. Zero if nothing did.
    float normal[3];
    // How much of the way it got, from 0 to 1.
    float share;
    // Boolean: a wall or a banned area stopped it.
    uint32_t blocked;
    // Zero.
    uint32_t reserved;
} ManipleGroundHit;

// One corner of a path.
typedef struct ManiplePathPoint {
    // On the ground.
    double position[3];
    // Boolean: a link leads from here to the next point.
    uint32_t starts_link;
    // That link's id.
    uint32_t link;
} ManiplePathPoint;

// A path that was found.
typedef struct ManipleGroundPath {
    // How many points it has, with both ends.
    uint32_t count;
    // From corner to corner.
    float length;
    // Boolean: it ends short of the goal, at the nearest point that can be reached.
    uint32_t partial;
    // Boolean: the scratch ran out, so a partial path does not show that there is no way.
    uint32_t exhausted;
} ManipleGroundPath;

// A way between two points of the ground that the host carries a body along: a ladder, a jump or a lift.
typedef struct ManipleLink {
    // Where it starts.
    double from[3];
    // Where it ends.
    double to[3];
    // The host's number for it, which paths and intents give back.
    uint32_t id;
    // How far from each end the ground is looked for; above zero. A link with an end that finds none is not used.
    float reach;
    // Boolean: it does not lead back from `to` to `from`.
    uint32_t one_way;
    // Its area number, up to 255. It costs its length times that area's cost.
    uint32_t area;
} ManipleLink;

// A part of a ground: triangles or convex polygons of either winding, and links. The ground keeps a copy.
typedef struct ManipleTile {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows of `vertices`.
    uint32_t vertex_count;
    // The length of `indices`. Zero takes the vertices in order.
    uint32_t index_count;
    // The length of each of `sizes`, `areas` and `detail_sizes` that is given.
    uint32_t polygon_count;
    // The length of `detail_indices`.
    uint32_t detail_index_count;
    // The length of `links`.
    uint32_t link_count;
    // Added to every vertex.
    double origin[3];
    // They may repeat: polygons are joined wherever their edges overlap.
    struct ManipleVectors vertices;
    // Each polygon's vertices, one polygon after another.
    const uint32_t *indices;
    // Optional: how many corners each polygon has, up to 64. Null means triangles.
    const uint32_t *sizes;
    // Optional: each polygon's area number. Null means 0.
    const uint8_t *areas;
    // Optional triangles that give the heights inside polygons, as Recast's detail mesh does: three vertices each.
    const uint32_t *detail_indices;
    // Optional: how many of those triangles each polygon has.
    const uint32_t *detail_sizes;
    // The links that come and go with this tile. Their ends may be on any tile.
    const struct ManipleLink *links;
    // The sizeof one link. The defaults leave it zero.
    size_t link_size;
} ManipleTile;

// What became of a tile's polygons. Those that are skipped leave a hole.
typedef struct ManipleTileReport {
    // The polygons that were taken.
    uint32_t polygons;
    // Skipped: they have no area, seen from above.
    uint32_t degenerate;
    // Skipped: a vertex is not finite, or is over 1e10 m from the origin.
    uint32_t not_finite;
    // Skipped: they are not convex, or are folded over themselves.
    uint32_t not_convex;
    // Skipped: an index is past the last vertex.
    uint32_t out_of_range;
} ManipleTileReport;

// A part of a ground that is a grid. Cells that share an edge are joined, and those that share only a corner are not.
typedef struct ManipleGrid {
    // The sizeof this struct.
    uint32_t struct_size;
    // The cells in a row.
    uint32_t columns;
    // The outer corner of the first cell.
    double origin[3];
    // From one column to the next.
    double column_step[3];
    // From one row to the next.
    double row_step[3];
    // Row after row. Zero is blocked, and any other value is the cell's area number.
    const uint8_t *cells;
    // The length of `cells`.
    size_t cell_count;
} ManipleGrid;

// How a group's members are steered.
typedef struct ManipleSteering {
    // The sizeof this struct.
    uint32_t struct_size;
    // Boolean: members avoid each other, their leader and the group's obstacles. On by default.
    uint32_t give_way;
    // Boolean: height counts in arriving and giving way. Off by default: members walk, and the ground sets their
    // height.
    uint32_t flying;
    // A member this near a standing slot stops, and sets off again at twice the distance. 0.05 m by default.
    float arrive_distance;
    // The distance at which a unit's response ratio is 1. 8 m by default. Followers have their own.
    float catch_up_distance;
    // Seconds without progress after which a member needs a path. 1.5 by default.
    float stall_seconds;
    // An intent is flagged as changed when its location has moved this far. 0.5 m by default.
    float changed_distance;
    // Or when its velocity differs by this much. 0.25 m/s by default.
    float changed_speed;
    // Or when its facing has turned by this many radians. 0.1 by default.
    float changed_angle;
} ManipleSteering;

// Members that move together and give way to each other. Set exactly one field, and leave the other null.
typedef struct ManipleGroup {
    // This squad's units.
    struct ManipleSquad squad;
    // This body's followers.
    struct ManipleBody leader;
} ManipleGroup;

// Something that a group gives way to and that does not give way itself, such as a player.
typedef struct ManipleObstacle {
    // Its centre.
    double position[3];
    // Its velocity.
    float velocity[3];
    // Its radius.
    float radius;
} ManipleObstacle;

// `MANIPLE_INTENT_*` bits. Ignore those that you do not know.
typedef uint32_t ManipleIntentFlags;

// How a member should move, as of the last step.
typedef struct ManipleIntent {
    // Where it should be.
    double location[3];
    // The velocity that takes it there without overshooting or touching the others.
    float velocity[3];
    // The length of that velocity.
    float speed;
    // The unit vector that it should face along in its slot.
    float facing[3];
    // The velocity of its slot.
    float prediction[3];
    // 0 in its slot, rising to 1 at the catch-up distance.
    float response;
    // Whether it is valid, and more.
    ManipleIntentFlags flags;
    // With `MANIPLE_INTENT_HAS_SLOT`: a unit's slot id, or a follower's slot number.
    uint32_t slot;
    // After modifiers.
    ManipleMovePolicy move_policy;
    // After modifiers.
    ManipleDriverPolicy driver_policy;
    // Zero.
    uint32_t reserved;
    // The tags that modifiers added, then zeros.
    ManipleTag tags[8];
    // The tags of a unit's slot. They are the world's, and last until the next call that may change it.
    const ManipleTag *slot_tags;
    // How many those are.
    size_t slot_tag_count;
} ManipleIntent;

// One output vector x, y, z in each row of the host's array. The bytes between vectors are never touched.
typedef struct ManipleVectorsOut {
    // The first row's x, at any alignment. Null leaves an optional column out.
    void *data;
    // Bytes from one row to the next. Zero means that the vectors are packed.
    uint32_t stride;
    // The components' type.
    ManipleScalar scalar;
} ManipleVectorsOut;

// Which bodies' intents to read, and the columns of the host's arrays to write them to. Every output is optional, and
// is the field of `ManipleIntent` that has its name.
typedef struct ManipleIntents {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows of each column.
    uint32_t count;
    // Input: `ManipleBody`.
    struct ManipleColumn bodies;
    // `ManipleIntentFlags`.
    struct ManipleColumnOut flags;
    // Positions.
    struct ManipleVectorsOut locations;
    // Lengths a second.
    struct ManipleVectorsOut velocities;
    // Unit vectors.
    struct ManipleVectorsOut facings;
    // Lengths a second.
    struct ManipleVectorsOut predictions;
    // `float`.
    struct ManipleColumnOut speeds;
    // `float`.
    struct ManipleColumnOut responses;
    // `uint32_t`.
    struct ManipleColumnOut slots;
    // `ManipleMovePolicy`.
    struct ManipleColumnOut move_policies;
    // `ManipleDriverPolicy`.
    struct ManipleColumnOut driver_policies;
    // `ManipleTag[8]`.
    struct ManipleColumnOut tags;
} ManipleIntents;

// A `MANIPLE_GOAL_*` value: where a body in no group is to go.
typedef uint32_t ManipleGoal;

// An order for a body in no group.
typedef struct ManipleWalk {
    // The sizeof this struct.
    uint32_t struct_size;
    // Which of the next fields counts.
    ManipleGoal goal;
    // A position.
    double point[3];
    // Positions, which are copied.
    struct ManipleVectors path;
    // The rows of `path`. From 1 to 65,536.
    size_t count;
    // A velocity.
    float velocity[3];
    // The speed wanted; zero for its top speed. It may go faster to make way.
    float pace;
    // It has arrived this near its goal; zero for 0.05 m.
    float arrive_distance;
    // Boolean: height counts in arriving and avoiding. A flying body ignores the ground.
    uint32_t flying;
    // The number of the ground's filter that it walks by.
    uint32_t filter;
    // Zero.
    uint32_t reserved;
} ManipleWalk;

// How a body in no group is getting on.
typedef struct ManipleWalkInfo {
    // Boolean: it has an order. Without one, the rest is zero.
    uint32_t steered;
    // Boolean: it has arrived or was told to stay, and so keeps its place.
    uint32_t arrived;
    // Boolean: its goal is out of reach or taken, so that it makes do with a place nearby.
    uint32_t partial;
    // The length of the way that it has left. Zero for a velocity.
    float remaining;
} ManipleWalkInfo;

// The velocities that many bodies wish for, in the host's own arrays.
typedef struct ManipleWishes {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows in each column.
    uint32_t count;
    // A `ManipleBody` in each row.
    struct ManipleColumn bodies;
    // Their velocities.
    struct ManipleVectors velocities;
} ManipleWishes;

// The rows of a batch that were skipped. The others were applied.
typedef struct ManipleSkippedRows {
    // How many; zero if all was well.
    uint32_t count;
    // The index of the first. `maniple_last_error` says what was wrong with it.
    uint32_t first;
} ManipleSkippedRows;

// `MANIPLE_ORDER_*` bits: how an order is carried out.
typedef uint32_t ManipleOrderFlags;

// A path, and how to march it.
typedef struct ManipleMarch {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows of `points`. From 1 to 65,536.
    uint32_t count;
    // The positions to pass through, from where the pivot is. They are copied.
    struct ManipleVectors points;
    // The speed wanted; zero for the fastest that all units can keep up. Bends, gaps and laggards lower it.
    float pace;
    // The way to face at the end, of any length; zero for the way that the path ends.
    float facing[3];
    // Boolean: the path continues the one under way, if there is one, instead of replacing it.
    uint32_t extend;
    // Zero.
    uint32_t reserved;
    // `MANIPLE_ORDER_*` bits.
    ManipleOrderFlags flags;
    // With `MANIPLE_ORDER_LINK`, the host's number for the link.
    uint32_t link;
} ManipleMarch;

// A `MANIPLE_MARCH_*` value: where a squad is in its march.
typedef uint32_t ManipleMarchPhase;

// A `MANIPLE_HINDRANCE_*` value: what keeps a marching squad below its pace.
typedef uint32_t ManipleHindrance;

// How a squad's march stands.
typedef struct ManipleMarchInfo {
    // What it is doing.
    ManipleMarchPhase phase;
    // The pivot's speed on a march. Otherwise, the speed at which the host should move the pivot for all to keep up.
    float pace;
    // The length of path that the pivot has left.
    float remaining;
    // Boolean: its path ends short of its goal, at the nearest place that it can reach.
    uint32_t partial;
    // What keeps it below its pace. `maniple_squad_get_held_by` says which unit or squad.
    ManipleHindrance hindrance;
} ManipleMarchInfo;

// Who keeps a marching squad below its pace.
typedef struct ManipleHeldBy {
    // With `MANIPLE_HINDRANCE_LAGGARD`, that unit. Otherwise null.
    struct ManipleBody laggard;
    // With `MANIPLE_HINDRANCE_SQUAD`, that squad. Otherwise null.
    struct ManipleSquad squad;
} ManipleHeldBy;

// A `MANIPLE_SOURCE_*` value: whose tags a modifier's condition tests.
typedef uint32_t ManipleTagSource;

// `MANIPLE_EDIT_*` bits: which of a modifier's fields count.
typedef uint32_t ManipleEdits;

// One edit of a member's `ManipleDraft`. A zeroed one changes nothing.
typedef struct ManipleModifier {
    // The modifier applies when this query matches; a null query always does.
    struct ManipleQuery condition;
    // Any number, by which the callback tells modifiers apart.
    uint64_t callback_value;
    // Whose tags the condition tests.
    ManipleTagSource source;
    // Which edits it makes, besides those of tags.
    ManipleEdits edits;
    // Where the member is to go.
    ManipleMovePolicy move_policy;
    // Whether its driver runs.
    ManipleDriverPolicy driver_policy;
    // From 0 to 1,000.
    float speed_multiplier;
    // The speed to travel at.
    float speed_override;
    // The velocity to take for the slot's own.
    float prediction[3];
    // Must be zero.
    uint32_t reserved;
    // Tags to add, as far as the intent has room. Unused places are zero.
    ManipleTag add_tags[8];
    // Tags to remove first, with those under them. Unused places are zero.
    ManipleTag remove_tags[8];
} ManipleModifier;

// What a modifier set is bound to. Set exactly one field. A group's sets run before a body's.
typedef struct ManipleModifierTarget {
    // This squad's units.
    struct ManipleSquad squad;
    // This body's followers.
    struct ManipleBody leader;
    // This body, in whichever group it is.
    struct ManipleBody body;
} ManipleModifierTarget;

// An ordered set of intent modifiers.
typedef struct ManipleModifierSet {
    // Zero is null.
    uint64_t bits;
} ManipleModifierSet;

// How a group uses the host's navmesh.
typedef struct ManipleNavigationSettings {
    // The sizeof this struct.
    uint32_t struct_size;
    // Boolean: the group makes requests. Off by default.
    uint32_t enabled;
    // Seconds between checks of the two thresholds. 0.2 by default.
    float update_seconds;
    // Slots are projected again when the pivot has moved this far. 0.25 m by default.
    float distance_threshold;
    // Or when it has turned by this many radians, at most pi. 5 degrees by default.
    float yaw_threshold;
    // The host's number for a query filter, which every request carries. 0 by default.
    uint32_t filter;
    // A point is raised by this much before it is projected. 0.5 m by default.
    float start_height;
    // How far to each side of a point the mesh is looked for. 0.5 m by default.
    float extent_level;
    // How far above and below it. 2 m by default.
    float extent_height;
    // Added to the height of each point found. It may be negative. 0 by default.
    float z_offset;
    // Boolean: a slot that is off the mesh tries places toward the pivot. On by default.
    uint32_t fallback;
    // How far from its own place a slot may fall back. 5 m by default.
    float fallback_radius;
    // Boolean: slots are found by rays from the pivot, so none is behind a wall or on another floor. On by default.
    uint32_t reachability;
} ManipleNavigationSettings;

// A `MANIPLE_NEED_*` value: why a member needs a path.
typedef uint32_t ManiplePathNeed;

// A `MANIPLE_NAVIGATION_*` value: what a request asks. Answer an unknown kind with no success and `from`.
typedef uint32_t ManipleNavigationKind;

// A question about the navmesh.
typedef struct ManipleNavigationRequest {
    // Goes into the answer unchanged. It is never zero.
    uint64_t ticket;
    // The point to project, or the ray's start.
    double from[3];
    // The ray's end, whose height is only a guess. For a projection it equals `from`.
    double to[3];
    // Half the size, along the host's axes, of the box round `from` in which to look for the mesh.
    float extent[3];
    // What is asked.
    ManipleNavigationKind kind;
    // The filter from the group's settings.
    uint32_t filter;
    // Zero.
    uint32_t reserved;
} ManipleNavigationRequest;

// The host's answer to a request.
typedef struct ManipleNavigationAnswer {
    // The request's ticket.
    uint64_t ticket;
    // The point found, or where the ray ended, hit or not, at the height of the surface there. With no mesh at the
    // request's `from`, it is that point.
    double point[3];
    // Boolean: a projection found the mesh, or a ray was clear to its end.
    uint32_t success;
    // Must be zero.
    uint32_t reserved;
} ManipleNavigationAnswer;

// The navigation offset of one slot.
typedef struct ManipleNavigationOffset {
    // The slot's id.
    uint32_t id;
    // Forward, right and up from its defined place.
    float offset[3];
} ManipleNavigationOffset;

// Where many squads' pivots are, in the host's own arrays.
typedef struct ManiplePivots {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows in each column.
    uint32_t count;
    // A `ManipleSquad` in each row.
    struct ManipleColumn squads;
    // Their pivots' positions.
    struct ManipleVectors positions;
    // The ways that they face, of any length. Zero means the space's forward axis.
    struct ManipleVectors forwards;
    // Optional: where their tops point. Only squads that are not upright use it.
    struct ManipleVectors ups;
} ManiplePivots;

// Where many bodies are, as columns of the host's arrays.
typedef struct ManiplePositions {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows of each column.
    uint32_t count;
    // `ManipleBody`.
    struct ManipleColumn bodies;
    // Their positions.
    struct ManipleVectors positions;
    // Optional: the way each faces, of any length. Without it, or where it is zero, a body faces the way it moves.
    struct ManipleVectors facings;
    // Optional: without it, each velocity is derived from the last position.
    struct ManipleVectors velocities;
} ManiplePositions;

// What a replica has received. Send it to the authority in any packet.
typedef struct ManipleAcknowledgement {
    // The same on every platform. All zeros means nothing yet.
    uint8_t bytes[16];
} ManipleAcknowledgement;

// Whom a delta is for.
typedef struct ManipleViewer {
    // The sizeof this struct.
    uint32_t struct_size;
    // The length of `teams`.
    uint32_t team_count;
    // The one that arrived last from its replica. An old one only makes the delta larger.
    struct ManipleAcknowledgement acknowledgement;
    // The exact tags of the teams whose private info it may read.
    const ManipleTag *teams;
} ManipleViewer;

// Asked about the formation that a request would make current. It returns 0 to veto it, and may read the world.
typedef uint32_t (*ManipleRequestCallback)(void *user, struct ManipleSquad squad, struct ManipleFormation formation);

// A player's request that a squad switch formation.
typedef struct ManipleFormationRequest {
    // The sizeof this struct.
    uint32_t struct_size;
    // Zero.
    uint32_t reserved;
    // Who asks, as the host's transport vouches. It must be the squad's owner.
    uint64_t player;
    // The formation wanted; or null, for the first selectable one whose traits match.
    struct ManipleFormation formation;
    // Those traits. A null query passes all.
    struct ManipleQuery traits;
    // Optional: the host's veto.
    ManipleRequestCallback allow;
    // Passed to `allow`.
    void *user;
} ManipleFormationRequest;

// A position and a rotation in the host's space: a squad's pivot, or a slot in the world.
typedef struct ManiplePose {
    // Where it is.
    double position[3];
    // The way it faces, of any length. Zero means the space's forward axis.
    float forward[3];
    // Where its top points, of any length. Zero means the space's up axis.
    float up[3];
} ManiplePose;

// A `MANIPLE_LAYOUT_*` value: whether a squad has a private layout.
typedef uint32_t ManipleLayout;

// What a replica needs of a squad, apart from its `ManipleSquadLists`.
typedef struct ManipleSquadState {
    // The sizeof this struct.
    uint32_t struct_size;
    // As in `ManipleSquadInfo`.
    uint32_t layout_version;
    // Its pivot, with the rotation that its slots are placed with.
    struct ManiplePose pivot;
    // Its current formation, by the handle of the world at hand. Null if it has none, or stands in its private layout.
    struct ManipleFormation formation;
    // As in `ManipleSquadSettings`.
    uint64_t owner;
    // As in `ManipleSquadSettings`. A replica gives its own, for its own events.
    uint64_t host_value;
    // As in `ManipleSquadSettings`.
    float spread[3];
    // As in `ManipleSquadSettings`.
    uint32_t upright;
    // As in `ManipleSquadSettings`.
    uint32_t disband_when_empty;
    // As in `ManipleSquadInfo`.
    uint32_t active;
    // Whether it has a private layout. If so, the next fields are its `ManipleShape`, as last fitted.
    ManipleLayout layout;
    // The shape's kind.
    ManipleShapeKind kind;
    // The shape's count, which may be zero.
    uint32_t count;
    // The shape's spacing.
    float spacing;
    // The shape's files.
    uint32_t files;
    // The shape's ranks.
    uint32_t ranks;
    // The shape's rank gap.
    float rank_gap;
    // The shape's angle.
    float angle;
    // The shape's seed.
    uint32_t seed;
    // Zero.
    uint32_t reserved;
    // The shape's least files.
    uint32_t min_files;
    // The shape's most files.
    uint32_t max_files;
    // The shape's aspect.
    float aspect;
    // The shape's centre gap.
    float center_gap;
    // Boolean: the shape is staggered.
    uint32_t staggered;
    // Boolean: the shape is tight.
    uint32_t tight;
    // Boolean: the layout's slots have places of their own, which go in `ManipleSquadLists.places`.
    uint32_t tailored;
    // Zero.
    uint32_t padding;
} ManipleSquadState;

// A `MANIPLE_SLOT_*` value: what the navmesh made of a slot.
typedef uint32_t ManipleSlotStatus;

// A received squad's lists, by the replica's own handles and tags.
typedef struct ManipleSquadLists {
    // The sizeof this struct.
    uint32_t struct_size;
    // The length of `formations`. At most 256.
    uint32_t formation_count;
    // The length of `disabled`.
    uint32_t disabled_count;
    // The length of `tags`.
    uint32_t tag_count;
    // The number of slots in `offsets` and `statuses`; zero for a squad without navigation offsets.
    uint32_t slot_count;
    // Zero.
    uint32_t reserved;
    // Its available formations in order, without its private layout.
    const struct ManipleFormation *formations;
    // Those of them that are disabled for it.
    const struct ManipleFormation *disabled;
    // Its tags.
    const ManipleTag *tags;
    // Each slot's navigation offset, in order of id, as three numbers.
    const float *offsets;
    // Optional: each slot's status.
    const ManipleSlotStatus *statuses;
    // For a tailored layout: each slot's own offset, in order of id, as three numbers.
    const float *places;
    // The number of slots in `places`.
    size_t place_count;
} ManipleSquadLists;

// A `MANIPLE_SEAT_*` value: whether a body holds a slot, or why not. A unit without one keeps station behind its
// squad.
typedef uint32_t ManipleSeat;

// A unit's place in its squad. All is zero for a body that is in none.
typedef struct ManipleUnitInfo {
    // Its squad.
    struct ManipleSquad squad;
    // Its role, or null.
    struct ManipleRole role;
    // Whether it holds a slot.
    ManipleSeat seat;
    // With `MANIPLE_SEAT_SLOT`: the slot's id.
    uint32_t slot;
    // Boolean: it is locked there.
    uint32_t locked;
    // Zero.
    uint32_t reserved;
} ManipleUnitInfo;

// A `MANIPLE_VISIBILITY_*` value: who is sent a team's info.
typedef uint32_t ManipleVisibility;

// One of a squad's available formations.
typedef struct ManipleAvailableFormation {
    // The formation.
    struct ManipleFormation formation;
    // Boolean: it is enabled, and its range of units and its condition hold now.
    uint32_t selectable;
    // Boolean: the host has disabled it for this squad.
    uint32_t disabled;
} ManipleAvailableFormation;

// `MANIPLE_SIDE_*` bits: where in its shape a slot lies. In a formation they are tags, such as `Slot.Front`.
typedef uint32_t ManipleSides;

// One slot of a shape.
typedef struct ManipleShapeSlot {
    // From 1 to the count, so a shape that grows keeps the ids it had.
    uint32_t id;
    // At least 1. It rises toward the front.
    float weight;
    // Forward, right and up from the pivot, which is the mean of all slots, or the middle of a centre gap.
    float offset[3];
    // Yaw to the right, pitch up and roll to the right.
    float rotation[3];
    // Where in the shape it lies.
    ManipleSides sides;
} ManipleShapeSlot;

// Slots to place in the world, and the columns of the host's arrays to write their poses to.
typedef struct ManiplePlacement {
    // The sizeof this struct.
    uint32_t struct_size;
    // The rows of each column.
    uint32_t count;
    // The host's axes and unit.
    struct ManipleSpace space;
    // Scales offsets forward, right and up. 1 by default.
    float spread[3];
    // Boolean: only the pivot's yaw counts. On by default.
    uint32_t upright;
    // The formation's origin.
    const struct ManiplePose *pivot;
    // Each slot's offset: forward, right and up.
    struct ManipleVectors offsets;
    // Optional: each slot's yaw, pitch and roll. Without it, all face as the pivot does.
    struct ManipleVectors rotations;
    // Optional output: where each slot is.
    struct ManipleVectorsOut positions;
    // Optional output: the unit vector that each faces along.
    struct ManipleVectorsOut forwards;
    // Optional output: the unit vector that the top of each points along.
    struct ManipleVectorsOut ups;
} ManiplePlacement;

// A `MANIPLE_OCCUPANCY_*` value.
typedef uint32_t ManipleOccupancy;

// Which of a squad's slots to list. Each field that is zero passes all.
typedef struct ManipleSlotQuery {
    // The sizeof this struct.
    uint32_t struct_size;
    // Whether they are held.
    ManipleOccupancy occupancy;
    // Only slots that this role may take.
    struct ManipleRole role;
    // Only slots whose tags match.
    struct ManipleQuery tags;
    // What `distance` is measured from.
    double position[3];
    // Only slots within this distance of `position`.
    double distance;
} ManipleSlotQuery;

// A copy of one of a squad's slots: its definition, as in `ManipleSlot`, and its present state.
typedef struct ManipleSlotView {
    // Where it is in the world and which way it faces, with spread and the navigation offset applied.
    struct ManiplePose pose;
    // The unit that holds it, or null.
    struct ManipleBody occupant;
    // Forward, right and up from its defined place to where it is.
    float navigation_offset[3];
    // How that offset came about.
    ManipleSlotStatus status;
    // As defined.
    uint32_t id;
    // As defined.
    float weight;
    // As defined.
    float offset[3];
    // As defined.
    float rotation[3];
    // Its tags. They are the world's, and last until the next call that may change it.
    const ManipleTag *tags;
    // How many those are.
    size_t tag_count;
} ManipleSlotView;

// The terms of the cost of one unit in one slot, as squared lengths. Assignment makes the sum of the totals least.
typedef struct ManipleScore {
    // Boolean: the unit's role allows the slot. If not, the rest is zero.
    uint32_t allowed;
    // The squared distance less the three bonuses.
    float total;
    // From the unit to the slot, after the units were moved as a whole onto the formation.
    float distance_squared;
    // The bonus for the slot's weight.
    float weight;
    // The bonus for the slot's preferred tags.
    float preferred;
    // The bonus for keeping the slot.
    float stay;
} ManipleScore;

// A `MANIPLE_SPACE_*` value: an engine's axes and unit.
typedef uint32_t ManipleSpacePreset;

// A squad's settings.
typedef struct ManipleSquadSettings {
    // The sizeof this struct.
    uint32_t struct_size;
    // Scales slot offsets forward, right and up. From 0 to 1,000; 1 by default.
    float spread[3];
    // Boolean: only the pivot's yaw counts. On by default; turn it off for aircraft and ships.
    uint32_t upright;
    // Boolean: the squad is destroyed when its last unit leaves. Off by default.
    uint32_t disband_when_empty;
    // Assignment's bonus for each unit of a slot's weight. Bonuses are multiples of the slot spacing, from 0 to 1,000,
    // and are squared in the cost. 3 by default.
    float weight_bonus;
    // The bonus for each slot tag that a unit's role prefers. 2 by default.
    float preferred_bonus;
    // The bonus for keeping one's slot. 0.25 by default.
    float stay_bonus;
    // A turn of at least this many radians reassigns slots instead of swinging round. 120 degrees by default; zero is
    // off.
    float about_face_angle;
    // How long such a heading must last. Until then the formation keeps its old one. 0.25 by default.
    float about_face_seconds;
    // How long a march waits for a member before it reports it and goes on. 10 by default.
    float straggler_seconds;
    // The host's number for the player who may request formations; zero for nobody.
    uint64_t owner;
    // Any number. The squad's own events carry it.
    uint64_t host_value;
} ManipleSquadSettings;

// A new squad.
typedef struct ManipleSquadDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // The length of `formations`. At most 256.
    uint32_t formation_count;
    // The length of `units`.
    uint32_t unit_count;
    // The length of `tags`.
    uint32_t tag_count;
    // Where its formation stands.
    struct ManiplePose pivot;
    // Its available formations. The first selectable one becomes current.
    const struct ManipleFormation *formations;
    // Its units, which leave the squads that they were in.
    const struct ManipleBody *units;
    // Its tags, which formations' conditions and modifiers test.
    const ManipleTag *tags;
    // Optional: its settings.
    const struct ManipleSquadSettings *settings;
} ManipleSquadDesc;

// A squad's present state.
typedef struct ManipleSquadInfo {
    // Its pivot. While a sharp turn has yet to last, the slots still have the rotation before it.
    struct ManiplePose pivot;
    // Its current formation, or null. Once it has one it is ready, and its slots can be read.
    struct ManipleFormation formation;
    // Rises whenever the set of slots changes.
    uint32_t layout_version;
    // How many units it has.
    uint32_t units;
    // How many slots it has.
    uint32_t slots;
    // Boolean: steps give its units intents.
    uint32_t active;
    // Boolean: an assignment is waiting or unfinished.
    uint32_t assigning;
    // Boolean: its slots have yet to be fitted to the navmesh where the pivot is now.
    uint32_t projecting;
} ManipleSquadInfo;

// What a callback modifier may read. It and all that it points to last for the call only.
typedef struct ManipleModifierContext {
    // The modifier's `callback_value`.
    uint64_t value;
    // The member.
    struct ManipleBody body;
    // Its host value.
    uint64_t host_value;
    // Its group.
    struct ManipleGroup group;
    // Its role, or null.
    struct ManipleRole role;
    // How far it is from its slot.
    float distance;
    // Zero.
    uint32_t reserved;
    // The step's `user`.
    void *user;
    // Its slot, or null if it has none. A follower's has its slot number as the id.
    const struct ManipleSlotView *slot;
    // Its own tags.
    const ManipleTag *tags;
    // How many those are.
    size_t tag_count;
    // Its squad's tags, or its leader's.
    const ManipleTag *group_tags;
    // How many those are.
    size_t group_tag_count;
} ManipleModifierContext;

// The part of an intent that modifiers may edit. An unknown value, or a number that is not finite, is ignored.
typedef struct ManipleDraft {
    // Where the member is to go.
    ManipleMovePolicy move_policy;
    // Whether its driver runs.
    ManipleDriverPolicy driver_policy;
    // Below 1 it scales the speed. Above 1 it raises the speed limit, up to the member's top speed.
    float speed_multiplier;
    // The speed to travel at instead, up to the top speed; negative for none. The member still brakes for its slot.
    float speed_override;
    // The slot's own velocity, which the member matches.
    float prediction[3];
    // Tags for the host to read. Unused places are zero.
    ManipleTag tags[8];
} ManipleDraft;

// The host's part of a callback modifier. It runs on the thread that runs the member's job, in that thread's own
// floating-point mode. It must return normally, and any call that it makes on the world fails.
typedef void (*ManipleModifierCallback)(const struct ManipleModifierContext *context, struct ManipleDraft *draft);

// One step.
typedef struct ManipleStepDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // The time to advance. Zero is a pause, which changes nothing; a very long step is clamped.
    float seconds;
    // Optional: called for callback modifiers. Without it, they make only their data edits.
    ManipleModifierCallback callback;
    // Optional: passed on to the callback.
    void *user;
    // Optional: rows of `ManipleBriefIntent`, which the jobs fill as they go. That is faster than reading intents
    // afterwards. A body's row is its `MANIPLE_INDEX`, which is below `capacities.bodies`. Only members of
    // active groups are written, and none in a pause. The rows must last until the step has finished.
    struct ManipleColumnOut intents;
    // The rows of `intents`. Bodies past them are left out.
    size_t intent_count;
    // Optional: the walkable surface, in the world's space. It cannot be changed until the step has finished.
    const struct ManipleGround *ground;
} ManipleStepDesc;

// A `MANIPLE_QUERY_*` value: the kind of a node.
typedef uint16_t ManipleQueryKind;

// One word of a query, in reading order: `all(A, none(B))` is ALL, TAG A, NONE, TAG B, END, END.
typedef struct ManipleQueryNode {
    // What the node is.
    ManipleQueryKind kind;
    // The tag of a `MANIPLE_QUERY_TAG` node. Zero in any other.
    ManipleTag tag;
} ManipleQueryNode;

// `MANIPLE_USE_*` flags: the features that a world has room for.
typedef uint32_t ManipleUses;

// What a world is made with. None of it can change afterwards.
typedef struct ManipleWorldDesc {
    // The sizeof this struct.
    uint32_t struct_size;
    // When `capacities` is null, there is room for this many bodies.
    uint32_t bodies;
    // The host's axes and unit.
    struct ManipleSpace space;
    // Boolean: it mirrors an authority instead of being one.
    uint32_t replica;
    // Boolean: use plain code instead of the processor's vector instructions. Results do not depend on it.
    uint32_t portable;
    // Optional: the size of each pool.
    const struct ManipleCapacities *capacities;
    // Optional: the parent of the tags that shapes put on slots. Null means "Slot"; empty leaves shapes untagged.
    const char *slot_tag_root;
    // When `capacities` is null, there is room for only these features, on one thread. Zero means those of
    // `maniple_capacities_defaults`, in far more memory.
    ManipleUses uses;
    // With `uses`: the most squads, and the most leaders. Zero means one for every 16 bodies, and at least 32.
    uint32_t groups;
    // With `uses`: the most members in one group, up to 4,096. Zero means all bodies, up to 128.
    uint32_t group_size;
    // With `uses`: the polygons of the ground that its steps are lent, which set the room for finding ways. Zero means
    // 340. With too little, a long way is found in pieces and may not be the shortest.
    uint32_t ground_polygons;
} ManipleWorldDesc;

// What holds for a world as a whole.
typedef struct ManipleWorldInfo {
    // The host's axes and unit.
    struct ManipleSpace space;
    // Boolean: it mirrors an authority.
    uint32_t replica;
    // Boolean: what `maniple_world_set_loading` said last.
    uint32_t loading;
} ManipleWorldInfo;

// The settings of a world that can change.
typedef struct ManipleWorldSettings {
    // The sizeof this struct.
    uint32_t struct_size;
    // The operations that a step may spend on assignment; at least 1.
    uint32_t assignment_budget;
    // A longer step is clamped to this many seconds. From 0.001 to 10; 0.25 by default.
    float longest_step;
    // The navigation requests that a step may make, up to `capacities.navigation_requests`. Zero means that many.
    uint32_t navigation_budget;
    // The nodes that a step may search for marches' ways on a ground. A search that has begun is finished. Zero means 2,000.
    uint32_t path_budget;
    // The operations that a step may spend on traffic. Zero means 100,000, and 4,000 more for each squad that marches.
    uint32_t traffic_budget;
} ManipleWorldSettings;

// The part of an intent that moves a body. It never grows. The fields are those of `ManipleIntent`.
typedef struct ManipleBriefIntent {
    // Where the member should be.
    double location[3];
    // The velocity that takes it there.
    float velocity[3];
    // The length of that velocity.
    float speed;
    // The unit vector that it should face along.
    float facing[3];
    // 0 in its slot, rising to 1 at the catch-up distance.
    float response;
    // Without `MANIPLE_INTENT_VALID`, every field is zero.
    ManipleIntentFlags flags;
    // A unit's slot id, or a follower's slot number.
    uint32_t slot;
} ManipleBriefIntent;



// Itself, or on one of its teams.
#define MANIPLE_ATTITUDE_FRIENDLY 0

// Neither friend nor foe.
#define MANIPLE_ATTITUDE_NEUTRAL 1

// A team tag of one matches a hostile-to tag of the other.
#define MANIPLE_ATTITUDE_HOSTILE 2

// Only the observer's own hostile-to tags make it hostile, not the target's.
#define MANIPLE_RULE_ONE_WAY_HOSTILITY 1

// Bodies that share a team are friendly even when a hostile-to tag matches.
#define MANIPLE_RULE_SHARED_TEAM_WINS 2

// No tag ties the two.
#define MANIPLE_REASON_UNRELATED 0

// The target is the observer.
#define MANIPLE_REASON_ONESELF 1

// The observer is hostile to a team of the target.
#define MANIPLE_REASON_OBSERVER_HOSTILE 2

// The target is hostile to a team of the observer.
#define MANIPLE_REASON_TARGET_HOSTILE 3

// They are on the same team.
#define MANIPLE_REASON_SHARED_TEAM 4

// Friendly targets.
#define MANIPLE_WANT_FRIENDLY 1

// Neutral targets.
#define MANIPLE_WANT_NEUTRAL 2

// Hostile targets.
#define MANIPLE_WANT_HOSTILE 4

// What it has room for.
#define MANIPLE_MEASURE_CAPACITY 0

// What is in use now.
#define MANIPLE_MEASURE_USAGE 1

// The most that was ever in use. For `group_size`, the largest group or formation now.
#define MANIPLE_MEASURE_PEAK 2

// `float`.
#define MANIPLE_SCALAR_F32 0

// `double`.
#define MANIPLE_SCALAR_F64 1

// Side by side in one line.
#define MANIPLE_ARRANGE_ABREAST 0

// One behind the other: by rank, and then as they stand.
#define MANIPLE_ARRANGE_COLUMN 1

// A line for each rank, the lowest in front.
#define MANIPLE_ARRANGE_LINES 2

// A mark at `from`.
#define MANIPLE_DRAW_POINT 0

// A line from `from` to `to`.
#define MANIPLE_DRAW_LINE 1

// `text` at `from`.
#define MANIPLE_DRAW_LABEL 2

// A point for each slot, and a label with its id. `body` is the occupant, or null.
#define MANIPLE_LAYER_SLOTS 1

// A short line the way that each slot and pivot faces.
#define MANIPLE_LAYER_FACING 2

// A line from each member to its slot.
#define MANIPLE_LAYER_OCCUPANCY 4

// A point where a slot failed to project, and a line from a moved slot's own place to where it is.
#define MANIPLE_LAYER_NAVIGATION 8

// Lines along each leader's trail. `body` is the leader.
#define MANIPLE_LAYER_TRAILS 16

// A line from each moving member to where its velocity takes it in a second.
#define MANIPLE_LAYER_INTENTS 32

// A point at each pivot, and lines along what is left of its path.
#define MANIPLE_LAYER_PATHS 64

// Every layer, with those of later releases.
#define MANIPLE_LAYER_ALL 2147483647

// Nothing.
#define MANIPLE_PHASE_IDLE 0

// Take control of the body, or decline to, and say which with `maniple_driver_answer`.
#define MANIPLE_PHASE_ACTIVATE 1

// Apply the intent.
#define MANIPLE_PHASE_APPLY 2

// Give control back. It is reported once for each accepted activation.
#define MANIPLE_PHASE_RELEASE 3

// The queue was full, and `value` events were lost. It comes after those that fitted.
#define MANIPLE_EVENT_OVERFLOW 1

// A row of a position batch was skipped, so `body` has no intent until it gets a valid position.
#define MANIPLE_EVENT_BAD_POSITION 2

// `squad` switched to `formation`.
#define MANIPLE_EVENT_FORMATION_CHANGED 10

// The slots of `formation` in `squad` can be read and assigned. `value` is the layout version.
#define MANIPLE_EVENT_FORMATION_READY 11

// `body` took the slot with the id `value` in `squad`.
#define MANIPLE_EVENT_SLOT_ASSIGNED 12

// `body` left the slot with the id `value` in `squad`.
#define MANIPLE_EVENT_SLOT_LOST 13

// `squad` lost its last unit and was destroyed. A replica raises it for every squad that ends.
#define MANIPLE_EVENT_DISBANDED 14

// `squad` reached the end of its path and formed there. `value` is 1 if it made do with a place short of its goal.
#define MANIPLE_EVENT_ARRIVED 15

// `squad` stopped because its path is blocked.
#define MANIPLE_EVENT_BLOCKED 16

// `squad` gave up waiting for `body`.
#define MANIPLE_EVENT_STRAGGLER 17

// `body` or `squad` now follows `other`, in the slot numbered `value`.
#define MANIPLE_EVENT_LEADER_BOUND 20

// The request of `body` or `squad` ran out of time. `other` is the leader, if it waited for that one's path.
#define MANIPLE_EVENT_REQUEST_TIMED_OUT 21

// `other`, the leader of `body` or `squad`, was destroyed.
#define MANIPLE_EVENT_LEADER_LOST 22

// The request of `body` or `squad` could not be bound to `other`. `value` is the error's code.
#define MANIPLE_EVENT_REQUEST_FAILED 23

// The request of `body` or `squad` named no known pattern, so it is taken as behind.
#define MANIPLE_EVENT_UNKNOWN_PATTERN 24

// `body`, a leader, jumped, and its trail has begun again.
#define MANIPLE_EVENT_LEADER_TELEPORTED 25

// `body` or `squad` is hopelessly far behind `other`, and now heads straight for its slot.
#define MANIPLE_EVENT_LEFT_BEHIND 26

// `body`, which is in no group, reached its goal. `value` is 1 if it made do with a place nearby.
#define MANIPLE_EVENT_BODY_ARRIVED 30

// The team tags of `body` changed.
#define MANIPLE_EVENT_TEAM_TAGS_CHANGED 40

// The hostile-to tags of `body` changed.
#define MANIPLE_EVENT_HOSTILE_TAGS_CHANGED 41

// Attitudes to and from `body` may have changed; without a body, any may have. It follows the two kinds above.
#define MANIPLE_EVENT_ATTITUDE_CHANGED 42

// A team's info changed. The low 16 bits of `value` are the team's tag, and the high 16 the visibility.
#define MANIPLE_EVENT_TEAM_INFO_CHANGED 43

// A team's count of a tag changed. The low 16 bits of `value` are the team's tag, and the high 16 the counted tag.
#define MANIPLE_EVENT_TEAM_STACK_CHANGED 44

// A column on the trail, `back` apart. Named "behind", "follow" or "column".
#define MANIPLE_PATTERN_BEHIND 0

// A column `side` to the left. Named "flank_left" or "left".
#define MANIPLE_PATTERN_FLANK_LEFT 1

// A column `side` to the right. Named "flank_right" or "right".
#define MANIPLE_PATTERN_FLANK_RIGHT 2

// Each rank is `back` farther behind and `side` farther out; odd slots are on the left. Named "inverse_v", "wedge" or "v".
#define MANIPLE_PATTERN_INVERSE_V 3

// A column whose slots are half of `side` to the left and right in turn. Named "staggered_column" or "staggered".
#define MANIPLE_PATTERN_STAGGERED_COLUMN 4

// Each slot is `back` farther behind and `side` farther left. Named "echelon_left".
#define MANIPLE_PATTERN_ECHELON_LEFT 5

// Each slot is `back` farther behind and `side` farther right. Named "echelon_right".
#define MANIPLE_PATTERN_ECHELON_RIGHT 6

// Just `back` behind and `side` to the right, whatever the slot. Negative distances lie ahead and to the left. Named "offset".
#define MANIPLE_PATTERN_OFFSET 7

// The id of what was spawned, which many bodies may share. Named "spawn_id", or by an empty string.
#define MANIPLE_ID_SPAWN 0

// The id of the live entity. Named "runtime_id", "id" or "entity_id".
#define MANIPLE_ID_RUNTIME 1

// The id of the place where it spawns. Named "location_id", "spawn_location_id" or "location".
#define MANIPLE_ID_LOCATION 2

// It neither follows nor waits to.
#define MANIPLE_FOLLOW_NONE 0

// Its request waits for the leader, or for the leader's path.
#define MANIPLE_FOLLOW_QUEUED 1

// It follows.
#define MANIPLE_FOLLOW_BOUND 2

// Shared for a list of slots, and a shape's own choice for a shape.
#define MANIPLE_DIRECTION_AUTOMATIC 0

// The formation has a direction: all slots face as the pivot does.
#define MANIPLE_DIRECTION_SHARED 1

// Each slot adds its own rotation to the pivot's.
#define MANIPLE_DIRECTION_PER_SLOT 2

// Its id, which is empty for a squad's private layout.
#define MANIPLE_TEXT_ID 0

// Its display name.
#define MANIPLE_TEXT_DISPLAY_NAME 1

// Its description.
#define MANIPLE_TEXT_DESCRIPTION 2

// Its icon.
#define MANIPLE_TEXT_ICON 3

// To its slot.
#define MANIPLE_MOVE_TO_SLOT 0

// Nowhere: it stands, and the others go round it.
#define MANIPLE_MOVE_HOLD 1

// Wherever the host takes it. It keeps its slot, and the group does not wait for it.
#define MANIPLE_MOVE_FREE 2

// Apply it.
#define MANIPLE_DRIVER_ACTIVE 0

// Release the driver. The member keeps its slot, and the group does not wait for it.
#define MANIPLE_DRIVER_SUSPENDED 1

// The body has an intent: it is in an active group, has a valid position, and has been stepped. Otherwise all is zero.
#define MANIPLE_INTENT_VALID 1

// The velocity is not zero.
#define MANIPLE_INTENT_SHOULD_MOVE 2

// It differs from the last intent so flagged by more than the group's tolerances, or in anything discrete.
#define MANIPLE_INTENT_CHANGED 4

// The member is cut off or making no progress, so the host's pathfinder should bring it to the location.
#define MANIPLE_INTENT_NEEDS_PATH 8

// The member holds a slot.
#define MANIPLE_INTENT_HAS_SLOT 16

// It has reached a link: carry it to `location`, the far end. `maniple_intent_get_link` says which link.
// Its velocity leads straight there, through any wall.
#define MANIPLE_INTENT_ON_LINK 16777216

// Nowhere. It keeps the place where it is now: it makes way, and returns.
#define MANIPLE_GOAL_STAY 0

// To `point`: by the ground's shortest path if the step has a ground, or else straight.
#define MANIPLE_GOAL_POINT 1

// Through the points of `path`, to the last.
#define MANIPLE_GOAL_PATH 2

// On at `velocity`, as nearly as the others let it.
#define MANIPLE_GOAL_VELOCITY 3

// The formation faces `facing` all the way, rather than along the path. With no `facing`, it keeps its own.
#define MANIPLE_ORDER_KEEP_FACING 1

// Each unit goes at its own best speed, up to `pace`. They form up on arrival.
#define MANIPLE_ORDER_LOOSE 2

// From its last point the squad goes to its first again, for ever. With one point, that is where it started.
#define MANIPLE_ORDER_LOOP 4

// From its last point the squad goes back the way that it came, and so on for ever. Not with `MANIPLE_ORDER_LOOP`.
#define MANIPLE_ORDER_TO_AND_FRO 8

// The way to each point is a link, which the host carries units over. Use it with `extend`.
#define MANIPLE_ORDER_LINK 16

// Nothing, but for setting off and stopping.
#define MANIPLE_HINDRANCE_NONE 0

// The outer file of a bend has farther to go.
#define MANIPLE_HINDRANCE_BEND 1

// Its files do not fit side by side.
#define MANIPLE_HINDRANCE_NARROW 2

// One unit is behind its place.
#define MANIPLE_HINDRANCE_LAGGARD 3

// It gives way to another squad.
#define MANIPLE_HINDRANCE_SQUAD 4

// It has no order, and the host moves its pivot.
#define MANIPLE_MARCH_STANDING 0

// It is on its way.
#define MANIPLE_MARCH_MARCHING 1

// Its path is blocked. It stands until it gets a new order, is halted, or hears that the mesh changed.
// Over a ground, it also goes on once a unit that was held has caught up.
#define MANIPLE_MARCH_BLOCKED 2

// Its pivot has arrived, and its units are taking their slots.
#define MANIPLE_MARCH_FORMING 3

// The member's own.
#define MANIPLE_SOURCE_BODY 0

// Its slot's.
#define MANIPLE_SOURCE_SLOT 1

// Its squad's, or its leader's.
#define MANIPLE_SOURCE_GROUP 2

// The traits of its squad's formation.
#define MANIPLE_SOURCE_FORMATION 3

// The draft's, as earlier modifiers left them.
#define MANIPLE_SOURCE_INTENT 4

// `move_policy` replaces the draft's.
#define MANIPLE_EDIT_MOVE_POLICY 1

// `driver_policy` replaces the draft's.
#define MANIPLE_EDIT_DRIVER_POLICY 2

// `speed_multiplier` multiplies the draft's.
#define MANIPLE_EDIT_SPEED_MULTIPLIER 4

// `speed_override` replaces the draft's.
#define MANIPLE_EDIT_SPEED_OVERRIDE 8

// `prediction` replaces the draft's.
#define MANIPLE_EDIT_PREDICTION 16

// After the other edits, the step's callback is called with `callback_value`.
#define MANIPLE_EDIT_CALLBACK 32

// It needs none.
#define MANIPLE_NEED_NONE 0

// It has made no progress for a while, and not for other steered bodies alone.
#define MANIPLE_NEED_STALLED 1

// Its slot is on another floor, or its leader's trail has left it behind.
#define MANIPLE_NEED_CUT_OFF 2

// The ground has no way to its slot. It goes as near as it can.
#define MANIPLE_NEED_NO_WAY 3

// The point of the mesh nearest to `from`, within `extent` of it.
#define MANIPLE_NAVIGATION_PROJECT 0

// How far one can walk straight from `from` toward `to`, along the surface that `from` is on.
#define MANIPLE_NAVIGATION_RAY 1

// It has none.
#define MANIPLE_LAYOUT_NONE 0

// It has one, which is not its current formation.
#define MANIPLE_LAYOUT_AVAILABLE 1

// It stands in one.
#define MANIPLE_LAYOUT_CURRENT 2

// The call succeeded.
#define MANIPLE_OK 0

// A pointer is null or misaligned, or a value is malformed, not finite or outside its range.
#define MANIPLE_ERROR_INVALID_ARGUMENT 1

// A handle is null, or its object is gone.
#define MANIPLE_ERROR_STALE_HANDLE 2

// A pool is full. The message names the capacity to raise.
#define MANIPLE_ERROR_FULL 3

// A buffer or memory block is too short.
#define MANIPLE_ERROR_BUFFER_TOO_SMALL 4

// A request goes past a fixed limit of the library.
#define MANIPLE_ERROR_LIMIT_EXCEEDED 5

// Nothing has that id or matches that query.
#define MANIPLE_ERROR_NOT_FOUND 6

// An id or a slot is taken already.
#define MANIPLE_ERROR_CONFLICT 7

// The object's present state does not allow the call.
#define MANIPLE_ERROR_INVALID_STATE 8

// A body or squad would end up following itself.
#define MANIPLE_ERROR_CYCLE 9

// A replica may not change replicated state.
#define MANIPLE_ERROR_NOT_AUTHORITY 10

// The requester does not own the squad, or the host vetoed the request.
#define MANIPLE_ERROR_DENIED 11

// Stored or received bytes are truncated or damaged.
#define MANIPLE_ERROR_CORRUPT 12

// Stored or received bytes have another version, or come from a world with other definitions.
#define MANIPLE_ERROR_INCOMPATIBLE 13

// The world is in use: by another thread, by the step that runs this callback, or by a step that was begun and not
// finished. The call did not wait.
#define MANIPLE_ERROR_BUSY 100

// Side by side, in one rank unless `ranks` or `files` says otherwise.
#define MANIPLE_SHAPE_LINE 0

// One behind another, in one file unless `ranks` or `files` says otherwise.
#define MANIPLE_SHAPE_COLUMN 1

// Ranks and files, as near to square as the count allows unless `ranks` or `files` says otherwise.
#define MANIPLE_SHAPE_BOX 2

// A tip in front, and two arms that trail from it.
#define MANIPLE_SHAPE_WEDGE 3

// A tip at the back, and two arms that open forward.
#define MANIPLE_SHAPE_VEE 4

// A diagonal that trails to the left.
#define MANIPLE_SHAPE_ECHELON_LEFT 5

// A diagonal that trails to the right.
#define MANIPLE_SHAPE_ECHELON_RIGHT 6

// Ranks that widen to the middle and narrow again.
#define MANIPLE_SHAPE_DIAMOND 7

// The four sides of a square, facing outward.
#define MANIPLE_SHAPE_HOLLOW_SQUARE 8

// A circle, facing outward.
#define MANIPLE_SHAPE_RING 9

// An arc that bulges forward, facing outward.
#define MANIPLE_SHAPE_FAN 10

// A loose round cluster, which `seed` picks.
#define MANIPLE_SHAPE_SCATTER 11

// A filled wedge: ranks of one, two, three and so on.
#define MANIPLE_SHAPE_TRIANGLE 12

// A squad's units keep the arrangement that they stand in. Without units to go by, it is a box.
#define MANIPLE_SHAPE_AS_THEY_STAND 13

// In the front half.
#define MANIPLE_SIDE_FRONT 1

// In the back half.
#define MANIPLE_SIDE_BACK 2

// In the left half.
#define MANIPLE_SIDE_LEFT 4

// In the right half.
#define MANIPLE_SIDE_RIGHT 8

// Near the line between left and right.
#define MANIPLE_SIDE_CENTER 16

// Not on the rim.
#define MANIPLE_SIDE_INNER 32

// On the rim.
#define MANIPLE_SIDE_OUTER 64

// Navigation is off, or the host sets the offsets.
#define MANIPLE_SLOT_UNPROJECTED 0

// The host has not answered yet.
#define MANIPLE_SLOT_PENDING 1

// It is on the mesh, at or near its own place.
#define MANIPLE_SLOT_PROJECTED 2

// It was moved toward the pivot to reach the mesh.
#define MANIPLE_SLOT_FALLBACK 3

// No place was found. Its occupant keeps station at the nearest good point.
#define MANIPLE_SLOT_FAILED 4

// Any slot.
#define MANIPLE_OCCUPANCY_ANY 0

// Only slots that a unit holds.
#define MANIPLE_OCCUPANCY_OCCUPIED 1

// Only slots that none holds.
#define MANIPLE_OCCUPANCY_FREE 2

// It is in no squad.
#define MANIPLE_SEAT_NO_SQUAD 0

// It holds a slot.
#define MANIPLE_SEAT_SLOT 1

// It has yet to be assigned, and moves with the pivot meanwhile.
#define MANIPLE_SEAT_PENDING 2

// Its role allows none of the slots.
#define MANIPLE_SEAT_NO_LEGAL_SLOT 3

// Every slot that it may take went to another unit.
#define MANIPLE_SEAT_NO_FREE_SLOT 4

// +X.
#define MANIPLE_AXIS_POSITIVE_X 0

// -X.
#define MANIPLE_AXIS_NEGATIVE_X 1

// +Y.
#define MANIPLE_AXIS_POSITIVE_Y 2

// -Y.
#define MANIPLE_AXIS_NEGATIVE_Y 3

// +Z.
#define MANIPLE_AXIS_POSITIVE_Z 4

// -Z.
#define MANIPLE_AXIS_NEGATIVE_Z 5

// X forward, Y right, Z up, centimetres.
#define MANIPLE_SPACE_UNREAL 0

// Z forward, X right, Y up, metres.
#define MANIPLE_SPACE_UNITY 1

// -Z forward, X right, Y up, metres. Bevy and Recast use it too.
#define MANIPLE_SPACE_GODOT 2

// X forward, Y left, Z up, metres: right-handed.
#define MANIPLE_SPACE_Z_UP 3

// Holds for a list with the node's tag or one under it. Directly inside an exact group, only the tag itself counts.
#define MANIPLE_QUERY_TAG 0

// Opens a group that holds when one of its items does. It fails when empty.
#define MANIPLE_QUERY_ANY 1

// Opens a group that holds when each of its items does. It holds when empty.
#define MANIPLE_QUERY_ALL 2

// Opens a group that holds when none of its items does. It holds when empty.
#define MANIPLE_QUERY_NONE 3

// As `MANIPLE_QUERY_ANY`, with its own tags matched exactly.
#define MANIPLE_QUERY_ANY_EXACT 4

// As `MANIPLE_QUERY_ALL`, with its own tags matched exactly.
#define MANIPLE_QUERY_ALL_EXACT 5

// As `MANIPLE_QUERY_NONE`, with its own tags matched exactly.
#define MANIPLE_QUERY_NONE_EXACT 6

// Closes the innermost open group.
#define MANIPLE_QUERY_END 7

// Every replica.
#define MANIPLE_VISIBILITY_PUBLIC 0

// Only replicas whose viewer is on the team.
#define MANIPLE_VISIBILITY_PRIVATE 1

// Squads in shapes, whose pivots the host moves.
#define MANIPLE_USE_SQUADS 1

// Squads that all march at once. It includes `MANIPLE_USE_SQUADS`.
#define MANIPLE_USE_MARCHING 2

// Squads with shared formations, roles and conditions. It includes `MANIPLE_USE_SQUADS`.
#define MANIPLE_USE_FORMATIONS 4

// Leaders, their followers, and the ids that they are found by.
#define MANIPLE_USE_FOLLOWING 8

// Every body avoids every other. The world starts with the crowd on.
#define MANIPLE_USE_CROWD 16

// Bodies that are steered in no group.
#define MANIPLE_USE_LONERS 32

// Team tags, attitude and team info.
#define MANIPLE_USE_TEAMS 64

// Modifiers and obstacles.
#define MANIPLE_USE_MODIFIERS 128

// Navigation requests. A host that lends a ground needs none.
#define MANIPLE_USE_NAVIGATION 256

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the linked library, in the form of `MANIPLE_VERSION`. It serves any header that is no newer.
uint32_t maniple_version(void);

// Copies out why the world's latest failed call failed; code `MANIPLE_OK` and an empty message if none has.
//
// It works while the world is busy, and explains a `world` that is itself invalid. When calls fail on several threads
// at once, it gives any one of their errors or an earlier one.
ManipleResult maniple_last_error(const struct ManipleWorld *world, struct ManipleError *error);

// Fills `size` bytes at `desc` with an empty problem in `space`, with the default bonuses.
ManipleResult maniple_assign_desc_defaults(struct ManipleAssignDesc *desc, size_t size, struct ManipleSpace space);

// The bytes of scratch memory that `maniple_assign` needs, or 0 if a count is past its limit.
size_t maniple_assign_scratch_size(uint32_t unit_count, uint32_t slot_count, uint32_t role_count);

// Assigns units to slots optimally: it breaks no requirement or lock, places as many units as it can, and minimises
// the sum of squared distances less bonuses.
//
// `slots` receives an `int32_t` for each unit: a slot index, `MANIPLE_ASSIGN_NO_LEGAL_SLOT` or
// `MANIPLE_ASSIGN_NO_FREE_SLOT`. The optional `prices` receives a `float` for each slot. They may be the same memory
// as `unit_slots` and `slot_prices`. `error` is optional.
//
// Errors: `MANIPLE_ERROR_LIMIT_EXCEEDED`; `MANIPLE_ERROR_BUFFER_TOO_SMALL` for the scratch memory.
ManipleResult maniple_assign(const struct ManipleAssignDesc *desc,
                             struct ManipleColumnOut slots,
                             struct ManipleColumnOut prices,
                             struct ManipleError *error);

// Gives the options of the attitude rule.
ManipleResult maniple_attitude_get_rules(const struct ManipleWorld *world, ManipleAttitudeRules *rules);

// Changes the options, which raises `MANIPLE_EVENT_ATTITUDE_CHANGED` without a body.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_attitude_set_rules(struct ManipleWorld *world, ManipleAttitudeRules rules);

// Gives how `observer` regards `target` now.
ManipleResult maniple_attitude_get(const struct ManipleWorld *world,
                                   struct ManipleBody observer,
                                   struct ManipleBody target,
                                   ManipleAttitude *attitude);

// Gives the attitude, with the part of the rule and the tag that decided it.
ManipleResult maniple_attitude_explain(const struct ManipleWorld *world,
                                       struct ManipleBody observer,
                                       struct ManipleBody target,
                                       struct ManipleAttitudeExplanation *explanation,
                                       size_t size);

// Writes how `observer` regards each of `count` targets. `targets` holds `ManipleBody`, `attitudes` `ManipleAttitude`.
//
// A target that is gone does not fail the call: it is neutral, and the optional `stale` counts it.
ManipleResult maniple_attitudes_read(const struct ManipleWorld *world,
                                     struct ManipleBody observer,
                                     struct ManipleColumn targets,
                                     struct ManipleColumnOut attitudes,
                                     size_t count,
                                     size_t *stale);

// Lists, in order, the targets toward which `observer` has a `wanted` attitude. Those that are gone drop out.
//
// `targets` holds `target_count` rows of `ManipleBody`.
ManipleResult maniple_attitudes_filter(const struct ManipleWorld *world,
                                       struct ManipleBody observer,
                                       ManipleWantedAttitudes wanted,
                                       struct ManipleColumn targets,
                                       size_t target_count,
                                       struct ManipleBody *kept,
                                       size_t capacity,
                                       size_t *count);

// Lists, in order, the rows of a perception cache whose attitude is out of date. It leaves the cache alone.
//
// `observers` and `targets` hold `ManipleBody`, and `cached` holds `ManipleAttitude`. A row with a body that is gone
// counts as neutral.
ManipleResult maniple_attitudes_refresh(const struct ManipleWorld *world,
                                        struct ManipleColumn observers,
                                        struct ManipleColumn targets,
                                        struct ManipleColumn cached,
                                        size_t row_count,
                                        struct ManipleAttitudeChange *changes,
                                        size_t capacity,
                                        size_t *count);

// Lists hostilities that only one side's tags state, which is often a mistake in the data.
//
// The order is unspecified, and the time grows with the square of the number of different agents.
ManipleResult maniple_attitudes_find_one_way(const struct ManipleWorld *world,
                                             struct ManipleOneWayHostility *hostilities,
                                             size_t element_size,
                                             size_t capacity,
                                             size_t *count);

// A person on foot.
ManipleResult maniple_body_settings_defaults(struct ManipleBodySettings *settings, size_t size, float units_per_metre);

// Makes a body at `position`. `settings` is optional. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_body_create(struct ManipleWorld *world,
                                  const double position[3],
                                  const struct ManipleBodySettings *settings,
                                  struct ManipleBody *body);

// Destroys a body, and every part that it plays. Its driver gets no release.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY` on a replica whose authority has a say in the body; see `maniple_body_unbind`.
ManipleResult maniple_body_destroy(struct ManipleWorld *world, struct ManipleBody body);

// Gives, as a boolean, whether the handle refers to a live body. A stale handle is no error here.
ManipleResult maniple_body_exists(const struct ManipleWorld *world, struct ManipleBody body, uint32_t *exists);

// Lists every live body, in order of index.
ManipleResult maniple_world_get_bodies(const struct ManipleWorld *world,
                                       struct ManipleBody *bodies,
                                       size_t capacity,
                                       size_t *count);

// Reads a body's settings.
ManipleResult maniple_body_get_settings(const struct ManipleWorld *world,
                                        struct ManipleBody body,
                                        struct ManipleBodySettings *settings,
                                        size_t size);

// Changes a body's settings. A new role reassigns its squad.
//
// Errors, for a new role: `MANIPLE_ERROR_NOT_AUTHORITY`, and `MANIPLE_ERROR_LIMIT_EXCEEDED` if its squad would have
// too many different roles.
ManipleResult maniple_body_set_settings(struct ManipleWorld *world,
                                        struct ManipleBody body,
                                        const struct ManipleBodySettings *settings);

// Lists a body's own tags, which modifiers test.
ManipleResult maniple_body_get_tags(const struct ManipleWorld *world,
                                    struct ManipleBody body,
                                    ManipleTag *tags,
                                    size_t capacity,
                                    size_t *count);

// Replaces a body's own tags. Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256.
ManipleResult maniple_body_set_tags(struct ManipleWorld *world,
                                    struct ManipleBody body,
                                    const ManipleTag *tags,
                                    size_t count);

// Reads a body's position, facing and velocity. Errors: `MANIPLE_ERROR_FULL` in a world that has no room for movement.
ManipleResult maniple_body_get_motion(const struct ManipleWorld *world,
                                      struct ManipleBody body,
                                      struct ManipleBodyMotion *motion,
                                      size_t size);

// Tells the library where one body is. `facing` and `velocity` are optional, as in `ManiplePositions`.
ManipleResult maniple_body_set_position(struct ManipleWorld *world,
                                        struct ManipleBody body,
                                        const double position[3],
                                        const float facing[3],
                                        const float velocity[3]);

// Room for `bodies` bodies with every feature but deltas. A group may have up to 1,024 members.
//
// There is room for a squad and a leader for each of the first 512 bodies, or for one in four if that is more.
ManipleResult maniple_capacities_defaults(struct ManipleCapacities *capacities, size_t size, uint32_t bodies);

// Reads one measure of each of a world's pools.
ManipleResult maniple_world_get_capacities(const struct ManipleWorld *world,
                                           ManipleMeasure measure,
                                           struct ManipleCapacities *capacities,
                                           size_t size);

// The crowd settings that a new world has.
ManipleResult maniple_crowd_settings_defaults(struct ManipleCrowdSettings *settings,
                                              size_t size,
                                              float units_per_metre);

// Reads how bodies avoid each other.
ManipleResult maniple_crowd_get_settings(const struct ManipleWorld *world,
                                         struct ManipleCrowdSettings *settings,
                                         size_t size);

// Changes how bodies avoid each other, from the next step on. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_crowd_set_settings(struct ManipleWorld *world, const struct ManipleCrowdSettings *settings);

// The layers, mask and priority that a new body has.
ManipleResult maniple_avoidance_defaults(struct ManipleAvoidance *avoidance, size_t size, float units_per_metre);

// Reads a body's layers, mask and priority.
ManipleResult maniple_body_get_avoidance(const struct ManipleWorld *world,
                                         struct ManipleBody body,
                                         struct ManipleAvoidance *avoidance,
                                         size_t size);

// Changes a body's layers, mask and priority. They count while the crowd is on.
//
// Errors: `MANIPLE_ERROR_FULL` without `capacities.crowd`.
ManipleResult maniple_body_set_avoidance(struct ManipleWorld *world,
                                         struct ManipleBody body,
                                         const struct ManipleAvoidance *avoidance);

// An order without squads: abreast, each at its fastest pace.
ManipleResult maniple_deployment_defaults(struct ManipleDeployment *deployment, size_t size, float units_per_metre);

// Sends several squads to a point, each to a place of its own, as `maniple_squad_go_to` sends one. A line keeps the
// order from left to right that its squads stand in, unless their ways would then cross.
// Either all get their orders or none does.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
ManipleResult maniple_squads_deploy(struct ManipleWorld *world, const struct ManipleDeployment *deployment);

// Lists the points, lines and labels that show the world's state, in the chosen `layers`.
ManipleResult maniple_debug_draw(const struct ManipleWorld *world,
                                 ManipleDebugLayers layers,
                                 struct ManipleDebugShape *shapes,
                                 size_t element_size,
                                 size_t capacity,
                                 size_t *count);

// Gives what one body's driver should do now. This takes a release, so that it is reported once.
ManipleResult maniple_driver_next_phase(struct ManipleWorld *world, struct ManipleBody body, ManipleDriverPhase *phase);

// Writes up to `capacity` drivers that have to activate or release, in body order, and sets `count` to how many.
//
// Each release that is written is taken. An activation is written again until it is answered.
ManipleResult maniple_drivers_drain(struct ManipleWorld *world,
                                    struct ManipleDriverChange *changes,
                                    size_t element_size,
                                    size_t capacity,
                                    size_t *count);

// Answers `MANIPLE_PHASE_ACTIVATE` with the boolean `accept`. A rejected driver is not asked again until its intent
// has lapsed and returned. Errors: `MANIPLE_ERROR_INVALID_STATE` in any other phase.
ManipleResult maniple_driver_answer(struct ManipleWorld *world, struct ManipleBody body, uint32_t accept);

// Takes up to `capacity` waiting events, oldest first, and sets `count` to how many. The rest stay.
ManipleResult maniple_events_drain(struct ManipleWorld *world,
                                   struct ManipleEvent *events,
                                   size_t element_size,
                                   size_t capacity,
                                   size_t *count);

// A request without a leader, in the pattern behind, with no spacing.
ManipleResult maniple_follow_desc_defaults(struct ManipleFollowDesc *desc, size_t size, float units_per_metre);

// Makes a body, or a squad's pivot, follow a leader. This replaces its earlier request.
//
// A leader given as a body is bound at once, unless the request waits for its path. Otherwise the request is queued,
// and a later step binds it or raises an event that says why not.
//
// Errors: `MANIPLE_ERROR_CONFLICT` if the slot is claimed already, `MANIPLE_ERROR_CYCLE`, `MANIPLE_ERROR_FULL`,
// `MANIPLE_ERROR_INVALID_STATE` for a body that is in a squad, `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_follower_start(struct ManipleWorld *world,
                                     struct ManipleFollower follower,
                                     const struct ManipleFollowDesc *desc);

// Ends a follower's request or frees its slot. One that has neither is left alone. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_follower_stop(struct ManipleWorld *world,
                                    struct ManipleFollower follower);

// Reads a follower's present state.
ManipleResult maniple_follower_get(const struct ManipleWorld *world,
                                   struct ManipleFollower follower,
                                   struct ManipleFollowerInfo *info,
                                   size_t size);

// Lists the bodies that are bound to a leader, in order of their handles' indices.
ManipleResult maniple_leader_get_followers(const struct ManipleWorld *world,
                                           struct ManipleBody leader,
                                           struct ManipleBody *followers,
                                           size_t capacity,
                                           size_t *count);

// Starts a leader's trail afresh, as if it had come to where it is along the `count` points of `path`, oldest first.
//
// With no points the trail extends back from its facing. Either way, requests that wait for its path bind.
//
// Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` past 65,536 points, `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_leader_set_trail(struct ManipleWorld *world,
                                       struct ManipleBody leader,
                                       struct ManipleVectors path,
                                       size_t count);

// Gives a body one of the three ids that requests can name it by. Zero takes it away. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_body_set_id(struct ManipleWorld *world, struct ManipleBody body, ManipleIdKind kind, uint64_t id);

// Reads one of a body's ids; zero for none.
ManipleResult maniple_body_get_id(const struct ManipleWorld *world,
                                  struct ManipleBody body,
                                  ManipleIdKind kind,
                                  uint64_t *id);

// Says, as a boolean, whether the zone is loading. While it is, requests bind but their retry windows do not run.
ManipleResult maniple_world_set_loading(struct ManipleWorld *world, uint32_t loading);

// Writes how far slot number `slot` is behind the leader and to its right, in the unit of `back` and `side`.
ManipleResult maniple_pattern_offset(ManiplePattern pattern,
                                     uint32_t slot,
                                     float back,
                                     float side,
                                     float offset[2],
                                     struct ManipleError *error);

// A formation that every squad may select. Its id is left to set.
ManipleResult maniple_formation_desc_defaults(struct ManipleFormationDesc *desc, size_t size, float units_per_metre);

// Registers a formation with a list of slots, in any order.
//
// Errors: `MANIPLE_ERROR_CONFLICT` for a repeated id, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
ManipleResult maniple_formation_create(struct ManipleWorld *world,
                                       const struct ManipleFormationDesc *desc,
                                       const struct ManipleSlot *slots,
                                       size_t element_size,
                                       size_t count,
                                       struct ManipleFormation *formation);

// Registers a formation with the slots of a shape. Errors: as `maniple_formation_create`.
ManipleResult maniple_formation_create_from_shape(struct ManipleWorld *world,
                                                  const struct ManipleFormationDesc *desc,
                                                  const struct ManipleShape *shape,
                                                  struct ManipleFormation *formation);

// Lists every formation but the squads' private layouts.
ManipleResult maniple_world_get_formations(const struct ManipleWorld *world,
                                           struct ManipleFormation *formations,
                                           size_t capacity,
                                           size_t *count);

// Destroys a formation. Errors: `MANIPLE_ERROR_INVALID_STATE` if a squad lists it, or it is a private layout.
//
// A replica may be behind its authority, so there the squads that list it lose it instead.
ManipleResult maniple_formation_destroy(struct ManipleWorld *world, struct ManipleFormation formation);

// Gives the formation with this id. Errors: `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_formation_find(const struct ManipleWorld *world,
                                     const char *id,
                                     struct ManipleFormation *formation);

// Reads a formation's definition. Its strings come out null: read them with `maniple_formation_get_text`. Its traits
// are the world's, and last until the next call that may change it.
ManipleResult maniple_formation_get(const struct ManipleWorld *world,
                                    struct ManipleFormation formation,
                                    struct ManipleFormationDesc *desc,
                                    size_t size);

// Lists the bytes of one of a formation's strings. `count` includes the terminator.
ManipleResult maniple_formation_get_text(const struct ManipleWorld *world,
                                         struct ManipleFormation formation,
                                         ManipleFormationText which,
                                         char *buffer,
                                         size_t capacity,
                                         size_t *count);

// Lists a formation's slots in order of id. Their tags are the world's, and last until the next call that may change
// it.
ManipleResult maniple_formation_get_slots(const struct ManipleWorld *world,
                                          struct ManipleFormation formation,
                                          struct ManipleSlot *slots,
                                          size_t element_size,
                                          size_t capacity,
                                          size_t *count);

// Replaces a formation's slots, in every squad that uses it. Units keep the slot ids that survive.
//
// Errors: as `maniple_formation_create`, `MANIPLE_ERROR_NOT_AUTHORITY`, and `MANIPLE_ERROR_INVALID_STATE` for a
// private layout.
ManipleResult maniple_formation_set_slots(struct ManipleWorld *world,
                                          struct ManipleFormation formation,
                                          const struct ManipleSlot *slots,
                                          size_t element_size,
                                          size_t count);

// As `maniple_formation_set_slots`, with the slots of a shape.
ManipleResult maniple_formation_set_shape(struct ManipleWorld *world,
                                          struct ManipleFormation formation,
                                          const struct ManipleShape *shape);

// Registers a role. Its units take only slots that have all the `required` tags, and like each `preferred` one.
//
// Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256 tags in a list.
ManipleResult maniple_role_create(struct ManipleWorld *world,
                                  const ManipleTag *required,
                                  size_t required_count,
                                  const ManipleTag *preferred,
                                  size_t preferred_count,
                                  struct ManipleRole *role);

// Destroys a role. Errors: `MANIPLE_ERROR_INVALID_STATE` while a body has it.
//
// A replica may be behind its authority, so there the replicated bodies that have it lose it instead.
ManipleResult maniple_role_destroy(struct ManipleWorld *world, struct ManipleRole role);

// Describes a ground in `space` with room for `polygons` polygons of four corners on average.
ManipleResult maniple_ground_desc_defaults(struct ManipleGroundDesc *desc,
                                           size_t size,
                                           struct ManipleSpace space,
                                           uint32_t polygons);

// Gives the bytes that `maniple_ground_init` needs. `error` is optional.
//
// Errors: `MANIPLE_ERROR_LIMIT_EXCEEDED` if a capacity is past its limit.
ManipleResult maniple_ground_size(const struct ManipleGroundDesc *desc, size_t *bytes, struct ManipleError *error);

// Makes an empty ground in the `bytes` at `memory`, which may have any alignment and content. `error` is optional.
//
// The block stays the host's to free, and must not move or be touched while the ground is used. There is nothing to
// shut down. Errors: those of `maniple_ground_size`, and `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
ManipleResult maniple_ground_init(void *memory,
                                  size_t bytes,
                                  const struct ManipleGroundDesc *desc,
                                  struct ManipleGround **ground,
                                  struct ManipleError *error);

// Reads a ground's hash, and how much of its room is in use. `error` is optional.
ManipleResult maniple_ground_get(const struct ManipleGround *ground,
                                 struct ManipleGroundInfo *info,
                                 size_t size,
                                 struct ManipleError *error);

// Sets what a unit of length costs in each area, from area 0 on: from 0.001 to 1e6, or infinity to ban the area. Areas
// past `count` cost 1. A group names its filter in `ManipleNavigationSettings`, enabled or not. `error` is optional.
//
// Errors: `MANIPLE_ERROR_FULL` unless `filter` is below `desc.filters`.
ManipleResult maniple_ground_set_filter(struct ManipleGround *ground,
                                        uint32_t filter,
                                        const float *costs,
                                        size_t count,
                                        struct ManipleError *error);

// The search that a null one stands for.
ManipleResult maniple_ground_search_defaults(struct ManipleGroundSearch *search, size_t size, float units_per_metre);

// Gives the point of the ground that is nearest to `point`, moved off the walls by the radius. `search` and `error`
// are optional.
//
// Errors: `MANIPLE_ERROR_NOT_FOUND` if there is none within the extent.
ManipleResult maniple_ground_nearest(const struct ManipleGround *ground,
                                     const double point[3],
                                     const struct ManipleGroundSearch *search,
                                     double nearest[3],
                                     struct ManipleError *error);

// Walks straight along the ground from the point nearest to `from`, toward `to`, whose height does not count. A ray
// has no radius. `search` and `error` are optional.
//
// Errors: `MANIPLE_ERROR_NOT_FOUND` if there is no ground at `from`.
ManipleResult maniple_ground_ray(const struct ManipleGround *ground,
                                 const double from[3],
                                 const double to[3],
                                 const struct ManipleGroundSearch *search,
                                 struct ManipleGroundHit *hit,
                                 struct ManipleError *error);

// Gives the bytes of scratch for a search of up to `nodes` nodes. One that covers a whole ground takes about three
// nodes a polygon. `error` is optional.
ManipleResult maniple_ground_scratch_size(uint32_t nodes, size_t *bytes, struct ManipleError *error);

// Finds the cheapest path for the radius, or else the path to the nearest point that can be reached. `search` and
// `error` are optional.
//
// Each thread needs its own `scratch`, of any alignment and content. With no room for points it only measures.
// Errors: `MANIPLE_ERROR_NOT_FOUND` if there is no ground at `from`; `MANIPLE_ERROR_BUFFER_TOO_SMALL` for the scratch,
// or if only the first points fit, and then `path` is still written.
ManipleResult maniple_ground_find_path(const struct ManipleGround *ground,
                                       const double from[3],
                                       const double to[3],
                                       const struct ManipleGroundSearch *search,
                                       void *scratch,
                                       size_t bytes,
                                       struct ManiplePathPoint *points,
                                       size_t capacity,
                                       struct ManipleGroundPath *path,
                                       struct ManipleError *error);

// An empty tile.
ManipleResult maniple_tile_defaults(struct ManipleTile *tile, size_t size, float units_per_metre);

// Adds a tile, or replaces the one with that `id`. Polygons that cannot be used are skipped and counted.
// `report` and `error` are optional.
//
// Errors: `MANIPLE_ERROR_FULL`, and `MANIPLE_ERROR_LIMIT_EXCEEDED` for a polygon of over 64 corners.
ManipleResult maniple_ground_set_tile(struct ManipleGround *ground,
                                      uint64_t id,
                                      const struct ManipleTile *tile,
                                      struct ManipleTileReport *report,
                                      struct ManipleError *error);

// A grid without cells or steps.
ManipleResult maniple_grid_defaults(struct ManipleGrid *grid, size_t size, float units_per_metre);

// Adds a tile of cells, or replaces the tile with that `id`. Cells are merged into rectangles. `report` and `error`
// are optional.
//
// Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_ground_set_grid(struct ManipleGround *ground,
                                      uint64_t id,
                                      const struct ManipleGrid *grid,
                                      struct ManipleTileReport *report,
                                      struct ManipleError *error);

// Removes a tile with its links. `error` is optional. Errors: `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_ground_remove_tile(struct ManipleGround *ground, uint64_t id, struct ManipleError *error);

// The steering that a new group has.
ManipleResult maniple_steering_defaults(struct ManipleSteering *steering, size_t size, float units_per_metre);

// Reads how a group is steered.
ManipleResult maniple_group_get_steering(const struct ManipleWorld *world,
                                         struct ManipleGroup group,
                                         struct ManipleSteering *steering,
                                         size_t size);

// Changes how a group is steered. A leader's followers may be set up before it has any. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_group_set_steering(struct ManipleWorld *world,
                                         struct ManipleGroup group,
                                         const struct ManipleSteering *steering);

// Replaces the obstacles that a group gives way to. They stay as given until the next call.
//
// Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256.
ManipleResult maniple_group_set_obstacles(struct ManipleWorld *world,
                                          struct ManipleGroup group,
                                          const struct ManipleObstacle *obstacles,
                                          size_t element_size,
                                          size_t count);

// Reads all of one body's intent. A body that has none is no error, but gives zeros.
ManipleResult maniple_intent_get(const struct ManipleWorld *world,
                                 struct ManipleBody body,
                                 struct ManipleIntent *intent,
                                 size_t size);

// An empty batch.
ManipleResult maniple_intents_defaults(struct ManipleIntents *intents, size_t size, float units_per_metre);

// Reads many bodies' intents. A row whose body has none, or is gone, gets zeros and does not fail the call.
ManipleResult maniple_intents_read(const struct ManipleWorld *world, const struct ManipleIntents *intents);

// An order to stay.
ManipleResult maniple_walk_defaults(struct ManipleWalk *walk, size_t size, float units_per_metre);

// Steers a body that is in no group, in place of any earlier order. It has intents from the next step on, and raises
// `MANIPLE_EVENT_BODY_ARRIVED` at the end of a path or at a point. Joining a squad or a leader ends the order.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_INVALID_STATE` for a unit or a follower, `MANIPLE_ERROR_FULL`,
// `MANIPLE_ERROR_LIMIT_EXCEEDED`.
ManipleResult maniple_body_steer(struct ManipleWorld *world, struct ManipleBody body, const struct ManipleWalk *walk);

// Ends the order of `maniple_body_steer`, if the body has one. It has no intent after that, and is still avoided.
ManipleResult maniple_body_release(struct ManipleWorld *world, struct ManipleBody body);

// Reads how a body is getting on with the order of `maniple_body_steer`.
ManipleResult maniple_body_get_walk(const struct ManipleWorld *world,
                                    struct ManipleBody body,
                                    struct ManipleWalkInfo *info,
                                    size_t size);

// An empty batch.
ManipleResult maniple_wishes_defaults(struct ManipleWishes *wishes, size_t size, float units_per_metre);

// Gives each row's body a `MANIPLE_GOAL_VELOCITY`. Each keeps its `flying` and `filter`. A bad row is skipped: the call still
// succeeds, `skipped` (optional) counts such rows, and the world's last error describes the first.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_bodies_set_wishes(struct ManipleWorld *world,
                                        const struct ManipleWishes *wishes,
                                        struct ManipleSkippedRows *skipped);

// An order without points, at the fastest pace.
ManipleResult maniple_march_defaults(struct ManipleMarch *march, size_t size, float units_per_metre);

// Has the pivot walk a path. It takes over smoothly from an earlier order, and raises `MANIPLE_EVENT_ARRIVED` or
// `MANIPLE_EVENT_BLOCKED`. With a ground or with navigation on, the squad narrows for gaps. A ground also finds a way
// round whatever blocks the path. With navigation alone the path must be walkable.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
ManipleResult maniple_squad_march(struct ManipleWorld *world,
                                  struct ManipleSquad squad,
                                  const struct ManipleMarch *march);

// Sends a squad to a point, by a way that the step's ground gives. Without a ground, the way is straight. If the point
// cannot be reached, the squad goes to the nearest that can, and `ManipleMarchInfo.partial` says so. A short move
// without a `facing` keeps the squad's own.
//
// `march` is optional, and its `count` and `points` are not read. In all else it is like `maniple_squad_march`.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_squad_go_to(struct ManipleWorld *world,
                                  struct ManipleSquad squad,
                                  const double point[3],
                                  const struct ManipleMarch *march);

// Stops a march as soon as the pivot can, and forms there without an event. A squad that stands is left alone.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_halt(struct ManipleWorld *world, struct ManipleSquad squad);

// Reads how a squad's march stands, or the pace to keep for a pivot that the host moves.
ManipleResult maniple_squad_get_march(const struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      struct ManipleMarchInfo *info,
                                      size_t size);

// Reads which unit or squad is behind `ManipleMarchInfo.hindrance`.
ManipleResult maniple_squad_get_held_by(const struct ManipleWorld *world,
                                        struct ManipleSquad squad,
                                        struct ManipleHeldBy *held_by);

// Gives the host's number for the link that a body with `MANIPLE_INTENT_ON_LINK` is on, and zero for any other body.
ManipleResult maniple_intent_get_link(const struct ManipleWorld *world, struct ManipleBody body, uint32_t *link);

// Makes a set of 1 to 64 modifiers, which run in order.
//
// With a null `inline_target` the set is shared: any number of targets can bind it, and it lasts until it is
// destroyed. Otherwise it is bound to that target at once, and is destroyed when its last binding is released. Errors:
// `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
ManipleResult maniple_modifiers_create(struct ManipleWorld *world,
                                       const struct ManipleModifier *modifiers,
                                       size_t element_size,
                                       size_t count,
                                       const struct ManipleModifierTarget *inline_target,
                                       struct ManipleModifierSet *set);

// Destroys a set. Errors: `MANIPLE_ERROR_INVALID_STATE` while it is bound.
ManipleResult maniple_modifiers_destroy(struct ManipleWorld *world, struct ManipleModifierSet set);

// Applies a set to `target` in every step, after those bound earlier, until it is released or the target goes.
//
// Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` if the target has 64 sets.
ManipleResult maniple_modifiers_bind(struct ManipleWorld *world,
                                     const struct ManipleModifierTarget *target,
                                     struct ManipleModifierSet set);

// Undoes one binding of a set to `target`. Errors: `MANIPLE_ERROR_NOT_FOUND` if there is none.
ManipleResult maniple_modifiers_release(struct ManipleWorld *world,
                                        const struct ManipleModifierTarget *target,
                                        struct ManipleModifierSet set);

// The default navigation settings. Set `enabled` to use them.
ManipleResult maniple_navigation_settings_defaults(struct ManipleNavigationSettings *settings,
                                                   size_t size,
                                                   float units_per_metre);

// Reads a group's navigation settings.
ManipleResult maniple_group_get_navigation(const struct ManipleWorld *world,
                                           struct ManipleGroup group,
                                           struct ManipleNavigationSettings *settings,
                                           size_t size);

// Changes a group's navigation settings. A squad projects its slots afresh, or drops its offsets if it is turned off.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_group_set_navigation(struct ManipleWorld *world,
                                           struct ManipleGroup group,
                                           const struct ManipleNavigationSettings *settings);

// Reads the navigation settings that a new group starts with.
ManipleResult maniple_world_get_default_navigation(const struct ManipleWorld *world,
                                                   struct ManipleNavigationSettings *settings,
                                                   size_t size);

// Sets the navigation settings that a new group starts with. Groups that exist keep theirs.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_world_set_default_navigation(struct ManipleWorld *world,
                                                   const struct ManipleNavigationSettings *settings);

// Says that the mesh changed, so that every group with navigation on asks again.
ManipleResult maniple_navigation_changed(struct ManipleWorld *world);

// Says that the mesh changed between two corners, seen from above. Only the groups near that box ask again.
ManipleResult maniple_navigation_changed_in(struct ManipleWorld *world, const double low[3], const double high[3]);

// Gives the reason for a body's `MANIPLE_INTENT_NEEDS_PATH`.
ManipleResult maniple_intent_get_path_need(const struct ManipleWorld *world,
                                           struct ManipleBody body,
                                           ManiplePathNeed *need);

// Has a unit or a follower walk a path to its location, while it is still steered and still avoids others.
//
// It keeps the first 12 corners. It leaves the path at its end, on reaching its location, or when it stalls again.
// An empty path ends the one that it has. Errors: `MANIPLE_ERROR_FULL` for `capacities.detours`;
// `MANIPLE_ERROR_INVALID_STATE` if the body is in no group, or is on a link.
ManipleResult maniple_body_give_path(struct ManipleWorld *world,
                                     struct ManipleBody body,
                                     struct ManipleVectors corners,
                                     size_t count);

// Takes up to `capacity` waiting requests, oldest first, and sets `count` to how many.
//
// The rest stay until newer ones need their room. A request that is never answered is made again.
ManipleResult maniple_navigation_drain(struct ManipleWorld *world,
                                       struct ManipleNavigationRequest *requests,
                                       size_t element_size,
                                       size_t capacity,
                                       size_t *count);

// Answers requests, in any order and any number of steps late. Stale and unknown tickets are dropped.
//
// If a point is not finite, no answer is taken. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_navigation_answer(struct ManipleWorld *world,
                                        const struct ManipleNavigationAnswer *answers,
                                        size_t element_size,
                                        size_t count);

// Sets the navigation offsets of some of a squad's slots, for a host that fits slots to its world itself. They last
// until the slots change.
//
// Errors: `MANIPLE_ERROR_INVALID_STATE` if the squad has navigation on, `MANIPLE_ERROR_NOT_FOUND`,
// `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL` if the world has no room for navigation.
ManipleResult maniple_squad_set_navigation_offsets(struct ManipleWorld *world,
                                                   struct ManipleSquad squad,
                                                   const struct ManipleNavigationOffset *offsets,
                                                   size_t element_size,
                                                   size_t count);

// An empty batch.
ManipleResult maniple_pivots_defaults(struct ManiplePivots *pivots, size_t size, float units_per_metre);

// Does `maniple_squad_set_pivot` for each row. A bad row is skipped, and its pivot stays where it was: the call still
// succeeds, `skipped` (optional) counts such rows, and the world's last error describes the first.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squads_set_pivots(struct ManipleWorld *world,
                                        const struct ManiplePivots *pivots,
                                        struct ManipleSkippedRows *skipped);

// An empty batch.
ManipleResult maniple_positions_defaults(struct ManiplePositions *positions, size_t size, float units_per_metre);

// Tells the library where many bodies are. `skipped` is optional.
//
// A row with a stale handle or a number that is not finite does not fail the call. It is skipped and raises
// `MANIPLE_EVENT_BAD_POSITION`, and its body has no intent until it gets a good one. Its group carries on.
ManipleResult maniple_bodies_set_positions(struct ManipleWorld *world,
                                           const struct ManiplePositions *positions,
                                           struct ManipleSkippedRows *skipped);

// Begins a `maniple_bodies_set_positions` that is split into `jobs` jobs, from 1 to `capacities.jobs`. Each job looks
// through the whole batch for its own share of the bodies. The result is the same as that of the one call.
//
// Run each job with `maniple_positions_run_job`, then call `maniple_positions_finish`. Until then every other call
// finds the world busy, and the columns must not change. Errors: `MANIPLE_ERROR_FULL` for too many jobs.
ManipleResult maniple_positions_begin(struct ManipleWorld *world,
                                      const struct ManiplePositions *positions,
                                      uint32_t jobs);

// Runs one job of the batch that has begun, counting from 0. Different jobs may run on different threads at once.
//
// Errors: `MANIPLE_ERROR_INVALID_STATE` if there is no such job or it has run; `MANIPLE_ERROR_BUSY` if it is running.
ManipleResult maniple_positions_run_job(struct ManipleWorld *world, uint32_t job);

// Ends the batch that has begun, after running on this thread any job that nobody ran. `skipped` is optional.
//
// Errors: `MANIPLE_ERROR_INVALID_STATE` if no batch has begun; `MANIPLE_ERROR_BUSY` while a job is running.
ManipleResult maniple_positions_finish(struct ManipleWorld *world, struct ManipleSkippedRows *skipped);

// Gives one of the host's actors its body. `id` is any number but zero that names the actor on every peer.
//
// An authority makes a body with that id; deltas carry only bodies that have one. A replica hands over the body that
// stood in for the actor, or makes one for the data to reach later. `settings` is optional, and a replica ignores its
// role. Errors: `MANIPLE_ERROR_CONFLICT` if the id is bound already, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_body_bind(struct ManipleWorld *world,
                                uint64_t id,
                                const double position[3],
                                const struct ManipleBodySettings *settings,
                                struct ManipleBody *body);

// Says that a body's actor is gone. The body is destroyed, unless this is a replica whose authority still has it: then
// it stands in for the actor again, with a host value of zero. It also ends a body that typed calls have filled.
ManipleResult maniple_body_unbind(struct ManipleWorld *world, struct ManipleBody body);

// Gives a body another network id. With zero, replicas are told that it is gone.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_CONFLICT`, `MANIPLE_ERROR_FULL` without `published_bytes`.
ManipleResult maniple_body_set_network_id(struct ManipleWorld *world, struct ManipleBody body, uint64_t id);

// Gives a body's network id; zero if it has none.
ManipleResult maniple_body_get_network_id(const struct ManipleWorld *world, struct ManipleBody body, uint64_t *id);

// Gives the body with this network id. Errors: `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_body_find_network_id(const struct ManipleWorld *world, uint64_t id, struct ManipleBody *body);

// A viewer who has just joined, and is on no team.
ManipleResult maniple_viewer_defaults(struct ManipleViewer *viewer, size_t size, float units_per_metre);

// Records the present state as the one that deltas lead to. Call it once before each round of deltas.
//
// `session` stays the same from call to call, and differs for each new authority that the same replicas may meet: take
// the time at which the world was made, say. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_publish(struct ManipleWorld *world, uint32_t session);

// Gives the bytes that `maniple_delta_write` needs for this viewer, until the next publication.
ManipleResult maniple_delta_size(const struct ManipleWorld *world, const struct ManipleViewer *viewer, size_t *bytes);

// Writes all that was published since the viewer's acknowledgement into the `capacity` bytes at `buffer`, at any
// alignment. `bytes` gets how many it used.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_BUFFER_TOO_SMALL`, `MANIPLE_ERROR_INVALID_STATE` before the
// first publication, `MANIPLE_ERROR_INCOMPATIBLE` for an acknowledgement of something that was never published.
ManipleResult maniple_delta_write(const struct ManipleWorld *world,
                                  const struct ManipleViewer *viewer,
                                  void *buffer,
                                  size_t capacity,
                                  size_t *bytes);

// Applies the `bytes` of a delta to a replica, in full or not at all, and raises the events of its net changes. The
// optional boolean `applied` is 0 for a delta that brings nothing: one that is idle, repeated or overtaken.
//
// Errors: `MANIPLE_ERROR_CORRUPT`, `MANIPLE_ERROR_INCOMPATIBLE` for another version or other definitions,
// `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_INVALID_STATE` on an authority.
ManipleResult maniple_delta_apply(struct ManipleWorld *world, const void *delta, size_t bytes, uint32_t *applied);

// Gives what a replica has received, for the authority's next `ManipleViewer`.
ManipleResult maniple_delta_acknowledge(const struct ManipleWorld *world,
                                        struct ManipleAcknowledgement *acknowledgement);

// A request from nobody for the first selectable formation.
ManipleResult maniple_formation_request_defaults(struct ManipleFormationRequest *request,
                                                 size_t size,
                                                 float units_per_metre);

// Grants a request if it comes from the squad's owner and the host does not veto it. The optional `formation` gets the
// one that is current then.
//
// Errors: `MANIPLE_ERROR_DENIED`, and those of `maniple_squad_select_formation` and
// `maniple_squad_select_matching_formation`.
ManipleResult maniple_squad_request_formation(struct ManipleWorld *world,
                                              struct ManipleSquad squad,
                                              const struct ManipleFormationRequest *request,
                                              struct ManipleFormation *formation);

// An active, upright squad at the origin, without a formation.
ManipleResult maniple_squad_state_defaults(struct ManipleSquadState *state, size_t size, float units_per_metre);

// Empty lists.
ManipleResult maniple_squad_lists_defaults(struct ManipleSquadLists *lists, size_t size, float units_per_metre);

// Reads what a host that replicates by itself sends of a squad, for `maniple_receive_squad`.
ManipleResult maniple_squad_get_state(const struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      struct ManipleSquadState *state,
                                      size_t size);

// Makes or updates a squad on a replica. `squad` is the authority's handle, and becomes the replica's too. `lists` is
// optional. Units that were received for it earlier join it now.
//
// Every `maniple_receive_*` call raises the events of its change, may come in any order, and fails with
// `MANIPLE_ERROR_INVALID_STATE` on an authority. Other errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_NOT_FOUND` if the
// current formation is not listed, `MANIPLE_ERROR_STALE_HANDLE` if a newer squad has taken this one's index.
ManipleResult maniple_receive_squad(struct ManipleWorld *world,
                                    struct ManipleSquad squad,
                                    const struct ManipleSquadState *state,
                                    const struct ManipleSquadLists *lists);

// Ends a squad on a replica, if it is there. Should it be received again, its units return to it.
ManipleResult maniple_receive_squad_removal(struct ManipleWorld *world, struct ManipleSquad squad);

// Gives a body on a replica its role, squad and seat. `size` is the sizeof `unit`, whose squad is the authority's
// handle and whose role is the replica's. The role counts even with `MANIPLE_SEAT_NO_SQUAD`.
//
// The body joins when the squad has arrived, and takes the slot when that exists and its holder has left it.
// Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_receive_unit(struct ManipleWorld *world,
                                   struct ManipleBody body,
                                   const struct ManipleUnitInfo *unit,
                                   size_t size);

// Replaces a formation's slots on a replica, in every squad that uses it. `direction` is `MANIPLE_DIRECTION_SHARED` or
// `MANIPLE_DIRECTION_PER_SLOT`, as `maniple_formation_get` gave it. Errors: as `maniple_formation_create`.
ManipleResult maniple_receive_formation_slots(struct ManipleWorld *world,
                                              struct ManipleFormation formation,
                                              ManipleDirection direction,
                                              const struct ManipleSlot *slots,
                                              size_t element_size,
                                              size_t count);

// Gives a body on a replica its team tags and hostile-to tags. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_receive_agent(struct ManipleWorld *world,
                                    struct ManipleBody body,
                                    const ManipleTag *teams,
                                    size_t team_count,
                                    const ManipleTag *hostile_to,
                                    size_t hostile_count);

// Gives a replica a team's public or private bytes. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_receive_team_info(struct ManipleWorld *world,
                                        ManipleTag team,
                                        ManipleVisibility visibility,
                                        const void *bytes,
                                        size_t count);

// Gives a replica a team's count of a tag. Zero removes the stack. Errors: `MANIPLE_ERROR_FULL`.
ManipleResult maniple_receive_team_stack(struct ManipleWorld *world, ManipleTag team, ManipleTag tag, uint32_t count);

// Gives a replica the options of the attitude rule.
ManipleResult maniple_receive_attitude_rules(struct ManipleWorld *world, ManipleAttitudeRules rules);

// Gives the bytes that `maniple_rollback_save` needs now. It is never more than the world's size.
ManipleResult maniple_rollback_size(const struct ManipleWorld *world, size_t *bytes);

// Copies the live state into the `capacity` bytes at `buffer`, at any alignment. The optional `bytes` gets how many it
// used.
//
// The copy is for this build and these capacities only; a saved game needs a snapshot. It leaves out the tag
// dictionary, which only grows, and waiting events. Errors: `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
ManipleResult maniple_rollback_save(const struct ManipleWorld *world, void *buffer, size_t capacity, size_t *bytes);

// Returns to a copy that `maniple_rollback_save` made. Waiting events are dropped, and later handles are void.
//
// For speed only the copy's layout and length are checked: bytes that were changed give a nonsensical world, though
// never a memory fault. Errors: `MANIPLE_ERROR_INCOMPATIBLE`, `MANIPLE_ERROR_CORRUPT` if it is truncated.
ManipleResult maniple_rollback_restore(struct ManipleWorld *world, const void *copy, size_t bytes);

// Appends to a squad's available formations.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_CONFLICT` if one would be listed twice,
// `MANIPLE_ERROR_INVALID_STATE` for a private layout, `MANIPLE_ERROR_LIMIT_EXCEEDED` past 256.
ManipleResult maniple_squad_add_formations(struct ManipleWorld *world,
                                           struct ManipleSquad squad,
                                           const struct ManipleFormation *formations,
                                           size_t count);

// Takes a formation out of a squad's list.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_NOT_FOUND` if it is not listed, `MANIPLE_ERROR_INVALID_STATE` if
// it is current.
ManipleResult maniple_squad_remove_formation(struct ManipleWorld *world,
                                             struct ManipleSquad squad,
                                             struct ManipleFormation formation);

// Lists a squad's available formations in order. A private layout comes first.
ManipleResult maniple_squad_get_formations(const struct ManipleWorld *world,
                                           struct ManipleSquad squad,
                                           struct ManipleAvailableFormation *formations,
                                           size_t element_size,
                                           size_t capacity,
                                           size_t *count);

// Allows or forbids, by the boolean `enabled`, one of the listed formations for this squad. If it is current, it stays
// so.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_NOT_FOUND` if it is not listed.
ManipleResult maniple_squad_enable_formation(struct ManipleWorld *world,
                                             struct ManipleSquad squad,
                                             struct ManipleFormation formation,
                                             uint32_t enabled);

// Switches to an available formation. The units are assigned afresh.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_NOT_FOUND` if it is not listed,
// `MANIPLE_ERROR_INVALID_STATE` if it is not selectable.
ManipleResult maniple_squad_select_formation(struct ManipleWorld *world,
                                             struct ManipleSquad squad,
                                             struct ManipleFormation formation);

// Gives the first selectable formation whose traits match, without selecting it. A null query passes all.
//
// Errors: `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_squad_match_formation(const struct ManipleWorld *world,
                                            struct ManipleSquad squad,
                                            struct ManipleQuery traits,
                                            struct ManipleFormation *formation);

// Switches to the first selectable formation whose traits match, and gives it in the optional `formation`.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_squad_select_matching_formation(struct ManipleWorld *world,
                                                      struct ManipleSquad squad,
                                                      struct ManipleQuery traits,
                                                      struct ManipleFormation *formation);

// Keeps the current formation if it is still selectable, and otherwise switches to the first that is. The optional
// `formation` gets the one that is current. Errors: as `maniple_squad_select_matching_formation`.
ManipleResult maniple_squad_ensure_formation(struct ManipleWorld *world,
                                             struct ManipleSquad squad,
                                             struct ManipleFormation *formation);

// Switches to a private layout of this shape, which refits whenever units come or go.
//
// The shape's count is ignored. Its spacing is raised to 2.83 times the largest radius; zero means 3.75 times.
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_squad_set_shape(struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      const struct ManipleShape *shape);

// A line with slots 1.5 m apart. Its count is left to set.
ManipleResult maniple_shape_defaults(struct ManipleShape *shape, size_t size, float units_per_metre);

// Lists a shape's slots in order of id. `error` is optional. Errors: `MANIPLE_ERROR_LIMIT_EXCEEDED`.
ManipleResult maniple_shape_get_slots(const struct ManipleShape *shape,
                                      struct ManipleShapeSlot *slots,
                                      size_t element_size,
                                      size_t capacity,
                                      size_t *count,
                                      struct ManipleError *error);

// An empty, upright placement in `space`. Its pivot is left to set.
ManipleResult maniple_placement_defaults(struct ManiplePlacement *placement, size_t size, struct ManipleSpace space);

// Works out the world pose of each slot, exactly as a squad would. `error` is optional.
ManipleResult maniple_place_slots(const struct ManiplePlacement *placement, struct ManipleError *error);

// A query that lists all slots.
ManipleResult maniple_slot_query_defaults(struct ManipleSlotQuery *query, size_t size, float units_per_metre);

// Reads one of a squad's slots, by id. Errors: `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_squad_get_slot(const struct ManipleWorld *world,
                                     struct ManipleSquad squad,
                                     uint32_t id,
                                     struct ManipleSlotView *slot,
                                     size_t size);

// Lists the squad's slots that pass the optional `query`, in order of id.
ManipleResult maniple_squad_get_slots(const struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      const struct ManipleSlotQuery *query,
                                      struct ManipleSlotView *slots,
                                      size_t element_size,
                                      size_t capacity,
                                      size_t *count);

// Reads a body's place in its squad.
ManipleResult maniple_unit_get(const struct ManipleWorld *world,
                               struct ManipleBody body,
                               struct ManipleUnitInfo *info,
                               size_t size);

// Puts a unit into the slot with the id `slot` at once, displacing an occupant that is not locked. The lock lasts
// until it is undone, the slot goes, or the squad switches formation.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_NOT_FOUND`, `MANIPLE_ERROR_CONFLICT` if the slot is locked or
// the unit's role forbids it, `MANIPLE_ERROR_INVALID_STATE` if the body is in no squad.
ManipleResult maniple_unit_lock(struct ManipleWorld *world, struct ManipleBody body, uint32_t slot);

// Lets assignment move a unit again.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_INVALID_STATE` if the body is in no squad.
ManipleResult maniple_unit_unlock(struct ManipleWorld *world, struct ManipleBody body);

// Has the next step assign the squad's slots from where its units stand. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_reassign(struct ManipleWorld *world, struct ManipleSquad squad);

// Reads the terms that an assignment made now would weigh for a unit in the slot with the id `slot`.
//
// Errors: `MANIPLE_ERROR_NOT_FOUND`, `MANIPLE_ERROR_INVALID_STATE` if the body is in no squad.
ManipleResult maniple_unit_explain(const struct ManipleWorld *world,
                                   struct ManipleBody body,
                                   uint32_t slot,
                                   struct ManipleScore *score,
                                   size_t size);

// The format of the snapshots that the linked library writes. It reads that one and all earlier ones.
uint32_t maniple_snapshot_version(void);

// Rises with any release in which the same calls may give other bits. Lockstep peers must have the same one.
uint32_t maniple_behaviour_version(void);

// Gives a number that two worlds share when the same calls have brought them to the same state.
//
// Within one `maniple_behaviour_version` it does not depend on the platform, the vector width, the number of jobs or
// the size of any pool. It leaves out the tag dictionary, waiting events and requests, and driver phases.
ManipleResult maniple_state_hash(const struct ManipleWorld *world, uint64_t *hash);

// Gives the bytes that `maniple_snapshot_save` needs now.
ManipleResult maniple_snapshot_size(const struct ManipleWorld *world, size_t *bytes);

// Writes the whole state into the `capacity` bytes at `buffer`, at any alignment, for a saved game or a peer that
// joins. The optional `bytes` gets how many it used. Errors: `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
ManipleResult maniple_snapshot_save(const struct ManipleWorld *world, void *buffer, size_t capacity, size_t *bytes);

// Gives the bytes of scratch that `maniple_snapshot_restore` needs now. It depends on this world, not on the snapshot,
// and is never more than the world's size.
ManipleResult maniple_snapshot_scratch_size(const struct ManipleWorld *world, size_t *bytes);

// Replaces the whole state, definitions included, by a snapshot's. The world may have any capacities that hold it.
//
// Handles and tags are as they were at the snapshot, and all others are void. Only tags registered after the
// snapshot's, in a world that agrees with it on those, stay. Waiting events and requests are dropped.
//
// The bytes are checked in full, and `scratch`, at any alignment, holds the present state meanwhile, so a failure
// changes nothing. Neither is kept. Errors: `MANIPLE_ERROR_CORRUPT`, `MANIPLE_ERROR_INCOMPATIBLE` for a later format
// or between an authority and a replica, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
ManipleResult maniple_snapshot_restore(struct ManipleWorld *world,
                                       const void *snapshot,
                                       size_t snapshot_bytes,
                                       void *scratch,
                                       size_t scratch_bytes);

// An engine's space. An unknown preset gives a zeroed space, which every call refuses.
struct ManipleSpace maniple_space(ManipleSpacePreset preset);

// The settings that a squad has unless it is given others.
ManipleResult maniple_squad_settings_defaults(struct ManipleSquadSettings *settings,
                                              size_t size,
                                              float units_per_metre);

// An empty squad at the origin.
ManipleResult maniple_squad_desc_defaults(struct ManipleSquadDesc *desc, size_t size, float units_per_metre);

// Makes an active squad. Its units get slots in the next step.
//
// Errors: those of `maniple_squad_add_units` and `maniple_squad_add_formations`.
ManipleResult maniple_squad_create(struct ManipleWorld *world,
                                   const struct ManipleSquadDesc *desc,
                                   struct ManipleSquad *squad);

// Makes a squad from a box selection. It takes `units` from their squads and stands at their centre, facing the
// optional `forward`, in a private layout (see `maniple_squad_set_shape`). It disbands when it is empty.
//
// Errors: those of `maniple_squad_add_units`.
ManipleResult maniple_squad_form(struct ManipleWorld *world,
                                 const struct ManipleBody *units,
                                 size_t count,
                                 const struct ManipleShape *shape,
                                 const float forward[3],
                                 struct ManipleSquad *squad);

// Destroys a squad, with its private layout. Its units stay, in no group. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_destroy(struct ManipleWorld *world, struct ManipleSquad squad);

// Lists every live squad.
ManipleResult maniple_world_get_squads(const struct ManipleWorld *world,
                                       struct ManipleSquad *squads,
                                       size_t capacity,
                                       size_t *count);

// Reads a squad's present state.
ManipleResult maniple_squad_get(const struct ManipleWorld *world,
                                struct ManipleSquad squad,
                                struct ManipleSquadInfo *info,
                                size_t size);

// Sets the boolean `active`. An inactive squad keeps its units and their slots, but gives no intents, so their drivers
// release. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_set_active(struct ManipleWorld *world, struct ManipleSquad squad, uint32_t active);

// Reads a squad's settings.
ManipleResult maniple_squad_get_settings(const struct ManipleWorld *world,
                                         struct ManipleSquad squad,
                                         struct ManipleSquadSettings *settings,
                                         size_t size);

// Changes a squad's settings. New bonuses count from the next assignment. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_set_settings(struct ManipleWorld *world,
                                         struct ManipleSquad squad,
                                         const struct ManipleSquadSettings *settings);

// Lists a squad's tags.
ManipleResult maniple_squad_get_tags(const struct ManipleWorld *world,
                                     struct ManipleSquad squad,
                                     ManipleTag *tags,
                                     size_t capacity,
                                     size_t *count);

// Replaces a squad's tags. Its current formation stays, even if its condition no longer holds.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256.
ManipleResult maniple_squad_set_tags(struct ManipleWorld *world,
                                     struct ManipleSquad squad,
                                     const ManipleTag *tags,
                                     size_t count);

// Moves the pivot, and ends a march. The slots' velocity is derived from the moves between steps.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_set_pivot(struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      const struct ManiplePose *pivot);

// Puts the pivot somewhere else at once, without velocity or a turn to wait for, and reassigns the slots.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_squad_teleport(struct ManipleWorld *world,
                                     struct ManipleSquad squad,
                                     const struct ManiplePose *pivot);

// Moves bodies into a squad, out of the squads that they were in.
//
// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_INVALID_STATE` for a follower,
// `MANIPLE_ERROR_LIMIT_EXCEEDED` if the squad would have too many different roles.
ManipleResult maniple_squad_add_units(struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      const struct ManipleBody *units,
                                      size_t count);

// Takes bodies out of their squads. One that is in none is left alone. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
ManipleResult maniple_units_remove(struct ManipleWorld *world, const struct ManipleBody *units, size_t count);

// Lists a squad's units, in order of their handles' indices.
ManipleResult maniple_squad_get_units(const struct ManipleWorld *world,
                                      struct ManipleSquad squad,
                                      struct ManipleBody *units,
                                      size_t capacity,
                                      size_t *count);

// A pause without a callback.
ManipleResult maniple_step_desc_defaults(struct ManipleStepDesc *desc, size_t size, float units_per_metre);

// Advances the world on this thread. Each member then has a new intent.
ManipleResult maniple_step(struct ManipleWorld *world, const struct ManipleStepDesc *desc);

// Begins a step that is split into `jobs` jobs, from 1 to `capacities.jobs`. Results do not depend on the number.
//
// Run each job with `maniple_step_run_job`, then call `maniple_step_finish`. Until then every other call finds the
// world busy, and the callback and its `user` must stay valid. Errors: `MANIPLE_ERROR_FULL` for too many jobs.
ManipleResult maniple_step_begin(struct ManipleWorld *world, const struct ManipleStepDesc *desc, uint32_t jobs);

// Runs one job of the step that has begun, counting from 0. Different jobs may run on different threads at once.
//
// Errors: `MANIPLE_ERROR_INVALID_STATE` if there is no such job or it has run; `MANIPLE_ERROR_BUSY` if it is running.
ManipleResult maniple_step_run_job(struct ManipleWorld *world, uint32_t job);

// Ends the step that has begun, after running on this thread any job that nobody ran.
//
// Errors: `MANIPLE_ERROR_INVALID_STATE` if no step has begun; `MANIPLE_ERROR_BUSY` while a job is running.
ManipleResult maniple_step_finish(struct ManipleWorld *world);

// Gives the tag with a dotted UTF-8 name. If it is new, it is added for good, with any parents that are missing.
//
// ASCII case and outer spaces are ignored. Worlds that exchange state must register the same names in the same order.
// Errors: `MANIPLE_ERROR_INVALID_ARGUMENT` for an empty name or segment; `MANIPLE_ERROR_FULL`;
// `MANIPLE_ERROR_LIMIT_EXCEEDED` past 1,023 bytes or 65,535 tags.
ManipleResult maniple_tag_register(struct ManipleWorld *world, const char *name, ManipleTag *tag);

// Gives the registered tag with this name. Errors: `MANIPLE_ERROR_NOT_FOUND`.
ManipleResult maniple_tag_find(const struct ManipleWorld *world, const char *name, ManipleTag *tag);

// Copies out a tag's full name, as it was first spelt. `count` includes the terminator; 1,024 bytes always suffice.
ManipleResult maniple_tag_get_name(const struct ManipleWorld *world,
                                   ManipleTag tag,
                                   char *name,
                                   size_t capacity,
                                   size_t *count);

// Gives the tag that `tag` lies directly under, or zero for a root.
ManipleResult maniple_tag_get_parent(const struct ManipleWorld *world, ManipleTag tag, ManipleTag *parent);

// Gives, as a boolean, whether `tag` is `parent` or lies under it: `A.B` matches `A`, but `A` does not match `A.B`.
ManipleResult maniple_tag_matches(const struct ManipleWorld *world,
                                  ManipleTag tag,
                                  ManipleTag parent,
                                  uint32_t *matches);

// Makes a query from one group or one tag. Without nodes it is the empty query, which matches nothing.
//
// Errors: `MANIPLE_ERROR_FULL`; `MANIPLE_ERROR_LIMIT_EXCEEDED` past 512 nodes or 32 open groups.
ManipleResult maniple_query_create(struct ManipleWorld *world,
                                   const struct ManipleQueryNode *nodes,
                                   size_t count,
                                   struct ManipleQuery *query);

// Makes a query from text such as `all(A.B, any(C, D), none_exact(E))`.
//
// Errors: as `maniple_query_create`, and `MANIPLE_ERROR_NOT_FOUND` for a tag that is not registered.
ManipleResult maniple_query_parse(struct ManipleWorld *world, const char *text, struct ManipleQuery *query);

// Destroys a query. Wherever it is still in use, it matches nothing from now on.
ManipleResult maniple_query_destroy(struct ManipleWorld *world, struct ManipleQuery query);

// Gives, as a boolean, whether `tags` pass a query. A null query is an absent filter, which everything passes.
ManipleResult maniple_query_matches(const struct ManipleWorld *world,
                                    struct ManipleQuery query,
                                    const ManipleTag *tags,
                                    size_t count,
                                    uint32_t *matches);

// Replaces a body's team tags and hostile-to tags in one change. A body is an agent while it has any of either.
//
// A real change raises `MANIPLE_EVENT_TEAM_TAGS_CHANGED`, `MANIPLE_EVENT_HOSTILE_TAGS_CHANGED` or both, and then
// `MANIPLE_EVENT_ATTITUDE_CHANGED`. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, and
// `MANIPLE_ERROR_LIMIT_EXCEEDED` past `MANIPLE_MAX_TAGS_PER_SET`.
ManipleResult maniple_agent_set(struct ManipleWorld *world,
                                struct ManipleBody body,
                                const ManipleTag *teams,
                                size_t team_count,
                                const ManipleTag *hostile_to,
                                size_t hostile_count);

// Adds a team tag to a body, unless it has it. Events and errors: as `maniple_agent_set`.
ManipleResult maniple_agent_join_team(struct ManipleWorld *world, struct ManipleBody body, ManipleTag team);

// Takes this exact team tag from a body, if it has it. Events and errors: as `maniple_agent_set`.
ManipleResult maniple_agent_leave_team(struct ManipleWorld *world, struct ManipleBody body, ManipleTag team);

// Makes a body hostile to these tags and all under them. Events and errors: as `maniple_agent_set`.
ManipleResult maniple_agent_add_hostile_tags(struct ManipleWorld *world,
                                             struct ManipleBody body,
                                             const ManipleTag *tags,
                                             size_t count);

// Takes these exact tags from a body's hostile-to tags. Events and errors: as `maniple_agent_set`.
ManipleResult maniple_agent_remove_hostile_tags(struct ManipleWorld *world,
                                                struct ManipleBody body,
                                                const ManipleTag *tags,
                                                size_t count);

// Lists a body's team tags, in ascending order.
ManipleResult maniple_agent_get_team_tags(const struct ManipleWorld *world,
                                          struct ManipleBody body,
                                          ManipleTag *tags,
                                          size_t capacity,
                                          size_t *count);

// Lists a body's hostile-to tags, in ascending order.
ManipleResult maniple_agent_get_hostile_tags(const struct ManipleWorld *world,
                                             struct ManipleBody body,
                                             ManipleTag *tags,
                                             size_t capacity,
                                             size_t *count);

// Lists the bodies that have this exact team tag, in the order of their indices. It visits every agent.
ManipleResult maniple_team_get_members(const struct ManipleWorld *world,
                                       ManipleTag team,
                                       struct ManipleBody *bodies,
                                       size_t capacity,
                                       size_t *count);

// Lists the teams that have info or stacks, in ascending order.
ManipleResult maniple_world_get_teams(const struct ManipleWorld *world,
                                      ManipleTag *teams,
                                      size_t capacity,
                                      size_t *count);

// Replaces a team's public or private info with a copy of `count` bytes. Zero bytes remove it.
//
// A real change raises `MANIPLE_EVENT_TEAM_INFO_CHANGED`. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
ManipleResult maniple_team_set_info(struct ManipleWorld *world,
                                    ManipleTag team,
                                    ManipleVisibility visibility,
                                    const void *bytes,
                                    size_t count);

// Copies out a team's public or private info, as a list of bytes.
ManipleResult maniple_team_get_info(const struct ManipleWorld *world,
                                    ManipleTag team,
                                    ManipleVisibility visibility,
                                    void *bytes,
                                    size_t capacity,
                                    size_t *count);

// Adds `change` to a team's count of a tag; taking more than there is leaves zero. The optional `count` gets the sum.
//
// A real change raises `MANIPLE_EVENT_TEAM_STACK_CHANGED`. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`,
// `MANIPLE_ERROR_FULL`, and `MANIPLE_ERROR_INVALID_ARGUMENT` if the count would not fit in 32 bits.
ManipleResult maniple_team_add_stack(struct ManipleWorld *world,
                                     ManipleTag team,
                                     ManipleTag tag,
                                     int64_t change,
                                     uint32_t *count);

// Gives a team's count of this exact tag.
ManipleResult maniple_team_get_stack(const struct ManipleWorld *world,
                                     ManipleTag team,
                                     ManipleTag tag,
                                     uint32_t *count);

// Lists the tags whose count in a team is not zero, in ascending order.
ManipleResult maniple_team_get_stack_tags(const struct ManipleWorld *world,
                                          ManipleTag team,
                                          ManipleTag *tags,
                                          size_t capacity,
                                          size_t *count);

// Describes an authority in `space` with room for `bodies` bodies and every feature.
ManipleResult maniple_world_desc_defaults(struct ManipleWorldDesc *desc,
                                          size_t size,
                                          struct ManipleSpace space,
                                          uint32_t bodies);

// Gives the capacities that a description comes to. To raise one, change it and point `desc.capacities` at them all.
// `error` is optional. Errors: those of `maniple_world_size`.
ManipleResult maniple_world_desc_get_capacities(const struct ManipleWorldDesc *desc,
                                                struct ManipleCapacities *capacities,
                                                size_t size,
                                                struct ManipleError *error);

// Gives the bytes that `maniple_world_init` needs. `error` is optional.
//
// Errors: `MANIPLE_ERROR_LIMIT_EXCEEDED` if a capacity is past its limit.
ManipleResult maniple_world_size(const struct ManipleWorldDesc *desc, size_t *bytes, struct ManipleError *error);

// Makes an empty world in the `bytes` at `memory`, which may have any alignment and content. `error` is optional.
//
// The block stays the host's to free, and must not move or be touched while the world is used. There is nothing to
// shut down. Errors: those of `maniple_world_size`, and `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
ManipleResult maniple_world_init(void *memory,
                                 size_t bytes,
                                 const struct ManipleWorldDesc *desc,
                                 struct ManipleWorld **world,
                                 struct ManipleError *error);

// Reads what holds for a world as a whole. Its capacities come from `maniple_world_get_capacities`.
ManipleResult maniple_world_get(const struct ManipleWorld *world, struct ManipleWorldInfo *info, size_t size);

// The settings that a new world has.
ManipleResult maniple_world_settings_defaults(struct ManipleWorldSettings *settings,
                                              size_t size,
                                              float units_per_metre);

// Reads a world's settings.
ManipleResult maniple_world_get_settings(const struct ManipleWorld *world,
                                         struct ManipleWorldSettings *settings,
                                         size_t size);

// Changes a world's settings.
ManipleResult maniple_world_set_settings(struct ManipleWorld *world, const struct ManipleWorldSettings *settings);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MANIPLE_H */
