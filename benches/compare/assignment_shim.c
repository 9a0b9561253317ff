/* Repeats maniple_assign in C, so that the cost of calling from Python is not counted. */

#include <maniple.h>

/* One problem, as packed arrays. All pointers but the positions and `answer` may be null. */
typedef struct Case {
    uint32_t unit_count, slot_count, role_count;
    float spacing;
    const double *units, *slots;
    const uint32_t *roles;
    const uint8_t *fits;
    const float *weights;
    const int32_t *held;
    const float *old_prices;
    int32_t *answer;
    float *prices;
} Case;

/* Solves each case in turn, `rounds` times over. Returns MANIPLE_OK or the first error. */
ManipleResult solve(const Case *cases, size_t count, size_t rounds) {
    static unsigned char scratch[1 << 20];
    ManipleAssignDesc desc;
    ManipleResult result = maniple_assign_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_Z_UP));
    desc.scratch = scratch;
    desc.scratch_size = sizeof scratch;
    for (size_t turn = 0; turn < count * rounds && result == MANIPLE_OK; turn++) {
        const Case *next = &cases[turn % count];
        desc.unit_count = next->unit_count;
        desc.slot_count = next->slot_count;
        desc.role_count = next->role_count;
        desc.spacing = next->spacing;
        desc.unit_positions = (ManipleVectors){next->units, 0, MANIPLE_SCALAR_F64};
        desc.slot_positions = (ManipleVectors){next->slots, 0, MANIPLE_SCALAR_F64};
        desc.unit_roles.data = next->roles;
        desc.fits = next->fits;
        desc.slot_weights.data = next->weights;
        desc.unit_slots.data = next->held;
        desc.slot_prices.data = next->old_prices;
        result = maniple_assign(&desc, (ManipleColumnOut){next->answer, 0}, (ManipleColumnOut){next->prices, 0}, NULL);
    }
    return result;
}
