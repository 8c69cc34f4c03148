// Every screen, and the way to it. A phone keeps the top bar's buttons in a menu, and folds the panel away.
import { link } from "./links.js";

export const CROWDED = `offerlab 1
title Two frameworks, three agents, two providers
agent a1 cpus:4;mem:8192;disk:10240
agent a2 cpus:8;mem:16384
agent a3 cpus:2;mem:4096;ports:[31000-31009]
provider p1 on a1 disk:102400
provider p2 on a2 disk:51200
framework db role db principal ops partition-aware checkpoint
framework shop role shop principal ops partition-aware checkpoint
settle
db accept o1
  reserve r1 disk@p1:61440
  launch store cpus:1;mem:2048;disk@p1:40960 from r1
shop accept o2
  launch web cpus:1;mem:1024
p1 fail next operation
deliver db -> master ACCEPT
deliver shop -> master ACCEPT
deliver master -> a1 RESERVE
deliver a1 -> p1 RESERVE
`;

const FAILING = "#scenario/provider-fails-reserve";
const MORE = { onPhone: "Share and more" };
const RELEASES = { onPhone: "Release of Mesos", otherwise: "Mesos " };
const ABOUT = "What Offerlab models";
const PANEL = {};

/** The name, the fragment, what to click, and what then shows. */
export const SCREENS = [
  ["welcome", "", [], ".why"],
  ["builder", "", [PANEL, "Options of operation 1"], ".op"],
  ["add operation", "", [PANEL, "Add operation"], "dialog .item"],
  ["draft as JSON", "", [PANEL, "View as JSON"], ".preview"],
  ["calls", "", [PANEL, "Calls"], ".calls"],
  ["cluster", "", [PANEL, "Cluster"], ".member"],
  ["text with an error", "#s=offerlab%201%0Aagent%20a1%20cpus:-1", [], ".findings"],
  ["damaged link", "#v1=eNr", [], ".banner.bad"],
  ["false beliefs", link(CROWDED), [], ".seg.false"],
  ["end of a run", FAILING, ["Run to end"], ".effect.warn"],
  ["faults", "", ["Faults of Agent a1"], "dialog .item"],
  ["details", link(CROWDED), ["Master: what it stores"], "dialog[open]"],
  ["message", link(CROWDED), ["LAUNCH store from"], "dialog[open]"],
  ["timers", link(CROWDED), ["0.0 s on the clock"], "dialog[open]"],
  ["gallery", "", ["Gallery"], "dialog input"],
  ["share", FAILING, [MORE, "Share"], "dialog .url"],
  ["import", "", [MORE, "Import"], "#paste"],
  ["import's verdicts", "", [MORE, "Import", "An ACCEPT"], "[data-list=verdicts]"],
  ["export", FAILING, ["Run to end", MORE, "Export"], ".preview"],
  ["export as SVG", FAILING, ["Run to end", MORE, "Export", "SVG"], "dialog img"],
  ["design", "", [MORE, "Design"], "dialog[open]"],
  ["compare", "#scenario/designs/prediction-misses-failure", [MORE, "Compare"], "dialog[open] .line"],
  ["releases", "", [MORE, RELEASES, "1.4.3"], ".upgrade td"],
  ["about", "", [MORE, RELEASES, ABOUT], "dialog[open]"],
  ["keys", "", [MORE, RELEASES, ABOUT, "Keys"], "dialog[aria-label=Keys]"],
  ["guide", "#guide", [], ".guide h2"],
  ["lesson", "#learn/provider-fails", [PANEL], ".choices"],
  ["lessons", "#learn/provider-fails", [PANEL, "All lessons"], "dialog[open]"],
  ["challenge's rules", "#learn/challenge-hang", [PANEL, "Rules"], ".panel .rules"],
  ["check", "#check", [PANEL], ".panel"],
  ["rules", "#check", [PANEL, "Edit"], ".panel textarea"],
  ["check's results", "#check", [PANEL, "Use strategy A", "Start search"], ".verdicts .violated"],
  ["counterexample", "#check", [PANEL, "Use strategy A", "Start search", "Open counterexample"], ".callout"],
  ["player", `?embed${FAILING}`, ["Step", "Step"], ".embed"],
];

export async function visit(tab, [, address, clicks, shown]) {
  await tab.open(address);
  for (const click of clicks) {
    const isPhone = tab.page.viewport().width <= 940;
    const name = typeof click === "string" ? click : isPhone ? click.onPhone : click.otherwise;
    if (name) await tab.click(name);
    if (click === PANEL && !(await tab.has(".panel"))) await tab.clickAmong(".unfold");
  }
  await tab.says(shown);
}

/** Runs in the page. What sticks out of the window, where no box scrolls it into view. */
export function overflow() {
  const scrolls = (it, axis) => it && (/auto|scroll/.test(getComputedStyle(it)[axis]) || scrolls(it.parentElement, axis));
  const isLost = (it) => {
    const { left, right, bottom } = it.getBoundingClientRect();
    const [beside, below] = [left < 0 || right > innerWidth + 1, bottom > innerHeight + 1];
    return (beside && !scrolls(it.parentElement, "overflowX")) || (below && !scrolls(it.parentElement, "overflowY"));
  };
  const lost = [...document.querySelectorAll("a, button, input, select, textarea")].filter((it) => it.checkVisibility() && isLost(it));
  const page = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
  return [...page, ...lost.map((it) => it.outerHTML)];
}
