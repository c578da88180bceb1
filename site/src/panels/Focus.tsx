import { useState } from "preact/hooks";
import { post, remove } from "../api";
import { moment } from "../language";
import type { Answer, Body, Contact, FocusSession } from "../types";
import { address, addressOf, useQueued, useView, type View } from "./hooks";
import { Card, Figure, Hint, Loaded, Outcome, Remove } from "./parts";
import { Message } from "./Triaged";
import { words } from "./words";

type FocusView = Answer<"/api/focus">;

/** In the order of the view's `counts`. */
const LEVELS = ["P0", "P1", "P2", "P3"] as const;

interface Props {
  view: View<FocusView>;
}

const LENGTHS = [30, 60, 90];

function Start({ view }: Props) {
  const w = words().focus;
  const [minutes, setMinutes] = useState("30");
  const [work, setWork] = useState("");
  const { queue, busy, ...outcome } = useQueued(view);
  const start = (event: Event) => {
    event.preventDefault();
    const body = { minutes: Number(minutes), working_on: work.trim() } satisfies Body<"/api/focus">;
    queue(
      () => post(address("focus"), body),
      ({ session }) => session !== null,
    );
  };
  return (
    <Card title={w.off}>
      <form class="stack" onSubmit={start}>
        <label class="field">
          <span class="meta">{w.workingOn}</span>
          <input
            type="text"
            placeholder={w.workingOnHint}
            value={work}
            onInput={(event) => setWork(event.currentTarget.value)}
          />
        </label>
        <div class="row wrap">
          <div class="filters lengths">
            {LENGTHS.map(String).map((length) => (
              <button
                key={length}
                type="button"
                aria-pressed={length === minutes}
                onClick={() => setMinutes(length)}
              >
                {length}
              </button>
            ))}
          </div>
          <label class="row meta grow whole">
            <input
              type="number"
              required
              min={1}
              max={720}
              value={minutes}
              onInput={(event) => setMinutes(event.currentTarget.value)}
            />
            {w.minutes}
          </label>
          <button type="submit" class="button primary main" disabled={busy}>
            {w.start}
          </button>
        </div>
      </form>
      <Outcome {...outcome} />
    </Card>
  );
}

/** The view is fetched often enough to keep the minutes right. */
function Running({ view, session }: Props & { session: FocusSession }) {
  const w = words().focus;
  const { queue, busy, ...outcome } = useQueued(view);
  const { from, until, working_on, groups } = session;
  const now = Math.min(Math.max(Date.now(), from), until);
  const end = () =>
    queue(
      () => remove(address("focus")),
      (data) => data.session?.from !== from,
    );
  return (
    <Card title={w.on} beside={<span class="meta">{w.until(moment(until))}</span>}>
      <div class="timer">
        <b>{w.left(Math.ceil((until - now) / 60_000))}</b>
        <progress aria-hidden="true" max={until - from} value={now - from} />
      </div>
      <dl class="pairs">
        {working_on && (
          <>
            <dt class="meta">{w.doing}</dt>
            <dd>{working_on}</dd>
          </>
        )}
        <dt class="meta">{w.watching}</dt>
        <dd>{groups.length ? words().list(groups) : w.noGroups}</dd>
      </dl>
      <div class="row spread wrap">
        <span class="meta">{w.endMore}</span>
        <button type="button" class="button strong main" disabled={busy} onClick={end}>
          {w.end}
        </button>
      </div>
      <Outcome {...outcome} />
    </Card>
  );
}

function PersonRow({ view, person: { id, name, whitelisted, role } }: Props & { person: Contact }) {
  const w = words().focus;
  const { queue, busy, ...outcome } = useQueued(view);
  const drop = () =>
    queue(
      () => remove(addressOf("focus/people", id)),
      ({ people }) => people.every((each) => each.id !== id),
    );
  return (
    <li>
      <div class="row spread wrap">
        <p class="row wrap">
          <b>{name}</b>
          {whitelisted && <span class="tag current">{w.whitelisted}</span>}
          {role && <span class="tag">{w.roles[role]}</span>}
        </p>
        <Remove of={name} label={w.drop} busy={busy} onRemove={drop} />
      </div>
      <Outcome {...outcome} />
    </li>
  );
}

export function Focus() {
  const w = words().focus;
  const view = useView<FocusView>("focus");
  return (
    <Loaded of={view}>
      {({ session, messages, people, ...data }) => (
        <>
          <div class="stack">
            {session ? <Running view={view} session={session} /> : <Start view={view} />}
            <Card title={w.messages} beside={<span class="meta">{w.messagesMore}</span>}>
              {messages.length ? (
                <ul class="rows">
                  {messages.map((message) => (
                    <Message key={message.id} message={message} />
                  ))}
                </ul>
              ) : (
                <Hint kind="empty" text={session ? w.quiet : w.empty} />
              )}
            </Card>
          </div>
          <div class="stack">
            <Card
              title={w.today}
              beside={<span class="meta">{w.focused(data.minutes_today)}</span>}
            >
              <dl class="figures">
                {LEVELS.map((level, at) => (
                  <Figure
                    key={level}
                    name={`${level} ${w.levels[level]}`}
                    value={data.counts[at] ?? 0}
                  />
                ))}
              </dl>
            </Card>
            <Card title={w.people}>
              {people.length > 0 && (
                <ul class="rows tight">
                  {people.map((person) => (
                    <PersonRow key={person.id} view={view} person={person} />
                  ))}
                </ul>
              )}
              <Hint text={w.peopleMore} />
            </Card>
            <Card title={w.extras}>
              <ul class="rows tight">
                {(["buzz", "push", "calendar"] as const).map((extra) => (
                  <li key={extra} class="row spread">
                    {w[extra]}
                    <span class={data[extra] ? "tag current" : "tag"}>
                      {data[extra] ? w.enabled : w.disabled}
                    </span>
                  </li>
                ))}
              </ul>
              <Hint text={w.extrasMore} />
            </Card>
          </div>
        </>
      )}
    </Loaded>
  );
}
