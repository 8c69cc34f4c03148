//! What the agent and its providers have when the lines begin.

use std::collections::BTreeSet;

use offerlab_model::OperationType;
use offerlab_resources::{DiskSource, DiskType, Name, Resource, Resources, Volume};

use super::{Cast, Mark, SOME_PROVIDER, Strand, needs, said, stand_ins};
use crate::said::Said;
use crate::survey::{Cite, Excerpt};

/// More than the lines of an excerpt can use up.
const STAND_INS: u16 = 1_000;

#[derive(Clone, Default)]
pub(crate) struct Inventory {
    pub(crate) own: Resources,
    /// A provider's pool comes first.
    pub(crate) providers: Vec<(Name, Vec<Resource>)>,
    /// The reservations and volumes that were made earlier.
    pub(crate) converted: Resources,
    /// The ids of the disks that are there from the start.
    disks: BTreeSet<Name>,
}

impl Inventory {
    /// Also gives the master's line with which the last provider has arrived.
    pub(super) fn of(excerpt: &Excerpt, cast: &mut Cast, is_whole: bool) -> (Self, Option<Cite>) {
        let mut inventory = Self::default();
        let configured = excerpt.configuration.as_ref().and_then(|line| match line.read()?.0 {
            Said::Configured(text) | Said::Registered(Some(text)) => cast.resources(text),
            _ => None,
        });
        inventory.own = configured.iter().flatten().map(Resource::plain).collect();
        for (said, ..) in said(&excerpt.agent) {
            if let Said::ProviderState { provider, total } = said
                && !cast.providers.contains_key(provider)
                && let Some(total) = cast.resources(total)
            {
                let name = inventory.add_provider(total.iter().map(Resource::plain).collect());
                cast.providers.insert(provider.to_owned(), name);
            }
        }
        let (mut set_up, mut seen, mut has_begun) = (None, Resources::new(), false);
        for (said, _, line) in said(&excerpt.master) {
            has_begun |= matches!(said, Said::Accept | Said::Disconnected);
            let Said::Reported(Some(total)) = said else { continue };
            let Some(total) = cast.resources(total).filter(|_| !(has_begun && is_whole)) else {
                continue;
            };
            let plain = total.iter().map(Resource::plain);
            if inventory.own.is_empty() {
                inventory.own = plain.clone().filter(|it| it.provider.is_none()).collect();
            }
            let new = &(&plain.collect::<Resources>() - &inventory.own) - &seen;
            let pools =
                |all: &[Resource]| all.iter().filter(|it| is_pool(it) && !it.is_reserved()).count();
            let is_provider = seen.is_empty()
                || new.iter().any(|it| disk_id(it).is_some())
                || pools(&total) > pools(seen.as_slice()).max(inventory.providers.len());
            if is_provider && !new.is_empty() {
                seen += &new;
                set_up = Some(line.cite).filter(|_| !has_begun).or(set_up);
                if cast.providers.is_empty() {
                    inventory.add_provider(new);
                }
            }
            if has_begun {
                break;
            }
        }
        (inventory, set_up)
    }

    fn add_provider(&mut self, total: Resources) -> Name {
        let name = Name::new(&format!("p{}", self.providers.len() + 1));
        self.disks.extend(total.iter().filter_map(disk_id));
        let mut list: Vec<_> =
            total.iter().map(|it| Resource { provider: Some(name), ..it.clone() }).collect();
        list.sort_by_key(|it| !is_pool(it));
        self.providers.push((name, list));
        name
    }

    /// For a log that shows a provider at work, but none of its reports.
    pub(super) fn need_provider(&mut self) {
        if self.providers.is_empty() {
            self.add_provider(Resources::new());
        }
    }

    /// Gives the agent and each provider a made-up resource, and returns a little of each.
    pub(super) fn add_stand_ins(&mut self) -> Vec<Resource> {
        let owners: Vec<_> = self.providers.iter().map(|(name, _)| Some(*name)).collect();
        let owners = || std::iter::once(None).chain(owners.iter().copied());
        owners().for_each(|owner| self.provide(&stand_ins::resource(owner, STAND_INS), true));
        owners().map(|owner| stand_ins::resource(owner, 1)).collect()
    }

