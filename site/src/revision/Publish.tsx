import type { OnAct } from "../api";
import { t } from "../language";
import type { TaskView } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";

export function Publish(props: { task: TaskView; onAct: OnAct; explained?: boolean }) {
  const { busy, problem, run } = useAction();
  if (!props.task.acts.includes("publish")) return null;
  return (
    <span class="row controls">
      <button
        type="button"
        class="button"
        title={t.revision.publishMore}
        disabled={busy}
        onClick={() => run(() => props.onAct("publish"))}
      >
        {t.revision.publish}
      </button>
      {props.explained && <span class="meta grow">{t.revision.publishMore}</span>}
      <Problem text={problem} />
    </span>
  );
}
