//! What is known of one file.

use std::rc::Rc;

use offerlab_model::TaskState;

use super::trail::Trail;
use super::{Omen, is_bad, troubles};
use crate::glog::{Glog, Time};
use crate::said::{self, Said, Side};

#[derive(Default)]
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) lines: usize,
    pub(crate) glog_lines: usize,
    /// Lines that hold a message of some other form, such as JSON.
    pub(crate) foreign_lines: usize,
    /// How many more of its lines go forward in time than back.
    pub(crate) direction: isize,
    pub(crate) has_master: bool,
    pub(crate) has_agent: bool,
    /// Whether it shows a start, an operator's call, or a fault that only a search can explain.
    pub(crate) needs_search: bool,
    /// Lines about offers that an earlier file had.
    pub(crate) repeated_lines: usize,
    /// Whether some of those come after lines of its own, and so were read too early.
    pub(crate) is_out_of_order: bool,
    pub(super) has_own_lines: bool,
    pub(super) last_glog_line: usize,
    pub(super) first_time: Option<Time>,
    pub(super) last_time: Time,
    /// Whether the last line of glog may go on over the next lines, as a warning does.
    pub(super) may_continue: bool,
    pub(super) has_begun: bool,
    /// The id of the agent whose log it is, if it says.
    pub(super) agent: Option<Rc<str>>,
    pub(super) host: String,
    pub(super) trail: Trail,
    pub(super) omen: Option<Omen>,
}

impl File {
    pub(super) fn note(&mut self, side: Side, said: Said) {
        use Said::*;
        self.has_begun = true;
        self.has_master |= side == Side::Master;
        self.has_agent |= side == Side::Agent;
        self.needs_search |= side == Side::Agent
            || match said {
                Started | Aborted(_) | Disconnected | Reregistered | Unreachable(_)
                | Missing(_) | MarkedGone => true,
                TaskStatus { state, .. } => {
                    is_bad(state) && !matches!(state, TaskState::Failed | TaskState::Error)
                }
                OperationStatus { .. } => troubles::trouble(side, said, None).is_some(),
                _ => false,
            };
    }

    pub(super) fn learn_agent(&mut self, line: &Glog) {
        if line.source != "slave.cpp" {
            return;
        }
        if let Some(host) = line.message.strip_prefix("Agent hostname: ") {
            host.clone_into(&mut self.host);
        }
        let reported = || said::between(line.message, r#""slave_id":{"value":""#, "\"");
        if let Some(id) = said::after(line.message, "given agent ID ").or_else(reported) {
            self.agent = Some(id.into());
        }
    }
}
