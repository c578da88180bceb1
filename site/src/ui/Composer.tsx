import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../language";
import { canDictate, useDictation } from "../voice/dictation";
import { Microphone } from "../voice/Microphone";
import { useAction } from "./hooks";
import { Problem } from "./parts";

interface Props {
  label: string;
  hint: string;
  /** Typing goes on, but nothing can be sent for now. */
  held?: boolean;
  /** Offered while the box is empty. One that is picked goes in the box, to be changed or sent. */
  examples?: string[];
  /** Why what was sent was turned down later. */
  refusal?: string;
  /** Words that were sent, to be put in the box again. */
  returned?: { text: string };
  onSend: (text: string) => Promise<unknown>;
  /** Drawn above the box, before the examples. */
  children?: ComponentChildren;
}

export function Composer(props: Props) {
  const { label, hint, held, examples = [], refusal = "", returned, onSend, children } = props;
  const [text, setText] = useState("");
  const box = useRef<HTMLTextAreaElement>(null);
  const { busy, problem, run } = useAction();
  const given = useRef(returned);
  useEffect(() => {
    // Sending empties the box as it ends.
    if (!returned || busy || given.current === returned) return;
    given.current = returned;
    setText((typed) => `${returned.text}\n${typed}`.trim());
  }, [returned, busy]);
  const [heard, setHeard] = useState("");
  // The transcript is put in the box and not sent, so that a mistake can be fixed.
  const dictation = useDictation((words) => {
    setHeard(words);
    setText((typed) => (typed.trim() ? `${typed.trimEnd()} ${words}` : words));
  });
  const { phase } = dictation;
  const submit = (event: Event) => {
    event.preventDefault();
    setHeard("");
    if (text.trim() && !held) run(() => onSend(text.trim()).then(() => setText("")));
  };
  // Safari ends a composition before its Enter arrives, and marks that key with 229.
  const onKeyDown = (event: KeyboardEvent) => {
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  };
  return (
    <>
      <Problem text={dictation.problem || problem || refusal} />
      <p class="meta heard" aria-live="polite">
        {phase === "idle" ? heard && t.voice.heard(heard) : t.voice[phase]}
      </p>
      {children && (
        <div class="row prompts">
          {children}
          {!text &&
            examples.map((example) => (
              <button
                key={example}
                type="button"
                onClick={() => {
                  setText(example);
                  box.current?.focus();
                }}
              >
                {example}
              </button>
            ))}
        </div>
      )}
      <form class="composer" onSubmit={submit}>
        <textarea
          ref={box}
          rows={1}
          aria-label={label}
          placeholder={hint}
          value={text}
          readOnly={busy}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {canDictate() && <Microphone dictation={dictation} />}
        <button type="submit" class="button primary" disabled={busy || held}>
          {t.send}
        </button>
      </form>
    </>
  );
}
