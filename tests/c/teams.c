// Tags, queries and teams through the C interface.
#include <maniple.h>
#include <string.h>

#include "check.h"

static ManipleWorld *world;

static ManipleTag tag(const char *name) {
    ManipleTag made;
    CHECK_OK(maniple_tag_register(world, name, &made));
    return made;
}

static ManipleBody agent(ManipleTag team, ManipleTag foe) {
    ManipleBody body;
    CHECK_OK(maniple_body_create(world, (double[3]){0}, NULL, &body));
    CHECK_OK(maniple_agent_set(world, body, &team, team != 0, &foe, foe != 0));
    return body;
}

static void names_ignore_case_and_bring_their_parents(void) {
    ManipleTag heavy = tag("Unit.Heavy"), found, parent;
    char name[16];
    size_t count;
    uint32_t matches;
    CHECK_OK(maniple_tag_find(world, " unit.HEAVY ", &found));
    CHECK_OK(maniple_tag_get_parent(world, heavy, &parent));
    CHECK_OK(maniple_tag_get_name(world, parent, name, sizeof name, &count));
    CHECK_OK(maniple_tag_matches(world, heavy, parent, &matches));
    CHECK(found == heavy && count == 5 && strcmp(name, "Unit") == 0 && matches);
    CHECK(maniple_tag_find(world, "Unit.Light", &found) == MANIPLE_ERROR_NOT_FOUND);
    CHECK(maniple_tag_register(world, "Unit..Light", &found) == MANIPLE_ERROR_INVALID_ARGUMENT);
}

static void each_group_kind_means_the_same_as_its_text(void) {
    const struct {
        ManipleQueryKind kind;
        const char *text;
        uint32_t holds[3];
    } groups[] = {
        {MANIPLE_QUERY_ANY, "any(A, B)", {1, 1, 1}},   {MANIPLE_QUERY_ANY_EXACT, "any_exact(A, B)", {0, 1, 1}},
        {MANIPLE_QUERY_ALL, "all(A, B)", {0, 1, 1}},   {MANIPLE_QUERY_ALL_EXACT, "all_exact(A, B)", {0, 0, 1}},
        {MANIPLE_QUERY_NONE, "none(A, B)", {0, 0, 0}}, {MANIPLE_QUERY_NONE_EXACT, "none_exact(A, B)", {1, 0, 0}},
    };
    const ManipleTag held[] = {tag("A.X"), tag("B"), tag("A")};
    ManipleQuery queries[2];
    for (size_t row = 0; row < 6; row++) {
        ManipleQueryNode nodes[] = {
            {groups[row].kind, 0}, {MANIPLE_QUERY_TAG, held[2]}, {MANIPLE_QUERY_TAG, held[1]}, {MANIPLE_QUERY_END, 0}};
        CHECK(maniple_query_create(world, nodes, 3, &queries[0]) == MANIPLE_ERROR_INVALID_ARGUMENT);
        CHECK_OK(maniple_query_create(world, nodes, 4, &queries[0]));
        CHECK_OK(maniple_query_parse(world, groups[row].text, &queries[1]));
        for (size_t turn = 0; turn < 6; turn++) {
            uint32_t matches;
            CHECK_OK(maniple_query_matches(world, queries[turn % 2], held, turn / 2 + 1, &matches));
            CHECK(matches == groups[row].holds[turn / 2]);
        }
    }
    CHECK_OK(maniple_query_destroy(world, queries[0]));
    CHECK(maniple_query_destroy(world, queries[0]) == MANIPLE_ERROR_STALE_HANDLE);
    static ManipleQueryNode many[600];
    CHECK(maniple_query_create(world, many, 600, queries) == MANIPLE_ERROR_LIMIT_EXCEEDED);
    CHECK(maniple_query_create(world, &(ManipleQueryNode){8, 0}, 1, queries) == MANIPLE_ERROR_INVALID_ARGUMENT);
}

static void batches_read_interleaved_rows_and_pass_over_the_dead(void) {
    ManipleTag guards = tag("Town.Guards"), raiders = tag("Raiders"), tags[2];
    ManipleBody guard = agent(guards, raiders), kept[4];
    struct Row {
        ManipleBody observer, target;
        ManipleAttitude attitude;
    } rows[] = {{guard, agent(guards, 0), 9}, {guard, agent(0, 0), 9}, {guard, agent(raiders, 0), 9}, {guard, {0}, 9}};
    ManipleColumn observers = {&rows->observer, sizeof *rows}, targets = {&rows->target, sizeof *rows};
    ManipleColumn cached = {&rows->attitude, sizeof *rows};
    ManipleColumnOut out = {&rows->attitude, sizeof *rows};
    ManipleAttitudeChange changes[4];
    size_t count;
    CHECK(maniple_attitudes_refresh(world, observers, targets, cached, 4, changes, 4, &count) ==
          MANIPLE_ERROR_INVALID_ARGUMENT);
    CHECK_OK(maniple_attitudes_read(world, guard, targets, out, 4, &count));
    CHECK(rows[0].attitude == MANIPLE_ATTITUDE_FRIENDLY && rows[1].attitude == MANIPLE_ATTITUDE_NEUTRAL);
    CHECK(rows[2].attitude == MANIPLE_ATTITUDE_HOSTILE && rows[3].attitude == MANIPLE_ATTITUDE_NEUTRAL && count == 1);
    for (uint32_t wanted = 0; wanted < 8; wanted++) {
        size_t next = 0;
        CHECK_OK(maniple_attitudes_filter(world, guard, wanted, targets, 4, kept, 4, &count));
        for (size_t row = 0; row < 3; row++) CHECK(!(wanted >> row & 1) || kept[next++].bits == rows[row].target.bits);
        CHECK(count == next);
    }
    CHECK(maniple_attitudes_filter(world, guard, 8, targets, 4, kept, 4, &count) == MANIPLE_ERROR_INVALID_ARGUMENT);

    ManipleBody defector = rows[0].target;
    CHECK_OK(maniple_agent_join_team(world, defector, raiders));
    CHECK_OK(maniple_attitudes_refresh(world, observers, targets, cached, 4, changes, 4, &count));
    CHECK(count == 1 && changes[0].row == 0 && changes[0].attitude == MANIPLE_ATTITUDE_HOSTILE);
    CHECK_OK(maniple_agent_leave_team(world, defector, guards));
    CHECK_OK(maniple_agent_get_team_tags(world, defector, tags, 2, &count));
    CHECK(count == 1 && tags[0] == raiders);
    CHECK_OK(maniple_team_get_members(world, guards, kept, 4, &count));
    CHECK(count == 1 && kept[0].bits == guard.bits);
    CHECK_OK(maniple_agent_remove_hostile_tags(world, guard, &raiders, 1));
}

