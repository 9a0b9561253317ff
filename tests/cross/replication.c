// A server and its replica, in worlds of their own, over a channel that loses packets.
#include "scene.h"

static ManipleWorld *server, *replica;
static ManipleBody units[6];
static ManipleSquad squad;
static ManipleTag teams[2];

// Both peers register the same definitions.
static ManipleWorld *create_peer(uint32_t is_replica) {
    static unsigned char memory[2][2 << 20];
    ManipleCapacities capacities;
    MUST(maniple_capacities_defaults(&capacities, sizeof capacities, 16));
    capacities.published_bytes = is_replica ? 0 : 8192;
    ManipleWorld *peer = init_world(memory[is_replica], sizeof *memory, &capacities, is_replica);
    MUST(maniple_tag_register(peer, "Team.Red", &teams[0]));
    MUST(maniple_tag_register(peer, "Team.Blue", &teams[1]));
    return peer;
}

static void set_up(void) {
    server = create_peer(0);
    replica = create_peer(1);
    for (uint32_t i = 0; i < COUNT(units); i++) {
        MUST(maniple_body_create(server, (double[]){0, i * 2.0, 0}, NULL, &units[i]));
        MUST(maniple_body_set_network_id(server, units[i], 1 + i));
    }
    const ManipleShape shape = shape_of(MANIPLE_SHAPE_RING, COUNT(units));
    MUST(maniple_squad_form(server, units, COUNT(units), &shape, NULL, &squad));
}

void play_replication(uint32_t tick) {
    if (tick == 0) set_up();
    if (tick % 20) return;
    const ManipleBody defector = units[roll(COUNT(units))];
    MUST(maniple_agent_set(server, defector, &teams[roll(2)], 1, NULL, 0));
    MUST(maniple_squad_set_pivot(server, squad, &(ManiplePose){{tick * 0.01, 0, 0}, {1, jitter(1), 0}, {0, 0, 1}}));
    MUST(maniple_step(server, &step));
    MUST(maniple_publish(server, 1));

    ManipleViewer viewer = {.struct_size = sizeof viewer, .teams = teams, .team_count = 1};
    MUST(maniple_delta_acknowledge(replica, &viewer.acknowledgement));
    unsigned char delta[2048];
    size_t bytes;
    MUST(maniple_delta_write(server, &viewer, delta, sizeof delta, &bytes));
    record(delta, bytes);
    if (roll(3)) MUST(maniple_delta_apply(replica, delta, bytes, NULL));
    uint64_t hash;
    MUST(maniple_state_hash(replica, &hash));
    record(&hash, sizeof hash);
}
