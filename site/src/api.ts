import { t } from "./language";
import type { ActName, Me, TaskSummary, TaskView } from "./types";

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
  const body: { error?: string } | null = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error);
}

function write(method: string, path: string, body?: object): Promise<Response> {
  const headers = { "X-CSRF-Token": csrf, "Content-Type": "application/json" };
  return request(path, { method, headers, body: body && JSON.stringify(body) });
}

export async function get<T>(path: string): Promise<T> {
  return (await request(path)).json();
}

export async function send<T>(method: "POST" | "DELETE", path: string, body?: object): Promise<T> {
  return (await write(method, path, body)).json();
}

export async function whoAmI(): Promise<Me> {
  const me = await get<Me>("/api/me");
  csrf = me.csrf;
  return me;
}

export async function logOut(): Promise<void> {
  await write("POST", "/auth/logout");
  dispatchEvent(new Event(LOGGED_OUT));
}

export const taskPath = (id: string): string => `/api/tasks/${encodeURIComponent(id)}`;

export interface Details {
  text?: string;
  fact?: string;
}

export function act(task: TaskSummary, name: ActName, details?: Details): Promise<TaskView> {
  return send("POST", `${taskPath(task.id)}/acts`, { act: name, turn: task.turn, ...details });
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
