import { useEffect } from "preact/hooks";
import { act, type Details, explain, taskPath } from "../api";
import type { TaskRoute } from "../route";
import type { ActName, Facts, Version } from "../types";
import { Header } from "../ui/Header";
import { useResource, useTitle } from "../ui/hooks";
import { Pending } from "../ui/parts";
import { Citations } from "./Citations";
import { isDelivered, useLiveTask } from "./live";
import { Rehearsal } from "./Rehearsal";
import { TaskLayout } from "./TaskLayout";

export function TaskPage({ route }: { route: TaskRoute }) {
  const { task: resource, log } = useLiveTask(route.id);
  const task = resource.data;
  useTitle(task?.title);

  const path = taskPath(route.id);
  const latest = task?.versions.at(-1)?.number;
  const number = task?.versions.find((each) => each.number === route.version)?.number ?? latest;
  const loaded = useResource<Version>(number ? `${path}/versions/${number}` : null);
  const version = { ...loaded, data: loaded.data?.number === number ? loaded.data : undefined };

  // The brief runs ahead of the versions only while the next one is being made.
  const settled = (task && isDelivered(task.state)) || number !== latest;
  const planned = task?.state === "waiting_for_user" || log.some((line) => line.kind === "planned");
  const ahead = planned && !settled && task?.state !== "planning";
  const brief = useResource<Facts>(ahead ? `${path}/brief` : null);
  const turn = task?.turn;
  useEffect(() => {
    if (turn) brief.reload();
  }, [turn, brief.reload]);

  if (!task)
    return (
      <>
        <Header />
        <main>
          <Pending of={resource} />
        </main>
      </>
    );
  if (route.view === "rehearse" && version.data?.slides.length) {
    return (
      <Citations facts={version.data} version={version.data}>
        <Rehearsal key={number} route={route} version={version.data} />
      </Citations>
    );
  }
  const facts = ahead ? (brief.data ?? loaded.data) : (loaded.data ?? brief.data);
  const onAct = (name: ActName, details?: Details) =>
    act(task, name, details).then(resource.replace, (error: unknown) => {
      resource.reload();
      throw error;
    });
  return (
    <Citations facts={facts} version={version.data}>
      <TaskLayout
        {...{ route, task, log, facts, version, onAct }}
        older={number === latest ? undefined : number}
        problem={resource.error ? explain(resource.error) : ""}
        onChange={resource.replace}
      />
    </Citations>
  );
}
