import { t } from "../language";
import type { Dictation } from "./dictation";

export function Microphone({ dictation: { phase, toggle } }: { dictation: Dictation }) {
  const listening = phase === "listening";
  const label = listening ? t.voice.stop : t.voice.start;
  return (
    <button
      type="button"
      class="microphone"
      data-phase={phase}
      aria-label={label}
      title={label}
      aria-disabled={!listening && phase !== "idle"}
      onClick={toggle}
    >
      <svg viewBox="0 0 24 24" width={20} height={20} aria-hidden="true">
        {listening ? (
          <rect x="7" y="7" width="10" height="10" rx="1" fill="currentColor" />
        ) : (
          <path d="M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3" />
        )}
      </svg>
    </button>
  );
}
