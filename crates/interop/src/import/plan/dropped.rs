//! A log lacks the resources of a dropped operation. The run gets some that are dropped too.

use offerlab_model::{Operation, OperationKind, Refusal};
use offerlab_resources::{
    Flaw, Malformed, Mode, Name, Reservation, Resource, Scalar, Value, Volume,
};

use super::framework::INVENTED_ROLE;
use super::{Entry, Plan, Sending};
use crate::import::message;

const UNKNOWN_ID: &str = "unknown";

impl Plan {
    pub(super) fn reproduce(&mut self, entry: &mut Entry, earlier: &[Entry], sending: &Sending) {
        let Some((subject, framework)) = entry.subjects.first().zip(sending.framework) else {
            return;
        };
        let Some(words) = subject.refusal.as_deref() else { return };
        let party = &mut self.cast.frameworks[framework];
        party.principal = message::principals(words).map(|(own, _)| own).or(party.principal);
        if entry.operation.is_some() || entry.is_revocable || sending.bad_offers.is_some() {
            return;
        }
        let role =
            sending.role.or(party.roles.first().copied()).unwrap_or(Name::new(INVENTED_ROLE));
        let made = earlier.iter().flat_map(|it| &it.operation).map(Operation::converted);
        let made: Vec<_> = made.flat_map(|all| all.as_slice().to_vec()).collect();
        let principal =
            party.principal.or(made.iter().find_map(|it| it.reservations.last()?.principal()));
        let disk = made.into_iter().rfind(|it| it.name == "disk").map(|it| it.bare());
        let disk =
            disk.unwrap_or(plain_disk().pushed(Reservation::dynamic(role, principal, Vec::new())));
        let volume = Volume { principal, ..Volume::new(Name::new(UNKNOWN_ID)) };
        let refusal = message::refusal(words, subject.name);
        let same = match entry.kind.as_str() {
            _ if message::lacks_input(words) => {
                let volume = (entry.kind == "CREATE").then_some(volume);
                let ample = Resource { volume, ..disk.with_value(Value::Scalar(Scalar::MAX)) };
                matches!(&*entry.kind, "RESERVE" | "UNRESERVE" | "CREATE").then(|| vec![ample])
            }
            "CREATE" => refusal.and_then(|refusal| volumes(&refusal, disk, volume)),
            "RESERVE" | "UNRESERVE" => refusal.and_then(|refusal| reserved(&refusal, role)),
            _ => None,
        };
        let how = match same {
            Some(_) => "some up, with the same mistake",
            None => "up an invalid one, which is dropped too, although for another reason",
        };
        entry.is_stand_in = same.is_none();
        let invalid = || vec![plain_disk().with_value(Value::Invalid(Flaw::Foreign))];
        if let Some(kind) = operation(&entry.kind, same.unwrap_or_else(invalid)) {
            entry.operation = Some(Operation { name: subject.name, has_id: false, kind });
            self.assume(format!(
                "The log does not hold the resources of the dropped {}, so the run makes {how}.",
                entry.kind
            ));
        }
    }
}

fn plain_disk() -> Resource {
    Resource::new(Name::new("disk"), Value::Scalar(Scalar::whole(1)))
}

fn operation(kind: &str, resources: Vec<Resource>) -> Option<OperationKind> {
    Some(match kind {
        "RESERVE" => OperationKind::Reserve(resources),
        "UNRESERVE" => OperationKind::Unreserve(resources),
        "CREATE" => OperationKind::Create(resources),
        "DESTROY" => OperationKind::Destroy(resources),
        _ => return None,
    })
}

fn volumes(refusal: &Refusal, disk: Resource, sound: Volume) -> Option<Vec<Resource>> {
    let with = |volume| Resource { volume: Some(volume), ..disk.clone() };
    Some(match *refusal {
        Refusal::WrongVolumePrincipal { given, .. } => {
            vec![with(Volume { principal: given, ..sound })]
        }
        Refusal::VolumeNotReserved => vec![Resource { volume: Some(sound), ..plain_disk() }],
        Refusal::VolumeWithoutMount => vec![with(Volume { mode: Mode::Unmounted, ..sound })],
        Refusal::ReadOnlyVolume => vec![with(Volume { mode: Mode::ReadOnly, ..sound })],
        Refusal::InvalidId(id) if !offerlab_resources::is_valid_id(&id) && !id.is_empty() => {
            vec![with(Volume { id, ..sound })]
        }
        Refusal::DuplicateVolumeId(id) if !id.is_empty() => vec![with(Volume { id, ..sound }); 2],
        _ => return malformed(refusal),
    })
}

fn reserved(refusal: &Refusal, role: Name) -> Option<Vec<Resource>> {
    let reservation = match *refusal {
        Refusal::WrongReservationPrincipal { given, .. } => {
            Reservation::dynamic(role, given, Vec::new())
        }
        Refusal::NotDynamicallyReserved => Reservation::Static { role },
        _ => return malformed(refusal),
    };
    Some(vec![plain_disk().pushed(reservation)])
}

fn malformed(refusal: &Refusal) -> Option<Vec<Resource>> {
    let Refusal::Malformed(Malformed::Amount(flaw)) = *refusal else { return None };
    Some(vec![plain_disk().with_value(Value::Invalid(flaw))])
}
