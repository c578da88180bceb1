import { useState } from "preact/hooks";
import { t } from "../language";
import { useAction } from "./hooks";
import { Problem } from "./parts";

interface Props {
  label: string;
  hint: string;
  /** Typing goes on, but nothing can be sent for now. */
  held?: boolean;
  onSend: (text: string) => Promise<unknown>;
}

export function Composer({ label, hint, held, onSend }: Props) {
  const [text, setText] = useState("");
  const { busy, problem, run } = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    if (text.trim() && !held) run(() => onSend(text.trim()).then(() => setText("")));
  };
  // Safari ends a composition before its Enter arrives, and marks that key with 229.
  const onKeyDown = (event: KeyboardEvent) => {
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  };
  return (
    <>
      <Problem text={problem} />
      <form class="composer" onSubmit={submit}>
        <textarea
          rows={1}
          aria-label={label}
          placeholder={hint}
          value={text}
          readOnly={busy}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button type="submit" class="button primary" disabled={busy || held}>
          {t.send}
        </button>
      </form>
    </>
  );
}
