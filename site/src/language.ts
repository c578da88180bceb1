import { en } from "./strings/en";
import { zh } from "./strings/zh";

const KEY = "larkpilot.language";

function preferred(): string {
  try {
    return localStorage.getItem(KEY) ?? navigator.language;
  } catch {
    return navigator.language;
  }
}

export let t = preferred().startsWith("zh") ? zh : en;

export function switchLanguage(): void {
  t = t === zh ? en : zh;
  try {
    localStorage.setItem(KEY, t.locale);
  } catch {
    // With storage blocked, the choice lasts until the page is closed.
  }
}

const two = (number: number): string => String(number).padStart(2, "0");

export function moment(at: number): string {
  const date = new Date(at);
  return `${two(date.getMonth() + 1)}-${two(date.getDate())}\u00a0${two(date.getHours())}:${two(date.getMinutes())}`;
}

export const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${two(Math.floor(seconds % 60))}`;
