//! An operator's reserve, unreserve, create and destroy (`Master::Http::_operation`).

use offerlab_resources::Name;

use super::Running;
use super::accept::convert;
use super::validate_conversion::{Caller, validate};
use crate::effects::MayCrash;
use crate::{Fact, Operation, OperationType, Refusal, RescindCause};

impl Running<'_, '_> {
    /// The answer 202 says nothing about the agent.
    pub(super) fn operator_operation(&mut self, agent: Name, operation: &Operation) -> MayCrash {
        let verdict = match self.validate_for_operator(agent, operation) {
            Ok(()) => self.make_room(agent, operation).map_err(|refusal| (409, refusal)),
            Err(refusal) => Err((400, refusal)),
        };
        let (status, refusal) =
            verdict.map_or_else(|(status, refusal)| (status, Some(refusal)), |()| (202, None));
        if refusal.is_none() {
            self.submit(agent, None, Operation { has_id: false, ..operation.clone() })?;
        }
        self.out.fact(Fact::OperatorAnswered { status, refusal });
        Ok(())
    }

    fn validate_for_operator(&self, agent: Name, operation: &Operation) -> Result<(), Refusal> {
        use OperationType::*;
        let agent = self.books.agents.get(&agent).ok_or(Refusal::UnknownAgent)?;
        match operation.operation_type() {
            Reserve | Unreserve | Create | Destroy => {
                validate(operation, agent, Caller::Operator, self.out.design)
            }
            _ => Err(Refusal::NotAnOperatorCall),
        }
    }

    /// Rescinds overlapping offers until they cover the operation, even if free resources would do.
    fn make_room(&mut self, agent: Name, operation: &Operation) -> Result<(), Refusal> {
        let (conversions, mut needed) = (operation.conversions(), operation.consumed());
        let mut recovered = offerlab_resources::Resources::new();
        let offers: Vec<_> =
            self.books.offers.values().filter(|o| o.agent.name == agent).cloned().collect();
        for offer in offers {
            if needed.intersection(&offer.resources).is_empty() {
                continue;
            }
            recovered += &offer.resources;
            needed -= &offer.resources;
            self.rescind(RescindCause::Operator, |other| other.id == offer.id);
            self.add_filter(&offer, offer.resources.clone(), None);
            if recovered.convert(&conversions).is_ok() {
                break;
            }
        }
        let agent = self.books.agents.get(&agent).ok_or(Refusal::UnknownAgent)?;
        convert(&agent.available(), &conversions).map(drop)
    }
}
