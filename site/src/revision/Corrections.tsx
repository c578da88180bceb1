import type { OnAct } from "../api";
import { t } from "../language";
import type { TaskView } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";

/** Cited facts that the group has changed since the delivery. */
export function Corrections({ task, onAct }: { task: TaskView; onAct: OnAct }) {
  const { busy, problem, run } = useAction();
  if (!task.corrections.length) return null;
  const answers = (["follow", "dismiss"] as const).filter((name) => task.acts.includes(name));
  return (
    <section class="warning stack corrections" aria-label={t.revision.corrected}>
      <b>{t.revision.corrected}</b>
      {task.corrections.map(({ subject, old, new: now, places }, at) => (
        <div key={at}>
          <p>
            {old && (
              <>
                {subject} <s>{old}</s> →{" "}
              </>
            )}
            <b>{now ?? t.revision.recalled}</b>
          </p>
          {places.length > 0 && <p class="meta">{t.revision.affects(places)}</p>}
        </div>
      ))}
      <div class="row controls">
        {answers.map((name) => (
          <button
            key={name}
            type="button"
            class={name === "follow" ? "button strong" : "button"}
            disabled={busy}
            onClick={() => run(() => onAct(name))}
          >
            {t.revision[name]}
          </button>
        ))}
        {!answers.length && <span class="meta">{t.revision.ownerDecides}</span>}
        <Problem text={problem} />
      </div>
    </section>
  );
}
