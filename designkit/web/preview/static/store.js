// What the page knows: news comes in as named parts, and actions go out one at a time.

import { $ } from "../shared/dom.js";
import { STOPPED, ask, follow } from "../shared/requests.js";
import { errorMessage } from "./widgets.js";

const listeners = [];
const received = new Set();
let queue = Promise.resolve();

export const state = { cards: [], draft: { changes: [], options: [], held: [], notes: [] }, warnings: [], drawing: 0 };

// Calls back when any of these parts has changed. "sides" stands for every card's.
export function on(names, listener) {
  listeners.push([names, listener]);
  // A script that loads late catches up.
  if (names.some((name) => received.has(name))) queueMicrotask(listener);
}

function take(parts) {
  Object.assign(state, parts);
  const changed = new Set(Object.keys(parts).map((name) => name.split(":")[0]));
  for (const name of changed) received.add(name);
  for (const [names, listener] of listeners) {
    if (names.some((name) => changed.has(name))) listener();
  }
}

export function followGame() {
  const run = document.querySelector("meta[name=run]").content;
  const onNews = ({ version, parts }) => (version.startsWith(run) ? take(parts) : location.reload());
  let isLeaving = false;
  follow("/news", onNews, (failure) => {
    take({ stopped: Boolean(failure) });
    // designkit has been started again, with no game open: reloading leads to the start page.
    if (failure?.status === 404 && !isLeaving) location.reload();
    isLeaving = failure?.status === 404;
  });
}

const clearRefusal = () => $("request-message").replaceChildren();
on(["cards"], clearRefusal);

// The answer, or null once a refusal has been shown. That stays until something succeeds.
export async function post(path, body = {}) {
  try {
    const answer = await ask(path, body);
    clearRefusal();
    return answer;
  } catch ({ details = STOPPED }) {
    $("request-message").replaceChildren(errorMessage(details, { Close: clearRefusal }));
    return null;
  }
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
