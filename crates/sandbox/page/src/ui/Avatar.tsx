import type { VNode } from "preact";
import { address } from "../api";

const TONES = ["#0e7c86", "#6941c6", "#b54708", "#344054", "#b4235a", "#087443", "#175cd3"];

export function Avatar({ name }: { name: string }): VNode {
  const letters = [...name];
  const sum = letters.reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  // A Chinese name is known by its end, a Western one by its start.
  const initial = /\p{Script=Han}$/u.test(name) ? letters.at(-1) : letters[0]?.toUpperCase();
  return (
    <span class="avatar" style={{ background: TONES[sum % TONES.length] }} aria-hidden="true">
      {initial}
    </span>
  );
}

export function Logo(): VNode {
  return <img class="avatar logo" src={address("logo.svg")} alt="" />;
}
