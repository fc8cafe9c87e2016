// A queue controller that knows only the Kubernetes API. It releases suspended ResourceBindings one
// at a time: by the weight of their Queue, then by the priority of their pods, then by name.
//
//     KUBECONFIG=kubeconfig node controller.js
//
// It prints each name as it is released. It keeps no state of its own, and a release may be repeated
// without harm, so either side can be killed at any moment.

import { setTimeout as sleep } from "node:timers/promises";
import * as k8s from "@kubernetes/client-node";

const BINDINGS = { group: "work.karmada.io", version: "v1alpha2", plural: "resourcebindings" };
const CLUSTERS = { group: "cluster.karmada.io", version: "v1alpha1", plural: "clusters" };
const CLASSES = { group: "scheduling.k8s.io", version: "v1", plural: "priorityclasses" };
const QUEUES = { group: "scheduling.example.com", version: "v1", plural: "queues" };
const QUEUE_ANNOTATION = "scheduling.example.com/queue";
const RELEASE = [{ op: "add", path: "/spec/suspension", value: { scheduling: false } }];
const RETRY_MILLISECONDS = 200;

/**
 * @typedef {{ metadata: { name: string, namespace: string, uid: string } }} Named
 * @typedef {{ apiVersion: string, kind: string, namespace: string, name: string }} Reference
 * @typedef {Named & { spec: { resource: Reference, suspension?: { scheduling?: boolean },
 *   replicaRequirements?: { priorityClassName?: string } } }} Binding
 * @typedef {Named & { status: { conditions: { type: string, status: string }[],
 *   resourceSummary: { allocatable: Record<string, string> } } }} Cluster
 * @typedef {Named & { spec: { weight: number } }} Queue
 * @typedef {Named & { value: number }} PriorityClass
 */

const config = new k8s.KubeConfig();
config.loadFromDefault();
const custom = config.makeApiClient(k8s.CustomObjectsApi);
const objects = k8s.KubernetesObjectApi.makeApiClient(config); // finds its paths by discovery

let changed = true;

/** @param {unknown} error @param {number} code */
const hasCode = (error, code) => error instanceof k8s.ApiException && error.code === code;

/** @param {unknown} error */
function complain(error) {
  console.error(error instanceof Error ? error.message : error);
}

/**
 * An informer that outlasts its server. It has listed once when this returns.
 * @template {Named} T
 * @param {{ group: string, version: string, plural: string }} resource
 * @returns {Promise<k8s.ObjectCache<T>>}
 */
async function follow(resource) {
  /** @type {k8s.ListPromise<T>} */
  const list = () => custom.listCustomObjectForAllNamespaces(resource);
  const path = `/apis/${resource.group}/${resource.version}/${resource.plural}`;
  const informer = k8s.makeInformer(config, path, list);
  informer.on("change", () => (changed = true));
  informer.on("error", (error) => {
    complain(error);
    setTimeout(() => informer.start(), RETRY_MILLISECONDS);
  });
  await informer.start();
  return informer;
}

async function ensureDefaultQueue() {
  const apiVersion = `${QUEUES.group}/${QUEUES.version}`;
  const body = { apiVersion, kind: "Queue", metadata: { name: "default" }, spec: { weight: 1 } };
  try {
    await custom.createClusterCustomObject({ ...QUEUES, body });
  } catch (error) {
    if (!(error instanceof k8s.ApiException) || JSON.parse(error.body).reason !== "AlreadyExists") {
      throw error;
    }
  }
}

await ensureDefaultQueue();
/** @type {k8s.ObjectCache<Queue>} */
const queues = await follow(QUEUES);
/** @type {k8s.ObjectCache<PriorityClass>} */
const classes = await follow(CLASSES);
/** @type {k8s.ObjectCache<Cluster>} */
const clusters = await follow(CLUSTERS);
/** @type {k8s.ObjectCache<Binding>} */
const bindings = await follow(BINDINGS);

/**
 * By uid: the queue that a binding's workload names, or null once the binding is released and
 * until the informer has heard of that.
 * @type {Map<string, string | null>}
 */
const queueOf = new Map();

/** @param {Binding} binding */
async function learnQueue({ metadata, spec }) {
  const { apiVersion, kind, namespace, name } = spec.resource;
  try {
    const workload = await objects.read({ apiVersion, kind, metadata: { namespace, name } });
    /** @type {k8s.V1ObjectMeta} */
    const { annotations } = workload.metadata ?? {};
    queueOf.set(metadata.uid, annotations?.[QUEUE_ANNOTATION] ?? "default");
  } catch (error) {
    if (!hasCode(error, 404)) throw error;
    queueOf.set(metadata.uid, "default");
  }
}

/** The suspended bindings whose queues exist, in the order of their release. */
async function waiting() {
  const suspended = bindings.list().filter((binding) => binding.spec.suspension?.scheduling);
  const uids = new Set(suspended.map((binding) => binding.metadata.uid));
  for (const uid of queueOf.keys()) {
    if (!uids.has(uid)) queueOf.delete(uid);
  }
  const ranked = [];
  for (const binding of suspended) {
    const { namespace, name, uid } = binding.metadata;
    if (!queueOf.has(uid)) await learnQueue(binding);
    const queue = queues.get(queueOf.get(uid) ?? "");
    const priority = classes.get(binding.spec.replicaRequirements?.priorityClassName ?? "")?.value;
    if (queue) ranked.push({ namespace, name, uid, weight: queue.spec.weight, priority });
  }
  return ranked.sort(
    (a, b) =>
      b.weight - a.weight || (b.priority ?? 0) - (a.priority ?? 0) || (a.name < b.name ? -1 : 1),
  );
}

/** @param {Cluster} cluster */
function isUsable({ status }) {
  const ready = status.conditions.some((c) => c.type === "Ready" && c.status === "True");
  return ready && "cpu" in status.resourceSummary.allocatable;
}

async function releaseNext() {
  const [next] = clusters.list().some(isUsable) ? await waiting() : [];
  if (!next) return false;
  const { namespace, name, uid } = next;
  try {
    await custom.patchNamespacedCustomObject({ ...BINDINGS, namespace, name, body: RELEASE });
    console.log(`${namespace}/${name}`);
  } catch (error) {
    if (!hasCode(error, 404)) throw error;
  }
  queueOf.set(uid, null);
  return true;
}

for (;;) {
  try {
    const mayGain = changed;
    changed = false;
    if (mayGain && (await releaseNext())) changed = true;
    else await sleep(20);
  } catch (error) {
    complain(error);
    changed = true;
    await sleep(RETRY_MILLISECONDS);
  }
}
