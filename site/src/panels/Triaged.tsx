import { useState } from "preact/hooks";
import { post } from "../api";
import { moment } from "../language";
import type { Body, Judged } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";
import { address } from "./hooks";
import { words } from "./words";

const WEIGHTS: [keyof Judged["scores"], number][] = [
  ["role", 0.25],
  ["contact", 0.1],
  ["content", 0.3],
  ["relevance", 0.15],
  ["time", 0.1],
  ["channel", 0.1],
];
const TAGS = { P0: "tag attention", P1: "tag current", P2: "tag", P3: "tag" };

function Feedback({ message }: { message: Judged }) {
  const w = words().focus;
  const [raised, setRaised] = useState<boolean>();
  const { busy, problem, run } = useAction();
  const choice = (raise: boolean) => {
    const send = () =>
      post(address("focus/feedback"), {
        message: message.id,
        raise,
      } satisfies Body<"/api/focus/feedback">);
    return (
      <button
        type="button"
        class="button"
        disabled={busy}
        onClick={() => run(() => send().then(() => setRaised(raise)))}
      >
        {raise ? w.tooLow : w.tooHigh}
      </button>
    );
  };
  if (raised !== undefined) {
    return (
      <p class="note" role="status">
        {(raised ? w.raised : w.lowered)(message.sender)}
      </p>
    );
  }
  return (
    <div class="row controls">
      <span class="meta">{w.wrong}</span>
      {message.level !== "P0" && choice(true)}
      {choice(false)}
      <Problem text={problem} />
    </div>
  );
}

/** A message that came during focus, and why it got its level. */
export function Message({ message }: { message: Judged }) {
  const w = words().focus;
  const { level, scores } = message;
  return (
    <li class="triaged">
      <p class="row wrap">
        <span class={TAGS[level]}>
          {level} {w.levels[level]}
        </span>
        <b>{message.sender}</b>
        <span class="meta">{[message.group, moment(message.at)].filter(Boolean).join(" · ")}</span>
      </p>
      <p class="said">{message.text}</p>
      <details>
        <summary class="meta">{w.why(message.reason)}</summary>
        <div class="stack">
          <dl class="scores">
            {WEIGHTS.map(([score, weight]) => (
              <div key={score} class="timer">
                <dt>{w.scores[score]}</dt>
                <dd>
                  {scores[score].toFixed(2)} <span class="meta">× {weight.toFixed(2)}</span>
                  <progress aria-hidden="true" value={scores[score]} />
                </dd>
              </div>
            ))}
          </dl>
          <p class="meta">
            {w.total(message.total.toFixed(2))}
            {message.arbitrated && w.arbitrated}
          </p>
          <Feedback message={message} />
        </div>
      </details>
    </li>
  );
}
