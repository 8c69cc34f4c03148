//! Headless Chromium and Firefox for the tests. They are system packages, so they are never fetched.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::programs;
use crate::{process, workspace};

const BROWSERS: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];

const FIREFOXES: [&str; 3] =
    ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

const FLAGS: [&str; 7] = [
    "--window-size=1440,900",
    "--disable-gpu",
    "--no-first-run",
    // The tests need only loopback.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
];

/// For a whole test file. The runner's 20 s is too short for a debug build on a busy machine.
const TIMEOUT_SECONDS: &str = "600";

pub(crate) struct Browser {
    is_firefox: bool,
    program: PathBuf,
    driver: PathBuf,
}

impl Browser {
    pub(crate) fn chromium() -> Result<Browser> {
        let packages = "chromium chromium-driver";
        Ok(Browser {
            is_firefox: false,
            program: locate("CHROMIUM", &BROWSERS, packages)?,
            driver: locate("CHROMEDRIVER", &["chromedriver"], packages)?,
        })
    }

    pub(crate) fn firefox() -> Result<Browser> {
        let program = locate("FIREFOX", &FIREFOXES, "firefox-esr")?;
        Ok(Browser { is_firefox: true, program, driver: programs::geckodriver()? })
    }

    /// For `web/tests/site/browser.js`.
    pub(crate) fn name_to(&self, node: &mut Command) {
        let name = if self.is_firefox { "firefox" } else { "chromium" };
        node.env("OFFERLAB_BROWSER", name).env("OFFERLAB_BROWSER_PATH", &self.program);
    }

    /// Points the test runner that `cargo` will start at this browser.
    pub(crate) fn configure(&self, cargo: &mut Command) -> Result<()> {
        let file = workspace::tools("webdriver.json");
        fs::create_dir_all(workspace::tools(""))?;
        fs::write(&file, self.capabilities(&[]).to_string())?;

        let timeout = env::var_os("WASM_BINDGEN_TEST_TIMEOUT").unwrap_or(TIMEOUT_SECONDS.into());
        // The runner takes the first driver that is named.
        cargo
            .env_remove("GECKODRIVER")
            .env_remove("SAFARIDRIVER")
            .env(if self.is_firefox { "GECKODRIVER" } else { "CHROMEDRIVER" }, &self.driver)
            .env("CHROMIUM", &self.program)
            // Otherwise a suite that does not ask for a browser goes to Node.js.
            .env("WASM_BINDGEN_USE_BROWSER", "1")
            .env("WASM_BINDGEN_TEST_TIMEOUT", timeout)
            .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", file);
        Ok(())
    }

    pub(crate) fn driver(&self) -> Command {
        let mut driver = process::command(&self.driver);
        driver.env("CHROMIUM", &self.program);
        driver
    }

    /// What to ask of that driver, with the flags that the test runner adds for itself.
    pub(crate) fn headless(&self) -> Value {
        self.capabilities(&["--headless", "--disable-dev-shm-usage", "--no-sandbox"])
    }

    fn capabilities(&self, more_flags: &[&str]) -> Value {
        if self.is_firefox {
            let (binary, size) = (self.program.to_string_lossy(), ["--width=1440", "--height=900"]);
            return json!({ "moz:firefoxOptions": { "binary": binary, "args": size } });
        }
        let binary = if cfg!(unix) {
            workspace::root().join("crates/xtask/chromium.sh")
        } else {
            self.program.clone()
        };
        let flags = [&FLAGS, more_flags].concat();
        json!({ "goog:chromeOptions": { "binary": binary.to_string_lossy(), "args": flags } })
    }
}

fn locate(variable: &str, names: &[&str], packages: &str) -> Result<PathBuf> {
    if let Some(chosen) = env::var_os(variable) {
        return which::which(&chosen)
            .with_context(|| format!("{variable} is set to `{}`", chosen.display()));
    }
    names.iter().find_map(|name| which::which(name).ok()).with_context(|| {
        format!(
            "the browser tests need {}. Install it (on Debian, \
             `apt-get install {packages}`), or set {variable} to its path",
            names[0]
        )
    })
}
