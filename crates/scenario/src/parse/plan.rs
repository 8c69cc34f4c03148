//! What follows `check`.

use super::words::{Parsed, Words};
use crate::limits;
use crate::plan::{Allowance, Claim, FaultKind, Mode, Plan, Property};

impl Words<'_> {
    pub(super) fn check_line(&mut self, plan: &mut Plan) -> Parsed<()> {
        if self.eat("faults") {
            let count = self.small_count()?;
            let mut kinds = Vec::new();
            if self.option(&["of"])?.is_some() {
                kinds = self.several("a kind of fault", FaultKind::ALL, FaultKind::as_str)?;
            }
            let allowance = Allowance { count, kinds };
            if plan.faults.iter().any(|earlier| earlier.crosses(&allowance)) {
                let help = "Give the kinds that they share a line of their own.";
                return Err(
                    self.error("this line shares only some of its kinds with an earlier one", help)
                );
            }
            plan.faults.push(allowance);
        } else if self.eat("retries") {
            plan.retries = Some(self.small_count()?);
        } else if self.eat("endings") {
            plan.endings = true;
        } else if let Some(&mode) = Mode::ALL.iter().find(|mode| self.eat(mode.as_str())) {
            let (start, condition) = (*self, self.condition()?);
            if let Some(why) = condition.unsearchable() {
                return Err(
                    start.error_ahead(why, "Ask about what the offers hold, or about statuses.")
                );
            }
            plan.claims.push(Claim { mode, condition, text: self.since(&start).to_owned() });
        } else {
            self.properties(plan)?;
        }
        if plan.faults.len().max(plan.claims.len()) > limits::CHECK_LINES {
            let most = limits::CHECK_LINES;
            let message = format!("a check is limited to {most} conditions and {most} fault lines");
            return Err(self.error(message, "Remove some."));
        }
        Ok(())
    }

    fn properties(&mut self, plan: &mut Plan) -> Parsed<()> {
        let mut known = vec!["scheduler", "mesos", "faults", "retries", "endings"];
        known.extend(Mode::ALL.iter().map(|mode| mode.as_str()));
        known.extend(Property::ALL.iter().map(|property| property.as_str()));
        for name in self.names("what to check")? {
            let chosen = match Property::ALL.iter().find(|one| name == one.as_str()) {
                Some(one) => std::slice::from_ref(one),
                None if name == "scheduler" => Property::OF_SCHEDULER,
                None if name == "mesos" => Property::OF_MESOS,
                None => return Err(self.unknown(name, "something to check", &known)),
            };
            for property in chosen {
                plan.properties.extend(Some(property).filter(|one| !plan.properties.contains(one)));
            }
        }
        Ok(())
    }

    fn small_count(&mut self) -> Parsed<u8> {
        let most = limits::FAULTS;
        let count = u8::try_from(self.count()?).ok().filter(|count| *count <= most);
        count.ok_or_else(|| self.error(format!("this is limited to {most}"), "Start with 1 or 2."))
    }
}
