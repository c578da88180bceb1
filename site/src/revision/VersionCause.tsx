import { useState } from "preact/hooks";
import type { OnAct } from "../api";
import { t } from "../language";
import type { Delivered, TaskView } from "../types";
import { useAction } from "../ui/hooks";
import { Problem, Sheet } from "../ui/parts";
import { Changes } from "./Changes";

export const causeOf = ({ cause, instruction }: Delivered): string =>
  instruction ? t.revision.quoted(instruction) : t.revision.causes[cause];

/** Why the version in view was made, what it changed, and the way back from the latest. */
export function VersionCause(props: { task: TaskView; frozen?: number; onAct: OnAct }) {
  const { task, frozen, onAct } = props;
  const [opened, setOpened] = useState<number>();
  const { busy, problem, run } = useAction();
  const version = task.versions.findLast(({ number }) => !frozen || number === frozen);
  if (!version || version === task.versions[0]) return null;
  return (
    <div class="row occasion">
      <span class="grow">{causeOf(version)}</span>
      <button type="button" class="link" onClick={() => setOpened(version.number)}>
        {t.revision.whatChanged}
      </button>
      {!frozen && task.acts.includes("undo") && (
        <button type="button" class="link" disabled={busy} onClick={() => run(() => onAct("undo"))}>
          {t.revision.undo}
        </button>
      )}
      <Problem text={problem} />
      {opened && (
        <Sheet title={t.revision.changesIn(opened)} onClose={() => setOpened(undefined)}>
          <Changes task={task.id} number={opened} />
        </Sheet>
      )}
    </div>
  );
}
