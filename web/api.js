// Requests to the server that served the page. Paths are relative, so a proxy may add a prefix.

const TOKEN_KEY = "berth-token";

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The token lasts as long as the tab, or where storage is forbidden, as the page. */
export const bearer = {
  token: "",
  recall() {
    try {
      this.token = sessionStorage.getItem(TOKEN_KEY) ?? "";
    } catch {
      this.token = "";
    }
  },
  /** @param {string} token */
  keep(token) {
    this.token = token;
    try {
      sessionStorage.setItem(TOKEN_KEY, token);
    } catch {
      // It will be asked for again.
    }
  },
};

/** @param {string} path @param {RequestInit} options */
async function send(path, options) {
  const headers = new Headers(options.headers);
  try {
    if (bearer.token) headers.set("Authorization", `Bearer ${bearer.token}`);
  } catch {
    throw new Refusal(401, "no header can hold this token");
  }
  const reply = await fetch(path, { ...options, headers, cache: "no-store" });
  if (reply.ok) return reply;
  const status = await reply.json().catch(() => null);
  throw new Refusal(reply.status, status?.message ?? `the server answered ${reply.status}`);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function ask(method, path, body) {
  return (await send(path, { method, body: body && JSON.stringify(body) })).json();
}

/**
 * @param {Subject} subject
 * @param {string[]} more segments
 */
export function bindingPath({ binding, cluster }, ...more) {
  const path = [...binding.split("/"), ...more].map(encodeURIComponent).join("/");
  return `v1/bindings/${path}${cluster ? `?cluster=${encodeURIComponent(cluster)}` : ""}`;
}

/**
 * Reads an event stream until it ends. EventSource would do, but cannot send a token.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(event: ServerEvent) => void} take
 */
export async function readStream(path, signal, take) {
  const reply = await send(path, { headers: { Accept: "text/event-stream" }, signal });
  const reader = /** @type {ReadableStream} */ (reply.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines)
      if (line.startsWith("data: ")) take(JSON.parse(line.slice("data: ".length)));
  }
}
