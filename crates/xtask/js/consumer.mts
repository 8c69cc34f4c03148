// The `install` check compiles this against the npm tarball, and runs it.

import { load, type Run } from "offerlab";

/** The state in each status that the scheduler hears. */
export async function statuses(link: string): Promise<string[]> {
  const run: Run = await load(link);
  return run.takeEvents().flatMap((event): string[] => {
    if (event.type === "UPDATE") return [event.update.status.state];
    if (event.type === "UPDATE_OPERATION_STATUS") return [event.update_operation_status.status.state];
    return [];
  });
}

// @ts-expect-error This would compile if the package had lost its types.
export const mistake = () => load(7);
