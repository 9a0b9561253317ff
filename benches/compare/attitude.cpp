// Attitude per pair: a plain scan of parent-expanded tag arrays, over maniple_attitudes_read.
//
//     cargo pack
//     c++ -std=c++17 -O3 -Itarget/pack/include benches/compare/attitude.cpp target/pack/lib/libmaniple.a
//
// It prints `attitude RATIO` for the first scene, and every scene's times on stderr.
#include <maniple.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "../../tests/c/check.h"

namespace {

constexpr size_t AGENTS = 10000, PAIRS = 1 << 18, SLICE = 1 << 13, ROUNDS = 25, DICTIONARY = 15000;

// The peer keeps its tags inline, with no pointer to follow and no handle to check.
struct Tags {
    uint16_t count = 0;
    ManipleTag items[7] = {};

    bool has(ManipleTag tag) const {
        for (size_t at = 0; at < count; at++)
            if (items[at] == tag) return true;
        return false;
    }

    bool has_any(const Tags &others) const {
        for (size_t at = 0; at < others.count; at++)
            if (has(others.items[at])) return true;
        return false;
    }

    void add(ManipleTag tag) {
        if (!has(tag)) items[count++] = tag;
    }
};

struct Agent {
    Tags teams, teams_and_parents, hostile_to;
};

ManipleAttitude scan(const Agent &observer, const Agent &target) {
    if (target.teams_and_parents.has_any(observer.hostile_to) || observer.teams_and_parents.has_any(target.hostile_to))
        return MANIPLE_ATTITUDE_HOSTILE;
    return target.teams.has_any(observer.teams) ? MANIPLE_ATTITUDE_FRIENDLY : MANIPLE_ATTITUDE_NEUTRAL;
}

// Factions are `Faction.REALM.CLAN`, four clans to a realm. Each is hostile to one to three realms or clans. A quarter
// of the agents are in a second faction, and a tenth have one more foe of their own.
struct Scene {
    std::mt19937 random{1};
    std::vector<char> memory;
    ManipleWorld *world = nullptr;
    std::vector<Agent> agents;
    std::vector<ManipleBody> bodies;

    ManipleTag tag(const std::string &name) {
        ManipleTag made;
        CHECK_OK(maniple_tag_register(world, name.c_str(), &made));
        return made;
    }

    ManipleTag parent(ManipleTag of) const {
        CHECK_OK(maniple_tag_get_parent(world, of, &of));
        return of;
    }

    void make_world() {
        ManipleCapacities room{};
        room.struct_size = sizeof room;
        room.bodies = room.agents = room.tag_sets = AGENTS;
        room.tags = 2 * DICTIONARY;
        room.tag_name_bytes = 32 * room.tags;
        ManipleWorldDesc desc;
        CHECK_OK(maniple_world_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_UNREAL), 0));
        desc.capacities = &room;
        size_t bytes;
        CHECK_OK(maniple_world_size(&desc, &bytes, nullptr));
        memory.resize(bytes);
        CHECK_OK(maniple_world_init(memory.data(), bytes, &desc, &world, nullptr));
        for (size_t at = 0; at < DICTIONARY; at++) tag("Item." + std::to_string(at));
    }

    explicit Scene(size_t factions) : agents(AGENTS), bodies(AGENTS) {
        make_world();
        std::vector<ManipleTag> clans;
        for (size_t at = 0; at < factions; at++)
            clans.push_back(tag("Faction." + std::to_string(at / 4) + "." + std::to_string(at % 4)));
        const auto foe = [&] {
            const ManipleTag clan = clans[random() % factions];
            return random() % 2 ? clan : parent(clan);
        };
        std::vector<Tags> foes(factions);
        for (Tags &list : foes)
            for (size_t left = 1 + random() % 3; left > 0; left--) list.add(foe());
        for (size_t at = 0; at < AGENTS; at++) {
            Agent &agent = agents[at];
            const size_t faction = random() % factions;
            agent.teams.add(clans[faction]);
            agent.hostile_to = foes[faction];
            if (random() % 4 == 0) agent.teams.add(clans[random() % factions]);
            if (random() % 10 == 0) agent.hostile_to.add(foe());
            for (size_t team = 0; team < agent.teams.count; team++)
                for (ManipleTag above = agent.teams.items[team]; above; above = parent(above))
                    agent.teams_and_parents.add(above);
            const double origin[3] = {};
            CHECK_OK(maniple_body_create(world, origin, nullptr, &bodies[at]));
            CHECK_OK(maniple_agent_set(world, bodies[at], agent.teams.items, agent.teams.count, agent.hostile_to.items,
                                       agent.hostile_to.count));
        }
    }
};

// Times one slice of the pairs at a time, and keeps each slice's best. Slices are short, so that on a busy machine the
// slower side is not also the one that is interrupted more.
struct Timer {
    std::vector<double> best = std::vector<double>(PAIRS / SLICE, 1e18);

    template <class Work> void round(size_t batch, Work work) {
        for (size_t slice = 0; slice < best.size(); slice++) {
            const auto start = std::chrono::steady_clock::now();
            for (size_t first = slice * SLICE; first < (slice + 1) * SLICE; first += batch) work(first);
            const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
            best[slice] = std::min(best[slice], taken.count());
        }
    }

    double nanoseconds_a_pair() const { return std::accumulate(best.begin(), best.end(), 0.0) / PAIRS; }
};

// Each batch has a random observer and random targets. The two sides take turns.
double compare(size_t factions, size_t batch) {
    Scene scene(factions);
    std::vector<uint32_t> observers(PAIRS / batch), targets(PAIRS);
    std::vector<ManipleBody> handles(PAIRS);
    for (uint32_t &observer : observers) observer = scene.random() % AGENTS;
    for (size_t at = 0; at < PAIRS; at++) handles[at] = scene.bodies[targets[at] = scene.random() % AGENTS];

    std::vector<ManipleAttitude> expected(PAIRS), got(PAIRS);
    Timer scans, batches;
    for (size_t round = 0; round < ROUNDS; round++) {
        scans.round(batch, [&](size_t first) {
            const uint32_t self = observers[first / batch];
            const Agent observer = scene.agents[self];
            for (size_t at = first; at < first + batch; at++)
                expected[at] =
                    targets[at] == self ? MANIPLE_ATTITUDE_FRIENDLY : scan(observer, scene.agents[targets[at]]);
        });
        batches.round(batch, [&](size_t first) {
            CHECK_OK(maniple_attitudes_read(scene.world, scene.bodies[observers[first / batch]], {&handles[first], 0},
                                            {&got[first], 0}, batch, nullptr));
        });
        CHECK(got == expected);
    }
    const double peer = scans.nanoseconds_a_pair(), ours = batches.nanoseconds_a_pair();
    const double hostile = 100.0 * std::count(got.begin(), got.end(), MANIPLE_ATTITUDE_HOSTILE) / PAIRS;
    fprintf(stderr, "%4zu factions, batches of %4zu, %4.1f%% hostile: scan %5.2f ns, maniple %5.2f ns, ratio %.1f\n",
            factions, batch, hostile, peer, ours, peer / ours);
    return peer / ours;
}

} // namespace

int main() {
    printf("attitude %.2f\n", compare(32, 256));
    compare(32, 16);
    compare(32, 4096);
    compare(12, 256);
    compare(128, 256);
    compare(1000, 256);
}
