// A server and its replicas, through the C interface.
#include <maniple.h>
#include <string.h>

#include "check.h"

enum { GUARD = 101, PORTER = 102, PLAYER = 7 };

// One row of an AI's perception cache.
typedef struct Sighting {
    ManipleBody observer, target;
    ManipleAttitude attitude;
    double last_known[3];
} Sighting;

typedef struct Peer {
    ManipleWorld *world;
    ManipleTag town, outlaws;
    ManipleFormation formations[2];
    ManipleBody guard, porter;
    Sighting seen;
} Peer;

static const double GATE[3] = {12, 34, 0};

static Peer open_peer(uint32_t replica) {
    static char memory[3][1 << 21];
    static int used;
    Peer peer = {0};
    ManipleCapacities room;
    CHECK_OK(maniple_capacities_defaults(&room, sizeof room, 8));
    room.published_bytes = replica ? 0 : 4096;
    ManipleWorldDesc desc = {.struct_size = sizeof desc, .space = maniple_space(MANIPLE_SPACE_Z_UP),
                             .replica = replica, .capacities = &room};
    CHECK_OK(maniple_world_init(memory[used++], sizeof *memory, &desc, &peer.world, NULL));
    CHECK_OK(maniple_tag_register(peer.world, "Faction.Town", &peer.town));
    CHECK_OK(maniple_tag_register(peer.world, "Faction.Outlaws", &peer.outlaws));
    for (uint32_t kind = 0; kind < 2; kind++) {
        ManipleFormationDesc formation = {.struct_size = sizeof formation, .id = kind ? "column" : "line"};
        ManipleShape shape = {.struct_size = sizeof shape, .kind = kind, .count = 2, .spacing = 2};
        CHECK_OK(maniple_formation_create_from_shape(peer.world, &formation, &shape, &peer.formations[kind]));
    }
    return peer;
}

static void spawn(Peer *peer) {
    CHECK_OK(maniple_body_bind(peer->world, PORTER, GATE, NULL, &peer->porter));
    CHECK_OK(maniple_body_bind(peer->world, GUARD, (double[3]){0}, NULL, &peer->guard));
}

static void send(Peer *server, Peer *replica) {
    unsigned char packet[1024];
    size_t bytes, needed;
    uint32_t applied;
    ManipleViewer viewer = {.struct_size = sizeof viewer, .teams = &server->town, .team_count = 1};
    CHECK_OK(maniple_delta_acknowledge(replica->world, &viewer.acknowledgement));
    CHECK_OK(maniple_publish(server->world, 1));
    CHECK_OK(maniple_delta_size(server->world, &viewer, &needed));
    CHECK(maniple_delta_write(server->world, &viewer, packet, needed - 1, &bytes) == MANIPLE_ERROR_BUFFER_TOO_SMALL);
    CHECK_OK(maniple_delta_write(server->world, &viewer, packet, sizeof packet, &bytes));
    CHECK(maniple_delta_apply(replica->world, packet, bytes - 1, NULL) == MANIPLE_ERROR_CORRUPT);
    CHECK_OK(maniple_delta_apply(replica->world, packet, bytes, &applied));
    CHECK(applied && bytes == needed);
}

// Brings the cache up to date, and returns how many rows changed.
static size_t refresh(Peer *peer) {
    Sighting *row = &peer->seen;
    ManipleAttitudeChange change;
    size_t count;
    CHECK_OK(maniple_attitudes_refresh(peer->world, (ManipleColumn){&row->observer, sizeof *row},
                                       (ManipleColumn){&row->target, sizeof *row},
                                       (ManipleColumn){&row->attitude, sizeof *row}, 1, &change, 1, &count));
    if (count) row->attitude = change.attitude;
    return count;
}

static void perceive_a_friend(Peer *peer) {
    ManipleEvent events[32];
    size_t count;
    peer->seen = (Sighting){peer->guard, peer->porter, MANIPLE_ATTITUDE_FRIENDLY, {GATE[0], GATE[1], GATE[2]}};
    CHECK(refresh(peer) == 0);
    CHECK_OK(maniple_events_drain(peer->world, events, sizeof *events, 32, &count));
}

