import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { explain, isDenied } from "../api";
import { t } from "../language";
import type { Fact, State } from "../types";
import type { Resource } from "./hooks";

export function Problem({ text }: { text: string }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

/** What stands in for a resource that has not come. */
export function Pending({ of }: { of: Pick<Resource<unknown>, "error" | "reload"> }) {
  if (!of.error)
    return (
      <p class="empty" role="status">
        {t.loading}
      </p>
    );
  const denied = isDenied(of.error);
  return (
    <div class="plain-page">
      <h1>{denied ? t.noAccess : t.failedToLoad}</h1>
      <p>{denied ? t.noAccessMore : explain(of.error)}</p>
      {denied ? (
        <a class="button" href="#/">
          {t.toWorkbench}
        </a>
      ) : (
        <button type="button" class="button" onClick={of.reload}>
          {t.retry}
        </button>
      )}
    </div>
  );
}

export function StatusTag({ status }: { status: Fact["status"] }) {
  return <span class={`tag ${status}`}>{t.statuses[status]}</span>;
}

export function StateTag({ state }: { state: State }) {
  return <span class={`tag ${state}`}>{t.states[state]}</span>;
}

/** Where the browser allows no copying, `select` leaves the text for the person to copy. */
export function Copy({ text, select }: { text: string; select: () => void }) {
  const [outcome, setOutcome] = useState<"copy" | "copied" | "copyYourself">("copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("copied");
    } catch {
      select();
      setOutcome("copyYourself");
    }
  };
  return (
    <button
      type="button"
      class="button"
      aria-live="polite"
      onClick={copy}
      onBlur={() => setOutcome("copy")}
    >
      {t[outcome]}
    </button>
  );
}

/** A dialog, which a narrow screen shows as a bottom sheet. */
export function Sheet(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.setAttribute("closedby", "any");
    dialog.current?.showModal();
  }, []);
  return (
    <dialog ref={dialog} class="sheet" aria-label={props.title} onClose={props.onClose}>
      <div class="row spread">
        <h2>{props.title}</h2>
        <button type="button" class="link" onClick={() => dialog.current?.close()}>
          {t.close}
        </button>
      </div>
      {props.children}
    </dialog>
  );
}
