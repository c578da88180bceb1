import { useState } from "preact/hooks";
import { post } from "../api";
import { moment } from "../language";
import type { Answers, Body, GroupRecord, RecordEntry } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";
import { address, useQueued, useView, type View } from "./hooks";
import { Card, fits, Hint, Loaded, Outcome, TextBox } from "./parts";
import { words } from "./words";

const KINDS = ["action", "question", "decision"] as const;
/** How long to wait for a result, which a model may be writing. */
const PATIENCE_SECONDS = 120;
const MOST = 1000;

function Sources({ sources }: { sources: string[] }) {
  if (sources.length === 0) return null;
  return (
    <details>
      <summary class="meta">{words().group.sources(sources.length)}</summary>
      {sources.map((source) => (
        <blockquote key={source} class="said">
          {source}
        </blockquote>
      ))}
    </details>
  );
}

function Order({ path, view, words: typed }: { path: string; view: View<Answers>; words: string }) {
  const w = words().group;
  const { busy, problem, run } = useAction();
  const [text, setText] = useState(typed);
  const send = () =>
    run(() =>
      post(address(path), {
        text,
      } satisfies Body<"/api/groups/{group}/questions/{id}">).then(view.refresh),
    );
  return (
    <>
      <TextBox label={w.order} most={MOST} {...{ text, busy }} onInput={setText} />
      <div class="row">
        <button
          type="button"
          class="button last"
          disabled={busy || !fits(text, MOST)}
          onClick={send}
        >
          {w.carryOut}
        </button>
      </div>
      <Problem text={problem} />
    </>
  );
}

function Questions({ path }: { path: string }) {
  const w = words().group;
  const view = useView<Answers>(path);
  const [text, setText] = useState("");
  const { queue, busy, ...outcome } = useQueued(view, PATIENCE_SECONDS);
  const submit = (event: Event) => {
    event.preventDefault();
    const known = new Set(view.data?.answers.map(({ id }) => id));
    queue(
      () => post(address(path), { text } satisfies Body<"/api/groups/{group}/questions">),
      ({ answers }) => answers.some(({ id }) => !known.has(id)),
      () => setText(""),
    );
  };
  return (
    <div class="stack">
      <form class="card stack" onSubmit={submit}>
        <TextBox
          label={w.question}
          hint={w.hint}
          most={MOST}
          {...{ text, busy }}
          onInput={setText}
        />
        <div class="row">
          <span class="meta">{w.unseen}</span>
          <button type="submit" class="button primary last" disabled={busy || !fits(text, MOST)}>
            {busy ? w.working : w.ask}
          </button>
        </div>
        <Outcome {...outcome} />
      </form>
      {view.data?.answers.map(({ id, question, text, sources, notes, is_an_order }) => (
        <Card key={id} title={question}>
          <p class="said">{text}</p>
          <Sources sources={sources} />
          {notes.map((note) => (
            <p key={note} class="meta">
              {note}
            </p>
          ))}
          {is_an_order && <Order path={`${path}/${id}`} view={view} words={question} />}
        </Card>
      ))}
    </div>
  );
}

function Entry({
  path,
  view,
  entry,
}: {
  path: string;
  view: View<GroupRecord>;
  entry: RecordEntry;
}) {
  const w = words().group;
  const { busy, problem, run } = useAction();
  const isOpen = entry.state === "open";
  const mark = () =>
    run(() =>
      post(address(`${path}/${entry.id}`), {
        state: isOpen ? "done" : "open",
      } satisfies Body<"/api/groups/{group}/record/{id}">).then(view.refresh),
    );
  const state = entry.overdue ? w.overdue : entry.state === "open" ? "" : w[entry.state];
  return (
    <li>
      <p class={isOpen ? "said" : undefined}>{entry.text}</p>
      <div class="row wrap meta">
        {state && <span class="tag">{state}</span>}
        {[entry.owner, entry.due].filter(Boolean).join(" · ")}
        {entry.kind !== "decision" && (
          <button type="button" class="link last" disabled={busy} onClick={mark}>
            {isOpen ? w.markDone : w.reopen}
          </button>
        )}
      </div>
      <Sources sources={entry.sources} />
      <Problem text={problem} />
    </li>
  );
}

function Entries({ path }: { path: string }) {
  const w = words().group;
  const view = useView<GroupRecord>(path);
  const { queue, busy, ...outcome } = useQueued(view, PATIENCE_SECONDS);
  return (
    <Loaded of={view}>
      {({ updated_at, is_kept, entries }) => {
        const update = () =>
          queue(
            () => post(address(path), {}),
            (now) => now.updated_at !== updated_at,
          );
        const button = is_kept && (
          <button type="button" class="button" disabled={busy} onClick={update}>
            {busy ? w.working : w.update}
          </button>
        );
        return (
          <Card title={w.record} beside={button}>
            {updated_at && <p class="meta">{w.updated(moment(updated_at))}</p>}
            <Outcome {...outcome} />
            {entries.length === 0 && <Hint kind="empty" text={is_kept ? w.empty : w.noModel} />}
            {KINDS.filter((kind) => entries.some((entry) => entry.kind === kind)).map((kind) => (
              <section key={kind} aria-label={w.kinds[kind]}>
                <h3>{w.kinds[kind]}</h3>
                <ul class="wordings">
                  {entries
                    .filter((entry) => entry.kind === kind)
                    .map((entry) => (
                      <Entry key={entry.id} {...{ path, view, entry }} />
                    ))}
                </ul>
              </section>
            ))}
          </Card>
        );
      }}
    </Loaded>
  );
}

export function GroupPanel({ group }: { group?: string }) {
  if (!group) {
    return (
      <div class="across">
        <Hint kind="empty" text={words().group.none} />
      </div>
    );
  }
  return (
    <>
      <Questions path={`groups/${group}/questions`} />
      <Entries path={`groups/${group}/record`} />
    </>
  );
}
