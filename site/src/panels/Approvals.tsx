import { useEffect, useRef, useState } from "preact/hooks";
import { post } from "../api";
import { moment } from "../language";
import { parseBench } from "../route";
import type { Answer, Body, Proposal } from "../types";
import { usePolling, useRedraw } from "../ui/hooks";
import { addressOf, useQueued, useView, type View } from "./hooks";
import { Card, Hint, Loaded, Outcome } from "./parts";
import { words } from "./words";

type ApprovalsView = Answer<"/api/approvals">;

/** A mail server may be slow. */
const PATIENCE_SECONDS = 60;
const TAGS: Partial<Record<Proposal["state"], string>> = {
  waiting: "attention",
  approved: "current",
  running: "current",
  done: "current",
  failed: "failed",
  uncertain: "disputed",
};

const isOpen = ({ state }: Proposal) => ["waiting", "approved", "running"].includes(state);

function State({ proposal: { state } }: { proposal: Proposal }) {
  return <span class={`tag ${TAGS[state] ?? ""}`}>{words().approvals.states[state]}</span>;
}

function Value({ side, text }: { side: "before" | "after" | "added"; text: string }) {
  const w = words().approvals;
  return (
    <dd data-side={side}>
      <span class="meta">{w.sides[side]}</span>
      {text.trim() ? (
        <span class="said">{text}</span>
      ) : (
        <span class="tag">{text ? w.blank : w.emptyValue}</span>
      )}
    </dd>
  );
}

function Diff({ diff }: Pick<Proposal, "diff">) {
  return (
    <dl class="diff">
      {diff.map(({ label, old, new: next }, at) => (
        <div key={at}>
          <dt>{label}</dt>
          {old === next ? (
            <dd data-side="same">{next}</dd>
          ) : (
            <>
              {old !== null && <Value side="before" text={old} />}
              <Value side={old === null ? "added" : "after"} text={next} />
            </>
          )}
        </div>
      ))}
    </dl>
  );
}

/** Only the server says when it has lapsed, as this device's clock may be wrong. */
function TimeLeft({ until }: { until: number }) {
  usePolling(useRedraw(), 10_000);
  const minutes = Math.max(0, Math.floor((until - Date.now()) / 60_000));
  return <span class="meta grow whole">{words().approvals.left(minutes)}</span>;
}

function Asked({ view, proposal }: { view: View<ApprovalsView>; proposal: Proposal }) {
  const w = words().approvals;
  const { id, title, target, state, standing } = proposal;
  const { queue, busy, ...outcome } = useQueued(view, PATIENCE_SECONDS);
  const decide = (approve: boolean) =>
    queue(
      () =>
        post(addressOf("approvals", id), { approve } satisfies Body<"/api/approvals/{id}">).catch(
          (error: unknown) => {
            view.reload();
            throw error;
          },
        ),
      ({ approvals }) => !approvals.some((each) => each.id === id && isOpen(each)),
    );
  return (
    <Card title={title} beside={<State proposal={proposal} />}>
      <p>{target}</p>
      <Diff diff={proposal.diff} />
      <p class="meta" role="status">
        {busy && state === "waiting" ? w.sent : standing}
      </p>
      {state === "waiting" && (
        <div class="row wrap">
          <TimeLeft until={proposal.lapses_at} />
          <span class="row last">
            <button type="button" class="button" disabled={busy} onClick={() => decide(false)}>
              {w.decline}
            </button>
            <button
              type="button"
              class="button primary"
              disabled={busy}
              onClick={() => decide(true)}
            >
              {w.approve}
            </button>
          </span>
        </div>
      )}
      <Outcome {...outcome} />
    </Card>
  );
}

function Past({ proposal }: { proposal: Proposal }) {
  const isWanted = parseBench(location.hash).approval === proposal.id;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isWanted) item.current?.scrollIntoView({ block: "center" });
  }, [isWanted]);
  return (
    <li ref={item}>
      <p class="row spread">
        <b>{proposal.title}</b>
        <State proposal={proposal} />
      </p>
      <p>{proposal.target}</p>
      <p class="meta">
        {moment(proposal.at)} · {proposal.standing}
      </p>
      <details open={isWanted || undefined}>
        <summary class="meta">{words().approvals.change}</summary>
        <Diff diff={proposal.diff} />
      </details>
    </li>
  );
}

export function Approvals() {
  const w = words().approvals;
  const view = useView<ApprovalsView>("approvals");
  // A settled one keeps its place and a new one comes last, so no other slides under the pointer.
  const [seenOpen] = useState(() => new Set<string>());
  for (const { id } of view.data?.approvals.filter(isOpen) ?? []) seenOpen.add(id);
  return (
    <Loaded of={view}>
      {({ approvals }) => {
        const asked = approvals.filter(({ id }) => seenOpen.has(id)).reverse();
        const past = approvals.filter(({ id }) => !seenOpen.has(id));
        return (
          <>
            <div class="stack">
              {asked.map((proposal) => (
                <Asked key={proposal.id} view={view} proposal={proposal} />
              ))}
              {asked.length === 0 && (
                <div class="card">
                  <Hint kind="empty" text={w.empty} />
                </div>
              )}
            </div>
            <Card title={w.history}>
              {past.length ? (
                <ul class="rows">
                  {past.map((proposal) => (
                    <Past key={proposal.id} proposal={proposal} />
                  ))}
                </ul>
              ) : (
                <p class="meta">{w.noHistory}</p>
              )}
            </Card>
          </>
        );
      }}
    </Loaded>
  );
}
