// The JSON that berth gives the page. Times are in seconds.

type State =
  | "Unmatched"
  | "Suspended"
  | "Gated"
  | "Pending"
  | "Admitting"
  | "Paused"
  | "Scheduled"
  | "Running"
  | "Finished"
  | "Rejected"
  | "Failed"
  | "Deleted";

/** `cluster` is the member that a binding belongs to, which tells namesakes apart. */
type Subject = { binding: string; cluster?: string | null };

type Situation = { state: State; clusters: Record<string, number>; message: string };
type Change = Situation & { type: "BindingChanged" };
type CheckNews = {
  type: "CheckChanged";
  check: string;
  state: string;
  attempt: number;
  message: string;
};
type PreemptionNews = { type: "Preempted"; preemptor?: Subject; pod?: string; owner?: Subject };
type News = Change | CheckNews | PreemptionNews | { type: "BindingDeleted" };
type ServerEvent = News & Subject & { seq: number; at: number; owner?: Subject };

/** The requests are those of one pod, with cpu in cores. */
type PodSet = {
  name: string;
  count: number;
  requests: Record<string, number>;
  flavors: Record<string, string>;
  flavorsByGroup?: { groups: number; flavors: Record<string, string> }[];
};

/** Of a gang, or of the pod that is furthest behind. */
type Progress = {
  done: number;
  total: number | null;
  checkpoint: number;
  checkpointEvery: number | null;
};

type Standing = Situation & {
  priority: number;
  policy: string | null;
  replicas: number;
  podSets: PodSet[];
  progress?: Progress;
  gates: string[];
  checks: Record<string, string>;
  attempt: number;
  flavors: Record<string, string>;
  victims: string[];
};

type Misfit = { podSet: string | null; needed: number; room: number; fitsAlone: boolean };

type MemberVerdict = {
  name: string;
  feasible: boolean;
  reasons?: string[];
  available: number;
  assigned: number;
  nodes: Record<string, number>;
  endedBy: Record<string, number>;
  misfit?: Misfit;
};

type Explanation = {
  estimator: string;
  clusters: MemberVerdict[];
  quota: string | null;
  plannedNodes: string[];
  holdingChecks: string[];
};

type Account = { standing: Standing; explanation: Explanation | null };

type Result = {
  time: number;
  settings: Record<string, unknown>;
  summary: {
    wait: { p50: number; p95: number; max: number };
    preemption: { victims: number; needless: number; podVictims: number; lostSeconds: number };
  };
  clusters: { name: string; ready: boolean; nodes: number }[];
  expectations: { at: number; ok: boolean; message: string; place: string }[];
};

/** By resource, in percent: now, mean and peak. */
type Use = Record<string, [number, number, number] | undefined>;
type NodeUsage = { name: string; condition?: "down" | "cordoned"; use: Use };
type MemberUsage = {
  name: string;
  use: Use;
  curves: Record<string, number[] | undefined>;
  nodes: NodeUsage[];
};
type Overview = { name: string; result: Result; usage: { since: number; members: MemberUsage[] } };
type Clock = {
  time: number;
  nextTime: number | null;
  speed: number;
  firstSeq: number;
  seq: number;
};

type Recording = Overview & {
  pieces: unknown[];
  /** Rows of three: a time, and the numbers of a Subject and of News among the pieces. */
  events: number[];
  /** Rows of three: the numbers of a Subject, of a Standing, and of an Explanation or null. */
  bindings: (number | null)[];
};

/** What is in the document. Without a recording, the page is live. */
type Start = { recording?: Recording; needsToken?: boolean };
