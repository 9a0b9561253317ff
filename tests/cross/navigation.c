// A navmesh that is a plane with a wall along it, and a squad whose flank keeps brushing that wall.
#include "scene.h"

// Nothing is walkable between these two values of Y.
static const double WALL_NEAR = 1003, WALL_FAR = 1006;
static ManipleSquad squad;

static ManipleNavigationAnswer answer(const ManipleNavigationRequest *request) {
    const double *from = request->from, *to = request->to;
    ManipleNavigationAnswer result = {.ticket = request->ticket, .point = {from[0], from[1], 0}};
    result.success = from[1] <= WALL_NEAR || from[1] >= WALL_FAR;
    if (request->kind == MANIPLE_NAVIGATION_RAY && result.success) {
        const double edge = from[1] <= WALL_NEAR ? WALL_NEAR : WALL_FAR;
        result.success = from[1] <= WALL_NEAR ? to[1] <= edge : to[1] >= edge;
        const double share = result.success ? 1 : (edge - from[1]) / (to[1] - from[1]);
        for (int axis = 0; axis < 2; axis++) result.point[axis] += (to[axis] - from[axis]) * share;
    }
    return result;
}

void play_navigation(uint32_t tick) {
    if (tick == 0) {
        ManipleBody units[12];
        squad = spawn_squad(units, COUNT(units), MANIPLE_SHAPE_LINE, 0, 995);
        ManipleNavigationSettings settings;
        MUST(maniple_navigation_settings_defaults(&settings, sizeof settings, 1));
        settings.enabled = settings.fallback = settings.reachability = 1;
        MUST(maniple_group_set_navigation(world, (ManipleGroup){.squad = squad}, &settings));
    }
    if (tick == 900) MUST(maniple_navigation_changed(world));
    drive(squad, 0.05f, (tick + 100) / 200 % 2 ? -0.004f : 0.004f, 0);

    ManipleNavigationRequest request;
    for (size_t count;;) {
        MUST(maniple_navigation_drain(world, &request, sizeof request, 1, &count));
        if (!count) return;
        record(&request, sizeof request);
        const ManipleNavigationAnswer result = answer(&request);
        MUST(maniple_navigation_answer(world, &result, sizeof result, 1));
    }
}
