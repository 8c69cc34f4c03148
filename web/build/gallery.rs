use crate::{Outcome, read, read_index};

/// The scenarios that `scenarios/index.txt` lists, in its order.
pub(crate) fn constant() -> Outcome<String> {
    let mut code = String::from("&[");
    for (group, name) in read_index("scenarios/index.txt")? {
        let text = read(format!("scenarios/{name}.offerlab"))?;
        code += &format!("Entry {{ name: {name:?}, group: {group:?}, text: {text:?} }},");
    }
    Ok(code + "]")
}
