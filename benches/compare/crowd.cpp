// DetourCrowd with avoidance beside a step, for about 1,000 units that follow the same slots over a flat mesh.
#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include "game.hpp"
#include "rows.hpp"

using namespace bench;

namespace {

// One square polygon: the cheapest mesh that there is. Detour's Y is up.
void make_floor(dtNavMesh &mesh) {
    const unsigned short corners[] = {0, 0, 0, 0, 0, 8000, 8000, 0, 8000, 8000, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, 0xffff, 0xffff, 0xffff, 0xffff}, flags = 1;
    const unsigned char area = 0;
    dtNavMeshCreateParams params{};
    params.verts = corners, params.vertCount = 4, params.polys = polygon, params.polyCount = 1, params.nvp = 4;
    params.polyFlags = &flags, params.polyAreas = &area;
    params.bmin[0] = params.bmin[2] = -4000, params.bmax[0] = params.bmax[2] = 4000, params.bmax[1] = 1;
    params.walkableHeight = 2, params.walkableRadius = 0.4f, params.walkableClimb = 1, params.cs = params.ch = 1;
    unsigned char *data;
    int size;
    CHECK(dtCreateNavMeshData(&params, &data, &size));
    CHECK(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)));
}

double crowd_over_step() {
    Army army(1008, 16);
    dtNavMesh mesh;
    make_floor(mesh);
    dtCrowd crowd;
    CHECK(crowd.init(int(army.steered), 0.4f, &mesh));
    dtCrowdAgentParams params{};
    params.radius = 0.4f, params.height = 2, params.maxAcceleration = 12, params.maxSpeed = 5;
    params.collisionQueryRange = 12 * params.radius, params.pathOptimizationRange = 30 * params.radius;
    params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    for (const Vec3 &body : army.bodies) {
        const float at[] = {float(body.x), 0, float(body.y)};
        CHECK(crowd.addAgent(at, &params) >= 0);
    }
    // The agents are given velocities rather than targets, so Detour is not charged for paths or slots.
    std::vector<double> ours, theirs;
    for (int frame = 0; frame < 150; frame++) {
        ours.push_back(army.frame());
        for (int i = 0; i < int(army.steered); i++) {
            const Intent &intent = army.intents[size_t(i)];
            const float *at = crowd.getAgent(i)->npos;
            const float wanted[] = {intent.velocity[0] + 2 * float(intent.location[0] - at[0]), 0,
                                    intent.velocity[1] + 2 * float(intent.location[1] - at[2])};
            CHECK(crowd.requestMoveVelocity(i, wanted));
        }
        theirs.push_back(seconds_of([&] { crowd.update(SECONDS, nullptr); }));
    }
    army.check_in_formation();
    CHECK(crowd.getVelocitySampleCount() > 0);
    const double each = 1e9 / double(army.steered);
    std::fprintf(stderr, "DetourCrowd and squads of 16: %.0f and %.1f ns each\n", each * median(theirs), each * median(ours));
    return median(theirs) / median(ours);
}

}  // namespace

int main(int argc, char **argv) { return run(argc, argv, {{"step_crowd", crowd_over_step}}); }
