import { t } from "./language";
import { forgetAll, recall, remember, seal } from "./storage";
import type { ActName, Body, Me, Problem, TaskSummary, TaskView } from "./types";

export const LOGGED_OUT = "larkpilot:logged-out";

/** A status of 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message = "",
  ) {
    super(message);
  }
}

let csrf = "";

async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw new ApiError(0);
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event(LOGGED_OUT));
  const body: Problem | null = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error);
}

async function write(
  method: string,
  path: string,
  body?: object,
  init?: RequestInit,
): Promise<Response> {
  const [type, content] =
    body instanceof Blob ? [body.type, body] : ["application/json", body && JSON.stringify(body)];
  const attempt = () =>
    request(path, {
      ...init,
      method,
      headers: { ...init?.headers, "X-CSRF-Token": csrf, "Content-Type": type },
      body: content,
    });
  // The page opened offline.
  if (!csrf) await whoAmI();
  if (!csrf) throw new ApiError(0);
  const used = csrf;
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 403)) throw error;
    // The person may have logged in again in another tab.
    await whoAmI();
    if (csrf === used) throw error;
    return attempt();
  }
}

export const post = (path: string, body: object, init?: RequestInit): Promise<Response> =>
  write("POST", path, body, init);

export const remove = (path: string): Promise<Response> => write("DELETE", path);

export const isUnreachable = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status >= 500);

export async function get<T>(path: string): Promise<T> {
  return (await request(path)).json();
}

export async function send<T>(method: "POST" | "DELETE", path: string, body?: object): Promise<T> {
  return (await write(method, path, body)).json();
}

const ME = "/api/me";
let person: string | undefined;

/** This browser's other tabs, which are told when the person whom they show has gone. */
const tabs = new BroadcastChannel("larkpilot");
tabs.onmessage = () => {
  seal();
  dispatchEvent(new Event(LOGGED_OUT));
};

/** Offline, whoever was last logged in here. Nobody else ever gets their copies. */
export async function whoAmI(): Promise<Me> {
  const last = await recall<Me & { lapsed?: boolean }>(ME);
  const me = await get<Me>(ME).catch(async (error: unknown) => {
    if (last && !last.lapsed && isUnreachable(error)) return last;
    // Their unsent edits wait for them to log in again.
    if (last && !isUnreachable(error)) await remember(ME, { ...last, lapsed: true });
    throw error;
  });
  if (last && last.id !== me.id) {
    tabs.postMessage(LOGGED_OUT);
    await forgetAll();
  }
  person ??= me.id;
  if (person !== me.id) {
    location.reload();
    throw new ApiError(401);
  }
  await remember(ME, { ...me, csrf: "" });
  csrf = me.csrf || csrf;
  return me;
}

/** As long as a session lasts. */
const LEFT_SECONDS = 7 * 24 * 3600;

/** Needs no connection: the first request that carries this cookie ends the session. */
export async function logOut(): Promise<void> {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs https.
  document.cookie = `larkpilot_left=1; path=/; max-age=${LEFT_SECONDS}; samesite=lax`;
  tabs.postMessage(LOGGED_OUT);
  const forgotten = forgetAll();
  seal();
  await forgotten;
  dispatchEvent(new Event(LOGGED_OUT));
  const tell = () =>
    fetch("/auth/logout", { method: "POST", keepalive: true }).catch(() =>
      addEventListener("online", tell, { once: true }),
    );
  tell();
}

export const taskPath = (id: string): string => `/api/tasks/${encodeURIComponent(id)}`;

type Acting = Body<"/api/tasks/{id}/acts">;
type Details = Pick<Acting, "text" | "fact">;

export type OnAct = (name: ActName, details?: Details) => Promise<void>;

export function act(task: TaskSummary, name: ActName, details?: Details): Promise<TaskView> {
  const body: Acting = { act: name, turn: task.turn, ...details };
  return send("POST", `${taskPath(task.id)}/acts`, body);
}

export function isDenied(error: unknown): boolean {
  return error instanceof ApiError && [403, 404].includes(error.status);
}

export function explain(error: unknown): string {
  if (!(error instanceof ApiError)) return t.errors.other;
  if (error.status === 0) return t.errors.offline;
  if (error.status === 413) return t.errors.tooLong;
  if (error.status === 429) return t.errors.tooOften;
  return (error.status < 500 && error.message) || t.errors.other;
}
