// Talking to the table. Addresses are relative to the page, whose own address holds the token.

import { pause } from "./dom.js";

export class Refusal extends Error {
  constructor(status, details) {
    super(details.cause);
    Object.assign(this, { status, details });
  }
}

export async function ask(path, body, signal) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...sent, signal });
  // A tunnel answers for a server that is down, with a page of its own.
  const isOurs = response.headers.get("Content-Type") === "application/json";
  if (!isOurs || response.status === 429) throw new Error("No answer");
  if (!response.ok) throw new Refusal(response.status, await response.json());
  return response.json();
}

// Sends until the table answers. Every request names what it acts on, so a second copy changes nothing.
export async function deliver(path, body, patience = 30_000) {
  for (;;) {
    try {
      return await ask(path, body, AbortSignal.timeout(patience));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await pause(700);
    }
  }
}

// A tab in the background only looks now and then, since a browser allows few open requests to one server.
export async function follow(onNews, onConnection) {
  let [version, request, isLost] = ["", null, false];
  const wake = () => request?.abort("woken");
  document.addEventListener("visibilitychange", wake);
  window.addEventListener("online", wake);
  for (;;) {
    request = new AbortController();
    const timer = setTimeout(() => request.abort(), 28_000);
    try {
      const news = await ask(`state?after=${version}${document.hidden || isLost ? "&wait=0" : ""}`, null, request.signal);
      if (isLost) onConnection("");
      isLost = false;
      if (news.version) {
        version = news.version;
        onNews(news);
      }
      if (document.hidden) await pause(1000);
    } catch (error) {
      if (request.signal.reason === "woken") continue;
      isLost = true;
      const isGone = error instanceof Refusal && error.status === 404;
      onConnection(isGone ? "This link is from another table. Ask the host for a new one." : "Reconnecting… No move is lost.");
      await pause(isGone ? 5000 : 700);
    } finally {
      clearTimeout(timer);
    }
  }
}
