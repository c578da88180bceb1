import { t } from "../language";
import type { Figures } from "../types";

function Week({ days }: { days: Figures["days"] }) {
  const most = Math.max(1, ...days.flatMap((day) => [day.asked, day.delivered]));
  const bar = (series: string, count: number) => (
    <span class={series} style={{ height: `${(100 * count) / most}%` }}>
      {count > 0 && <span>{count}</span>}
    </span>
  );
  return (
    <section class="card stack">
      <div class="row spread">
        <h2>{t.week}</h2>
        <p class="row meta legend" aria-hidden="true">
          <i class="asked" />
          {t.asked}
          <i class="made" />
          {t.delivered}
        </p>
      </div>
      <div class="chart" aria-hidden="true">
        {days.map(({ day, asked, delivered }) => (
          <div key={day}>
            <div class="bars">
              {bar("asked", asked)}
              {bar("made", delivered)}
            </div>
            {day.slice(5)}
          </div>
        ))}
      </div>
      <details>
        <summary class="meta">{t.asTable}</summary>
        <table>
          <thead>
            <tr>
              {[t.day, t.asked, t.delivered].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {days.map(({ day, asked, delivered }) => (
              <tr key={day}>
                <td>{day}</td>
                <td>{asked}</td>
                <td>{delivered}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </section>
  );
}

export function Overview({ figures }: { figures: Figures }) {
  const rate = figures.success_rate;
  const states = figures.states.filter(({ count }) => count > 0);
  return (
    <div class="stack">
      <section class="card stack">
        <h2>{t.figures}</h2>
        <dl class="figures">
          <div>
            <dt class="meta">{t.today}</dt>
            <dd>{figures.today}</dd>
          </div>
          <div>
            <dt class="meta">{t.successRate}</dt>
            <dd>{rate === null ? "–" : `${Math.round(100 * rate)}%`}</dd>
          </div>
        </dl>
        <p class="row controls">
          {states.map(({ state, count }) => (
            <span key={state} class={`tag ${state}`}>
              {t.states[state]} {count}
            </span>
          ))}
        </p>
      </section>
      <Week days={figures.days} />
    </div>
  );
}
