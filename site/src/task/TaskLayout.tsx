import { useState } from "preact/hooks";
import type { OnAct } from "../api";
import { t } from "../language";
import { Company } from "../live/Company";
import type { LiveCopy } from "../live/copy";
import { Refused, Saving } from "../live/Saving";
import { Corrections } from "../revision/Corrections";
import { Instruct } from "../revision/Instruct";
import { Publish } from "../revision/Publish";
import { VersionCause } from "../revision/VersionCause";
import { href, TABS, type Tab, type TaskRoute } from "../route";
import type { Facts, LogLine, TaskView, Version } from "../types";
import { Controls } from "../ui/Controls";
import { Header } from "../ui/Header";
import { type Resource, useMedia } from "../ui/hooks";
import { lazy } from "../ui/Lazy";
import { Empty, Pending, Problem, Sheet, StateTag, StatusTag } from "../ui/parts";
import { Brief } from "./Brief";
import { Document } from "./Document";
import { Downloads } from "./Downloads";
import { FactsPanel } from "./FactsPanel";
import { isEditable } from "./live";
import { Canvas, Deck } from "./Pictures";
import { Stages } from "./Progress";
import { Share } from "./Share";

interface Props {
  route: TaskRoute;
  task: TaskView;
  log: LogLine[];
  facts?: Facts;
  version: Resource<Version>;
  /** Null before the first delivery. */
  copy: LiveCopy | null;
  /** The number of the version in view, unless that is the live copy. */
  frozen?: number;
  problem: string;
  onAct: OnAct;
  onChange: (task: TaskView) => void;
}

const TAB_OF = { document: "document", deck: "deck", diagram: "canvas" } as const;

const EDITORS = {
  document: lazy(() => import("../editor/DocumentEditor")),
  deck: lazy(() => import("../editor/DeckEditor")),
  canvas: lazy(() => import("../canvas/CanvasEditor")),
};

function tabOf({ route, task }: Props): Tab {
  if (route.view) return route.view === "rehearse" ? "deck" : route.view;
  const made = task.versions.length ? task.deliverables.map((each): Tab => TAB_OF[each]) : [];
  return TABS.find((tab) => made.includes(tab)) ?? "brief";
}

/** Whether the tab in view has something that people can edit. */
function hasContent(props: Props): boolean {
  const { task, version } = props;
  const tab = tabOf(props);
  if (tab === "brief" || !version.data) return false;
  // People may have deleted all that a document or a deck had.
  const asked = task.deliverables.some((each) => each === tab);
  const { blocks, slides, diagrams } = version.data;
  return asked || { document: blocks, deck: slides, canvas: diagrams }[tab].length > 0;
}

function View(props: Props) {
  const { route, task, log, facts, version, copy } = props;
  const tab = tabOf(props);
  if (tab === "brief") return <Brief task={task} facts={facts} log={log} />;
  if (!copy) return <Empty>{t.notYet}</Empty>;
  if (!version.data) return <Pending of={version} />;
  if (!hasContent(props)) return <Empty>{t.notMade[tab]}</Empty>;
  // The server draws the reading views, so it cannot show what it does not have yet.
  if (route.editing || (copy.offline && copy.outbox.size > 0 && !props.frozen)) {
    if (!copy.number) return <Empty>{copy.offline ? t.errors.offline : t.loading}</Empty>;
    const Editor = EDITORS[tab];
    return <Editor key={copy.doc.guid} copy={copy} version={version.data} route={route} />;
  }
  if (tab === "document") return <Document version={version.data} />;
  return tab === "deck" ? (
    <Deck version={version.data} route={route} />
  ) : (
    <Canvas version={version.data} />
  );
}

