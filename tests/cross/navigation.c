// The navmesh, and a squad whose flank keeps brushing its wall.
#include "scene.h"

static ManipleSquad squad;

static int walkable(double x, double y) { return y <= 1003 || y >= 1006 || (x > GAP_X - 1.5 && x < GAP_X + 1.5); }

// Walks from the request's start to its end, which for a projection are the same.
static ManipleNavigationAnswer answer(const ManipleNavigationRequest *request) {
    enum { SAMPLES = 128 };
    const double *from = request->from, *to = request->to;
    ManipleNavigationAnswer result = {.ticket = request->ticket, .point = {from[0], from[1], 0}, .success = 1};
    for (int i = 0; i <= SAMPLES && result.success; i++) {
        const double x = from[0] + (to[0] - from[0]) * i / SAMPLES, y = from[1] + (to[1] - from[1]) * i / SAMPLES;
        result.success = walkable(x, y);
        if (result.success) result.point[0] = x, result.point[1] = y;
    }
    return result;
}

void navigate(ManipleGroup group) {
    ManipleNavigationSettings settings;
    MUST(maniple_navigation_settings_defaults(&settings, sizeof settings, 1));
    settings.enabled = settings.fallback = settings.reachability = 1;
    MUST(maniple_group_set_navigation(world, group, &settings));
}

void play_navigation(uint32_t tick) {
    if (tick == 0) {
        ManipleBody units[12];
        squad = spawn_squad(units, COUNT(units), MANIPLE_SHAPE_LINE, 0, 995);
        navigate((ManipleGroup){.squad = squad});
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
