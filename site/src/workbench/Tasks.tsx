import { useState } from "preact/hooks";
import { act, explain, send } from "../api";
import { moment, t } from "../language";
import { href, parseBench, searchHref } from "../route";
import { isRunning } from "../task/live";
import type { Body, Group, ListedTask, TaskSummary, Workbench } from "../types";
import { Composer } from "../ui/Composer";
import { Controls } from "../ui/Controls";
import { useListener, usePolling, useQuery, useResource, useTitle } from "../ui/hooks";
import { Empty, Pending, Problem, StateTag } from "../ui/parts";
import { Overview } from "./Overview";

function NewTask() {
  const groups = useResource<Group[]>("/api/groups");
  const [chosen, setChosen] = useState("");
  const group = chosen || groups.data?.[0]?.id;
  const start = async (text: string) => {
    if (!group) return;
    const { id } = await send<TaskSummary>("POST", "/api/tasks", {
      group,
      text,
    } satisfies Body<"/api/tasks">);
    location.hash = href({ id });
  };
  return (
    <section class="card stack new-task">
      <div class="row spread">
        <h2>{t.newTask}</h2>
        {group && (
          <select
            aria-label={t.group}
            value={group}
            onChange={(event) => setChosen(event.currentTarget.value)}
          >
            {groups.data?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        )}
        {groups.error ? (
          <button type="button" class="button" onClick={groups.reload}>
            {t.retry}
          </button>
        ) : null}
      </div>
      <Problem text={groups.error ? explain(groups.error) : ""} />
      <Composer label={t.newTask} hint={t.newTaskHint} held={!group} onSend={start} />
      <p class="meta">{groups.data?.length === 0 ? t.noGroups : t.newTaskMore}</p>
    </section>
  );
}

function Row({ task, onChange }: { task: ListedTask; onChange: () => void }) {
  const details = [
    task.group,
    task.owner,
    ...task.deliverables.map((each) => t.deliverables[each]),
  ];
  return (
    <li class="row spread">
      <div>
        <p class="row">
          <a href={href({ id: task.id })}>{task.title}</a>
          <StateTag state={task.state} />
          {task.needs_attention && <span class="tag attention">{t.needsAttention}</span>}
        </p>
        <p class="meta">
          {details.filter(Boolean).join(" · ")} ·{" "}
          <span class="whole">{moment(task.updated_at)}</span>
        </p>
      </div>
      <Controls acts={task.acts} onAct={(name) => act(task, name).finally(onChange)} />
    </li>
  );
}

export function Tasks() {
  useTitle(t.workbench);
  const [typed, setTyped] = useState(parseBench(location.hash).search);
  useListener(window, "hashchange", () => setTyped(parseBench(location.hash).search));
  const type = (words: string) => {
    setTyped(words);
    history.replaceState(null, "", searchHref(words));
  };
  const query = useQuery(typed);
  const search = new URLSearchParams({
    query,
    utc_offset_minutes: String(-new Date().getTimezoneOffset()),
  });
  const bench = useResource<Workbench>(`/api/tasks?${search}`, { kept: !query });
  const { data } = bench;
  usePolling(bench.reload, data?.tasks.some((task) => isRunning(task.state)) ? 3000 : 20_000);
  if (!data)
    return (
      <main>
        <Pending of={bench} />
      </main>
    );
  return (
    <main class="workbench">
      <h1>{t.workbench}</h1>
      <div class="stack">
        <Problem text={bench.error ? explain(bench.error) : ""} />
        <NewTask />
        <section class="card stack">
          <div class="row spread">
            <h2>{t.tasks}</h2>
            <input
              type="search"
              aria-label={t.search}
              placeholder={t.search}
              value={typed}
              onInput={(event) => type(event.currentTarget.value)}
            />
          </div>
          {data.tasks.length ? (
            <ul class="rows tasks">
              {data.tasks.map((task) => (
                <Row key={task.id} task={task} onChange={bench.reload} />
              ))}
            </ul>
          ) : (
            <Empty>{query ? t.noMatch : t.noTasks}</Empty>
          )}
        </section>
      </div>
      <Overview figures={data.figures} />
    </main>
  );
}
