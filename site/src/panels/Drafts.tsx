import { useRef, useState } from "preact/hooks";
import { post, remove } from "../api";
import { moment } from "../language";
import type { Answer, Body, Drafted, DraftKind } from "../types";
import { useAction } from "../ui/hooks";
import { Copy } from "../ui/parts";
import { address, addressOf, useQueued, useView, type View } from "./hooks";
import { Card, fits, Hint, Loaded, Outcome, Remove, TextBox, Wording } from "./parts";
import { words } from "./words";

type DraftsView = Answer<"/api/drafts">;

interface Props {
  view: View<DraftsView>;
}

const KINDS = ["draft", "clarification"] as const;
const READERS = ["superior", "peer", "report"] as const;
/** How long to wait for a draft, which a model may be writing. */
const PATIENCE_SECONDS = 60;
const MOST = 2000;

function Ask({ view }: Props) {
  const w = words().drafts;
  const [kind, setKind] = useState<(typeof KINDS)[number]>("draft");
  const [text, setText] = useState("");
  const [reader, setReader] = useState("");
  const { queue, busy, ...outcome } = useQueued(view, PATIENCE_SECONDS);
  const submit = (event: Event) => {
    event.preventDefault();
    const known = new Set(view.data?.drafts.map(({ id }) => id));
    const body = {
      kind,
      text: text.trim(),
      reader: (kind === "draft" && reader) || null,
    } satisfies Body<"/api/drafts">;
    queue(
      () => post(address("drafts"), body),
      ({ drafts }) => drafts.some((draft) => draft.kind === kind && !known.has(draft.id)),
      () => setText((typed) => (typed === text ? "" : typed)),
    );
  };
  return (
    <form class="card stack" aria-label={w.ask} onSubmit={submit}>
      <div class="filters">
        {KINDS.map((each) => (
          <button
            key={each}
            type="button"
            aria-pressed={each === kind}
            onClick={() => setKind(each)}
          >
            {w.asks[each]}
          </button>
        ))}
      </div>
      <TextBox
        label={w.labels[kind]}
        hint={w.hints[kind]}
        most={MOST}
        {...{ text, busy }}
        onInput={setText}
      />
      <div class="row wrap">
        {kind === "draft" && (
          <label class="row meta whole">
            {w.reader}
            <select value={reader} onChange={(event) => setReader(event.currentTarget.value)}>
              <option value="">{w.anyone}</option>
              {READERS.map((each) => (
                <option key={each} value={each}>
                  {w.readers[each]}
                </option>
              ))}
            </select>
          </label>
        )}
        <button type="submit" class="button primary last" disabled={busy || !fits(text, MOST)}>
          {busy ? w.working : w.submit[kind]}
        </button>
      </div>
      <Outcome {...outcome} />
    </form>
  );
}

/** An address ends before a space, a bracket or Chinese punctuation. */
const SOURCE = /(https?:\/\/[^\s<>()（），。；、]+)/;

/** A source's link is named by where it leads, as a line may quote anybody's address. */
function Report({ text }: { text: string }) {
  const paragraph = useRef<HTMLParagraphElement>(null);
  const select = () => paragraph.current && getSelection()?.selectAllChildren(paragraph.current);
  const parts = text.split(SOURCE).map((part, at) => {
    if (at % 2 === 0 || !URL.canParse(part)) return part;
    const { origin, host } = new URL(part);
    return (
      <a key={at} class="cite" href={part} title={part} target="_blank" rel="noreferrer">
        {origin === location.origin ? words().drafts.source : host}
      </a>
    );
  });
  return (
    <>
      <p ref={paragraph} class="said callout report">
        {parts}
      </p>
      <div class="last">
        <Copy text={text} select={select} />
      </div>
    </>
  );
}

function DraftCard({ draft }: { draft: Drafted }) {
  const w = words().drafts;
  const { vagueness, missing } = draft;
  const about = (
    <p class="row meta">
      {!draft.by_model && <span class="tag">{w.byRules}</span>}
      {moment(draft.at)}
    </p>
  );
  if (draft.kind === "report") {
    return (
      <Card title={w.kinds.report} beside={about}>
        <Report text={draft.text} />
      </Card>
    );
  }
  return (
    <Card title={w.kinds[draft.kind]} beside={about}>
      {draft.text && <blockquote class="said">{draft.text}</blockquote>}
      {draft.kind !== "reply" && (
        <dl class="pairs">
          {vagueness !== null && (
            <>
              <dt class="meta">{w.vagueness}</dt>
              <dd>
                <b>{vagueness.toFixed(2)}</b> <span class="meta">{w.vaguenessMore}</span>
              </dd>
            </>
          )}
          <dt class="meta">{w.missing}</dt>
          <dd>{missing.length ? words().list(missing) : w.nothingMissing}</dd>
        </dl>
      )}
      {draft.kind === "draft" && draft.versions.length === 0 && <p class="meta">{w.noVersions}</p>}
      <ul class="wordings">
        {draft.versions.map(({ tone, text }) => (
          <Wording key={tone} label={tone} text={text} />
        ))}
        {draft.questions.map((text, at) => (
          <Wording key={text} label={w.question(at + 1)} text={text} />
        ))}
      </ul>
    </Card>
  );
}

function Reports() {
  const w = words().drafts;
  const [asked, setAsked] = useState(false);
  const { busy, problem, run } = useAction();
  const ask = async (kind: DraftKind) => {
    setAsked(false);
    await post(address("drafts"), { kind, text: "", reader: null } satisfies Body<"/api/drafts">);
    setAsked(true);
  };
  return (
    <Card title={w.reports}>
      <p class="meta">{w.reportsMore}</p>
      <div class="row controls">
        {(["weekly", "monthly"] as const).map((kind) => (
          <button
            key={kind}
            type="button"
            class="button"
            disabled={busy}
            onClick={() => run(() => ask(kind))}
          >
            {w[kind]}
          </button>
        ))}
      </div>
      <Outcome problem={problem} notice={asked ? w.reportAsked : ""} />
    </Card>
  );
}

function Schedule({ view, schedule }: Props & { schedule: DraftsView["schedules"][number] }) {
  const { queue, busy, ...outcome } = useQueued(view);
  const drop = () =>
    queue(
      () => remove(addressOf("schedules", schedule.id)),
      ({ schedules }) => schedules.every(({ id }) => id !== schedule.id),
    );
  return (
    <li>
      <div class="row spread wrap">
        <div class="subject">
          <b>{schedule.words}</b>
          <p class="meta">{words().drafts.next(moment(schedule.next_at))}</p>
        </div>
        <Remove of={schedule.words} busy={busy} onRemove={drop} />
      </div>
      <Outcome {...outcome} />
    </li>
  );
}

export function Drafts() {
  const w = words().drafts;
  const view = useView<DraftsView>("drafts");
  return (
    <Loaded of={view}>
      {({ drafts, schedules }) => (
        <>
          <div class="stack">
            <Ask view={view} />
            {drafts.map((draft) => (
              <DraftCard key={draft.id} draft={draft} />
            ))}
            {drafts.length === 0 && (
              <div class="card">
                <Hint kind="empty" text={w.empty} />
              </div>
            )}
          </div>
          <div class="stack">
            <Reports />
            <Card title={w.schedules}>
              {schedules.length > 0 && (
                <ul class="rows tight">
                  {schedules.map((schedule) => (
                    <Schedule key={schedule.id} view={view} schedule={schedule} />
                  ))}
                </ul>
              )}
              <Hint text={w.schedulesMore} />
            </Card>
          </div>
        </>
      )}
    </Loaded>
  );
}
