// Talking to designkit: news comes in as named parts, and actions go out one at a time.

import { $, errorMessage } from "./dom.js";

const meta = (name) => document.querySelector(`meta[name=${name}]`).content;
const listeners = [];
let queue = Promise.resolve();

export const state = { cards: [], draft: { changes: [], options: [], held: [], notes: [] }, warnings: [], drawing: 0 };

// Calls back when any of these parts has changed. "sides" stands for every card's.
export function on(names, listener) {
  listeners.push([names, listener]);
}

function take(parts) {
  Object.assign(state, parts);
  const changed = new Set(Object.keys(parts).map((name) => name.split(":")[0]));
  for (const [names, listener] of listeners) {
    if (names.some((name) => changed.has(name))) listener();
  }
}

export async function follow() {
  for (let version = 0; ; ) {
    let news;
    try {
      news = await (await fetch(`/news?after=${version}&run=${meta("run")}`)).json();
    } catch {
      take({ stopped: true });
      await new Promise((resume) => setTimeout(resume, 1000));
      continue;
    }
    if (news.restarted) return location.reload();
    version = news.version;
    take(state.stopped ? { ...news.parts, stopped: false } : news.parts);
  }
}

export function send(path, body) {
  const headers = { "Content-Type": "application/json", "X-Token": meta("token") };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body), keepalive: path === "/do/rulebook" });
}

const clearRefusal = () => $("request-message").replaceChildren();
on(["cards"], clearRefusal);

// The answer, or null once a refusal has been shown. That stays until something succeeds.
export async function post(path, body = {}) {
  let refusal = { place: "", cause: "designkit is not answering.", remedy: "Start `designkit preview` again." };
  try {
    const response = await send(path, body);
    if (response.ok) {
      clearRefusal();
      return await response.json();
    }
    refusal = await response.json();
  } catch {
    // the refusal above stands
  }
  $("request-message").replaceChildren(errorMessage(refusal, { Close: clearRefusal }));
  return null;
}

export function act(action, body = {}) {
  queue = queue.then(() => post(`/do/${action}`, body));
  return queue;
}

export const sidesOf = (card) => state[`sides:${card.id}`];

export function counts() {
  const drafted = new Map(state.draft.changes.map((change) => [change.id, Number(change.wanted)]));
  return (card) => drafted.get(card.id) ?? card.count;
}
