import { useEffect } from "preact/hooks";
import { logOut } from "../api";
import { t } from "../language";
import { sendLeftovers } from "../live/copy";
import { type BenchRoute, benchHref, PANELS } from "../route";
import type { Me } from "../types";
import { Header } from "../ui/Header";
import { useAction, useListener } from "../ui/hooks";
import { lazy } from "../ui/Lazy";
import { Problem } from "../ui/parts";
import { Tasks } from "./Tasks";

const Panels = lazy(() => import("../panels/Panels"));

export function WorkbenchPage({ me, route }: { me: Me; route: BenchRoute }) {
  useEffect(() => void sendLeftovers(), []);
  useListener(window, "online", sendLeftovers);
  const leaving = useAction();
  const leave = async () => {
    if (!(await sendLeftovers()) || confirm(t.live.leaveUnsent)) await logOut();
  };
  const current = route.source ? undefined : route.panel;
  return (
    <>
      <Header>
        <span class="meta">{me.name}</span>
        <button type="button" class="button" onClick={() => leaving.run(leave)}>
          {t.logOut}
        </button>
      </Header>
      <nav class="bar bench-bar" aria-label={t.workbench}>
        <div class="tabs">
          {PANELS.map((panel) => (
            <a
              key={panel}
              href={benchHref(panel, route.group)}
              aria-current={panel === current ? "page" : undefined}
            >
              {t.panels[panel]}
            </a>
          ))}
        </div>
      </nav>
      <Problem text={leaving.problem} />
      {current === "tasks" ? <Tasks /> : <Panels route={route} />}
    </>
  );
}
