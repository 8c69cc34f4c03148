//! One operation of the builder.

use offerlab_explain::story::OperationPreview;
use offerlab_model::OperationType;
use offerlab_resources::{DiskType, Resource, Resources};
use yew::prelude::*;

use super::ledger::Grid;
use crate::draft::{Column, DraftOperation, Edit, Line, OperationEdit, Part, Pool, Setting};
use crate::state::Msg;
use crate::view::View;
use crate::view::controls::{Dispatch, Input, OnText, on_text};
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, code, div, group, list, notice, span, tag};

struct Form<'a> {
    send: &'a Dispatch,
    grid: &'a Grid<'a>,
    index: usize,
    operation: &'a DraftOperation,
    /// The resource that the preview blames.
    culprit: Option<&'a Resource>,
}

impl View<'_> {
    /// `preview` comes with what was left before this operation.
    pub(super) fn operation(
        &self,
        grid: &Grid,
        index: usize,
        operation: &DraftOperation,
        preview: Option<(&Resources, &OperationPreview)>,
    ) -> Html {
        let warning = preview.and_then(|(_, preview)| preview.notice.as_ref());
        let form = Form {
            send: self.send,
            grid,
            index,
            operation,
            culprit: warning.and_then(|warning| warning.culprit.as_ref()),
        };
        let left = preview.map(|(before, preview)| {
            div("left-over", &[grid.amounts(&preview.left, Some(before), &Resources::new())])
        });
        let verdict = match operation.spec(grid.source) {
            Err(error) => Some(notice("This cannot be sent as it is.", &error, Html::default())),
            Ok(_) => warning.map(|warning| {
                let split = warning.mixes_owners.then(|| {
                    self.send.button("btn sm", "Split it by owner", form.edit(OperationEdit::Split))
                });
                self.warning(warning, split.unwrap_or_default())
            }),
        };
        let parts = operation.parts.iter().enumerate().map(|(at, part)| form.part(at, part));
        tag(
            "li",
            "op",
            &[
                form.header(self.draft.operations.len()),
                group("", parts),
                form.settings(),
                div("", &[list(left)]),
                div("", &[list(verdict)]).attr("role", "status"),
            ],
        )
        .attr("aria-label", &format!("Operation {}", index + 1))
    }
}

