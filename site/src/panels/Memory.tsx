import { useState } from "preact/hooks";
import { post, remove } from "../api";
import { moment } from "../language";
import type { Answer, Body, KeptNote, NoteLevel } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";
import { address, addressOf, useView, type View } from "./hooks";
import { Card, Figure, Hint, Loaded, Remove, SourceLink, TextForm } from "./parts";
import { words } from "./words";

type MemoryView = Answer<"/api/memory">;

interface Props {
  view: View<MemoryView>;
  group?: string;
  level: NoteLevel;
}

function NoteForm({
  view,
  group,
  level: { level },
  note,
  onClose,
}: Props & { note?: KeptNote; onClose: () => void }) {
  const w = words().memory;
  const save = (text: string) =>
    post(address("notes", group), {
      level,
      text: text.trim(),
      replaces: note?.id ?? null,
    } satisfies Body<"/api/notes">).then(view.refresh);
  return (
    <TextForm
      label={w.note}
      hint={w.noteHint}
      initial={note?.text}
      most={1000}
      onSave={save}
      onClose={onClose}
    />
  );
}

function NoteRow(props: Props & { note: KeptNote }) {
  const { view, group, level, note } = props;
  const w = words();
  const [editing, setEditing] = useState(false);
  const { busy, problem, run } = useAction();
  const drop = () => run(() => remove(addressOf("notes", note.id, group)).then(view.refresh));
  if (editing) {
    return (
      <li>
        <NoteForm {...props} onClose={() => setEditing(false)} />
      </li>
    );
  }
  return (
    <li data-applies={note.applies}>
      <p class="said">{note.text}</p>
      <div class="row wrap">
        <p class="row meta">
          {!note.applies && <span class="tag">{w.memory.unused}</span>}
          {moment(note.at)}
        </p>
        {note.removable && (
          <span class="row last">
            {level.editable && (
              <button type="button" class="link quiet" onClick={() => setEditing(true)}>
                {w.edit}
              </button>
            )}
            <Remove of={note.text} busy={busy} onRemove={drop} />
          </span>
        )}
      </div>
      <Problem text={problem} />
    </li>
  );
}

function Level(props: Props) {
  const w = words().memory;
  const { level, name, editable, notes } = props.level;
  const [adding, setAdding] = useState(false);
  return (
    <section class="level" aria-label={w.levels[level]}>
      <div class="row spread">
        <h3>
          {w.levels[level]} <span class="meta">{name}</span>
        </h3>
        {editable ? (
          <button type="button" class="link" onClick={() => setAdding(true)}>
            {w.add}
          </button>
        ) : (
          <span class="meta whole">{w.readOnly}</span>
        )}
      </div>
      {notes.length > 0 && (
        <ul class="wordings">
          {notes.map((note) => (
            <NoteRow key={note.id} {...props} note={note} />
          ))}
        </ul>
      )}
      {adding && <NoteForm {...props} onClose={() => setAdding(false)} />}
    </section>
  );
}

export function Memory({ group }: { group?: string }) {
  const w = words().memory;
  const view = useView<MemoryView>("memory", group);
  return (
    <Loaded of={view}>
      {({ levels, working, summaries, keep_days }) => {
        const notes = levels.flatMap((level) => level.notes);
        return (
          <>
            <Card title={w.notes} beside={<span class="meta">{w.notesMore}</span>}>
              {notes.length === 0 && <Hint kind="empty" text={w.empty} />}
              <div>
                {levels.map((level) => (
                  <Level key={`${level.level} ${level.name}`} {...{ view, group, level }} />
                ))}
              </div>
              {notes.some((note) => !note.applies) && <p class="meta">{w.unusedMore}</p>}
            </Card>
            <div class="stack">
              <Card title={w.working}>
                {group ? (
                  <dl class="figures">
                    <Figure name={w.messages} value={working} />
                    <Figure name={w.keptFor} value={keep_days} />
                  </dl>
                ) : (
                  <p>{w.groupsOnly(keep_days)}</p>
                )}
                <Hint text={w.forget} />
              </Card>
              {group && (
                <Card title={w.summaries}>
                  {summaries.map(({ from, to, lines }) => (
                    <div key={`${from} ${to}`}>
                      <h3 class="meta">
                        {moment(from)} – {moment(to)}
                      </h3>
                      <ul class="lines">
                        {lines.map(({ text, source }) => (
                          <li key={source + text}>
                            {text} <SourceLink source={source} />
                          </li>
                        ))}
                      </ul>
                    </div>
                  ))}
                  {summaries.length === 0 && <p class="meta">{w.noSummaries}</p>}
                </Card>
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
