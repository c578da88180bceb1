import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../language";
import type { Fact, Facts } from "../types";
import { useAction } from "../ui/hooks";
import { Problem, StatusTag } from "../ui/parts";
import { Sources } from "./Citations";

export interface Ruling {
  /** What ruling will do, in words. */
  effect: string;
  rule: (fact: string, value: string) => Promise<void>;
}

export const wording = (fact: Fact): string => fact.value || fact.text;

export function Dispute({
  dispute,
  sides,
  ruling,
}: {
  dispute: Facts["disputes"][number];
  sides: Fact[];
  ruling?: Ruling;
}) {
  const [picked, setPicked] = useState<Fact | null>(null);
  const [typed, setTyped] = useState("");
  const { busy, problem, run } = useAction();
  const value = picked ? wording(picked) : typed.trim();
  const submit = (event: Event) => {
    event.preventDefault();
    const side = picked ?? sides[0];
    if (ruling && side && value) run(() => ruling.rule(side.id, value));
  };
  return (
    <form class="dispute" onSubmit={submit}>
      <div class="row">
        <h3>{dispute.subject}</h3>
        <span class="meta grow">{dispute.decider && t.decider(dispute.decider)}</span>
        <StatusTag status="disputed" />
      </div>
      {sides.map((side) => (
        <div key={side.id} class="side">
          <label class="row grow">
            <input
              type="radio"
              name="side"
              hidden={!ruling}
              disabled={!ruling}
              checked={picked?.id === side.id}
              onChange={() => {
                setPicked(side);
                setTyped("");
              }}
            />
            <b>{wording(side)}</b>
            <span class="meta">
              {side.sources[0]?.sender} {side.sources[0]?.time}
            </span>
          </label>
          <Sources fact={side} />
        </div>
      ))}
      {ruling && (
        <>
          <input
            type="text"
            aria-label={t.otherValue}
            placeholder={t.otherValue}
            value={typed}
            onInput={(event) => {
              setTyped(event.currentTarget.value);
              setPicked(null);
            }}
          />
          <button type="submit" class="button strong" disabled={busy || !value}>
            {t.settle(value)}
          </button>
          <p class="meta">{ruling.effect}</p>
        </>
      )}
      <Problem text={problem} />
    </form>
  );
}

export function Correction({
  fact,
  ruling,
  onDone,
}: {
  fact: Fact;
  ruling: Ruling;
  onDone: () => void;
}) {
  const [typed, setTyped] = useState(wording(fact));
  const { busy, problem, run } = useAction();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const value = typed.trim();
  const submit = (event: Event) => {
    event.preventDefault();
    run(() => ruling.rule(fact.id, value).then(onDone));
  };
  return (
    <form class="stack" onSubmit={submit}>
      <input
        ref={input}
        type="text"
        aria-label={t.newValue}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <p class="meta">{ruling.effect}</p>
      <div class="row">
        <button
          type="submit"
          class="button strong"
          disabled={busy || !value || value === wording(fact)}
        >
          {t.save}
        </button>
        <button type="button" class="button" onClick={onDone}>
          {t.back}
        </button>
      </div>
      <Problem text={problem} />
    </form>
  );
}