static void see_an_enemy_where_the_friend_was(Peer *peer) {
    ManipleEvent events[4];
    size_t count;
    CHECK_OK(maniple_events_drain(peer->world, events, sizeof *events, 4, &count));
    CHECK(count == 2 && events[0].kind == MANIPLE_EVENT_TEAM_TAGS_CHANGED);
    CHECK(events[1].kind == MANIPLE_EVENT_ATTITUDE_CHANGED && events[1].body.bits == peer->porter.bits);
    CHECK(refresh(peer) == 1 && peer->seen.attitude == MANIPLE_ATTITUDE_HOSTILE && refresh(peer) == 0);
    CHECK(peer->seen.target.bits == peer->porter.bits && memcmp(peer->seen.last_known, GATE, sizeof GATE) == 0);
}

static void a_defection_shows_on_the_next_refresh_on_both_sides(Peer *server, Peer *replica) {
    uint64_t before, after, id;
    ManipleBody found;
    spawn(server);
    CHECK_OK(maniple_agent_set(server->world, server->guard, &server->town, 1, &server->outlaws, 1));
    CHECK_OK(maniple_agent_join_team(server->world, server->porter, server->town));
    send(server, replica);
    CHECK_OK(maniple_body_find_network_id(replica->world, PORTER, &found));
    spawn(replica);
    CHECK_OK(maniple_body_get_network_id(replica->world, replica->porter, &id));
    CHECK(found.bits == replica->porter.bits && id == PORTER);
    perceive_a_friend(server);
    perceive_a_friend(replica);

    CHECK_OK(maniple_state_hash(replica->world, &before));
    CHECK(maniple_agent_join_team(replica->world, replica->porter, replica->outlaws) == MANIPLE_ERROR_NOT_AUTHORITY);
    CHECK(maniple_body_destroy(replica->world, replica->porter) == MANIPLE_ERROR_NOT_AUTHORITY);
    CHECK(maniple_body_set_network_id(replica->world, replica->porter, 5) == MANIPLE_ERROR_NOT_AUTHORITY);
    CHECK_OK(maniple_state_hash(replica->world, &after));
    CHECK(before == after && refresh(replica) == 0);

    CHECK_OK(maniple_agent_set(server->world, server->porter, &server->outlaws, 1, NULL, 0));
    see_an_enemy_where_the_friend_was(server);
    send(server, replica);
    see_an_enemy_where_the_friend_was(replica);
}

// The host's veto: only a squad of two may form a column.
static uint32_t allow(void *user, ManipleSquad squad, ManipleFormation formation) {
    Peer *server = user;
    ManipleSquadInfo info;
    CHECK_OK(maniple_squad_get(server->world, squad, &info, sizeof info));
    return formation.bits == server->formations[1].bits && info.units == 2;
}

static ManipleSquad only_the_owner_switches_formation(Peer *server, Peer *replica) {
    ManipleSquad squad;
    ManipleSquadSettings settings;
    ManipleSquadInfo info;
    CHECK_OK(maniple_squad_settings_defaults(&settings, sizeof settings, 1));
    settings.owner = PLAYER;
    ManipleSquadDesc desc = {.struct_size = sizeof desc, .formations = server->formations, .formation_count = 2,
                             .units = &server->guard, .unit_count = 1, .settings = &settings};
    CHECK_OK(maniple_squad_create(server->world, &desc, &squad));
    ManipleFormationRequest request = {.struct_size = sizeof request, .player = PLAYER,
                                       .formation = server->formations[1], .allow = allow, .user = server};
    CHECK(maniple_squad_request_formation(server->world, squad, &request, NULL) == MANIPLE_ERROR_DENIED);
    CHECK_OK(maniple_squad_add_units(server->world, squad, &server->porter, 1));
    request.player = PLAYER + 1;
    CHECK(maniple_squad_request_formation(server->world, squad, &request, NULL) == MANIPLE_ERROR_DENIED);
    request.player = PLAYER;
    CHECK_OK(maniple_squad_request_formation(server->world, squad, &request, NULL));
    CHECK_OK(maniple_step(server->world, &(ManipleStepDesc){.struct_size = sizeof(ManipleStepDesc), .seconds = 0.1f}));
    send(server, replica);
    CHECK_OK(maniple_squad_get(replica->world, squad, &info, sizeof info));
    CHECK(info.formation.bits == replica->formations[1].bits && info.units == 2);
    return squad;
}

