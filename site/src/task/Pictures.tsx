import { clock, t } from "../language";
import { href, type TaskRoute } from "../route";
import type { Slide, Version } from "../types";
import { Cites } from "./Citations";

export const duration = (slides: Slide[]): number =>
  slides.reduce((sum, slide) => sum + slide.seconds, 0);

export function SlidePicture({ slide }: { slide: Slide }) {
  return (
    <img
      class="slide"
      src={slide.picture}
      alt={slide.title}
      width={960}
      height={540}
      loading="lazy"
      draggable={false}
    />
  );
}

export function Deck({ version, route }: { version: Version; route: TaskRoute }) {
  const { slides } = version;
  return (
    <article class="prose">
      <div class="row spread">
        <div>
          <p class="meta">{t.deckLength(slides.length, clock(duration(slides)))}</p>
          <h1>{version.title}</h1>
        </div>
        <a class="button primary" href={href({ ...route, view: "rehearse" })}>
          {t.rehearse}
        </a>
      </div>
      {slides.map((slide, at) => (
        <figure key={slide.id}>
          <SlidePicture slide={slide} />
          <figcaption>
            <b>{at + 1}</b> {slide.notes} <Cites numbers={slide.cites} />
          </figcaption>
        </figure>
      ))}
    </article>
  );
}

export function Diagram({ diagram }: { diagram: Version["diagrams"][number] }) {
  return (
    <figure>
      <img class="diagram" src={diagram.picture} alt={diagram.title} />
      <figcaption class="row spread">
        {diagram.title}
        <a class="link" href={diagram.picture} target="_blank" rel="noreferrer">
          {t.fullSize} ↗
        </a>
      </figcaption>
    </figure>
  );
}

export function Canvas({ version }: { version: Version }) {
  return (
    <article class="prose">
      <h1>{version.title}</h1>
      {version.diagrams.map((diagram) => (
        <Diagram key={diagram.id} diagram={diagram} />
      ))}
    </article>
  );
}