function Status(props: Props) {
  const { route, task, version, copy, frozen, problem, onAct } = props;
  const refused = copy && <Refused copy={copy} />;
  if (route.editing && hasContent(props)) return <div class="status">{refused}</div>;
  const notices = frozen ? (version.data?.notices ?? []) : task.notices;
  return (
    <div class="status">
      <div class="row spread">
        <p class="row meta" role="status">
          <StateTag state={task.state} />
          {task.owner}
          {version.data && ` · ${t.version(version.data.number)}`}
        </p>
        <Controls acts={task.acts} onAct={onAct}>
          {copy && copy.status !== "saved" && <Saving copy={copy} />}
          {!frozen && (
            <span class="wide-only">
              <Publish task={task} onAct={onAct} />
            </span>
          )}
          {isEditable(task) && !frozen && hasContent(props) && (
            <a class="button primary" href={href({ ...route, view: tabOf(props), editing: true })}>
              {t.live.edit}
            </a>
          )}
        </Controls>
      </div>
      {refused}
      <Problem text={problem} />
      <Problem text={task.failure ?? ""} />
      {task.delay && <p role="status">{task.delay}</p>}
      {task.state === "waiting_for_user" && <p class="note">{t.waiting}</p>}
      {!frozen && <Corrections task={task} onAct={onAct} />}
      {task.waiting.length > 0 && (
        <p class="note">
          {t.revision.waiting}
          {task.waiting.map(t.revision.quoted).join(" ")}
        </p>
      )}
      <VersionCause {...{ task, frozen, onAct }} />
      {frozen && (
        <p class="note">
          {t.olderVersion(frozen)} <a href={href({ ...route, version: undefined })}>{t.toLatest}</a>
        </p>
      )}
      {notices.map((notice) => (
        <p key={notice} class="meta">
          {notice}
        </p>
      ))}
    </div>
  );
}

function FactsBar({ facts, onOpen }: { facts: Facts; onOpen: () => void }) {
  const subjects = facts.disputes.map((dispute) => dispute.subject).join(" · ");
  return (
    <button
      type="button"
      class="facts-bar"
      data-disputed={facts.disputes.length > 0}
      onClick={onOpen}
    >
      {subjects && <StatusTag status="disputed" />}
      <b>{subjects || t.factCount(facts.facts.length)}</b>
      <span>{t.seeFacts} ›</span>
    </button>
  );
}

export function TaskLayout(props: Props) {
  const { route, task, log, facts, version, copy, frozen, onAct } = props;
  const [sheet, setSheet] = useState<"facts" | "share" | "downloads" | null>(null);
  const narrow = useMedia("(width < 1150px)");
  const close = () => setSheet(null);
  const delivered = task.versions.length > 0;
  const ruling =
    task.acts.includes("rule") && !frozen
      ? {
          effect: task.state === "waiting_for_user" ? t.rulingWaits : t.rulingRevises,
          rule: (fact: string, text: string) => onAct("rule", { fact, text }),
        }
      : undefined;
  const panel = <FactsPanel facts={facts} ruling={ruling} />;
  return (
    <>
      <Header title={task.title}>
        <Company viewers={copy?.presence.others ?? []} named />
        <button type="button" class="button" onClick={() => setSheet("share")}>
          {t.share}
        </button>
        {delivered && (
          <button type="button" class="button" onClick={() => setSheet("downloads")}>
            {narrow ? t.download : t.versions}
          </button>
        )}
      </Header>
      <nav class="bar" aria-label={t.views}>
        <div class="tabs">
          {TABS.map((view) => (
            <a
              key={view}
              href={href({ ...route, view })}
              aria-current={view === tabOf(props) ? "page" : undefined}
            >
              {t.tabs[view]}
            </a>
          ))}
        </div>
        <Stages task={task} log={log} />
      </nav>
      <div class="task">
        <main>
          <div class="column">
            <Status {...props} />
            <View {...props} />
          </div>
          <div class="pinned">
            {narrow && facts && <FactsBar facts={facts} onOpen={() => setSheet("facts")} />}
            <Instruct
              task={task}
              current={frozen ? href({ ...route, version: undefined }) : undefined}
              onAct={onAct}
            />
          </div>
        </main>
        {!narrow && (
          <aside aria-label={t.facts}>
            <div class="row spread">
              <h2>{t.facts}</h2>
              <span class="meta">{t.factsShared}</span>
            </div>
            {panel}
          </aside>
        )}
      </div>
      {sheet === "facts" && narrow && (
        <Sheet title={t.facts} onClose={close}>
          {panel}
        </Sheet>
      )}
      {sheet === "share" && (
        <Sheet title={t.share} onClose={close}>
          <Share task={task} onChange={props.onChange} />
        </Sheet>
      )}
      {sheet === "downloads" && (
        <Sheet title={t.versions} onClose={close}>
          <Downloads
            {...{ route, task, version, frozen, onAct }}
            unsent={Boolean(copy?.outbox.size)}
          />
        </Sheet>
      )}
    </>
  );
}
