//! The laws of the resource algebra, and the cases in which Mesos departs from plain arithmetic.
#![cfg(test)]

use offerlab_resources::{Conversion, ConversionError, Malformed, Name, Reservation, Resources};
use offerlab_resources::{Resource, Scalar, ScalarError, Value, notation};
use proptest::prelude::*;

fn parse(text: &str) -> Resources {
    text.parse().unwrap()
}

fn one(text: &str) -> Resource {
    notation::parse(text).unwrap().remove(0)
}

/// Collections over few kinds, so that two of them often meet.
fn scalars() -> impl Strategy<Value = Resources> {
    let kinds = prop::sample::select(vec![
        "cpus",
        "cpus(db)",
        "cpus(db,ops)",
        "mem(a)(a/b,,k=v)",
        "disk@p1[RAW,profile=fast]",
        "disk[MOUNT,id=m1]",
        "disk(db,ops)[volume=v1]",
        "disk(db,ops)[volume=v2,shared]",
    ]);
    prop::collection::vec((kinds, 0..4u32), 0..6).prop_map(|items| {
        items.iter().map(|(kind, n)| one(&format!("{kind}:{}", f64::from(*n) / 10.0))).collect()
    })
}

fn members() -> impl Strategy<Value = Resources> {
    let item = prop_oneof![
        (0..20u64, 0..5u64).prop_map(|(from, n)| format!("ports:[{from}-{}]", from + n)),
        "[a-d]".prop_map(|member| format!("zones:{{{member}}}")),
    ];
    prop::collection::vec(item, 0..5).prop_map(|items| parse(&items.join(";")))
}

fn anything() -> impl Strategy<Value = Resources> {
    (scalars(), members()).prop_map(|(a, b)| &a + &b)
}

proptest! {
    #[test]
    fn addition_commutes_and_associates(a in anything(), b in anything(), c in anything()) {
        prop_assert_eq!(&a + &b, &b + &a);
        prop_assert_eq!(&(&a + &b) + &c, &a + &(&b + &c));
    }

    #[test]
    fn a_sum_contains_its_parts_and_a_difference_is_contained(a in anything(), b in anything()) {
        prop_assert!((&a + &b).contains(&a));
        prop_assert!(a.contains(&(&a - &b)));
        prop_assert!((&a - &a).is_empty());
    }

    #[test]
    fn subtraction_undoes_addition_of_scalars(a in scalars(), b in scalars()) {
        prop_assert_eq!(&(&a + &b) - &b, a);
    }

    #[test]
    fn difference_and_intersection_partition(a in anything(), b in anything()) {
        prop_assert_eq!(&(&a - &b) + &a.intersection(&b), a.clone());
        prop_assert!(b.contains(&a.intersection(&b)));
    }

    #[test]
    fn reserving_keeps_quantities_and_can_be_undone(total in members(), part in members()) {
        let consumed = total.intersection(&part);
        let entry = Reservation::dynamic("db".into(), None, Vec::new());
        let converted: Resources = consumed.iter().map(|r| r.pushed(entry.clone())).collect();
        let undo = Conversion { consumed: converted.clone(), converted: consumed.clone() };
        let reserved = total.convert(&[Conversion { consumed, converted: converted.clone() }]).unwrap();
        prop_assert_eq!(reserved.quantity("ports"), total.quantity("ports"));
        prop_assert_eq!(total.with_checkpointed(&converted), Some(reserved.clone()));
        prop_assert_eq!(reserved.convert(&[undo]), Ok(total));
    }

    #[test]
    fn notation_round_trips(resources in anything(), name in ".{1,8}", label in ".{0,8}") {
        prop_assert_eq!(parse(&resources.to_string()), resources);
        let (name, label) = (Name::new(&name), Name::new(&label));
        let odd = Resource::new(name, Value::Set([name].into()))
            .pushed(Reservation::dynamic(name, Some(name), vec![(name, label)]));
        prop_assert_eq!(one(&odd.to_string()), odd);
    }

    #[test]
    fn whatever_parses_prints_and_parses_again(text in r"[a-c@()\[\]{},;:=%é0-9.-]{0,24}") {
        if let Ok(list) = notation::parse(&text) {
            prop_assert_eq!(notation::parse(&notation::List(&list).to_string()), Ok(list));
        }
    }
}

