//! What an operation does to a collection: one set of resources becomes another.

use crate::{Resource, Resources};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Conversion {
    pub consumed: Resources,
    pub converted: Resources,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConversionError {
    Missing(Box<Resource>),
    /// A shared volume would be destroyed while another copy of it remains.
    CopyRemains(Box<Resource>),
}

impl Resources {
    /// Applies the conversions in order: all of them, or none.
    pub fn convert(&self, conversions: &[Conversion]) -> Result<Self, ConversionError> {
        let mut result = self.clone();
        for Conversion { consumed, converted } in conversions {
            if let Some(missing) = result.first_missing(consumed) {
                return Err(ConversionError::Missing(Box::new(missing.clone())));
            }
            result -= consumed;
            if let Some(copy) = consumed.iter().find(|gone| gone.is_shared() && result.holds(gone))
            {
                return Err(ConversionError::CopyRemains(Box::new(copy.clone())));
            }
            result += converted;
        }
        Ok(result)
    }
}