static void typed_calls_may_come_in_any_order(Peer *server, Peer *client, ManipleSquad squad) {
    ManipleUnitInfo unit, seen;
    ManipleSquadState state;
    ManipleSlotView slot;
    ManipleAvailableFormation available[2];
    ManipleAttitude attitude;
    uint32_t stack;
    size_t count;
    spawn(client);
    CHECK_OK(maniple_unit_get(server->world, server->guard, &unit, sizeof unit));
    CHECK_OK(maniple_receive_unit(client->world, client->guard, &unit, sizeof unit));
    CHECK_OK(maniple_squad_get_state(server->world, squad, &state, sizeof state));
    const float offsets[6] = {0, 0, 0.5f, 0, 0, 0.5f};
    const ManipleSlotStatus statuses[2] = {MANIPLE_SLOT_FALLBACK, MANIPLE_SLOT_FALLBACK};
    ManipleSquadLists lists = {.struct_size = sizeof lists, .formations = client->formations, .formation_count = 2,
                               .disabled = client->formations, .disabled_count = 1,
                               .offsets = offsets, .statuses = statuses, .slot_count = 2};
    state.formation = client->formations[1];
    CHECK(maniple_receive_squad(server->world, squad, &state, &lists) == MANIPLE_ERROR_INVALID_STATE);
    CHECK_OK(maniple_receive_squad(client->world, squad, &state, &lists));
    CHECK_OK(maniple_squad_get_slot(client->world, squad, unit.slot, &slot, sizeof slot));
    CHECK(slot.occupant.bits == client->guard.bits && slot.status == MANIPLE_SLOT_FALLBACK);
    CHECK_NEAR(slot.pose.position[2], 0.5, 1e-6);
    CHECK_OK(maniple_squad_get_formations(client->world, squad, available, sizeof *available, 2, &count));
    CHECK(count == 2 && available[0].disabled && !available[1].disabled);

    ManipleSlot other = {.id = 9};
    CHECK_OK(maniple_receive_formation_slots(client->world, state.formation, MANIPLE_DIRECTION_SHARED, &other, sizeof other, 1));
    CHECK_OK(maniple_unit_get(client->world, client->guard, &seen, sizeof seen));
    CHECK(seen.seat == MANIPLE_SEAT_PENDING && seen.squad.bits == squad.bits);
    CHECK_OK(maniple_receive_squad_removal(client->world, squad));
    CHECK(maniple_squad_get_state(client->world, squad, &state, sizeof state) == MANIPLE_ERROR_STALE_HANDLE);

    CHECK_OK(maniple_receive_agent(client->world, client->guard, &client->town, 1, &client->outlaws, 1));
    CHECK_OK(maniple_receive_agent(client->world, client->porter, &client->outlaws, 1, NULL, 0));
    CHECK_OK(maniple_receive_attitude_rules(client->world, MANIPLE_RULE_ONE_WAY_HOSTILITY));
    CHECK_OK(maniple_attitude_get(client->world, client->guard, client->porter, &attitude));
    CHECK(attitude == MANIPLE_ATTITUDE_HOSTILE);
    CHECK_OK(maniple_attitude_get(client->world, client->porter, client->guard, &attitude));
    CHECK(attitude == MANIPLE_ATTITUDE_NEUTRAL);
    char motto[8] = {0};
    CHECK_OK(maniple_receive_team_info(client->world, client->town, MANIPLE_VISIBILITY_PRIVATE, "watch", 5));
    CHECK_OK(maniple_receive_team_stack(client->world, client->town, client->outlaws, 3));
    CHECK_OK(maniple_team_get_info(client->world, client->town, MANIPLE_VISIBILITY_PRIVATE, motto, sizeof motto, &count));
    CHECK_OK(maniple_team_get_stack(client->world, client->town, client->outlaws, &stack));
    CHECK(strcmp(motto, "watch") == 0 && stack == 3);
    CHECK_OK(maniple_body_unbind(client->world, client->guard));
    CHECK(maniple_body_destroy(client->world, client->guard) == MANIPLE_ERROR_STALE_HANDLE);
}

int main(void) {
    Peer server = open_peer(0), replica = open_peer(1), client = open_peer(1);
    a_defection_shows_on_the_next_refresh_on_both_sides(&server, &replica);
    typed_calls_may_come_in_any_order(&server, &client, only_the_owner_switches_formation(&server, &replica));
    return 0;
}
