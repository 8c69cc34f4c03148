//! `cargo xtask`: builds, serves and tests Offerlab. See `docs/development.md`.

mod args;
mod bench;
mod checks;
mod install;
mod javascript;
mod module;
mod packages;
mod paths;
mod process;
mod real_programs;
mod site;
mod suites;
mod tools;
mod workspace;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use args::Task;

fn main() -> ExitCode {
    let task = match args::parse(std::env::args_os().skip(1)) {
        Ok(task) => task,
        Err(error) => {
            eprintln!("error: {error}\n\n{}", args::USAGE);
            return ExitCode::from(2);
        }
    };
    run(task).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Help => println!("{}", args::USAGE),
        Task::Dist { debug: true } => site::build(true)?,
        Task::Dist { debug: false } => packages::dist()?,
        Task::Bench(options) => bench::run(&options)?,
        Task::HidePaths => paths::hide()?,
        Task::Test(plan) => checks::run(&plan)?,
        Task::Serve { port, debug } => return site::serve(port, debug),
        Task::Replay { file } => return replay(&file),
    }
    Ok(ExitCode::SUCCESS)
}

fn replay(file: &Path) -> Result<ExitCode> {
    // Commands run at the workspace root, which need not be where the caller is.
    let file = std::path::absolute(file)?;
    process::hand_over(
        process::command("cargo")
            .args(["run", "--quiet", "-p", "offerlab-tests", "--bin", "replay", "--"])
            .arg(file),
    )
}
