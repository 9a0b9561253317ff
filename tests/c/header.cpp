// The C++ header: ownership, results, spans and the restore helper, and a squad moved with them.
#include <maniple.hpp>

#include <cstring>
#include <string>

#include "check.h"

using namespace maniple;

struct Actor {
    Body body;
    Position position;
    Vector velocity;
    IntentFlags flags;
};

static int live_blocks = 0;

static World make_world(uint32_t bodies) {
    const Allocator counting{[](size_t bytes) { return ++live_blocks, malloc(bytes); },
                             [](void *block) { --live_blocks, free(block); }};
    Result<World> made = World::create(WorldDesc::defaults(space(SpacePreset::Unreal), bodies), nullptr, counting);
    CHECK(made);
    return *std::move(made);
}

static void a_world_moves_and_frees_its_block_once() {
    {
        World first = make_world(8);
        const Body body = *first.body_create({1, 2, 3});
        World second = std::move(first);
        CHECK(!first && second && *second.body_exists(body));
        CHECK(first.body_create({0, 0, 0}).code() == Code::InvalidArgument);
        second = make_world(8);
        CHECK(live_blocks == 1 && !*second.body_exists(body));
    }
    CHECK(live_blocks == 0);
}

static void a_world_that_cannot_be_made_says_why() {
    Error error;
    CHECK(World::create(WorldDesc{}, &error).code() == Code::InvalidArgument && strstr(error.message, "struct_size"));
    Allocator empty;
    empty.allocate = [](size_t) -> void * { return nullptr; };
    const Result<World> made = World::create(WorldDesc::defaults(space(SpacePreset::Unity), 8), &error, empty);
    CHECK(made.code() == Code::BufferTooSmall && !*made && strstr(error.message, "allocator"));
}

static void lists_and_failures_come_back_as_results() {
    World world = make_world(8);
    const Tag guard = *world.tag_register("Faction.Guard"), thief = *world.tag_register("Faction.Thief");
    const Body one = *world.body_create({0, 0, 0}), other = *world.body_create({0, 0, 0});
    CHECK(world.agent_set(one, {guard}, {thief}) && world.agent_set(other, {guard, thief}, {}));
    CHECK(*world.attitude_get(one, other) == Attitude::Hostile);
    CHECK(*list<Tag>([&](auto out) { return world.agent_get_team_tags(other, out); }) == std::vector<Tag>({guard, thief}));

    std::string name(4, '\0');
    const Result<size_t> needed = world.tag_get_name(guard, name);
    CHECK(needed.code() == Code::BufferTooSmall && *needed == sizeof "Faction.Guard");
    CHECK(world.body_destroy(other));
    CHECK(list<Tag>([&](auto out) { return world.agent_get_team_tags(other, out); }).code() == Code::StaleHandle);
    CHECK(world.attitude_get(one, other).value_or(Attitude::Neutral) == Attitude::Neutral);
    CHECK(world.last_error()->code == Code::StaleHandle);
}

static void a_line_marches_to_its_goal() {
    World world = make_world(8);
    std::vector<Actor> actors(3);
    std::vector<Body> bodies;
    for (Actor &actor : actors) {
        actor.position = {-150.0 * static_cast<double>(bodies.size()), 0, 0};
        bodies.push_back(actor.body = *world.body_create(actor.position));
    }
    Shape line = world.defaults<Shape>();
    line.kind = ShapeKind::Line;
    line.spacing = 200;
    const Squad squad = *world.squad_form(bodies, line, Vector{1, 0, 0});
    const Position path[] = {{2000, 0, 0}};
    March march = world.defaults<March>();
    march.count = 1;
    march.points = vectors(path);
    CHECK(world.squad_march(squad, march));

    Positions positions = world.defaults<Positions>();
    Intents intents = world.defaults<Intents>();
    positions.count = intents.count = 3;
    positions.bodies = intents.bodies = column(actors, &Actor::body);
    positions.positions = vectors(actors, &Actor::position);
    intents.velocities = vectors_out(actors, &Actor::velocity);
    intents.flags = column_out(actors, &Actor::flags);
    int arrivals = 0;
    for (int tick = 0; tick < 600; tick++) {
        CHECK(world.bodies_set_positions(positions)->count == 0 && world.step(1.0f / 30) && world.intents_read(intents));
        for (Actor &actor : actors) {
            for (size_t axis = 0; axis < 3; axis++) actor.position[axis] += actor.velocity[axis] / 30;
        }
        CHECK(drain<Event>([&](auto out) { return world.events_drain(out); }, [&](Span<const Event> events) {
            for (const Event &event : events) arrivals += event.kind == EventKind::Arrived && event.squad == squad;
        }));
    }
    CHECK(arrivals == 1);
    double width = 0;
    for (const Actor &actor : actors) {
        CHECK(has(actor.flags, IntentFlags::Valid | IntentFlags::HasSlot) && !has(actor.flags, IntentFlags::ShouldMove));
        CHECK_NEAR(actor.position[0], 2000, 10);
        width += fabs(actor.position[1]);
    }
    CHECK_NEAR(width, 400, 30);
}

static void an_override_restores_only_what_is_still_its_own() {
    Override<float> held;
    CHECK(held.restore(600) == 600);
    CHECK(held.restore(held.write(held.write(600, 200), 250)) == 600);
    CHECK(held.restore(250) == 250);
    CHECK(held.write(600, 200) == 200 && held.restore(50) == 50);
    CHECK(held.write(600, 200) == 200 && held.restore(held.write(900, 210)) == 900);
}

int main() {
    a_world_moves_and_frees_its_block_once();
    a_world_that_cannot_be_made_says_why();
    lists_and_failures_come_back_as_results();
    a_line_marches_to_its_goal();
    an_override_restores_only_what_is_still_its_own();
}
