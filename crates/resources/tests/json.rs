//! The parts of a resource that the page keeps as JSON.

use offerlab_resources::{DiskSource, DiskType, Name, Reservation, Volume};

#[test]
fn a_name_is_its_text() {
    assert_eq!(serde_json::to_string(&Name::new("eng/web")).unwrap(), r#""eng/web""#);
    assert!(serde_json::from_str::<Name>("7").is_err());
}

#[test]
fn the_parts_of_a_resource_read_back() {
    let parts = (
        Reservation::dynamic("eng".into(), Some("ops".into()), vec![("k".into(), "\"é\n".into())]),
        Volume::new("data".into()),
        DiskSource { profile: Some("fast".into()), ..DiskSource::new(DiskType::Mount) },
    );
    let json = serde_json::to_string(&parts).unwrap();
    assert_eq!(serde_json::from_str::<(Reservation, Volume, DiskSource)>(&json).unwrap(), parts);
}