    /// A resource without what a printed one lacks, and without the id of a disk that a provider
    /// has made, which the model cannot know.
    pub(crate) fn outline(&self, resource: &Resource) -> Resource {
        let source = resource.source.map(|source| match source.id {
            Some(id) => {
                let id = if self.disks.contains(&id) { id } else { Name::new("made") };
                let profile = source.profile.filter(|_| self.disks.contains(&id));
                DiskSource { id: Some(id), profile, ..DiskSource::new(source.kind) }
            }
            None => source,
        });
        let volume = resource.volume.map(|it| Volume { shared: it.shared, ..Volume::new(it.id) });
        Resource { provider: None, allocation: None, source, volume, ..resource.clone() }
    }

    pub(crate) fn outlines<'a>(&self, all: impl IntoIterator<Item = &'a Resource>) -> Resources {
        let real = all.into_iter().filter(|it| !stand_ins::is_stand_in(it));
        real.map(|it| self.outline(it)).collect::<Resources>().distinct()
    }

    /// Adds what the calls use and no line brings about. `is_whole` rules out earlier conversions.
    pub(super) fn make_room(&mut self, master: &Strand, reports: &Strand, is_whole: bool) {
        let is_size_known = !self.own.is_empty() && master.is_watched;
        let first_total = reports.sightings.iter().find_map(|it| match &it.mark {
            Mark::Report(Some(total)) => Some((it.after, total)),
            _ => None,
        });
        let (mut at_hand, mut makes_disks) = (Resources::new(), false);
        for at in 0..=master.sightings.len() {
            if let Some((_, total)) = first_total.filter(|(after, _)| *after == at) {
                let earlier = &total.filter(Resource::is_converted) - &self.outlines(&at_hand);
                earlier.iter().for_each(|it| self.convert_earlier(it, &mut at_hand, true));
            }
            let Some(Mark::Call(call)) = master.sightings.get(at).map(|it| &it.mark) else {
                continue;
            };
            for operation in call.operations() {
                for need in needs(operation) {
                    let is_made =
                        makes_disks && disk_id(&need).is_some_and(|id| !self.disks.contains(&id));
                    if is_made
                        || stand_ins::is_stand_in(&need)
                        || at_hand.holds(&self.outline(&need))
                    {
                        continue;
                    }
                    if !need.is_converted() {
                        self.provide(&need, is_size_known);
                    } else if !is_whole {
                        self.convert_earlier(&need, &mut at_hand, is_size_known);
                    }
                }
                at_hand -= &self.outlines(&operation.consumed());
                at_hand += &self.outlines(&operation.converted());
                makes_disks |= operation.operation_type() == OperationType::CreateDisk;
            }
        }
        // The allocator makes no offer without some cpu or memory.
        "mem:32".parse::<Resources>().iter().flatten().for_each(|it| self.provide(it, true));
    }

    fn convert_earlier(
        &mut self,
        resource: &Resource,
        at_hand: &mut Resources,
        is_size_known: bool,
    ) {
        self.provide(&resource.plain(), is_size_known);
        let provider = self.owner_of(resource);
        self.converted.insert(&Resource { provider, allocation: None, ..resource.clone() });
        at_hand.insert(&self.outline(resource));
    }

    pub(super) fn owner_of(&self, resource: &Resource) -> Option<Name> {
        let has_it = |list: &[Resource]| list.iter().any(|it| it.source == resource.source);
        let holder =
            self.providers.iter().find(|(_, list)| resource.source.is_some() && has_it(list));
        let named = resource.provider.filter(|name| *name != SOME_PROVIDER);
        named.or(holder.or(resource.provider.and(self.providers.first())).map(|(name, _)| *name))
    }

    /// Where the agent's size is not known, each need is added to the others.
    fn provide(&mut self, need: &Resource, is_size_known: bool) {
        let owner = self.owner_of(need);
        let need = Resource { provider: owner, allocation: None, ..need.clone() };
        let is_unique = is_size_known || need.is_indivisible();
        match self.providers.iter_mut().find(|(name, _)| Some(*name) == owner) {
            Some((_, list)) if list.iter().collect::<Resources>().holds(&need) => {}
            Some((_, list)) => {
                self.disks.extend(disk_id(&need));
                list.push(need);
            }
            None if disk_id(&need).is_some() || is_pool(&need) => {
                _ = self.add_provider(Resources::from(&need))
            }
            None if is_unique && self.own.holds(&need) => {}
            None => self.own.insert(&need),
        }
    }
}

fn disk_id(resource: &Resource) -> Option<Name> {
    resource.source?.id
}

fn is_pool(resource: &Resource) -> bool {
    resource.disk_type() == Some(DiskType::Raw) && disk_id(resource).is_none()
}
