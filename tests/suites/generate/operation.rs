//! Operations that mostly fit the resources at hand, and now and then do not.

use offerlab_resources::{DiskType, Name, Reservation, Resource, Resources, Scalar, Value, Volume};
use offerlab_scenario::{Addition, OperationBody, OperationSpec, Principal, Selection, TaskSpec};

use super::Dice;

fn select(resources: impl IntoIterator<Item = Resource>) -> Selection {
    Selection { resources: resources.into_iter().collect(), from: Vec::new() }
}

impl Dice {
    pub(super) fn operations(&mut self, mut offered: Resources, role: Name) -> Vec<OperationSpec> {
        let mut operations = Vec::new();
        for _ in 0..=self.below(4) {
            let next = match self.one_in(3) {
                true => self.launch(&offered),
                false => (0..4).find_map(|_| self.conversion(&offered, role, false)),
            };
            // Later operations may build on a reservation or a volume that this one makes.
            if let Some(OperationBody::Reserve { input, .. }) = next.as_ref().map(|o| &o.body) {
                let reservation = Reservation::dynamic(role, Some("ops".into()), Vec::new());
                input.resources.iter().for_each(|r| offered.insert(&r.pushed(reservation.clone())));
            }
            if let Some(OperationBody::Create { input, volume: Some(id), shared, .. }) =
                next.as_ref().map(|o| &o.body)
            {
                let volume = Some(Volume { shared: *shared, ..Volume::new(*id) });
                input
                    .resources
                    .iter()
                    .for_each(|r| offered.insert(&Resource { volume, ..r.clone() }));
            }
            operations.extend(next);
        }
        operations
    }

    /// Some of a resource that `fits`, or once in a while of any.
    pub(super) fn part(
        &mut self,
        pool: &Resources,
        fits: impl Fn(&Resource) -> bool,
    ) -> Option<Resource> {
        let careless = self.one_in(15);
        let whole = self.pick(pool.iter().filter(|resource| careless || fits(resource)))?;
        Some(match whole.value {
            Value::Scalar(amount) if !whole.is_indivisible() => {
                let eighths = [1, 1, 1, 1, 2, 2, 4, 8, 9, 0][self.below(10)];
                let part = Scalar::from_thousandths(amount.thousandths() * eighths / 8);
                whole.with_value(Value::Scalar(part))
            }
            _ => whole.clone(),
        })
    }

    /// An operator has only the first four, and must name the role.
    pub(super) fn conversion(
        &mut self,
        pool: &Resources,
        role: Name,
        by_operator: bool,
    ) -> Option<OperationSpec> {
        use OperationBody::*;
        let is_volume = |r: &Resource| r.volume.is_some();
        let odd = [Principal::Omitted, Principal::Named(self.name())];
        let principal = self.pick(odd).filter(|_| self.one_in(12)).unwrap_or_default();
        let amount = Scalar::whole(self.below(12) as u64);
        let body = match self.below(if by_operator { 7 } else { 13 }) {
            0..3 => Reserve {
                input: select(self.part(pool, |r| r.role() != Some(role) && !is_volume(r))),
                role: Some(role).filter(|_| by_operator),
                principal,
                labels: self.one_in(8).then(|| (self.name(), self.name())).into_iter().collect(),
            },
            3 => Unreserve(select(self.part(pool, Resource::is_dynamically_reserved))),
            4 | 5 => Create {
                input: select([self.part(pool, |r| r.name == "disk" && r.is_reserved())?]),
                volume: Some(self.name()),
                principal,
                shared: self.one_in(4),
            },
            6 => Destroy(select([self.part(pool, is_volume)?])),
            7 | 8 => {
                Grow { volume: select([self.part(pool, is_volume)?]), by: Addition::Amount(amount) }
            }
            9 | 10 => Shrink { volume: select([self.part(pool, is_volume)?]), by: amount },
            11 => {
                let source = self.part(pool, |r| r.disk_type() == Some(DiskType::Raw))?;
                let profile = source.source.is_some_and(|disk| disk.profile.is_none());
                CreateDisk {
                    source: select([source]),
                    target: self.pick([DiskType::Mount, DiskType::Block])?,
                    profile: profile.then(|| self.name()),
                }
            }
            _ => {
                DestroyDisk(select(
                    [self.part(pool, |r| r.source.is_some_and(|s| s.id.is_some()))?],
                ))
            }
        };
        Some(OperationSpec { name: self.name(), has_id: !self.one_in(4), body })
    }

    fn launch(&mut self, offered: &Resources) -> Option<OperationSpec> {
        let small = offerlab_resources::notation::parse("cpus:0.1;mem:32;disk:1").unwrap();
        let task = |dice: &mut Self| {
            let cpus = dice.part(offered, |r| r.name == "cpus");
            let other = dice.part(offered, |r| r.name != "cpus");
            let resources = select(cpus.into_iter().chain(other));
            TaskSpec { id: dice.name(), resources, agent: None, executor: None, defect: None }
        };
        let mut tasks: Vec<_> = (0..=self.below(2)).map(|_| task(self)).collect();
        let (name, body) = if self.one_in(3) {
            let executor = self.pick(["e1", "e2"].map(Name::new))?;
            (executor, OperationBody::LaunchGroup { executor, resources: select(small), tasks })
        } else {
            tasks[0].executor = self.one_in(4).then(|| ("custom".into(), small));
            (tasks[0].id, OperationBody::Launch(tasks))
        };
        Some(OperationSpec { name, has_id: self.one_in(30), body })
    }
}
