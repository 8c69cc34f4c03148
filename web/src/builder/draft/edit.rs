//! The changes that the builder's controls make to a draft.

use offerlab_model::OperationType;
use offerlab_resources::{DiskType, Reservation, Volume};
use offerlab_scenario::{Run, limits};

use super::suggest::stem;
use super::{Draft, DraftOperation, Line, Pool, Source};
use crate::run::{Column, unused_name};

#[derive(Clone)]
pub(crate) enum Edit {
    /// Adds a further offer to the call, or takes it out.
    Toggle(Source),
    Refuse(String),
    Add(OperationType),
    Operation(usize, OperationEdit),
}

/// Parts and lines are named by their indices, in that order.
#[derive(Clone)]
pub(crate) enum OperationEdit {
    Remove,
    /// Changes places with the operation after it.
    MoveDown,
    Kind(OperationType),
    /// Makes one operation for each owner of its resources.
    Split,
    Set(Setting, String),
    ToggleShared,
    Target(DiskType),
    ToggleOptions,
    AddTask,
    AddExecutor,
    RemovePart(usize),
    NamePart(usize, String),
    AddLine(usize, Pool),
    RemoveLine(usize, usize),
    Pool(usize, usize, Pool),
    Amount(usize, usize, Column, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Id,
    Role,
    Principal,
    Labels,
    Volume,
    /// By how much a volume grows or shrinks.
    By,
    Profile,
}

impl Edit {
    /// Whether it throws away fields that may have been typed in.
    pub(crate) fn discards(&self) -> bool {
        use OperationEdit::*;
        matches!(self, Self::Operation(_, Remove | RemovePart(_) | RemoveLine(..)))
    }
}

impl Setting {
    pub(super) const COUNT: usize = Self::Profile as usize + 1;
}

impl Draft {
    pub(crate) fn apply(&mut self, edit: Edit, run: &Run) {
        match edit {
            Edit::Toggle(source) => {
                if self.sources.extract_if(.., |own| own.is(&source)).count() == 0 {
                    self.sources.push(source);
                }
            }
            Edit::Refuse(text) => self.refuse = text,
            Edit::Add(kind) if self.operations.len() < limits::OPERATIONS => {
                self.insert(self.operations.len(), kind, run)
            }
            Edit::Operation(index, edit) if index < self.operations.len() => {
                self.edit_operation(index, edit, run)
            }
            Edit::Add(_) | Edit::Operation(..) => {}
        }
    }

    fn edit_operation(&mut self, index: usize, edit: OperationEdit, run: &Run) {
        match edit {
            OperationEdit::Remove => drop(self.operations.remove(index)),
            OperationEdit::MoveDown if index + 1 < self.operations.len() => {
                self.operations.swap(index, index + 1)
            }
            OperationEdit::Kind(kind) => {
                let mut old = self.operations.remove(index);
                let mut others = std::mem::take(&mut old.as_other_kinds);
                others.push(old);
                match others.iter().position(|other| other.kind == kind) {
                    Some(at) => self.operations.insert(index, others.remove(at)),
                    None => self.insert(index, kind, run),
                }
                self.operations[index].as_other_kinds = others;
            }
            OperationEdit::Split => self.split(index, run),
            OperationEdit::AddTask => {
                let task = self.new_task(&self.left_before(index + 1, run), run);
                self.operations[index].parts.push(task);
            }
            OperationEdit::AddExecutor => {
                let executor = self.new_executor(&self.left_before(index + 1, run), run);
                self.operations[index].parts.insert(0, executor);
            }
            _ => {
                let before = self.operations[index].product();
                self.operations[index].apply(edit);
                self.follow_product(index, before);
            }
        }
    }

    /// Lines that drew on what an operation made go on doing so when that changes.
    fn follow_product(&mut self, index: usize, before: Option<Pool>) {
        let Some((before, after)) =
            before.zip(self.operations[index].product()).filter(|(before, after)| before != after)
        else {
            return;
        };
        for later in index + 1..self.operations.len() {
            let made = self.operations[later].product();
            self.operations[later]
                .lines_mut()
                .filter(|line| line.pool == before)
                .for_each(|line| line.pool = after.clone());
            self.follow_product(later, made);
        }
    }

    fn split(&mut self, index: usize, run: &Run) {
        let mut whole = self.operations[index].clone();
        whole
            .lines_mut()
            .for_each(|line| line.amounts.retain(|(column, text)| column.read(text) != Ok(None)));
        let mut owners: Vec<_> = whole
            .lines_mut()
            .flat_map(|line| &line.amounts)
            .map(|(column, _)| column.provider)
            .collect();
        owners.sort_by(|a, b| b.cmp(a));
        owners.dedup();
        for (offset, owner) in owners.into_iter().enumerate() {
            let mut piece = whole.clone();
            piece
                .lines_mut()
                .for_each(|line| line.amounts.retain(|(column, _)| column.provider == owner));
            if offset == 0 {
                self.operations[index] = piece;
                continue;
            }
            let taken = self.taken_names(run);
            piece.name =
                unused_name(stem(piece.kind), &|name| taken.iter().any(|other| *other == name));
            piece.set(
                Setting::Id,
                if piece.word(Setting::Id).is_some() { piece.name.as_str() } else { "" },
            );
            self.operations.insert(index + offset, piece);
        }
    }
}

impl DraftOperation {
    fn apply(&mut self, edit: OperationEdit) -> Option<()> {
        match edit {
            OperationEdit::Set(setting, text) => self.set(setting, text),
            OperationEdit::ToggleShared => self.shared ^= true,
            OperationEdit::Target(target) => self.target = target,
            OperationEdit::ToggleOptions => self.shows_options ^= true,
            OperationEdit::RemovePart(part) if part < self.parts.len() => {
                drop(self.parts.remove(part))
            }
            OperationEdit::NamePart(part, id) => self.parts.get_mut(part)?.id = id,
            OperationEdit::AddLine(part, pool) => {
                self.parts.get_mut(part)?.lines.push(Line { pool, amounts: Vec::new() })
            }
            OperationEdit::RemoveLine(part, line) => {
                let lines = &mut self.parts.get_mut(part)?.lines;
                (line < lines.len()).then(|| lines.remove(line))?;
            }
            OperationEdit::Pool(part, line, pool) => {
                self.parts.get_mut(part)?.lines.get_mut(line)?.pool = pool
            }
            OperationEdit::Amount(part, line, column, text) => {
                let amounts = &mut self.parts.get_mut(part)?.lines.get_mut(line)?.amounts;
                amounts.retain(|(own, _)| *own != column);
                amounts.insert(amounts.partition_point(|(own, _)| *own < column), (column, text));
            }
            _ => {}
        }
        Some(())
    }

    /// The pool that a RESERVE or CREATE puts its first line in, even if the master will refuse it.
    pub(crate) fn product(&self) -> Option<Pool> {
        let mut pool = self.parts.first()?.lines.first()?.pool.clone();
        let (text, principal) =
            (|setting| self.setting(setting).trim().into(), self.word(Setting::Principal));
        match self.kind {
            OperationType::Reserve => {
                pool.reservations.push(Reservation::dynamic(
                    text(Setting::Role),
                    principal,
                    self.labels().unwrap_or_default(),
                ));
            }
            OperationType::Create => {
                pool.volume = Some(Volume {
                    principal,
                    shared: self.shared,
                    ..Volume::new(text(Setting::Volume))
                })
            }
            _ => return None,
        }
        Some(pool)
    }
}
