import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Gesture, Outcome, Person } from "../api";
import { CardContext, type CardState } from "./context";
import { CardText, Elements } from "./Elements";
import { type CardJson, hue, spacing } from "./schema";

interface Props {
  card: CardJson;
  people: Person[];
  members: Person[];
  onGesture: (gesture: Gesture) => Promise<Outcome | undefined>;
}

export function Card({ card: { config, header, body }, people, members, onGesture }: Props): VNode {
  const [entered, setEntered] = useState<Record<string, string>>({});
  const [busy, setBusy] = useState(false);
  const state: CardState = {
    people,
    members,
    entered,
    busy,
    enter: (name, value) => setEntered((before) => ({ ...before, [name]: value })),
    trigger: async (gesture) => {
      setBusy(true);
      const outcome = await onGesture(gesture);
      setBusy(false);
      if (outcome?.redrawn) setEntered({});
    },
  };
  return (
    <CardContext.Provider value={state}>
      <section class="card" data-streaming={config?.streaming_mode === true} aria-busy={busy}>
        {header && (
          <header data-hue={header.template}>
            <h3>
              <CardText text={header.title} />
              {header.text_tag_list?.map(({ text, color }) => (
                <span key={text?.content} class="tag" data-hue={hue(color)}>
                  {text?.content}
                </span>
              ))}
            </h3>
            <CardText text={header.subtitle} />
          </header>
        )}
        <div
          class="stack card-body"
          style={{ gap: spacing(body?.vertical_spacing), padding: body?.padding }}
        >
          <Elements elements={body?.elements} />
        </div>
      </section>
    </CardContext.Provider>
  );
}
