import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { explain, isDenied } from "../api";
import { t } from "../language";
import { type Resource, useAction } from "../ui/hooks";
import { Copy, Pending, Problem } from "../ui/parts";
import { words } from "./words";

/** One of our own strings, with its chat commands between backticks. Never for people's text. */
export function Hint({ text, kind = "meta" }: { text: string; kind?: "meta" | "empty" }) {
  const parts = text.split("`").map((part, at) => (at % 2 ? <kbd key={part}>{part}</kbd> : part));
  return <p class={kind}>{parts}</p>;
}

/** Shows a resource once it has come, and what went wrong if it has not or is stale. */
export function Loaded<T>(props: { of: Resource<T>; children: (data: T) => ComponentChildren }) {
  const { data, error } = props.of;
  if (!data) {
    return (
      <div class="across">
        {isDenied(error) ? (
          <Hint kind="empty" text={words().notYours} />
        ) : (
          <Pending of={props.of} />
        )}
      </div>
    );
  }
  return (
    <>
      {error ? (
        <div class="across">
          <Problem text={explain(error)} />
        </div>
      ) : null}
      {props.children(data)}
    </>
  );
}

export function Card(props: {
  title: string;
  beside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card stack">
      <div class="row spread wrap">
        <h2>{props.title}</h2>
        {props.beside}
      </div>
      {props.children}
    </section>
  );
}

export function Outcome({ problem, notice }: { problem: string; notice?: string }) {
  return (
    <>
      <Problem text={problem} />
      {notice && (
        <p class="note" role="status">
          {notice}
        </p>
      )}
    </>
  );
}

export function Figure({ name, value }: { name: string; value: number | string }) {
  return (
    <div>
      <dt class="meta">{name}</dt>
      <dd>{value}</dd>
    </div>
  );
}

/** A button for what cannot be undone, so it asks twice. `of` names the thing to a screen reader. */
export function Remove(props: { of: string; label?: string; busy: boolean; onRemove: () => void }) {
  const [asking, setAsking] = useState(false);
  const label = props.label ?? words().remove;
  // The last button keeps its place and the keyboard's focus, so a double click removes nothing.
  return (
    <span class="row remove">
      {asking && (
        <button type="button" class="button strong" disabled={props.busy} onClick={props.onRemove}>
          {words().confirm(label)}
        </button>
      )}
      <button
        type="button"
        class={asking ? "button" : "link quiet"}
        aria-label={asking ? undefined : `${label} ${props.of}`}
        disabled={props.busy}
        onClick={() => setAsking(!asking)}
      >
        {asking ? t.keep : label}
      </button>
    </span>
  );
}

/** A change to be typed and saved. It closes only once the server has it. */
export function TextForm(props: {
  label: string;
  initial?: string;
  hint?: string;
  most?: number;
  onSave: (text: string) => Promise<unknown>;
  onClose: () => void;
}) {
  const [text, setText] = useState(props.initial ?? "");
  const { busy, problem, run } = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    run(() => props.onSave(text).then(props.onClose));
  };
  return (
    <form class="stack" onSubmit={submit}>
      <TextBox {...props} {...{ text, busy }} onInput={setText} focused />
      <div class="row">
        <button type="submit" class="button primary" disabled={busy || !fits(text, props.most)}>
          {t.save}
        </button>
        <button type="button" class="button" onClick={props.onClose}>
          {t.back}
        </button>
      </div>
      <Problem text={problem} />
    </form>
  );
}

const excess = (text: string, most = Infinity): number => [...text.trim()].length - most;
export const fits = (text: string, most?: number): boolean =>
  text.trim() !== "" && excess(text, most) <= 0;

const focus = (box: HTMLTextAreaElement | null) => box?.focus();

/** Text that is too long is said to be so. `maxlength` would cut a pasted one without a word. */
export function TextBox(props: {
  label: string;
  hint?: string;
  text: string;
  most?: number;
  busy: boolean;
  focused?: boolean;
  onInput: (text: string) => void;
}) {
  const over = excess(props.text, props.most);
  return (
    <>
      <textarea
        ref={props.focused ? focus : undefined}
        rows={3}
        aria-label={props.label}
        placeholder={props.hint}
        value={props.text}
        readOnly={props.busy}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
      <Problem text={over > 0 ? words().tooLongBy(over) : ""} />
    </>
  );
}

export function Wording({ label, text }: { label: string; text: string }) {
  const paragraph = useRef<HTMLParagraphElement>(null);
  const select = () => paragraph.current && getSelection()?.selectAllChildren(paragraph.current);
  return (
    <li class="wording">
      <p class="meta">{label}</p>
      <p ref={paragraph} class="said">
        {text}
      </p>
      <Copy text={text} select={select} />
    </li>
  );
}

export function SourceLink({ source }: { source: string }) {
  return (
    <a class="cite" href={`#/source/${source}`}>
      {words().source.link}
    </a>
  );
}

/** A document's title, which opens the document if it has an address on the web. */
export function Title({ text, url }: { text: string; url: string | null }) {
  if (!url?.match(/^https?:\/\//)) return <b>{text}</b>;
  return (
    <a class="title" href={url} target="_blank" rel="noreferrer">
      {text}&nbsp;↗
    </a>
  );
}
