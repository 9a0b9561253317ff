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

// The version of this header: major * 1000000 + minor * 1000 + patch.
#define MANIPLE_VERSION 1000

// Instead of a slot index: the unit's role allows no slot, or not the one it is locked to.
#define MANIPLE_ASSIGN_NO_LEGAL_SLOT -2

// Instead of a slot index: every slot that the unit may take went to another.
#define MANIPLE_ASSIGN_NO_FREE_SLOT -1

// In `fits`: the role may not take the slot.
#define MANIPLE_ASSIGN_FORBIDDEN 255

// The contents of the control register: MXCSR on x86, FPCR on AArch64. WebAssembly has none.
typedef struct FloatMode FloatMode;

// `MANIPLE_OK` or a `MANIPLE_ERROR_*` code. Treat a code that you do not know as an error.
typedef uint32_t ManipleResult;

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

// Why a call failed. Calls without a world take an optional pointer to one, and write it only when they fail.
typedef struct ManipleError {
    // What the call returned.
    ManipleResult code;
    // "argument: cause", in English, ending with a zero byte. The wording may change between releases.
    char message[252];
} ManipleError;

// A `MANIPLE_SPACE_*` value: an engine's axes and unit.
typedef uint32_t ManipleSpacePreset;



// `float`.
#define MANIPLE_SCALAR_F32 0

// `double`.
#define MANIPLE_SCALAR_F64 1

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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the linked library, in the form of `MANIPLE_VERSION`. It serves any header that is no newer.
uint32_t maniple_version(void);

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

// An engine's space. An unknown preset gives a zeroed space, which every call refuses.
struct ManipleSpace maniple_space(ManipleSpacePreset preset);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MANIPLE_H */
