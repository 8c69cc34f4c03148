//! What Mesos demands of any resource, role or id, whatever it is used for.

use crate::{Flaw, Name, Resource, Value};

/// The part of `Resources::validate` that a [`Resource`] is able to break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Malformed {
    EmptyName,
    Amount(Flaw),
    DiskInfoOnOtherResource,
    /// Not a role name, or `*`, to which nothing can be reserved.
    BadRole(Name),
    StaticRefinement,
    NotASubrole {
        role: Name,
        parent: Name,
    },
}

impl Resource {
    pub fn check(&self) -> Result<(), Malformed> {
        if self.name.is_empty() {
            return Err(Malformed::EmptyName);
        }
        if let Value::Invalid(flaw) = self.value {
            return Err(Malformed::Amount(flaw));
        }
        if self.name != "disk" && (self.source.is_some() || self.volume.is_some()) {
            return Err(Malformed::DiskInfoOnOtherResource);
        }
        let mut parent: Option<Name> = None;
        for reservation in &self.reservations {
            let role = reservation.role();
            if role == "*" || !is_valid_role(&role) {
                return Err(Malformed::BadRole(role));
            }
            if let Some(parent) = parent {
                if !reservation.is_dynamic() {
                    return Err(Malformed::StaticRefinement);
                }
                if !is_subrole(&role, &parent) {
                    return Err(Malformed::NotASubrole { role, parent });
                }
            }
            parent = Some(role);
        }
        Ok(())
    }
}

/// Whether `role` is a strict descendant of `ancestor`.
pub(crate) fn is_subrole(role: &str, ancestor: &str) -> bool {
    role.strip_prefix(ancestor).is_some_and(|rest| rest.starts_with('/'))
}

/// `roles::validate`.
pub fn is_valid_role(role: &str) -> bool {
    let valid_part = |part: &str| {
        !matches!(part, "" | "." | ".." | "*")
            && !part.starts_with('-')
            && !part.contains(|c| matches!(c, '\t'..='\r' | ' ' | '\x7f'))
    };
    role == "*" || role.split('/').all(valid_part)
}

/// `validateID`, for task, executor and persistence ids.
pub fn is_valid_id(id: &str) -> bool {
    !matches!(id, "" | "." | "..")
        && id.len() <= 255
        && !id.contains(|c: char| c.is_ascii_control() || c == '/' || c == '\\')
}
