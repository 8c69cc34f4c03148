//! Following the server's run, and sending it commands.

use std::cell::Cell;
use std::rc::Rc;

use gloo::net::http::Request;
use gloo::timers::future::TimeoutFuture;
use offerlab_wire::live::{COMMAND_PATH, Status, Update};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::transcript::Transcript;
use crate::run::{Action, Desk, Dispatch, Mode, Notice, is_served_live, use_dispatch};
use crate::ui::Shared;

/// A busy run is drawn at most this often.
const PAUSE_MS: u32 = 40;
const RETRY_MS: u32 = 1_000;

#[derive(Clone, Default, PartialEq)]
pub(crate) enum Contact {
    #[default]
    Awaited,
    Made(Status),
    Lost,
}

#[hook]
pub(crate) fn use_live(desk: &Desk) -> Contact {
    let (dispatch, contact) = (use_dispatch(), use_state_eq(Contact::default));
    use_effect_with(desk.mode == Mode::Live && is_served_live(), {
        let (dispatch, contact) = (dispatch.clone(), contact.setter());
        move |&is_live| {
            let is_wanted = Rc::new(Cell::new(is_live));
            spawn_local(follow(dispatch, contact, is_wanted.clone()));
            move || is_wanted.set(false)
        }
    });
    use_effect_with(desk.commands.clone(), move |commands| {
        if !commands.is_empty() {
            dispatch.send(Action::Commanded(commands.len()));
            spawn_local(send(dispatch, commands.clone()));
        }
    });
    Contact::clone(&contact)
}

async fn follow(dispatch: Dispatch, contact: UseStateSetter<Contact>, is_wanted: Rc<Cell<bool>>) {
    let mut transcript = Transcript::default();
    while is_wanted.get() {
        let update =
            async { Request::get(&transcript.address()).send().await?.json::<Update>().await };
        let Ok(update) = update.await else {
            contact.set(Contact::Lost);
            TimeoutFuture::new(RETRY_MS).await;
            continue;
        };
        if is_wanted.get() && dispatch.desk().mode == Mode::Live {
            contact.set(Contact::Made(update.status.clone()));
            let run = transcript.take(update, &dispatch.desk().run);
            run.into_iter().for_each(|run| dispatch.send(Action::Catch(Shared::new(run))));
        }
        TimeoutFuture::new(PAUSE_MS).await;
    }
}

async fn send(dispatch: Dispatch, commands: Vec<String>) {
    for command in commands {
        let refusal = async {
            let response = Request::post(COMMAND_PATH).body(command)?.send().await?;
            if response.ok() { Ok(None) } else { response.text().await.map(Some) }
        };
        let words = match refusal.await {
            Ok(None) => continue,
            Ok(Some(why)) => format!("That is not possible now: {}", why.trim()),
            Err(_) => "The server does not answer, so that was not done.".to_owned(),
        };
        return dispatch.send(Action::Notify(Some(Notice::error(words))));
    }
}
