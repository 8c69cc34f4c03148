/**
 * Replays a scenario, from its text or from a link with `#v1=` or `#s=`, and stands at its cursor.
 * Rejects if a line cannot be read or a step is not possible.
 */
export function load(source: string, options?: LoadOptions): Promise<Run>;

export interface LoadOptions {
  /** A release such as `1.7.3`, in place of the scenario's `mesos` line. */
  mesos?: string;
}

/** Reads calls, logs or resources in any form that `offerlab import` takes. Bytes are a file's content. */
export function importPaste(paste: string | Uint8Array | ArrayBuffer, options?: ImportOptions): Promise<Import>;

/** A cluster and what has happened in it. A method that throws has changed nothing. */
export interface Run {
  /** What can happen next, each as a line for {@link apply}. Calls and `wait` are not listed. */
  actions(): string[];
  /** Takes one step or several, written as in a scenario: `settle`, `wait 5s`, `p1 fail next operation`. */
  apply(steps: string): void;
  /** Puts a v1 scheduler call in flight. It takes effect once it is delivered, as by `apply("settle")`. */
  send(call: Call | string): void;
  /** The v1 events that have reached a framework, by default the first, and are not yet taken. */
  takeEvents(framework?: string): Event[];
  state(): State;
  /** Whether a condition, as it would follow `expect`, is so now. */
  holds(condition: string): boolean;
  /** How each `expect` line of the scenario came out, on every branch. */
  expectations(): Expectation[];
  /** Each step so far, and why it went as it did. */
  story(): StoryStep[];
  /** Tries every ordering from here. The run itself stays where it is. */
  search(options?: SearchOptions): Promise<SearchReport>;
  /** The scenario, with every step that was taken since it was loaded. */
  text(): string;
  /** A link to {@link text}. Without the page's address, only its `#v1=` part. */
  link(page?: string): string;
  export(format: ExportFormat, options?: ExportOptions): string;
}

export interface State {
  /** How many steps have been taken. */
  step: number;
  /** The clock. Only `wait` and `fire` move it. */
  seconds: number;
  /** `offers` are the ids of those that it holds. */
  schedulers: { name: string; subscribed: boolean; offers: string[] }[];
  /** The master's total for each agent, which includes what it has speculated. */
  master: { up: boolean; agents: { name: string; connected: boolean; resources: Resource[] }[] };
  /** An agent's own total with its copy of its providers', empty while it is down, and its running tasks. */
  agents: { name: string; up: boolean; resources: Resource[]; tasks: { framework: string; id: string }[] }[];
  providers: { name: string; up: boolean; resources: Resource[] }[];
  /** On each link, the next to arrive comes first. */
  inFlight: { from: string; to: string; label: string }[];
}

export interface Expectation {
  line: number;
  text: string;
  holds: boolean;
  /** What was found instead, if it does not hold. */
  found: string | null;
}

export interface StoryStep {
  /** From 1. */
  step: number;
  action: string;
  why: string;
}

export interface SearchOptions {
  /** In place of the scenario's `check` lines, each without that word: `["never task web runs", "faults 2"]`. */
  check?: string[];
  /** Give up after about this many states. */
  maxStates?: number;
  /** Give up at about this much memory. The default is 1000, and more than 2000 counts as 2000. */
  maxMegabytes?: number;
  /** Aborting it rejects the search, with the signal's reason. */
  signal?: AbortSignal;
}

/** `not-checked` means that the search found nothing because it tested nothing. The summary says why. */
export type Verdict = "holds" | "violated" | "unfinished" | "not-checked";

export interface SearchReport {
  /** The worst of what counts. A failed expectation makes it `violated`. */
  verdict: Verdict;
  findings: Finding[];
  /** Why the check as a whole tested less than it says, as sentences. With any, the verdict is never `holds`. */
  notChecked: string[];
  /** The `expect` lines that do not hold, each with what is the case instead. */
  failedExpectations: { line: number; text: string; found: string }[];
  /** Empty unless the search covered every state. Lines are those of the scenario as it was searched. */
  unfiredRules: { framework: string; line: number; text: string }[];
  /** Under `check endings`, each way in which the ACCEPT can end. */
  endings: { lines: string[]; example: Example | null }[];
  /** The assumptions that every verdict rests on, as sentences. */
  bounds: string;
  states: number;
}

export interface Finding {
  /** As it would follow `check`. */
  name: string;
  title: string;
  /** If not, it is about Mesos itself and was not asked for. */
  counts: boolean;
  verdict: Verdict;
  summary: string;
  /** A counterexample, or for `possible` an example. */
  example: Example | null;
}

export interface Example {
  /** For {@link load}, which opens it at the end of the run that was found. */
  scenario: string;
  /** The step at which it is first so. */
  step: number;
  why: string;
}

export type ExportFormat = "accept" | "curl" | "events" | "mermaid" | "svg" | "scenario";

export interface ExportOptions {
  /** Whose events, or without `accept` whose last ACCEPT. */
  framework?: string;
  /** Which ACCEPT of the run, from 1. The default is the last. */
  accept?: number;
  /** The address in a curl command. The default is `http://localhost:5050`. */
  master?: string;
}

/** What a paste does not say about the scheduler that made it. */
export interface ImportOptions {
  /** The release that it ran against. The default is a log's own, or else the latest. */
  mesos?: string;
  role?: string;
  principal?: string;
}

