import { useState } from "preact/hooks";
import { post, remove } from "../api";
import { moment } from "../language";
import type { Answer, Body, LearnedSkill } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";
import { addressOf, useView, type View } from "./hooks";
import { Card, Hint, Loaded, Remove, TextForm } from "./parts";
import { words } from "./words";

type SkillsView = Answer<"/api/skills">;

function SkillCard({
  view,
  group,
  skill,
}: {
  view: View<SkillsView>;
  group?: string;
  skill: LearnedSkill;
}) {
  const [editing, setEditing] = useState(false);
  const { busy, problem, run } = useAction();
  const path = addressOf("skills", skill.id, group);
  return (
    <Card title={skill.name} beside={<span class="meta">SKILL.md · {moment(skill.at)}</span>}>
      {editing ? (
        <TextForm
          label="SKILL.md"
          initial={skill.markdown}
          onSave={(markdown) =>
            post(path, { markdown } satisfies Body<"/api/skills/{id}">).then(view.refresh)
          }
          onClose={() => setEditing(false)}
        />
      ) : (
        <>
          <p class="said callout">{skill.markdown.trimEnd()}</p>
          <div class="row spread">
            <button type="button" class="button" onClick={() => setEditing(true)}>
              {words().edit}
            </button>
            <Remove
              of={skill.name}
              busy={busy}
              onRemove={() => run(() => remove(path).then(view.refresh))}
            />
          </div>
          <Problem text={problem} />
        </>
      )}
    </Card>
  );
}

export function Skills({ group }: { group?: string }) {
  const w = words().skills;
  const view = useView<SkillsView>("skills", group);
  return (
    <Loaded of={view}>
      {({ skills }) => (
        <>
          <div class="stack">
            {skills.map((skill) => (
              <SkillCard key={skill.id} {...{ view, group, skill }} />
            ))}
            {skills.length === 0 && (
              <div class="card">
                <Hint kind="empty" text={group ? w.empty : w.noneOfMine} />
              </div>
            )}
          </div>
          <Card title={w.how}>
            <ol class="lines">
              {w.steps.map((step) => (
                <li key={step}>{step}</li>
              ))}
            </ol>
          </Card>
        </>
      )}
    </Loaded>
  );
}
