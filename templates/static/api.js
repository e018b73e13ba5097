// Requests that survive a bad connection.

import { t } from "./language.js";

/** @typedef {{code: string, message: string, text: string, field?: string}} Refusal */
/**
 * @template T
 * @typedef {{ok: true, data: T} | {ok: false, status: number, error: Refusal}} Reply
 */

const TIMEOUT_MS = 6000;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * A wait that doubles with each failure, and is spread out so that a whole
 * hall does not come back in the same instant.
 * @param {number} failures
 * @param {number} mostMs
 */
export const backoff = (failures, mostMs) => Math.min(mostMs, 300 * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * Fetches and reads a response, giving up on one that hangs.
 * @param {string} url
 * @param {RequestInit} init
 * @returns {Promise<{response: Response, text: string} | null>} null if no answer came
 */
export async function attempt(url, init = {}, timeoutMs = TIMEOUT_MS) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  try {
    const response = await fetch(url, { cache: "no-store", ...init, signal: abort.signal });
    const text = await response.text();
    // A proxy refuses with a page of its own, which callers would take for no answer.
    if (response.status === 413 && !jsonOf(text)?.error) {
      const error = { code: "too_large", message: "too large for a proxy", text: t("site.tooLargeForProxy") };
      const headers = { "Content-Type": "application/json" };
      return { response: new Response(null, { status: 413, headers }), text: JSON.stringify({ error }) };
    }
    return { response, text };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} text */
function jsonOf(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // A proxy's error page or a captive portal: no answer from the server.
  }
}

/**
 * Calls the API, and tries again while the fault is not the request's. Every
 * try carries one Idempotency-Key, so the command happens once.
 * @template T
 * @param {string} url
 * @param {object | null} body null for a GET
 * @param {(failures: number) => boolean} [keepTrying]
 * @returns {Promise<Reply<T>>}
 */
export async function send(url, body, keepTrying = (failures) => failures < 6) {
  // randomUUID is missing over plain HTTP; getRandomValues is not.
  const key = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16).padStart(8, "0")).join("");
  const init = body
    ? {
        method: "POST",
        body: JSON.stringify(body),
        headers: { "Content-Type": "application/json", "Idempotency-Key": key },
      }
    : {};
  for (let failures = 1; ; failures++) {
    const answer = await attempt(url, init, TIMEOUT_MS + (init.body?.length ?? 0) / 20);
    const status = answer?.response.status ?? 0;
    const data = jsonOf(answer?.text ?? "");
    if (data && answer?.response.ok) return { ok: true, data };
    const error = data?.error ?? { code: "unreachable", message: "no answer", text: t("site.unreachable") };
    if (data?.error && status !== 503) return { ok: false, status, error };
    await sleep(backoff(failures - 1, 2000));
    if (!keepTrying(failures)) return { ok: false, status, error };
  }
}