static void rules_and_explanations_name_the_deciding_tag(void) {
    ManipleTag red = tag("Red"), blue = tag("Blue"), scouts = tag("Blue.Scouts"), foe;
    ManipleBody hater = agent(red, 0), hated = agent(scouts, 0);
    ManipleAttitudeExplanation why;
    ManipleOneWayHostility row;
    ManipleAttitude attitude;
    ManipleAttitudeRules rules;
    size_t count;
    CHECK_OK(maniple_agent_add_hostile_tags(world, hater, &blue, 1));
    CHECK_OK(maniple_agent_get_hostile_tags(world, hater, &foe, 1, &count));
    CHECK_OK(maniple_attitude_explain(world, hated, hater, &why, sizeof why));
    CHECK(why.attitude == MANIPLE_ATTITUDE_HOSTILE && why.reason == MANIPLE_REASON_TARGET_HOSTILE);
    CHECK(why.tag == blue && why.team == scouts && foe == blue);
    CHECK_OK(maniple_attitudes_find_one_way(world, &row, sizeof row, 1, &count));
    CHECK(count == 1 && row.observer.bits == hater.bits && row.target.bits == hated.bits && row.tag == blue);

    CHECK(maniple_attitude_set_rules(world, 4) == MANIPLE_ERROR_INVALID_ARGUMENT);
    CHECK_OK(maniple_attitude_set_rules(world, MANIPLE_RULE_ONE_WAY_HOSTILITY));
    CHECK_OK(maniple_attitude_get_rules(world, &rules));
    CHECK_OK(maniple_attitude_get(world, hated, hater, &attitude));
    CHECK(rules == MANIPLE_RULE_ONE_WAY_HOSTILITY && attitude == MANIPLE_ATTITUDE_NEUTRAL);
}

static void a_team_keeps_info_and_stacks(void) {
    ManipleTag red = tag("Red"), kills = tag("Score.Kills"), listed;
    char bytes[8];
    size_t count;
    uint32_t stack;
    CHECK_OK(maniple_team_set_info(world, red, MANIPLE_VISIBILITY_PRIVATE, "plan", 4));
    CHECK_OK(maniple_team_get_info(world, red, MANIPLE_VISIBILITY_PUBLIC, bytes, sizeof bytes, &count));
    CHECK(count == 0);
    CHECK(maniple_team_get_info(world, red, MANIPLE_VISIBILITY_PRIVATE, bytes, 3, &count) ==
          MANIPLE_ERROR_BUFFER_TOO_SMALL);
    CHECK_OK(maniple_team_get_info(world, red, MANIPLE_VISIBILITY_PRIVATE, bytes, sizeof bytes, &count));
    CHECK(count == 4 && memcmp(bytes, "plan", 4) == 0);
    CHECK_OK(maniple_team_add_stack(world, red, kills, 5, NULL));
    CHECK_OK(maniple_team_add_stack(world, red, kills, -2, NULL));
    CHECK_OK(maniple_team_get_stack(world, red, kills, &stack));
    CHECK_OK(maniple_team_get_stack_tags(world, red, &listed, 1, &count));
    CHECK(stack == 3 && listed == kills);
    CHECK_OK(maniple_world_get_teams(world, &listed, 1, &count));
    CHECK(count == 1 && listed == red);
}

int main(void) {
    static char memory[1 << 16];
    ManipleCapacities room = {.struct_size = sizeof room, .bodies = 8, .agents = 8, .tags = 32, .tag_name_bytes = 512,
                              .tag_sets = 16, .queries = 16, .teams = 1, .team_info_bytes = 8, .team_stacks = 1};
    ManipleWorldDesc desc = {
        .struct_size = sizeof desc, .space = maniple_space(MANIPLE_SPACE_UNREAL), .capacities = &room};
    CHECK_OK(maniple_world_init(memory, sizeof memory, &desc, &world, NULL));
    names_ignore_case_and_bring_their_parents();
    each_group_kind_means_the_same_as_its_text();
    batches_read_interleaved_rows_and_pass_over_the_dead();
    rules_and_explanations_name_the_deciding_tag();
    a_team_keeps_info_and_stacks();
    return 0;
}