export interface Import {
  /** What was left out, and then why a task waits or a framework gets no offer, with the remedy. */
  answers: string[];
  /** Such as `curl command` and `JSON`. */
  forms: string[];
  /** `json` is Mesos v1 JSON, and `kind` names its message, such as `scheduler.Call`. A log also gives an ACCEPT's agent. */
  understood: { line: number; summary: string; kind: string; json: unknown; agent_id?: string }[];
  repairs: Remark[];
  skips: Remark[];
  /** Why Mesos would not take the paste as it stands, although it could be read. */
  objections: Remark[];
  /** What was invented to make a cluster and a run. */
  assumptions: string[];
  verdicts: OperationVerdict[];
  /** For {@link load}. */
  scenario: string;
  /** Only for whole logs. Their `verdicts` repeat its `records`, with `stays` and `told` empty. */
  diagnosis?: Diagnosis;
}

/** What the logs of a master and its agents show. */
export interface Diagnosis {
  /** What was read, and which release wrote it. */
  read: string[];
  /** What the diagnosis does not cover. */
  omissions: string[];
  /** All that went wrong, by cause, each with its first few cases. */
  troubles: { cause: string; count: number; examples: { claim: Claim; narrowing: Narrowing }[] }[];
  /** Which agent and which lines the rest is about. */
  focus: string;
  /** What those lines say outright of each operation and task. */
  records: { operation: string; outcome: OperationVerdict["outcome"]; claim: Claim }[];
  /** The runs with the fewest faults that agree with those lines. */
  runs: { headline: string; unexplained: Claim | null; shared: Claim[]; alternatives: Claim[][]; advice: string[] };
  assumptions: string[];
  /** It has a branch for each run, and is empty if the logs hold too little for one. */
  scenario: string;
}

/** A sentence, and the lines that it rests on, such as `line 12`. */
export interface Claim {
  text: string;
  lines: string[];
}

/** The flags of `offerlab import` that look into one trouble. An empty one is not needed. */
export type Narrowing = Record<"task" | "agent" | "framework" | "since" | "until", string>;

export interface Remark {
  line: number;
  text: string;
}

export interface OperationVerdict {
  /** Such as `RESERVE r1`. */
  operation: string;
  /** `refused` is by the master. `failed` means that it took what the agent or provider did not. */
  outcome: "applied" | "refused" | "failed" | "unknown";
  /** Mesos would not take the call as it was pasted, so `outcome` is that of the repaired call. */
  repaired: boolean;
  why: string;
  /** What stays behind on the agent. */
  stays: string;
  /** What the model predicts that the scheduler hears. */
  told: string;
  /** What a log says of it, and whether that agrees with the prediction. */
  recorded: string | null;
  agrees: boolean | null;
}

// The rest is Mesos's v1 scheduler API, as far as the model goes.

export interface Id {
  value: string;
}

export interface Labels {
  labels: { key: string; value?: string }[];
}

export interface Resource {
  name: string;
  type: "SCALAR" | "RANGES" | "SET";
  scalar?: { value: number };
  ranges?: { range: { begin: number; end: number }[] };
  set?: { item: string[] };
  reservations?: { type: "STATIC" | "DYNAMIC"; role: string; principal?: string; labels?: Labels }[];
  /** With `reservation`, the format of offers to a framework that lacks `refinement`. */
  role?: string;
  reservation?: { principal?: string; labels?: Labels };
  allocation_info?: { role: string };
  provider_id?: Id;
  disk?: {
    persistence?: { id: string; principal?: string };
    volume?: { container_path: string; mode: "RW" | "RO" };
    source?: {
      type: "PATH" | "MOUNT" | "BLOCK" | "RAW";
      path?: { root?: string };
      mount?: { root?: string };
      id?: string;
      profile?: string;
      vendor?: string;
    };
  };
  shared?: object;
}

export interface Offer {
  id: Id;
  framework_id: Id;
  agent_id: Id;
  hostname: string;
  resources: Resource[];
  executor_ids?: Id[];
  /** Absent for a framework without MULTI_ROLE. */
  allocation_info?: { role: string };
}

export interface TaskStatus {
  task_id: Id;
  state: `TASK_${string}`;
  source: "SOURCE_MASTER" | "SOURCE_AGENT" | "SOURCE_EXECUTOR";
  reason?: `REASON_${string}`;
  agent_id?: Id;
  executor_id?: Id;
  timestamp: number;
  /** In base64. A status that has one is to be acknowledged. */
  uuid?: string;
  unreachable_time?: { nanoseconds: number };
}

export interface OperationStatus {
  operation_id?: Id;
  state: `OPERATION_${string}`;
  converted_resources?: Resource[];
  uuid?: Id;
  agent_id?: Id;
  resource_provider_id?: Id;
}

export type Event =
  | { type: "SUBSCRIBED"; subscribed: { framework_id: Id; heartbeat_interval_seconds: number } }
  | { type: "OFFERS"; offers: { offers: Offer[] } }
  | { type: "RESCIND"; rescind: { offer_id: Id } }
  | { type: "UPDATE"; update: { status: TaskStatus } }
  | { type: "UPDATE_OPERATION_STATUS"; update_operation_status: { status: OperationStatus } }
  | { type: "FAILURE"; failure: { agent_id: Id; executor_id?: Id; status?: number } }
  | { type: "ERROR"; error: { message: string } };

/** A `scheduler.Call`. Its body is under the field that has its type's name in lower case. */
export interface Call {
  type:
    | "SUBSCRIBE"
    | "UPDATE_FRAMEWORK"
    | "TEARDOWN"
    | "ACCEPT"
    | "DECLINE"
    | "SUPPRESS"
    | "REVIVE"
    | "KILL"
    | "RECONCILE"
    | "RECONCILE_OPERATIONS"
    | "ACKNOWLEDGE"
    | "ACKNOWLEDGE_OPERATION_STATUS";
  /** Only SUBSCRIBE may leave it out. */
  framework_id?: Id;
  [body: string]: unknown;
}
