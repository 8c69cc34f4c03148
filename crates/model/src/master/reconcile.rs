//! RECONCILE and RECONCILE_OPERATIONS. The master answers from its books, once and without a uuid.

use offerlab_resources::Name;

use super::{Running, Standing, TaskRecord};
use crate::{
    Actor, AgentCapability, AgentId, Difference, Ignored, Message, OperationQuery, OperationRecord,
};
use crate::{
    OperationState, OperationUpdate, Reason, Reconciliation, TaskKey, TaskQuery, TaskState,
    TaskUpdate,
};

/// What the master can say about the agent that a query names.
enum Whereabouts {
    Registered,
    /// In the registry, and not yet back after a failover.
    Recovered,
    Unreachable,
    Gone,
    Unknown,
}

impl Running<'_, '_> {
    fn whereabouts(&self, agent: Option<AgentId>) -> Whereabouts {
        if agent.is_some_and(|id| self.books.gone_while_recovering.contains(&id)) {
            return Whereabouts::Recovered;
        }
        match agent.and_then(|id| Some((self.registry.standing(id)?, self.books.agent(id)))) {
            Some((_, Some(_))) => Whereabouts::Registered,
            Some((Standing::Admitted, _)) => Whereabouts::Recovered,
            Some((Standing::Unreachable, _)) => Whereabouts::Unreachable,
            Some((Standing::Gone, _)) => Whereabouts::Gone,
            None => Whereabouts::Unknown,
        }
    }

    fn is_recovering(&self) -> bool {
        !self.books.gone_while_recovering.is_empty() || !self.awaited_agents().is_empty()
    }

    /// `Master::reconcile`.
    pub(super) fn reconcile_tasks(&mut self, framework: Name, queries: &[TaskQuery]) {
        let tracked = self.books.agents.values().flat_map(|agent| agent.tasks.keys());
        let tracked = tracked
            .filter(|key| key.framework == framework)
            .map(|key| TaskQuery { task: key.id, agent: None });
        // By id, so that the names of the agents decide nothing.
        let mut tracked: Vec<_> = tracked.collect();
        tracked.sort_by_key(|query| query.task);
        let queries = if queries.is_empty() { tracked } else { queries.to_vec() };
        if queries.is_empty() {
            self.out.ignore(Ignored::NothingTracked);
        }
        for query in queries {
            let task = TaskKey { framework, id: query.task };
            let shown =
                |record: &TaskRecord| record.forwarded.map_or(record.state, |(state, _)| state);
            let answer = match self.books.task(task) {
                Some((agent, record)) => Some((Some(agent.id), shown(record))),
                None => self
                    .state_of_unknown_task(framework, query)
                    .map(|state| (query.agent, self.books.or_lost(framework, state))),
            };
            match answer.map(|(agent, state)| {
                TaskUpdate::from_master(task, agent, state, Reason::Reconciliation)
            }) {
                Some(update) => self.tell(framework, Message::TaskUpdate(update)),
                None => self.out.ignore(Ignored::AgentsRecovering),
            }
        }
    }

    fn state_of_unknown_task(&mut self, framework: Name, query: TaskQuery) -> Option<TaskState> {
        let is_aware = self.books.or_lost(framework, TaskState::Gone) == TaskState::Gone;
        match self.whereabouts(query.agent) {
            Whereabouts::Registered
                if is_aware && self.out.differs(Difference::UnknownInPlaceOfGone) =>
            {
                Some(TaskState::Unknown)
            }
            Whereabouts::Registered => Some(TaskState::Gone),
            Whereabouts::Recovered => None,
            Whereabouts::Unreachable => Some(TaskState::Unreachable),
            Whereabouts::Gone => Some(TaskState::GoneByOperator),
            Whereabouts::Unknown if query.agent.is_none() && self.is_recovering() => None,
            Whereabouts::Unknown => Some(TaskState::Unknown),
        }
    }

    fn operation_records(&self) -> impl Iterator<Item = &OperationRecord> {
        self.books.agents.values().flat_map(|agent| agent.operations.values())
    }

    /// `Master::reconcileOperations`. It never asks the agent about an operation that it knows.
    pub(super) fn reconcile_operations(&mut self, framework: Name, queries: &[OperationQuery]) {
        let is_response = self.out.differs(Difference::ReconcilesInResponse);
        let last_word = |record: &OperationRecord, is_listed| {
            let status = record.statuses.last().unwrap_or(&record.latest);
            let status = if is_response { status.clone() } else { status.without_uuid() };
            Message::OperationUpdate(OperationUpdate {
                is_response,
                is_listed,
                ..record.submission.update(status)
            })
        };
        if queries.is_empty() {
            let own: Vec<_> = self
                .operation_records()
                .filter(|record| record.submission.framework() == Some(framework))
                .collect();
            let answers: Vec<_> = own.iter().map(|it| last_word(it, own.len() > 1)).collect();
            if answers.is_empty() {
                self.out.ignore(Ignored::NothingTracked);
            }
            answers.into_iter().for_each(|answer| self.tell(framework, answer));
        }
        for query in queries {
            let uuid = self
                .books
                .frameworks
                .get(&framework)
                .and_then(|record| record.operation_ids.get(&query.id));
            let known = self
                .operation_records()
                .find(|record| Some(&record.submission.uuid) == uuid)
                .map(|record| last_word(record, false));
            if let Some(answer) =
                known.or_else(|| self.answer_for_unknown_operation(framework, *query))
            {
                self.tell(framework, answer);
            }
        }
    }

    /// `None` means that the question went on to the agent.
    fn answer_for_unknown_operation(
        &mut self,
        framework: Name,
        query: OperationQuery,
    ) -> Option<Message> {
        let OperationQuery { id, agent, provider } = query;
        let is_response = self.out.design.has(Difference::ReconcilesInResponse);
        if let (Some(record), Some(name)) = (agent.and_then(|id| self.books.agent(id)), provider)
            && !is_response
            && !record.providers.contains_key(&name)
            && !record.config.lacks.contains(&AgentCapability::OperationFeedback)
        {
            let operations = vec![Reconciliation { uuid: None, id: Some(id), provider }];
            let question = Message::ReconcileOperations { framework: Some(framework), operations };
            self.out.send(Actor::Agent(record.id.name), question);
            return None;
        }
        let state = match self.whereabouts(agent) {
            Whereabouts::Recovered => OperationState::Recovering,
            Whereabouts::Unreachable => OperationState::Unreachable,
            Whereabouts::Gone => OperationState::GoneByOperator,
            Whereabouts::Registered | Whereabouts::Unknown => OperationState::Unknown,
        };
        let (framework, id) = (Some(framework), Some(id));
        Some(Message::OperationUpdate(OperationUpdate {
            framework,
            id,
            agent,
            provider,
            is_response,
            is_listed: false,
            ..OperationUpdate::bare(state)
        }))
    }
}
