import { taskPath } from "../api";
import { t } from "../language";
import type { Answer } from "../types";
import { useResource } from "../ui/hooks";
import { Empty, Pending } from "../ui/parts";

/** Numbers and Latin words are marked whole. */
const pieces = (text: string): string[] => text.match(/[\w.]+|./gsu) ?? [];

function sharedStart(one: string[], other: string[]): number {
  const at = one.findIndex((piece, at) => piece !== other[at]);
  return at < 0 ? one.length : at;
}

/** `text`, with a mark on what lies between the start and the end that it shares with `other`. */
function Marked({ text, other, As }: { text: string; other: string; As: "del" | "ins" }) {
  const [own, theirs] = [pieces(text), pieces(other)];
  const start = sharedStart(own, theirs);
  const end = own.length - sharedStart(own.slice(start).reverse(), theirs.slice(start).reverse());
  return (
    <dd>
      {own.slice(0, start).join("")}
      {end > start && <As>{own.slice(start, end).join("")}</As>}
      {own.slice(end).join("")}
    </dd>
  );
}

/** How version `number` differs from the one before it. */
export function Changes({ task, number }: { task: string; number: number }) {
  const found = useResource<Answer<"/api/tasks/{id}/versions/{number}/changes">>(
    `${taskPath(task)}/versions/${number}/changes`,
  );
  if (!found.data) return <Pending of={found} />;
  if (!found.data.changes.length) return <Empty>{t.revision.noChanges}</Empty>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <ul class="card rows changes" tabIndex={0}>
      {found.data.changes.map(({ place, before, after }, at) => (
        <li key={at}>
          <b>{place}</b>
          {(before || after) && (
            <dl>
              {before && <dt class="meta">{t.revision.before}</dt>}
              {before && <Marked text={before} other={after} As="del" />}
              {after && <dt class="meta">{t.revision.after}</dt>}
              {after && <Marked text={after} other={before} As="ins" />}
            </dl>
          )}
        </li>
      ))}
    </ul>
  );
}
