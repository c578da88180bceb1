import { moment, t } from "../language";
import { approvalHref, href } from "../route";
import type { Answer, Audited } from "../types";
import { useView } from "./hooks";
import { Card, Figure, Hint, Loaded } from "./parts";
import { words } from "./words";

type AuditView = Answer<"/api/audit">;

/** Seldom, as each poll makes the server read every call of forty requests. */
const POLL_SECONDS = 60;
const HASH_CHARS = 8;

const grouped = (count: number): string => count.toLocaleString(t.locale);

function Entry({ entry }: { entry: Audited }) {
  const w = words().audit;
  const { task, approval, title, outcome, why, verdict, tokens, input } = entry;
  const address = approval ? approvalHref(approval) : task && href({ id: task });
  const isAmiss = ["unusable", "failed", "stopped"].includes(outcome);
  return (
    <li>
      <span class="meta whole">{moment(entry.at)}</span>
      <span class="about">
        {address ? (
          <a class="title" href={address}>
            {title || w.untitled}
          </a>
        ) : (
          title || w.request
        )}
      </span>
      <span class="meta service">
        {entry.service} · {entry.purpose}
      </span>
      <span class="row wrap outcome">
        <span class={isAmiss ? "tag failed" : "tag"}>{w.outcomes[outcome]}</span>
        {why && <code>{why}</code>}
        {verdict !== "allow" && <span class="tag disputed">{w.verdicts[verdict]}</span>}
      </span>
      <span class="meta whole spent">{tokens > 0 && w.tokens(grouped(tokens))}</span>
      <code class="hash" title={`${w.hash} ${input}`}>
        {input.slice(0, HASH_CHARS)}
      </code>
    </li>
  );
}

export function Audit() {
  const w = words().audit;
  const view = useView<AuditView>("audit", undefined, POLL_SECONDS);
  return (
    <Loaded of={view}>
      {({ entries, prompt_tokens, completion_tokens }) => (
        <div class="across stack">
          <Card title={w.cost} beside={<span class="meta">{w.covers}</span>}>
            <dl class="figures totals">
              <Figure name={w.total} value={grouped(prompt_tokens + completion_tokens)} />
              <Figure name={w.prompt} value={grouped(prompt_tokens)} />
              <Figure name={w.completion} value={grouped(completion_tokens)} />
            </dl>
          </Card>
          <Card title={w.calls} beside={<span class="meta">{w.callsMore}</span>}>
            {entries.length ? (
              <ul class="rows tight calls">
                {entries.map((entry, at) => (
                  <Entry key={at} entry={entry} />
                ))}
              </ul>
            ) : (
              <Hint kind="empty" text={w.empty} />
            )}
          </Card>
        </div>
      )}
    </Loaded>
  );
}
