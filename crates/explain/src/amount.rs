//! Amounts in the units that people use.

use offerlab_resources::{DiskType, Name, Resource, Resources, Scalar, Value};

/// Whether Mesos counts this resource in MB.
pub fn is_bytes(name: &str) -> bool {
    matches!(name, "mem" | "disk")
}

/// The size in GB, if three decimals hold it exactly.
pub fn gigabytes(megabytes: Scalar) -> Option<Scalar> {
    let thousandths = megabytes.thousandths();
    thousandths.is_multiple_of(1024).then_some(Scalar::from_thousandths(thousandths / 1024))
}

/// `60 GB` or `512 MB` for mem and disk, and otherwise the bare number.
pub fn size(name: &str, amount: Scalar) -> String {
    match gigabytes(amount).filter(|&gb| gb >= Scalar::whole(1)) {
        _ if !is_bytes(name) => amount.to_string(),
        Some(gb) => format!("{gb} GB"),
        None => format!("{amount} MB"),
    }
}

/// `1 cpu`, `60 GB disk` or `ports [31000-31003]`.
pub fn one(resource: &Resource) -> String {
    match resource.value {
        Value::Scalar(amount) if resource.name == "cpus" && amount == Scalar::whole(1) => {
            "1 cpu".to_owned()
        }
        Value::Scalar(amount) => format!("{} {}", size(&resource.name, amount), resource.name),
        _ => format!("{} {}", resource.name, resource.value),
    }
}

/// The order in which people list resources: cpus, mem, disk, and then the rest.
pub fn rank(name: Name) -> (usize, Name) {
    (["cpus", "mem", "disk"].iter().position(|known| name == *known).unwrap_or(3), name)
}

/// `1 cpu, 2 GB mem, 40 GB disk`, whatever their reservations and owners.
/// Disks whose type decides what can be done with them come last: `60 GB RAW disk`.
pub fn summary(resources: &Resources) -> String {
    let resources = resources.distinct();
    let is_plain = |r: &&Resource| matches!(r.disk_type(), None | Some(DiskType::Path));
    let plain = resources.iter().filter(is_plain);
    let plain: Resources = plain.map(|r| Resource::new(r.name, r.value.clone())).collect();
    let mut plain: Vec<_> = plain.iter().collect();
    plain.sort_by_key(|resource| rank(resource.name));
    let mut parts: Vec<_> = plain.into_iter().map(one).collect();
    for kind in [DiskType::Raw, DiskType::Mount, DiskType::Block] {
        let disks = resources.iter().filter(|resource| resource.disk_type() == Some(kind));
        let total: Scalar = disks.map(Resource::quantity).sum();
        if !total.is_zero() {
            parts.push([&size("disk", total), kind.as_str(), "disk"].join(" "));
        }
    }
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") }
}
