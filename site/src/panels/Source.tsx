import { useEffect, useRef } from "preact/hooks";
import { isDenied } from "../api";
import { moment, t } from "../language";
import type { Answer } from "../types";
import { useResource, useTitle } from "../ui/hooks";
import { Pending } from "../ui/parts";
import { address } from "./hooks";
import { words } from "./words";

type SourceView = Answer<"/api/sources/{chat}/{stamp}">;

function Messages({ group, messages }: SourceView) {
  const w = words().source;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <main class="workbench panel source">
      <div class="heading">
        <h1>{w.title}</h1>
        <p class="lead">{group ? w.lead(group) : w.leadPrivate}</p>
      </div>
      <ol ref={list} class="card talk">
        {messages.map(({ sender, text, at, cited }) => (
          <li key={`${at} ${sender} ${text}`} aria-current={cited || undefined}>
            <span class="avatar" aria-hidden="true">
              {[...sender][0]}
            </span>
            <div class="grow">
              <p class="row wrap">
                <b>{sender}</b>
                <span class="meta">{moment(at)}</span>
                {cited && <span class="tag last">{w.cited}</span>}
              </p>
              <p class="said">{text}</p>
            </div>
          </li>
        ))}
      </ol>
    </main>
  );
}

/** A cited message among its neighbours. */
export function Source({ source }: { source: string }) {
  const w = words().source;
  useTitle(w.title);
  const found = useResource<SourceView>(address(`sources/${source}`), { kept: false });
  if (found.data) return <Messages {...found.data} />;
  return (
    <main>
      {isDenied(found.error) ? (
        <div class="plain-page">
          <h1>{w.gone}</h1>
          <p>{w.goneMore}</p>
          <a class="button" href="#/">
            {t.toWorkbench}
          </a>
        </div>
      ) : (
        <Pending of={found} />
      )}
    </main>
  );
}
