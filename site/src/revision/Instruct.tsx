import { useState } from "preact/hooks";
import type { OnAct } from "../api";
import { t } from "../language";
import { isRunning } from "../task/live";
import type { TaskView } from "../types";
import { Composer } from "../ui/Composer";

const MODES = ["revise", "add"] as const;

interface Props {
  task: TaskView;
  /** Where the current copy is, while a numbered version is in view. */
  current?: string;
  onAct: OnAct;
}

/** A task's chat box. An instruction revises the result. New material reruns the task. */
export function Instruct({ task, current, onAct }: Props) {
  const delivered = task.versions.length > 0;
  const open = MODES.filter((mode) => task.acts.includes(mode));
  // Once shown it stays, so that a change of state never takes away what is being typed.
  const [shown, setShown] = useState(false);
  if (!shown && open.length) setShown(true);
  const [chosen, choose] = useState<(typeof MODES)[number]>();
  const [sent, setSent] = useState<{ text: string }>();
  const [refused, setRefused] = useState<{ why: string; back?: { text: string } }>();
  if (sent && task.state === "delivered" && task.waiting.length === 0) {
    const { unfollowed } = task;
    setSent(undefined);
    // What was followed in part must not be sent twice.
    if (unfollowed)
      setRefused({ why: unfollowed.why, back: unfollowed.in_part ? undefined : sent });
  }
  if (!shown || ["archived", "cancelled", "ignored"].includes(task.state)) return null;

  const mode = chosen ?? (delivered || !open.includes("add") ? "revise" : "add");
  const revising = mode === "revise";
  const hints = {
    revise: isRunning(task.state) ? t.revision.hintWhileRunning : t.revision.hint,
    add: delivered ? t.addRevises : t.addRereads,
  };
  const send = async (text: string) => {
    setRefused(undefined);
    await onAct(mode, { text });
    if (revising) setSent({ text });
  };
  return (
    <>
      {current && (
        <p class="meta">
          {t.revision.onlyCurrent} <a href={current}>{t.toLatest}</a>
        </p>
      )}
      <Composer
        label={revising ? t.revision.label : t.addLabel}
        hint={hints[mode]}
        held={!open.includes(mode) || Boolean(current)}
        refusal={refused?.why}
        returned={refused?.back}
        examples={revising && task.deliverables.includes("deck") ? t.revision.examples : []}
        onSend={send}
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
    </>
  );
}
