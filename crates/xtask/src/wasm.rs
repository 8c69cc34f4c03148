//! As much of WebAssembly's binary format as it takes to read function bodies and name them.

use anyhow::{Context, Result, bail};

const HEADER_BYTES: usize = 8;
const CUSTOM_SECTION: u8 = 0;
const IMPORT_SECTION: u8 = 2;
const CODE_SECTION: u8 = 10;
const FUNCTION_IMPORT: u8 = 0;
const FUNCTION_NAMES: u8 = 1;

pub(crate) struct Functions<'a> {
    /// They come first in the numbering, and have no bodies.
    pub(crate) imported: usize,
    pub(crate) bodies: Vec<&'a [u8]>,
}

pub(crate) fn functions(module: &[u8]) -> Result<Functions<'_>> {
    let mut found = Functions { imported: 0, bodies: Vec::new() };
    let mut module = Reader(module);
    module.take(HEADER_BYTES)?;
    while !module.0.is_empty() {
        let (id, mut section) = (module.byte()?, Reader(module.block()?));
        if id == IMPORT_SECTION {
            found.imported = section.number()?;
            (0..found.imported).try_for_each(|_| section.function_import())?;
        } else if id == CODE_SECTION {
            found.bodies =
                (0..section.number()?).map(|_| section.block()).collect::<Result<_>>()?;
        }
    }
    Ok(found)
}

/// A section to append to a module that has no names. The indexes must ascend.
pub(crate) fn name_section(names: &[(usize, String)]) -> Vec<u8> {
    let mut map = number(names.len());
    for (index, name) in names {
        map.extend(number(*index));
        map.extend(block(name.as_bytes()));
    }
    let content = [block(b"name"), vec![FUNCTION_NAMES], block(&map)].concat();
    [vec![CUSTOM_SECTION], block(&content)].concat()
}

/// LEB128.
fn number(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

fn block(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len()), bytes].concat()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).context("the wasm is cut short")
    }

    fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    fn number(&mut self) -> Result<usize> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.byte()?;
            value |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        bail!("the wasm has a number of more than 32 bits")
    }

    fn block(&mut self) -> Result<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }

    fn function_import(&mut self) -> Result<()> {
        let (_module, name) = (self.block()?, self.block()?);
        if self.byte()? != FUNCTION_IMPORT {
            bail!("the wasm imports `{}`, which is not a function", name.escape_ascii());
        }
        self.number().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module() -> Vec<u8> {
        let import = [vec![1], block(b"js"), block(b"log"), vec![FUNCTION_IMPORT, 0]].concat();
        let code = [vec![2], block(&[7; 300]), block(&[8])].concat();
        let sections = [vec![IMPORT_SECTION], block(&import), vec![CODE_SECTION], block(&code)];
        [b"\0asm\x01\0\0\0".to_vec(), sections.concat(), name_section(&[(1, "f".into())])].concat()
    }

    #[test]
    fn finds_the_bodies_and_counts_the_imports() {
        let module = module();
        let found = functions(&module).unwrap();
        assert_eq!((found.imported, found.bodies), (1, vec![&[7; 300][..], &[8]]));
        assert!(module.ends_with(b"\0\x0b\x04name\x01\x04\x01\x01\x01f"));
    }

    #[test]
    fn a_cut_module_is_an_error() {
        assert!(functions(&module()[..100]).is_err());
    }
}