impl Form<'_> {
    fn edit(&self, edit: OperationEdit) -> Msg {
        Msg::EditDraft(Edit::Operation(self.index, edit))
    }

    fn typing(&self, to_edit: impl Fn(String) -> OperationEdit + 'static) -> OnText {
        let index = self.index;
        on_text(move |text| Msg::EditDraft(Edit::Operation(index, to_edit(text))))
    }

    /// A launch of one task has that task's id in its header.
    fn only_task(&self) -> Option<&Part> {
        match &self.operation.parts[..] {
            [task] if self.operation.kind == OperationType::Launch => Some(task),
            _ => None,
        }
    }

    fn header(&self, count: usize) -> Html {
        let (send, operation, number) = (self.send, self.operation, self.index + 1);
        let reorder = match self.index {
            0 => send.named_button(
                "btn quiet icon sm",
                "Move operation 1 down",
                Icon::LATER.small(),
                (count > 1).then(|| self.edit(OperationEdit::MoveDown)),
            ),
            index => {
                let swap = Msg::EditDraft(Edit::Operation(index - 1, OperationEdit::MoveDown));
                send.named_button(
                    "btn quiet icon sm",
                    &format!("Move operation {number} up"),
                    Icon::EARLIER.small(),
                    Some(swap),
                )
            }
        };
        let kinds = self
            .grid
            .source
            .operation_types()
            .iter()
            .map(|&kind| (kind.to_string(), self.edit(OperationEdit::Kind(kind))));
        let selected = OperationType::ALL.iter().position(|&kind| kind == operation.kind);
        let name = match self.only_task() {
            Some(task) => self.part_id(0, task),
            None if operation.kind.is_launch() || self.grid.source.offer.is_none() => {
                span("push", "")
            }
            None => self.setting("id", Setting::Id, "none"),
        };
        div(
            "op-head",
            &[
                reorder,
                span("muted", &number.to_string()),
                send.select(
                    "kind",
                    &format!("Type of operation {number}"),
                    code(operation.kind.as_str()),
                    kinds.collect(),
                    selected,
                ),
                name,
                send.icon_button(
                    Icon::MORE,
                    &format!("Options of operation {number}"),
                    self.edit(OperationEdit::ToggleOptions),
                ),
                send.icon_button(
                    Icon::CLOSE,
                    &format!("Remove operation {number}"),
                    self.edit(OperationEdit::Remove),
                ),
            ],
        )
    }

    fn part_id(&self, at: usize, part: &Part) -> Html {
        let input = Input {
            class: "id",
            value: &part.id,
            is_faulty: part.id.trim().is_empty(),
            ..Input::default()
        };
        self.send.labelled(
            if part.is_executor { "executor" } else { "task" },
            input,
            self.typing(move |id| OperationEdit::NamePart(at, id)),
        )
    }

    fn setting(&self, label: &str, setting: Setting, placeholder: &'static str) -> Html {
        let (value, is_faulty) =
            (self.operation.setting(setting), self.operation.is_faulty(setting));
        let input = Input { class: "id", value, placeholder, is_faulty, name: "" };
        self.send.labelled(label, input, self.typing(move |text| OperationEdit::Set(setting, text)))
    }

    fn part(&self, at: usize, part: &Part) -> Html {
        let operation = self.operation;
        let head = (operation.kind.is_launch() && self.only_task().is_none()).then(|| {
            let tasks = operation.parts.iter().filter(|part| !part.is_executor).count();
            let can_go =
                if part.is_executor { operation.kind == OperationType::Launch } else { tasks > 1 };
            let remove = can_go.then(|| {
                self.send.icon_button(
                    Icon::CLOSE,
                    &format!("Remove {}", part.id),
                    self.edit(OperationEdit::RemovePart(at)),
                )
            });
            group("part-head", [self.part_id(at, part)].into_iter().chain(remove))
        });
        let unused =
            self.grid.pools.iter().find(|&pool| part.lines.iter().all(|line| line.pool != *pool));
        let add_line =
            unused.filter(|_| operation.kind.is_launch() || operation.shows_options).map(|pool| {
                self.send.button(
                    "link small",
                    format!("+ {}", self.grid.label(pool)),
                    self.edit(OperationEdit::AddLine(at, pool.clone())),
                )
            });
        let role = (operation.kind == OperationType::Reserve)
            .then(|| span("", &format!("For role {}", operation.setting(Setting::Role))));
        let mut corner = add_line.or(role);
        let mut rows = Vec::new();
        for columns in &self.grid.blocks {
            rows.push(self.grid.headings(
                columns,
                corner.take().unwrap_or_else(|| span("", "")),
                true,
            ));
            for (number, line) in part.lines.iter().enumerate() {
                let cell = |column| self.cell(at, number, line, column);
                rows.push(self.grid.row(columns, self.pool_select(at, number, part), &cell));
            }
        }
        div("part", &[div("", &[list(head)]), group("ledger", rows)])
    }

    fn pool_select(&self, at: usize, number: usize, part: &Part) -> Html {
        let (pools, own) = (&self.grid.pools, &part.lines[number].pool);
        let choose = |pool: &Pool| {
            (self.grid.label(pool), self.edit(OperationEdit::Pool(at, number, pool.clone())))
        };
        let remove = (part.lines.len() > 1).then(|| {
            ("Remove this line".to_owned(), self.edit(OperationEdit::RemoveLine(at, number)))
        });
        let name = format!("What line {} of operation {} takes from", number + 1, self.index + 1);
        let options = pools.iter().map(choose).chain(remove).collect();
        let shown = match self.grid.label(own) {
            plain if plain == "Reserved" || plain == "Unreserved" => {
                format!("From {}", plain.to_ascii_lowercase())
            }
            detailed => detailed,
        };
        self.send.select(
            "source",
            &name,
            shown.into(),
            options,
            pools.iter().position(|pool| pool == own),
        )
    }

    fn cell(&self, at: usize, number: usize, line: &Line, column: Column) -> Html {
        let value = line.amount(column);
        let is_blamed = |culprit: &Resource| {
            let is_only_line = self.operation.parts.iter().all(|part| part.lines.len() == 1);
            Column::of(culprit) == column
                && !value.is_empty()
                && (is_only_line || Pool::of(culprit) == line.pool)
        };
        let owner = self.grid.owner(column);
        let name = format!("{} {} of {owner}", self.grid.label(&line.pool), column.heading());
        let class = if self.culprit.is_some_and(is_blamed) { "bad" } else { "" };
        let placeholder = if column.is_scalar() { "0" } else { "none" };
        let input = Input {
            class,
            name: &name,
            value,
            placeholder,
            is_faulty: column.read(value).is_err(),
        };
        self.send
            .input(input, self.typing(move |text| OperationEdit::Amount(at, number, column, text)))
    }

    /// What the operation cannot do without, and then what its options button reveals.
    fn settings(&self) -> Html {
        use OperationType::*;
        let (send, operation) = (self.send, self.operation);
        let mut fields = match operation.kind {
            Create => vec![self.setting("Volume id", Setting::Volume, "")],
            GrowVolume | ShrinkVolume => vec![self.setting("By GB", Setting::By, "0")],
            CreateDisk => {
                vec![self.target_select(), self.setting("Target profile", Setting::Profile, "none")]
            }
            _ => Vec::new(),
        };
        let add = |label, edit| send.button("btn sm", Icon::PLUS.with(label), self.edit(edit));
        let principal = || self.setting("Principal", Setting::Principal, "none");
        if operation.kind == LaunchGroup || (operation.kind == Launch && operation.shows_options) {
            let has_executor = operation.parts.iter().any(|part| part.is_executor);
            let executor =
                (!has_executor).then(|| add("Custom executor", OperationEdit::AddExecutor));
            fields.push(group(
                "row",
                [add("Task", OperationEdit::AddTask)].into_iter().chain(executor),
            ));
        }
        match operation.kind {
            _ if !operation.shows_options => {}
            Reserve => fields.extend([
                self.setting("Role", Setting::Role, ""),
                principal(),
                self.setting("Labels", Setting::Labels, "key=value"),
            ]),
            Create => fields.extend([
                principal(),
                send.checkbox("Shared", operation.shared, self.edit(OperationEdit::ToggleShared)),
            ]),
            Launch | LaunchGroup => fields.push(self.setting("Operation id", Setting::Id, "none")),
            _ => {}
        }
        group("settings", fields)
    }

    fn target_select(&self) -> Html {
        let target = self.operation.target;
        let options = DiskType::ALL
            .map(|kind| (kind.as_str().to_owned(), self.edit(OperationEdit::Target(kind))));
        let selected = DiskType::ALL.iter().position(|&kind| kind == target);
        div(
            "setting",
            &[
                span("", "Target type"),
                self.send.select(
                    "field",
                    "Target type",
                    code(target.as_str()),
                    options.to_vec(),
                    selected,
                ),
            ],
        )
    }
}
