import { useState } from "preact/hooks";
import type { OnAct } from "../api";
import { t } from "../language";
import { isRunning } from "../task/live";
import type { TaskView } from "../types";
import { Composer } from "../ui/Composer";

const MODES = ["revise", "add"] as const;

/** A task's chat box. An instruction changes what is there, and material has it all read again. */
export function Instruct({ task, onAct }: { task: TaskView; onAct: OnAct }) {
  const delivered = task.versions.length > 0;
  const open = MODES.filter((mode) => task.acts.includes(mode));
  // Once shown it stays, so that a change of state never takes away what is being typed.
  const [shown, setShown] = useState(false);
  if (!shown && open.length) setShown(true);
  const [chosen, choose] = useState<(typeof MODES)[number]>();
  if (!shown || ["archived", "cancelled", "ignored"].includes(task.state)) return null;

  const mode = chosen ?? (delivered || !open.includes("add") ? "revise" : "add");
  const revising = mode === "revise";
  const hints = {
    revise: isRunning(task.state) ? t.revision.hintWhileRunning : t.revision.hint,
    add: delivered ? t.addRevises : t.addRereads,
  };
  return (
    <Composer
      label={revising ? t.revision.label : t.addLabel}
      hint={hints[mode]}
      held={!open.includes(mode)}
      examples={revising && task.deliverables.includes("deck") ? t.revision.examples : []}
      onSend={(text) => onAct(mode, { text })}
    >
      <fieldset class="row modes" aria-label={t.revision.modes}>
        {MODES.map((each) => (
          <button
            key={each}
            type="button"
            aria-pressed={each === mode}
            onClick={() => choose(each)}
          >
            {t.revision[each]}
          </button>
        ))}
      </fieldset>
    </Composer>
  );
}
