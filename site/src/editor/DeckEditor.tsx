import { useEffect, useState } from "preact/hooks";
import { t } from "../language";
import { Company } from "../live/Company";
import { lines } from "../live/shape";
import { SlidePicture } from "../task/Pictures";
import { isTable, type LiveSlide, move, PARTS, type SlideText, slides, texts } from "./deck";
import { factWords } from "./facts";
import { RichText } from "./RichText";
import { lineSchema } from "./schema";
import { type EditorProps, Toolbar } from "./Toolbar";

function labelOf({ owner, item, cell }: SlideText, inTable: boolean): string {
  if (owner === "title" || owner === "notes") return t.deck.parts[owner];
  if (owner === "columns") return t.deck.heading(cell + 1);
  const part = PARTS[cell];
  if (!part || (owner === "items" && inTable)) return t.deck.cell(item, cell + 1);
  const label = t.deck.text(t.deck.parts[part], item);
  return owner === "aside" ? t.deck.aside(label) : label;
}

function Texts({ slide, copy, version, route }: EditorProps & { slide: LiveSlide }) {
  const all = texts(slide);
  const width = all.filter(({ owner }) => owner === "columns").length;
  const editor = (text: SlideText) => (
    <RichText
      {...{ copy, version }}
      fragment={text.fragment}
      label={labelOf(text, width > 0 || isTable(slide))}
      schema={lineSchema}
      editable={route.editing}
    />
  );
  const owned = (...owners: SlideText["owner"][]) =>
    all.filter(({ owner }) => owners.includes(owner));
  const labelled = (text: SlideText) => (
    <div key={text.name}>
      <span class="meta" aria-hidden="true">
        {labelOf(text, isTable(slide))}
      </span>
      {editor(text)}
    </div>
  );
  return (
    <div class="slide-texts">
      {owned("title", "lead").map(labelled)}
      {width > 0 ? (
        <section class="slide-data" style={{ "--columns": width }}>
          {owned("columns", "items")
            .filter(({ cell }) => cell < width)
            .map((text) => (
              <div key={text.name} data-owner={text.owner}>
                {editor(text)}
              </div>
            ))}
        </section>
      ) : (
        owned("items").map(labelled)
      )}
      {owned("aside", "notes").map(labelled)}
    </div>
  );
}

function Step(props: { label: string; sign: string; disabled: boolean; onUse: () => void }) {
  return (
    <button
      type="button"
      class="sign"
      aria-label={props.label}
      title={props.label}
      disabled={props.disabled}
      onClick={props.onUse}
    >
      {props.sign}
    </button>
  );
}

export default function DeckEditor(props: EditorProps) {
  const { copy, version } = props;
  const all = slides(copy.doc);
  const shown = all.filter(({ removed }) => !removed);
  const removed = all.filter(({ removed }) => removed);
  const [open, setOpen] = useState(shown[0]?.id);
  const { presence } = copy;
  useEffect(() => {
    presence.set("slide", open);
    return () => presence.set("slide", undefined);
  }, [presence, open]);
  const titleOf = (slide: LiveSlide) => {
    const title = texts(slide).find(({ owner }) => owner === "title")?.fragment;
    const words = title && lines(title, (fact, show) => factWords(version, fact, show)).join(" ");
    return words || t.deck.untitled;
  };
  const row = (slide: LiveSlide, at: number) => {
    const { id, fields } = slide;
    const drawn = version.slides.find((each) => each.id === id);
    return (
      <li key={id} class="card" data-open={id === open}>
        <div class="row">
          <button
            type="button"
            class="row grow slide-name"
            aria-expanded={id === open}
            onClick={() => setOpen(id === open ? undefined : id)}
          >
            <span class="meta">{at + 1}</span>
            {drawn && id !== open && (
              <img class="slide" src={drawn.picture} alt="" loading="lazy" />
            )}
            <b>{titleOf(slide)}</b>
          </button>
          <Company viewers={presence.others.filter(({ state }) => state.slide === id)} />
          <Step
            label={t.deck.up}
            sign="↑"
            disabled={at === 0}
            onUse={() => move(shown, at, at - 1)}
          />
          <Step
            label={t.deck.down}
            sign="↓"
            disabled={at === shown.length - 1}
            onUse={() => move(shown, at, at + 1)}
          />
        </div>
        {id === open && (
          <div class="stack">
            {drawn && <SlidePicture slide={drawn} />}
            <Texts {...props} slide={slide} />
            <div>
              <button
                type="button"
                class="button"
                disabled={shown.length === 1}
                onClick={() => fields.set("removed", true)}
              >
                {t.deck.remove}
              </button>
            </div>
          </div>
        )}
      </li>
    );
  };
  if (!props.route.editing) {
    return (
      <article class="prose">
        <h1>{version.title}</h1>
        <ol class="slides">
          {shown.map((slide) => (
            <li key={slide.id} class="card">
              <Texts {...props} slide={slide} />
            </li>
          ))}
        </ol>
      </article>
    );
  }
  return (
    <article class="prose">
      <Toolbar {...props}>
        <span class="meta wide-only">{t.deck.hint}</span>
      </Toolbar>
      <h1>{version.title}</h1>
      <ol class="slides">{shown.map(row)}</ol>
      {removed.length > 0 && (
        <details>
          <summary class="meta">{t.deck.removed(removed.length)}</summary>
          {removed.map((slide) => (
            <p key={slide.id} class="row spread">
              <s>{titleOf(slide)}</s>
              <button type="button" class="link" onClick={() => slide.fields.set("removed", false)}>
                {t.deck.restore}
              </button>
            </p>
          ))}
        </details>
      )}
    </article>
  );
}
