//! The fields of an agent, a provider, a framework and the master.

use offerlab_model::AgentCapability;
use yew::prelude::*;

use super::form::{
    AGENT_AMOUNTS, APIS, Edit, FLAGS, Field, HTTP_EXECUTORS, Member, PROVIDER_AMOUNTS, Place,
};
use super::reading::Flaw;
use crate::ui::{Button, Checkbox, Icon, IconButton, Select, TextField};

pub(super) struct Fields<'a> {
    pub(super) flaws: &'a [Flaw],
    pub(super) on_edit: Callback<Edit>,
}

type Of<'a> = (Place, &'a Member);

impl Fields<'_> {
    pub(super) fn agents(&self, agents: &[Member]) -> Html {
        let agents = agents.iter().enumerate().map(|(at, agent)| self.agent(at, agent));
        html! { <div class="ops">{ for agents }{ self.add("Add agent", Edit::AddAgent) }</div> }
    }

    pub(super) fn frameworks(&self, frameworks: &[Member]) -> Html {
        let frameworks = frameworks
            .iter()
            .enumerate()
            .map(|(at, it)| self.framework((Place::Framework(at), it)));
        html! { <div class="ops">{ for frameworks }{ self.add("Add framework", Edit::AddFramework) }</div> }
    }

    pub(super) fn master(&self, master: &Member) -> Html {
        html! {
            <div class="settings">
                { self.field((Place::Master, master), "Offer timeout", Field::Timeout, "none") }
                { self.field((Place::Master, master), "Role weights", Field::Weights, "such as db=2") }
            </div>
        }
    }

    fn making<E: 'static>(&self, edit: Edit) -> Callback<E> {
        self.on_edit.reform(move |_| edit.clone())
    }

    fn add(&self, label: &'static str, edit: Edit) -> Html {
        html! { <Button class="btn add" onclick={self.making(edit)}>{ Icon::PLUS.with(label) }</Button> }
    }

    fn field(
        &self,
        (place, member): Of,
        label: &str,
        field: Field,
        placeholder: &'static str,
    ) -> Html {
        html! {
            <TextField label={label.to_owned()} class="id" value={member.text(field).to_owned()} {placeholder}
                is_number={AGENT_AMOUNTS.contains(&field)}
                is_faulty={self.flaws.iter().any(|flaw| (flaw.place, flaw.field) == (place, field))}
                on_input={self.on_edit.reform(move |text| Edit::Type(place, field, text))} />
        }
    }

    fn boxes(&self, (place, member): Of, labels: impl IntoIterator<Item = &'static str>) -> Html {
        let boxes = labels.into_iter().map(|label| {
            html! { <Checkbox {label} checked={member.ticked.contains(label)} on_toggle={self.making(Edit::Toggle(place, label))} /> }
        });
        html! { <div class="checks">{ for boxes }</div> }
    }

    fn frame(&self, of: Of, kind: &'static str, fields: Html) -> Html {
        let name = format!("{kind} {}", of.1.text(Field::Name));
        html! {
            <div class="op member" role="group" aria-label={name.clone()}>
                <div class="part-head">
                    { self.field(of, kind, Field::Name, "") }
                    <IconButton icon={Icon::CLOSE} name={format!("Remove {name}")} onclick={self.making(Edit::Remove(of.0))} />
                </div>
                <div class="settings">{ fields }</div>
            </div>
        }
    }

    fn resources(&self, of: Of, amounts: &[Field], example: &'static str) -> Html {
        let amounts =
            amounts.iter().map(|&field| self.field(of, &field.column().heading(), field, "0"));
        html! {
            <>
                <div class="amounts">{ for amounts }</div>
                <div class="others">{ self.field(of, "Others", Field::Others, example) }</div>
            </>
        }
    }

    fn agent(&self, at: usize, agent: &Member) -> Html {
        let of = (Place::Agent(at), agent);
        let providers = agent.providers.iter().enumerate().map(|(own, provider)| {
            let of = (Place::Provider(at, own), provider);
            self.frame(
                of,
                "Provider",
                self.resources(of, PROVIDER_AMOUNTS, "disk[RAW,profile=fast]:1024"),
            )
        });
        let fields = html! {
            <>
                { self.resources(of, AGENT_AMOUNTS, "ports:[80-89];cpus(db):1") }
                <details>
                    <summary>{ "Capabilities" }</summary>
                    { self.boxes(of, AgentCapability::ALL.map(AgentCapability::as_str).into_iter().chain([HTTP_EXECUTORS])) }
                </details>
                { for providers }
                { self.add("Add provider", Edit::AddProvider(at)) }
            </>
        };
        self.frame(of, "Agent", fields)
    }

    fn framework(&self, of @ (place, member): Of) -> Html {
        let fields = html! {
            <>
                { self.field(of, "Roles", Field::Roles, "db, eng/web") }
                <div class="setting">
                    <span>{ "API" }</span>
                    <Select name="API" options={APIS.map(|(_, label)| label.to_owned()).to_vec()}
                        selected={APIS.iter().position(|(_, label)| *label == member.text(Field::Api))}
                        on_pick={self.on_edit.reform(move |at: usize| Edit::Type(place, Field::Api, APIS[at].1.to_owned()))} />
                </div>
                { self.field(of, "Principal", Field::Principal, "none") }
                { self.field(of, "Failover timeout", Field::Timeout, "7d") }
                { self.field(of, "Suppressed at first", Field::Suppressed, "no role") }
                { self.field(of, "Minimum offer", Field::MinimumOffer, "cpus:0.01 mem:32") }
                { self.field(of, "Idle, declines for", Field::Idle, "not idle; or 1h") }
                { self.boxes(of, FLAGS.map(|(label, _)| label)) }
            </>
        };
        self.frame(of, "Framework", fields)
    }
}
