import { useEffect, useState } from "preact/hooks";
import { post, remove } from "../api";
import { moment } from "../language";
import type { Answer, Body, Hits } from "../types";
import { useAction, useQuery, useResource } from "../ui/hooks";
import { Empty, Problem } from "../ui/parts";
import { address, addressOf, useQueued, useView, type View } from "./hooks";
import { Card, fits, Hint, Loaded, Outcome, Remove, SourceLink, TextBox, Title } from "./parts";
import { words } from "./words";

type KnowledgeView = Answer<"/api/knowledge">;

interface Props {
  view: View<KnowledgeView>;
  group?: string;
}

const MOST = 20_000;
/** A document that is imported again may keep its id. */
const editions = ({ documents }: KnowledgeView) => documents.map(({ id, at }) => `${id} ${at}`);

function Search({ view, group }: Props) {
  const w = words().knowledge;
  const [typed, setTyped] = useState("");
  const query = useQuery(typed);
  const found = useResource<Hits>(query ? address("knowledge/search", group, { query }) : null, {
    kept: false,
  });
  // An import or a deletion changes what is found.
  const shelf = view.data && editions(view.data).join();
  useEffect(found.reload, [shelf]);
  return (
    <section class="card stack">
      <input
        type="search"
        aria-label={w.search}
        placeholder={w.search}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {query && (
        <Loaded of={found}>
          {({ hits }) =>
            hits.length ? (
              <ul class="rows hits">
                {hits.map(({ title, text, url, source }) => (
                  <li key={`${title} ${source} ${text}`}>
                    <p>
                      <Title text={title} url={url} /> {source && <SourceLink source={source} />}
                    </p>
                    <p class="said">{text}</p>
                  </li>
                ))}
              </ul>
            ) : (
              <Empty>{w.noHits}</Empty>
            )
          }
        </Loaded>
      )}
    </section>
  );
}

function Import({ view, group }: Props) {
  const w = words().knowledge;
  const [text, setText] = useState("");
  const { queue, busy, ...outcome } = useQueued(view, 20);
  const [refusal, setRefusal] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    const known = new Set(view.data && editions(view.data));
    const earlier = view.data?.refusal?.at;
    let why = "";
    setRefusal("");
    queue(
      () =>
        post(address("knowledge", group), { text: text.trim() } satisfies Body<"/api/knowledge">),
      (data) => {
        why = data.refusal && data.refusal.at !== earlier ? data.refusal.text : "";
        return Boolean(why) || editions(data).some((edition) => !known.has(edition));
      },
      () => (why ? setRefusal(why) : setText((typed) => (typed === text ? "" : typed))),
    );
  };
  return (
    <Card title={w.add}>
      <form class="stack" onSubmit={submit}>
        <TextBox
          label={w.addLabel}
          hint={w.addHint}
          most={MOST}
          {...{ text, busy }}
          onInput={setText}
        />
        <div class="row">
          <span class="meta">{group ? w.forGroup : w.forMe}</span>
          <button type="submit" class="button primary last" disabled={busy || !fits(text, MOST)}>
            {busy ? w.importing : w.import}
          </button>
        </div>
      </form>
      <Outcome {...outcome} problem={outcome.problem || refusal} />
    </Card>
  );
}

function Row({ view, group, document }: Props & { document: KnowledgeView["documents"][number] }) {
  const { id, title, url, passages, at, removable } = document;
  const { busy, problem, run } = useAction();
  const drop = () => run(() => remove(addressOf("knowledge", id, group)).then(view.refresh));
  return (
    <li>
      <div class="row spread wrap">
        <div class="subject">
          <Title text={title} url={url} />
          <p class="meta">
            {words().knowledge.passages(passages)} · {moment(at)}
          </p>
        </div>
        {removable && <Remove of={title} busy={busy} onRemove={drop} />}
      </div>
      <Problem text={problem} />
    </li>
  );
}

export function Knowledge({ group }: { group?: string }) {
  const w = words().knowledge;
  const view = useView<KnowledgeView>("knowledge", group);
  return (
    <Loaded of={view}>
      {({ documents }) => (
        <>
          <div class="stack">
            <Search view={view} group={group} />
            <Card title={w.documents}>
              {documents.length ? (
                <ul class="rows documents">
                  {documents.map((document) => (
                    <Row key={document.id} {...{ view, group, document }} />
                  ))}
                </ul>
              ) : (
                <Hint kind="empty" text={w.empty} />
              )}
            </Card>
          </div>
          <Import view={view} group={group} />
        </>
      )}
    </Loaded>
  );
}
