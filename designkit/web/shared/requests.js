// Talking to designkit. A tunnel counts every request, so a page that is hidden or cut off makes few.

import { pause } from "./dom.js";

// All in milliseconds.
export const PATIENCE = 58_000; // a little longer than the server holds a request open
export const TRAINING_TIME = 3_600_000; // for an answer that the bots must first learn the game for
const HIDDEN_PAUSE = 5_000;
const CROWDED_PAUSE = 30_000;
const FORGOTTEN = 1_800_000; // a tab that is hidden and has no news for so long waits until it is shown

export const STOPPED = { cause: "designkit is not answering.", remedy: "Start `designkit preview` again." };
const token = document.querySelector("meta[name=token]")?.content;

export class Refusal extends Error {
  constructor(status, details) {
    super(details.cause);
    Object.assign(this, { status, details });
  }
}

// A request with a body is a POST, of JSON or of a form with files. `options` are those of `fetch`.
export async function ask(path, body, options) {
  const isForm = body instanceof FormData;
  const headers = { ...(!isForm && { "Content-Type": "application/json" }), ...(token && { "X-Token": token }) };
  const response = await fetch(path, { ...(body && { method: "POST", headers, body: isForm ? body : JSON.stringify(body) }), ...options });
  // A tunnel answers for a server that is down, with a page of its own.
  const isOurs = response.headers.get("Content-Type") === "application/json";
  if (!isOurs || response.status === 429) throw new Error("No answer");
  if (!response.ok) throw new Refusal(response.status, await response.json());
  return response.json();
}

// The longer the server has been away, the longer the pause before the next try.
const retryPause = (failedAt) => Math.min(Math.max(700, (Date.now() - failedAt) / 5), 30_000);

// Sends until the server answers. Only for a request of which a second copy changes nothing.
export async function deliver(path, body, patience = 30_000) {
  for (let failedAt; ; await pause(retryPause((failedAt ??= Date.now())))) {
    try {
      return await ask(path, body, { signal: AbortSignal.timeout(patience) });
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
  }
}

// Calls `onNews` with each new version, and `onFailure` with an error, or with null once the server is back.
export async function follow(path, onNews, onFailure) {
  let [version, heardAt, failedAt, isCrowded, round] = ["", Date.now(), null, false, null];
  const wake = () => round.abort("woken");
  const rest = (time) => new Promise((resume) => {
    round.signal.addEventListener("abort", resume);
    if (time < Infinity) setTimeout(resume, time);
  });
  // A browser keeps six connections to a server, so a hidden tab gives up its own to a later tab.
  const tabs = new BroadcastChannel(path);
  tabs.onmessage = () => {
    if (!isCrowded && document.hidden) wake();
    isCrowded = true;
  };
  tabs.postMessage("opened");
  document.addEventListener("visibilitychange", () => {
    heardAt = Date.now();
    if (!document.hidden || isCrowded) wake();
  });
  window.addEventListener("online", wake);
  window.addEventListener("focus", () => failedAt && wake());

  for (;;) {
    round = new AbortController();
    const isBrief = failedAt || (document.hidden && isCrowded);
    const timer = setTimeout(() => round.abort(), PATIENCE);
    let news = {};
    try {
      news = await ask(`${path}?after=${version}${isBrief ? "&wait=0" : ""}`, null, { signal: round.signal });
      if (failedAt) onFailure(null);
      failedAt = null;
    } catch (error) {
      if (round.signal.reason === "woken") continue;
      failedAt ??= Date.now();
      onFailure(error);
    } finally {
      clearTimeout(timer);
    }
    if (news.version && news.version !== version) {
      [version, heardAt] = [news.version, Date.now()];
      queueMicrotask(() => onNews(news)); // so that a fault in showing it does not end this loop
    }
    round = new AbortController();
    const hiddenPause = Date.now() - heardAt > FORGOTTEN ? Infinity : isCrowded ? CROWDED_PAUSE : HIDDEN_PAUSE;
    const time = Math.max(failedAt ? retryPause(failedAt) : 0, document.hidden ? hiddenPause : 0);
    if (time) await rest(time);
  }
}
