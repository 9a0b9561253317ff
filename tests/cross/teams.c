// Agents that defect and take offence, with team info and stacks.
#include "scene.h"

enum { AGENTS = 30 };
static ManipleBody agents[AGENTS];
static const char *const TEAMS[] = {"Team.Guard.City", "Team.Guard.Palace", "Team.Bandit", "Team.Guard"};

void play_teams(uint32_t tick) {
    if (tick == 0) spawn(agents, AGENTS, 0, -500);
    if (tick % 10) return;
    const ManipleBody agent = agents[roll(AGENTS)];
    const ManipleTag team = tag(TEAMS[roll(3)]), enemy = tag(TEAMS[roll(4)]);
    MUST(maniple_agent_set(world, agent, &team, 1, &enemy, roll(2)));
    MUST(maniple_team_set_info(world, team, tick / 10 % 2, &tick, sizeof tick));
    uint32_t stack;
    MUST(maniple_team_add_stack(world, team, tag("Score"), roll(5), &stack));
    record(&stack, sizeof stack);
    if (tick == 1000) MUST(maniple_attitude_set_rules(world, MANIPLE_RULE_SHARED_TEAM_WINS));

    ManipleAttitude attitudes[AGENTS];
    size_t stale;
    MUST(maniple_attitudes_read(world, agent, (ManipleColumn){agents, 0}, (ManipleColumnOut){attitudes, 0}, AGENTS, &stale));
    record(attitudes, sizeof attitudes);
}
