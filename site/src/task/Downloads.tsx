import type { OnAct } from "../api";
import { moment, t } from "../language";
import { Publish } from "../revision/Publish";
import { causeOf } from "../revision/VersionCause";
import { href, type TaskRoute } from "../route";
import type { TaskView, Version } from "../types";
import type { Resource } from "../ui/hooks";
import { Pending } from "../ui/parts";

const isEveryday = ({ name }: { name: string }): boolean => /\.(docx|pptx|pdf|svg)$/.test(name);

function Files({ files }: { files: Version["files"] }) {
  return (
    <ul class="card rows files">
      {files.map(({ name, saved_as, url }) => (
        <li key={url}>
          <a href={url} download>
            <span class="grow">{saved_as ?? name}</span>
            <span aria-hidden="true">↓</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  route: TaskRoute;
  task: TaskView;
  version: Resource<Version>;
  frozen?: number;
  /** Whether this browser has edits that the server, which makes the files, does not. */
  unsent: boolean;
  onAct: OnAct;
}

export function Downloads({ route, task, version, frozen, unsent, onAct }: Props) {
  const links = task.links.filter(({ url }) => /^https?:\/\//.test(url));
  return (
    <div class="stack">
      <nav class="card versions" aria-label={t.versions}>
        <a aria-current={!frozen} href={href({ ...route, version: undefined })}>
          {t.live.current}
        </a>
        {task.versions.toReversed().map((each) => (
          <a
            key={each.number}
            aria-current={each.number === frozen}
            href={href({ ...route, version: each.number })}
          >
            {t.version(each.number)} <span class="meta grow">{causeOf(each)}</span>{" "}
            <span class="meta">{moment(each.at)}</span>
          </a>
        ))}
      </nav>
      {unsent && !frozen && <p class="warning">{t.live.notInFiles}</p>}
      {version.data ? (
        <>
          <Files files={version.data.files.filter(isEveryday)} />
          <details>
            <summary class="meta">{t.moreFiles}</summary>
            <Files files={version.data.files.filter((file) => !isEveryday(file))} />
          </details>
        </>
      ) : (
        <Pending of={version} />
      )}
      {links.length > 0 && (
        <>
          <h3>{t.inFeishu}</h3>
          <div class="row controls">
            {links.map(({ deliverable, url }) => (
              <a key={deliverable + url} class="button" href={url} target="_blank" rel="noreferrer">
                {t.deliverables[deliverable]} ↗
              </a>
            ))}
          </div>
        </>
      )}
      {!frozen && <Publish task={task} onAct={onAct} explained />}
    </div>
  );
}
