//! Changes that raise their events, once for each real change. They ask for no authority, so a replica applies what
//! it receives through them too.

use super::{Agent, AttitudeRules, Teams, Visibility};
use crate::error::Result;
use crate::events::{Event, EventKind, Events};
use crate::handle::Body;
use crate::tags::{Tag, Tags};

impl Teams<'_> {
    /// Gives a live body these sets. It takes over the caller's references to them, even if it fails.
    pub fn set_agent(
        &mut self,
        tags: &mut Tags<'_>,
        events: &mut Events<'_>,
        body: Body,
        host_value: u64,
        agent: Agent,
    ) -> Result {
        let replaced = self.agents.replace(tags, body.index(), agent);
        tags.release(agent.teams);
        tags.release(agent.hostile_to);
        let old = replaced?;
        for (kind, changed) in [
            (EventKind::TeamTagsChanged, old.teams != agent.teams),
            (EventKind::HostileTagsChanged, old.hostile_to != agent.hostile_to),
            (EventKind::AttitudeChanged, old != agent),
        ] {
            if changed {
                events.push(Event { body, host_value, ..Event::new(kind) });
            }
        }
        Ok(())
    }

    pub fn set_rules(&mut self, events: &mut Events<'_>, rules: AttitudeRules) {
        if core::mem::replace(&mut self.rules, rules.to_bits()) != rules.to_bits() {
            events.push(Event::new(EventKind::AttitudeChanged));
        }
    }

    /// `team` must be registered.
    pub fn set_info(&mut self, events: &mut Events<'_>, team: Tag, visibility: Visibility, bytes: &[u8]) -> Result {
        if self.records.set_info(team, visibility, bytes)? {
            events.push(team_event(EventKind::TeamInfoChanged, team, visibility as u16));
        }
        Ok(())
    }

    /// `team` and `tag` must be registered.
    pub fn set_stack(&mut self, events: &mut Events<'_>, team: Tag, tag: Tag, count: u32) -> Result {
        if self.records.set_stack(team, tag, count)? {
            events.push(team_event(EventKind::TeamStackChanged, team, tag.to_bits()));
        }
        Ok(())
    }
}

fn team_event(kind: EventKind, team: Tag, detail: u16) -> Event {
    Event { value: u32::from(detail) << 16 | u32::from(team.to_bits()), ..Event::new(kind) }
}
