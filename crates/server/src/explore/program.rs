//! The program under test: starting it, keeping its last output, and leaving nothing of it behind.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::io;
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::rc::Rc;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};
use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::sync::Notify;

use super::processes::{self, Activity};

const OUTPUT_BYTES: usize = 4_000;
/// It leads the program's process group. Its input ends even if Offerlab is killed outright.
const WATCHDOG: &str = "read line; kill -KILL 0";

struct Life {
    child: Child,
    watchdog: Child,
    status: Option<ExitStatus>,
}

pub(super) struct Program {
    command: Vec<OsString>,
    master: String,
    state: TempDir,
    life: Option<Life>,
    output: Rc<RefCell<VecDeque<u8>>>,
    /// Rung when its output ends, which is the first sign of an exit.
    bell: Rc<Notify>,
}

impl Program {
    pub(super) fn new(
        command: &[OsString],
        master: SocketAddr,
        bell: Rc<Notify>,
    ) -> io::Result<Self> {
        let (state, master) = (TempDir::with_prefix("offerlab-")?, master.to_string());
        let fill = |word: &OsString| match word.to_str() {
            Some(text) => text
                .replace("{master}", &master)
                .replace("{state}", &state.path().to_string_lossy())
                .into(),
            None => word.clone(),
        };
        let command = command.iter().map(fill).collect();
        Ok(Self { command, master, state, life: None, output: Rc::default(), bell })
    }

    /// Kills it first, if it runs.
    pub(super) fn start(&mut self) -> io::Result<()> {
        if self.life.take().is_some() {
            self.output.borrow_mut().extend(b"[Offerlab starts the program again]\n");
        }
        let mut watchdog = Command::new("/bin/sh");
        watchdog
            .args(["-c", WATCHDOG])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut watchdog = watchdog.process_group(0).spawn()?;
        match self.spawn(watchdog.id()) {
            Ok(child) => self.life = Some(Life { child, watchdog, status: None }),
            Err(cause) => return watchdog.wait().and(Err(cause)),
        }
        Ok(())
    }

    fn spawn(&self, group: u32) -> io::Result<Child> {
        let (name, arguments) = self.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let (reader, writer) = io::pipe()?;
        let mut reader = pipe::Receiver::from_owned_fd(reader.into())?;
        let (output, bell, state) =
            (self.output.clone(), self.bell.clone(), self.state.path().as_os_str());
        tokio::task::spawn_local(async move {
            let mut chunk = [0; OUTPUT_BYTES];
            while let Ok(length @ 1..) = reader.read(&mut chunk).await {
                let mut output = output.borrow_mut();
                output.extend(&chunk[..length]);
                let excess = output.len().saturating_sub(OUTPUT_BYTES);
                output.drain(..excess);
            }
            bell.notify_one();
        });
        Command::new(name)
            .args(arguments)
            .envs([
                ("MESOS_MASTER", OsStr::new(&self.master)),
                ("OFFERLAB_STATE", state),
                ("TMPDIR", state),
            ])
            // Or what it last printed would die with it.
            .env("PYTHONUNBUFFERED", "1")
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .process_group(group.cast_signed())
            .spawn()
    }

    pub(super) fn exit_status(&mut self) -> Option<ExitStatus> {
        let life = self.life.as_mut()?;
        life.status = life.status.or_else(|| life.child.try_wait().ok().flatten());
        life.status
    }

    pub(super) fn activity(&self) -> Activity {
        match &self.life {
            Some(life) if life.status.is_none() => processes::activity(life.child.id()),
            _ => Activity::Asleep(String::new()),
        }
    }

    pub(super) fn output(&self) -> String {
        let mut output = self.output.borrow_mut();
        let is_cut = output.len() == OUTPUT_BYTES;
        let text = String::from_utf8_lossy(output.make_contiguous());
        text.split_once('\n')
            .filter(|_| is_cut)
            .map_or(&*text, |(_, whole_lines)| whole_lines)
            .to_owned()
    }
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.cast_signed())
}

/// Each of these calls fails only where the process is already gone.
impl Drop for Life {
    fn drop(&mut self) {
        // A descendant may have left the group. The id of a child that was waited for may be another's by now.
        let family =
            if self.status.is_none() { processes::family(self.child.id()) } else { Vec::new() };
        let group = pid(self.watchdog.id());
        let _ = group.map(|group| kill_process_group(group, Signal::KILL));
        family
            .iter()
            .copied()
            .filter_map(pid)
            .for_each(|member| _ = kill_process(member, Signal::KILL));
        let _ = (self.child.wait(), self.watchdog.wait());
        while group
            .is_some_and(|group| rustix::process::waitpgid(group, WaitOptions::empty()).is_ok())
        {
        }
    }
}

/// While it exists, a process that a program has orphaned becomes ours. Dropping it kills them all.
pub(super) struct Orphanage(());

impl Orphanage {
    pub(super) fn open() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self(())
    }
}

impl Drop for Orphanage {
    fn drop(&mut self) {
        while let Some(orphan) = processes::children(std::process::id()).into_iter().find_map(pid) {
            if kill_process(orphan, Signal::KILL).is_err()
                || waitpid(Some(orphan), WaitOptions::empty()).is_err()
            {
                break;
            }
        }
    }
}
