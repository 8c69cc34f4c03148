//! `offerlab serve`: a master for real schedulers, with the story on standard output.

mod console;

use std::borrow::Cow;
use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use offerlab_model::Release;
use offerlab_scenario::parse_release;
use offerlab_server::live::{self, Options, Pace, Page};

use crate::input::{self, Input};
use crate::terminal::{self, error};

const DEFAULT_CLUSTER: &str = "offerlab 1
mesos 1.11.0
agent a1 cpus:4;mem:8192;disk:10240;ports:[31000-32000]
";
const NO_PAGE: &str =
    "This binary was built without the page. `cargo xtask dist` builds one that has it";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The cluster: a scenario file or a link. Without it, there is one agent, on Mesos 1.11.0
    #[arg(value_name = "FILE|LINK")]
    scenario: Option<OsString>,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 5050)]
    port: u16,
    /// Be this release, whatever the `mesos` line says
    #[arg(long, value_name = "VERSION", value_parser = parse_release)]
    mesos: Option<Release>,
    /// Listen on this address. Whoever can reach it can steer the run
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Answer to this host name too, besides localhost and IP addresses
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Do not print the story
    #[arg(long)]
    quiet: bool,
    /// Serve the page from this built site
    #[arg(long, value_name = "FOLDER")]
    page: Option<PathBuf>,
}

pub(crate) fn serve(arguments: Arguments) -> Result<ExitCode, String> {
    let input = match &arguments.scenario {
        Some(scenario) => input::read(scenario)?,
        None => {
            Input { origin: "the default cluster".to_owned(), text: DEFAULT_CLUSTER.to_owned() }
        }
    };
    let run = crate::open_for_programs(&input, arguments.mesos)?;
    let page = page(arguments.page)?;
    let wanted = SocketAddr::new(arguments.host, arguments.port);
    let bound =
        TcpListener::bind(wanted).and_then(|listener| Ok((listener.local_addr()?, listener)));
    let (address, listener) = bound.map_err(|cause| {
        error(&format!("cannot listen on {wanted}: {cause}. Choose another port with --port."))
    })?;
    let site = matches!(page, Page::Files(_)).then(|| format!("http://{address}/"));
    terminal::print(|out| {
        out.line(&format!(
            "Offerlab is a master of Mesos {} at http://{address}",
            run.cluster().design.release
        ))?;
        out.line(&site.as_ref().map_or(format!("{NO_PAGE}."), |site| {
            format!("Watch and steer the run at {site}#live")
        }))?;
        out.line("Type a step, such as `master restart`, or `pause`, `resume` or `link`. Ctrl-C stops it.")
    })?;
    let pace = if arguments.paused { Pace::Paused } else { Pace::Running };
    let options = Options { pace, host_names: arguments.allow_host, page };
    let teller = console::teller(arguments.quiet, site.unwrap_or_default());
    live::serve(&run, listener, options, console::typed(), teller)
        .map_err(|cause| error(&cause.to_string()))?;
    Ok(ExitCode::SUCCESS)
}

fn page(folder: Option<PathBuf>) -> Result<Page, String> {
    match folder {
        Some(folder) if !folder.join("index.html").is_file() => Err(error(&format!(
            "{} has no index.html. Give --page a built site.",
            folder.display()
        ))),
        Some(folder) => Ok(Page::Files(Box::new(move |name| {
            std::fs::read(folder.join(name)).ok().map(Cow::Owned)
        }))),
        None => Ok(built_in_page()),
    }
}

#[cfg(feature = "page")]
fn built_in_page() -> Page {
    static SITE: include_dir::Dir = include_dir::include_dir!("$OFFERLAB_PAGE");
    Page::Files(Box::new(|name| SITE.get_file(name).map(|file| file.contents().into())))
}

#[cfg(not(feature = "page"))]
fn built_in_page() -> Page {
    Page::Absent(NO_PAGE)
}
