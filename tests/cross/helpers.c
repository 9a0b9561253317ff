// What several features do with squads and tags.
#include "scene.h"

ManipleShape shape_of(ManipleShapeKind kind, uint32_t count) {
    ManipleShape shape;
    MUST(maniple_shape_defaults(&shape, sizeof shape, 1));
    shape.kind = kind;
    shape.count = count;
    shape.spacing = 1.5f;
    shape.seed = roll(1000);
    return shape;
}

ManipleSquad spawn_squad(ManipleBody *units, uint32_t count, ManipleShapeKind kind, double x, double y) {
    const ManipleShape shape = shape_of(kind, count);
    ManipleSquad squad;
    spawn(units, count, x, y);
    MUST(maniple_squad_form(world, units, count, &shape, NULL, &squad));
    return squad;
}

void drive(ManipleSquad squad, float metres, float turn, float climb) {
    ManipleSquadInfo info;
    MUST(maniple_squad_get(world, squad, &info, sizeof info));
    float *forward = info.pivot.forward;
    const float x = forward[0], y = forward[1];
    forward[0] = x - turn * y;
    forward[1] = y + turn * x;
    forward[2] = climb;
    for (int axis = 0; axis < 3; axis++) info.pivot.position[axis] += forward[axis] * metres;
    MUST(maniple_squad_set_pivot(world, squad, &info.pivot));
}

ManipleTag tag(const char *name) {
    ManipleTag registered;
    MUST(maniple_tag_register(world, name, &registered));
    return registered;
}