#[test]
fn indivisible_disks_move_only_whole() {
    for kind in ["disk[MOUNT]", "disk[BLOCK]", "disk[RAW,id=x]", "disk(db)[volume=v]"] {
        let whole = parse(&format!("{kind}:10"));
        assert!(!whole.contains(&parse(&format!("{kind}:5"))), "{kind}");
        assert_eq!(&whole - &parse(&format!("{kind}:5")), whole);
    }
    assert_eq!(&parse("disk[RAW]:10") - &parse("disk[RAW]:4"), parse("disk[RAW]:6"));
}

#[test]
fn kinds_differ_by_principal_and_labels_but_not_by_label_order_or_volume_principal() {
    assert!(!parse("cpus(db,ops):1").contains(&parse("cpus(db,):1")));
    assert!(!parse("cpus(db,ops):1").contains(&parse("cpus(db):1")));
    assert!(!parse("cpus(db,ops,a=1):1").contains(&parse("cpus(db,ops):1")));
    assert_eq!(parse("cpus(db,,a=1,b=2):1"), parse("cpus(db,,b=2,a=1):1"));
    assert!(parse("disk(db)[volume=v,principal=a]:1").matches(&parse("disk(db)[volume=v]:1")));
}

#[test]
fn a_shared_volume_counts_copies_and_cannot_go_while_one_remains() {
    let volume = parse("disk(db)[volume=v,shared]:64");
    let two = &volume + &volume;
    assert_eq!(two.quantity("disk"), Scalar::whole(64));
    assert!(!volume.contains(&two));
    let destroy = [Conversion { consumed: volume.clone(), converted: parse("disk(db):64") }];
    assert!(matches!(two.convert(&destroy), Err(ConversionError::CopyRemains(_))));
    assert_eq!(volume.convert(&destroy), Ok(parse("disk(db):64")));
}

#[test]
fn amounts_are_thousandths_and_bad_ones_name_their_cause() {
    assert_eq!(parse("cpus:0.1;cpus:0.2"), parse("cpus:0.3"));
    assert_eq!(parse("ports:[1-2,3-5,9-9]").to_string(), "ports:[1-5,9-9]");
    for (text, error) in [
        ("1,5", ScalarError::DecimalComma),
        ("-1", ScalarError::Negative),
        ("NaN", ScalarError::NotANumber),
        ("0.0001", ScalarError::TooSmall),
        ("1e99", ScalarError::TooLarge),
    ] {
        assert_eq!(text.parse::<Scalar>(), Err(error));
    }
}

#[test]
fn a_refinement_is_dynamic_and_names_a_descendant() {
    assert_eq!(one("cpus(a)(a/b,):1").check(), Ok(()));
    assert_eq!(one("cpus(a)(a/b):1").check(), Err(Malformed::StaticRefinement));
    assert!(matches!(one("cpus(a)(ab,):1").check(), Err(Malformed::NotASubrole { .. })));
    assert_eq!(one("cpus(*,ops):1").check(), Err(Malformed::BadRole("*".into())));
}

#[test]
fn extreme_amounts_are_read_or_refused_with_their_cause() {
    use offerlab_resources::ScalarError::*;
    let zeros = "0".repeat(500);
    for (text, expected) in [
        ("NaN", Err(NotANumber)),
        ("Infinity", Err(TooLarge)),
        ("-inf", Err(Negative)),
        ("1,5", Err(DecimalComma)),
        ("1e99999999999999999999", Err(TooLarge)),
        ("1e-320", Err(TooSmall)),
        ("0e999", Ok(0)),
        ("-0", Ok(0)),
        ("999999999999.999", Ok(999_999_999_999_999)),
        (&format!("1{zeros}e-500"), Ok(1000)),
        (&format!("{zeros}1.5{zeros}"), Ok(1500)),
    ] {
        assert_eq!(text.parse().map(Scalar::thousandths), expected, "{text}");
    }
}

#[test]
fn disk_metadata_and_empty_labels_are_part_of_a_kind() {
    let read = |text: &str| text.parse::<offerlab_resources::Resources>().unwrap();
    let kinds = [
        "disk(db,):1",
        "disk(db,,empty-labels):1",
        "disk[PATH]:1",
        "disk[PATH,metadata=]:1",
        "disk[PATH,metadata=a=1%2B1+b=]:1",
    ];
    for text in kinds {
        assert_eq!(read(text).to_string(), text);
        assert_eq!(kinds.iter().filter(|other| read(other).contains(&read(text))).count(), 1);
    }
    assert_eq!(read("disk[PATH,metadata=b=2+a=1]:1"), read("disk[PATH,metadata=a=1+b=2]:1"));
}
