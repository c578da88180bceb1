import { moment, t } from "../language";
import type { LogLine, Role, TaskView } from "../types";
import { isDelivered, isRunning } from "./live";

const ROLES: Role[] = ["researcher", "planner", "writer", "reviewer", "publisher"];

/** How many roles have finished their part. */
function finished(task: TaskView, log: LogLine[]): number {
  if (isDelivered(task.state)) return ROLES.length;
  if (task.state === "waiting_for_user") return ROLES.indexOf("writer");
  const role = task.role ?? log.findLast((line) => line.role)?.role;
  return role ? ROLES.indexOf(role) : 0;
}

export function Stages({ task, log }: { task: TaskView; log: LogLine[] }) {
  const done = finished(task, log);
  const working = isRunning(task.state);
  const [now, next] = working ? ROLES.slice(done) : [];
  return (
    <div class="stages">
      <ol aria-label={t.progress}>
        {ROLES.map((role, at) => (
          <li key={role} data-done={at < done} aria-current={role === now ? "step" : undefined}>
            <span>{t.steps[role]}</span>
            {at < done && <span class="unseen">{t.finished}</span>}
          </li>
        ))}
      </ol>
      {now && (
        <p class="row spread">
          <b>
            {t.roles[now]} · {t.steps[now]}
          </b>
          {next && t.nextStep(t.steps[next])}
        </p>
      )}
    </div>
  );
}

function describe(line: LogLine): string {
  const stages: Record<string, string> = t.stages;
  const acts: Record<string, string> = t.acted;
  const detail = line.kind === "reached" ? stages[line.stage ?? ""] : acts[line.act ?? ""];
  return detail ?? t.events[line.kind];
}

export function Log({ log }: { log: LogLine[] }) {
  return (
    <section>
      <h2>{t.log}</h2>
      <div role="log">
        <ol class="log">
          {log.map((line) => (
            <li key={line.number} value={line.number}>
              <b>{line.by ?? (line.role ? t.roles[line.role] : "LarkPilot")}</b>
              <span>{describe(line)}</span>
              <time class="meta">{moment(line.at)}</time>
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}
