// Every panel of the workbench but the tasks. They are one script, fetched when the first is opened.

import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { explain } from "../api";
import { t } from "../language";
import { type BenchRoute, benchHref, type Panel } from "../route";
import type { Group } from "../types";
import { useResource, useTitle } from "../ui/hooks";
import { Problem } from "../ui/parts";
import { Approvals } from "./Approvals";
import { Audit } from "./Audit";
import { Connections } from "./Connections";
import { Drafts } from "./Drafts";
import { Focus } from "./Focus";
import { GroupPanel } from "./Group";
import { Knowledge } from "./Knowledge";
import { Memory } from "./Memory";
import { Skills } from "./Skills";
import { Source } from "./Source";
import { words } from "./words";
import "./panels.css";
import "./tools.css";

type Name = Exclude<Panel, "tasks">;

const BODIES: Record<Name, ComponentType<{ group?: string }>> = {
  group: GroupPanel,
  focus: Focus,
  drafts: Drafts,
  memory: Memory,
  knowledge: Knowledge,
  skills: Skills,
  approvals: Approvals,
  audit: Audit,
  connections: Connections,
};
const SCOPED: Name[] = ["group", "memory", "knowledge", "skills"];

function Scope({ panel, group = "" }: { panel: Name; group?: string }) {
  const { data, error } = useResource<Group[]>("/api/groups");
  const w = words();
  const isOfGroups = panel === "group";
  const first = isOfGroups && !group ? data?.[0]?.id : undefined;
  useEffect(() => {
    if (first) location.replace(benchHref(panel, first));
  }, [panel, first]);
  return (
    <div class="scope">
      <label class="row meta">
        <span class="whole">{w.scope}</span>
        <select
          value={group}
          onChange={(event) => {
            location.hash = benchHref(panel, event.currentTarget.value);
          }}
        >
          {!isOfGroups && <option value="">{w.onlyMe}</option>}
          {data?.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
          {group && !data?.some(({ id }) => id === group) && (
            <option value={group}>{t.group}</option>
          )}
        </select>
      </label>
      <Problem text={error ? explain(error) : ""} />
    </div>
  );
}

function Page({ panel, group }: { panel: Name; group?: string }) {
  useTitle(t.panels[panel]);
  const Body = BODIES[panel];
  return (
    <main class="workbench panel">
      <div class="across heading">
        <h1>{t.panels[panel]}</h1>
        {SCOPED.includes(panel) && <Scope panel={panel} group={group} />}
        <p class="lead">{words()[panel].lead}</p>
      </div>
      {/* One scope's data and half-typed text never show under another's name. */}
      <Body key={group} group={group} />
    </main>
  );
}

export default function Panels({ route: { panel, group, source } }: { route: BenchRoute }) {
  if (source) return <Source key={source} source={source} />;
  return panel === "tasks" ? null : <Page panel={panel} group={group} />;
}
