import puppeteer from "puppeteer-core";

const isFirefox = process.env.OFFERLAB_BROWSER === "firefox";

export function launch() {
  const executablePath = process.env.OFFERLAB_BROWSER_PATH;
  if (isFirefox) return puppeteer.launch({ browser: "firefox", executablePath });
  // Chromium does not start as root with its sandbox.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...sandbox] });
}
