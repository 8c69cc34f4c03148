// Starts the headless browser that OFFERLAB_BROWSER names: chromium, unless it says firefox.
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import puppeteer from "puppeteer-core";

const CHROMIUMS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];
const FIREFOXES = ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

export const isFirefox = process.env.OFFERLAB_BROWSER === "firefox";

export function launch() {
  if (isFirefox) return puppeteer.launch({ browser: "firefox", executablePath: locate("FIREFOX", FIREFOXES) });
  // Chromium does not start as root with its sandbox.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...sandbox];
  return puppeteer.launch({ executablePath: locate("CHROMIUM", CHROMIUMS), args });
}

function locate(variable, usualNames) {
  const names = process.env[variable] ? [process.env[variable]] : usualNames;
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} was not found. Install it, or set ${variable} to its path`);
  return found;
}
