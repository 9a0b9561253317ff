// Modifiers as data and as a callback, and the drivers' phases.
#include "scene.h"

static ManipleModifierTarget target;
static ManipleModifierSet set;

void modify_intent(const ManipleModifierContext *context, ManipleDraft *draft) {
    if (context->distance > 0.5f) draft->speed_multiplier = 1.25f;
}

void play_modifiers(uint32_t tick) {
    if (tick == 0) {
        ManipleBody units[9];
        target.squad = spawn_squad(units, COUNT(units), MANIPLE_SHAPE_DIAMOND, 0, 500);
        // The prediction is subnormal, so a library that ran in its host's flush-to-zero mode would lose it.
        const ManipleModifier modifiers[] = {
            {.edits = MANIPLE_EDIT_SPEED_MULTIPLIER, .speed_multiplier = 0.6f},
            {.edits = MANIPLE_EDIT_CALLBACK},
            {.edits = MANIPLE_EDIT_PREDICTION, .prediction = {1e-39f, 0, 0}},
        };
        MUST(maniple_modifiers_create(world, modifiers, sizeof *modifiers, COUNT(modifiers), NULL, &set));
    }
    if (tick % 300 == 0) MUST(maniple_modifiers_bind(world, &target, set));
    if (tick % 300 == 150) MUST(maniple_modifiers_release(world, &target, set));
    if (tick % 700 == 600 || tick % 700 == 650) MUST(maniple_squad_set_active(world, target.squad, tick % 700 == 650));
    drive(target.squad, 0.08f, 0.01f, 0);

    ManipleDriverChange changes[16];
    size_t count;
    MUST(maniple_drivers_drain(world, changes, sizeof *changes, COUNT(changes), &count));
    record(changes, count * sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        if (changes[i].phase == MANIPLE_PHASE_ACTIVATE) MUST(maniple_driver_answer(world, changes[i].body, 1));
    }
}
