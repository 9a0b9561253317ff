// A baked navmesh, and what a game asks of it without Maniple's adapter.
#ifndef MANIPLE_TESTS_MESH_HPP
#define MANIPLE_TESTS_MESH_HPP

#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <random>

#include "level.hpp"

struct Vec {
    float x, y, z;

    Vec operator+(Vec by) const { return {x + by.x, y + by.y, z + by.z}; }
    Vec operator-(Vec by) const { return {x - by.x, y - by.y, z - by.z}; }
    Vec operator*(float by) const { return {x * by, y * by, z * by}; }
    // Seen from above.
    float length() const { return std::sqrt(x * x + z * z); }
    Vec limited(float most) const { return Vec{x, 0, z} * (most / std::max(length(), most)); }

    template <class Number> static Vec of(const Number *at) { return {float(at[0]), float(at[1]), float(at[2])}; }
};

struct Spot {
    dtPolyRef polygon;
    Vec at;
};

// The same numbers with every standard library.
inline std::mt19937 generator;
inline float random_share() { return float(generator() >> 8) / float(1 << 24); }

inline float length_of(const std::vector<Vec> &path) {
    float sum = 0;
    for (size_t k = 1; k < path.size(); ++k) sum += (path[k] - path[k - 1]).length();
    return sum;
}

class Mesh {
  public:
    std::string name;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;

    Mesh(const std::string &title, const Level &level) : name(title) {
        int bytes = 0;
        unsigned char *data = level.bake(bytes);
        CHECK(dtStatusSucceed(mesh.init(data, bytes, DT_TILE_FREE_DATA)) && dtStatusSucceed(query.init(&mesh, 8192)));
        // Roofs and the insides of walls are islands. Of a few random points, the one that reaches most is on none.
        generator.seed(0);
        std::vector<Spot> spots(24);
        std::generate(spots.begin(), spots.end(), [&] { return anywhere(); });
        const auto reach = [&](Spot from) {
            return std::count_if(spots.begin(), spots.end(), [&](Spot to) { return !path(from, to).empty(); });
        };
        mainland = *std::max_element(spots.begin(), spots.end(), [&](Spot a, Spot b) { return reach(a) < reach(b); });
    }

    // A point of the largest connected part, evenly by area.
    Spot random_spot() const {
        for (;;) {
            const Spot spot = anywhere();
            if (!path(mainland, spot).empty()) return spot;
        }
    }

    // The polygon is zero if there is none near.
    Spot nearest(Vec at, float level = 1, float height = 1.5f) const {
        const float extent[3] = {level, height, level};
        Spot spot = {0, at};
        CHECK(dtStatusSucceed(query.findNearestPoly(&at.x, extent, &filter, &spot.polygon, &spot.at.x)));
        return spot;
    }

    // The corners of the whole way, with both ends; none if there is no way.
    std::vector<Vec> path(Spot from, Spot to) const {
        constexpr int room = 1024;
        dtPolyRef polygons[room];
        Vec corners[room];
        int count = 0, corner_count = 0;
        query.findPath(from.polygon, to.polygon, &from.at.x, &to.at.x, &filter, polygons, &count, room);
        if (count == 0 || polygons[count - 1] != to.polygon) return {};
        query.findStraightPath(&from.at.x, &to.at.x, polygons, count, &corners[0].x, nullptr, nullptr, &corner_count,
                               room);
        return {corners, corners + corner_count};
    }

    // Where a body ends up that tries to move by `step`.
    Spot slide(Spot from, Vec step) const {
        const Vec to = from.at + step;
        dtPolyRef crossed[16];
        int count = 0;
        Vec end;
        CHECK(dtStatusSucceed(
            query.moveAlongSurface(from.polygon, &from.at.x, &to.x, &filter, &end.x, crossed, &count, 16)));
        Spot spot = {crossed[count - 1], end};
        query.closestPointOnPoly(spot.polygon, &end.x, &spot.at.x, nullptr);
        return spot;
    }

    // Each polygon's corners.
    std::vector<std::vector<Vec>> polygons() const {
        const dtMeshTile *tile = mesh.getTile(0);
        std::vector<std::vector<Vec>> all(tile->header->polyCount);
        for (size_t index = 0; index < all.size(); ++index) {
            const dtPoly &polygon = tile->polys[index];
            for (int k = 0; k < polygon.vertCount; ++k)
                all[index].push_back(Vec::of(tile->verts + 3 * polygon.verts[k]));
        }
        return all;
    }

  private:
    Spot mainland;

    Spot anywhere() const {
        Spot spot;
        CHECK(dtStatusSucceed(query.findRandomPoint(&filter, random_share, &spot.polygon, &spot.at.x)));
        return spot;
    }
};

#endif
