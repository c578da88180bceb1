import { t } from "../language";
import type { Viewer } from "../types";
import { colorOf } from "./presence";

const MOST = 4;

/** A Chinese name goes by its last character. */
const initial = (name: string): string | undefined =>
  [...name].at(/^\p{Script=Han}+$/u.test(name) ? -1 : 0);

export function Company({ viewers, named }: { viewers: Viewer[]; named?: boolean }) {
  const names = [...new Set(viewers.map(({ name }) => name))];
  if (!names.length) return null;
  const words = t.live.here(names.slice(0, MOST), names.length);
  return (
    <span class="row company">
      {named && <span class="meta wide-only">{words}</span>}
      <span class="faces" role="img" aria-label={words} title={words}>
        {names.slice(0, MOST).map((name) => (
          <span key={name} class="avatar" style={{ background: colorOf(name) }}>
            {initial(name)}
          </span>
        ))}
      </span>
    </span>
  );
}
