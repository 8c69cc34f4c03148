// The gallery and the lessons, as their source files have them.
import { readFileSync } from "node:fs";

/** A file under `web`. */
export const source = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** Each name in a folder's index, with the heading that it stands under. */
function indexed(folder) {
  return source(`${folder}/index.txt`).split(/^# /m).slice(1).flatMap((section) => {
    const [heading, ...names] = section.split("\n").map((line) => line.trim()).filter(Boolean);
    return names.map((name) => ({ name, heading }));
  });
}

export const GALLERY = indexed("scenarios").map(({ name }) => ({ name, text: source(`scenarios/${name}.offerlab`) }));

export const LESSONS = indexed("lessons").map(({ name, heading }) => {
  const text = source(`lessons/${name}/lesson.md`);
  return { name, chapter: heading, title: text.match(/^# (.*)/)[1], rightAnswer: text.match(/^- \[x\] (.*) `[^`]*`$/m)[1] };
});
