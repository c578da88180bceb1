import { useRef, useState } from "preact/hooks";
import { send, taskPath } from "../api";
import { moment, t } from "../language";
import { href } from "../route";
import type { Pinning, Sharing, TaskView } from "../types";
import { useAction } from "../ui/hooks";
import { Copy, Problem } from "../ui/parts";

function Address({ label, url }: { label: string; url: string }) {
  const input = useRef<HTMLInputElement>(null);
  const address = new URL(url, location.origin).href;
  return (
    <div class="row">
      <input ref={input} class="grow" type="text" readOnly aria-label={label} value={address} />
      <Copy text={address} select={() => input.current?.select()} />
    </div>
  );
}

export function Share({ task, onChange }: { task: TaskView; onChange: (task: TaskView) => void }) {
  const [days, setDays] = useState(7);
  const { busy, problem, run } = useAction();
  const change = (method: "POST" | "DELETE", body?: Sharing | Pinning, path = "share") =>
    run(() => send<TaskView>(method, `${taskPath(task.id)}/${path}`, body).then(onChange));
  const pinned = task.share?.pinned;
  const latest = task.versions.at(-1)?.number ?? 0;
  return (
    <>
      <section class="card stack">
        <h3>{t.memberLink}</h3>
        <p class="meta">{t.memberLinkMore}</p>
        <Address label={t.memberLink} url={`/${href({ id: task.id })}`} />
      </section>
      <section class="card stack">
        <h3>{t.publicLink}</h3>
        <p class="meta">{task.may_share || task.share ? t.publicLinkMore : t.ownerShares}</p>
        {task.share && (
          <>
            <Address key={task.share.url} label={t.publicLink} url={task.share.url} />
            <div class="row spread">
              <span class={pinned && pinned < latest ? "problem" : "meta"} role="status">
                {pinned ? t.pinnedTo(pinned, latest) : t.keptCurrent}
              </span>
              <button
                type="button"
                class="button"
                disabled={busy}
                onClick={() => change("POST", { pinned: !pinned }, "share/pin")}
              >
                {pinned ? t.unpin : t.pin(latest)}
              </button>
            </div>
            <div class="row">
              <span class="meta grow">{t.expires(moment(task.share.expires_at))}</span>
              <a class="button" href={task.share.url} target="_blank" rel="noreferrer">
                {t.openLink} ↗
              </a>
              <button type="button" class="button" disabled={busy} onClick={() => change("DELETE")}>
                {t.revoke}
              </button>
            </div>
          </>
        )}
        {!task.share && task.may_share && (
          <div class="row spread">
            <label class="row meta">
              {t.validFor}
              <select value={days} onChange={(event) => setDays(Number(event.currentTarget.value))}>
                {[1, 7, 30].map((count) => (
                  <option key={count} value={count}>
                    {t.days(count)}
                  </option>
                ))}
              </select>
            </label>
            <button
              type="button"
              class="button primary"
              disabled={busy}
              onClick={() => change("POST", { days })}
            >
              {t.makeLink}
            </button>
          </div>
        )}
        <Problem text={problem} />
      </section>
    </>
  );
}
