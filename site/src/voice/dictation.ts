import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, explain, post } from "../api";
import { t } from "../language";
import type { Heard } from "../types";
import { MOST_SECONDS, toWav } from "./wav";

export interface Dictation {
  phase: "idle" | "asking" | "listening" | "recognising";
  problem: string;
  toggle: () => void;
}

/** A browser offers no microphone to a page on plain http. */
export const canDictate = (): boolean => "mediaDevices" in navigator && "MediaRecorder" in window;

/** Records until `stop` is signalled or the time is up, and lets go of the microphone. */
async function record(microphone: MediaStream, stop: AbortSignal): Promise<Blob> {
  try {
    stop.throwIfAborted();
    const recorder = new MediaRecorder(microphone);
    const recorded = new Promise<Blob>((resolve) => {
      recorder.ondataavailable = ({ data }) => resolve(data);
    });
    for (const end of [stop, AbortSignal.timeout(MOST_SECONDS * 1000)]) {
      end.addEventListener("abort", () => recorder.stop());
    }
    recorder.start();
    return await recorded;
  } finally {
    for (const track of microphone.getTracks()) track.stop();
  }
}

async function recognise(recording: Blob): Promise<string> {
  const answer = await post("/api/voice", await toWav(recording), {
    headers: { "Accept-Language": t.locale },
  });
  return ((await answer.json()) as Heard).text;
}

function describe(error: unknown): string {
  // This route's error messages are written to be shown as they are.
  if (error instanceof ApiError) return (error.status !== 500 && error.message) || explain(error);
  return error instanceof DOMException && error.name === "EncodingError"
    ? t.voice.tooShort
    : t.voice.noMicrophone;
}

export function useDictation(onHeard: (words: string) => void): Dictation {
  const [phase, setPhase] = useState<Dictation["phase"]>("idle");
  const [problem, setProblem] = useState("");
  const own = useRef({ stop: new AbortController(), left: false }).current;
  useEffect(
    () => () => {
      own.left = true;
      own.stop.abort();
    },
    [own],
  );
  const dictate = async () => {
    own.stop = new AbortController();
    setProblem("");
    setPhase("asking");
    const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
    setPhase("listening");
    const recording = await record(microphone, own.stop.signal);
    if (own.left) return;
    setPhase("recognising");
    onHeard(await recognise(recording));
  };
  const toggle = () => {
    if (phase === "listening") own.stop.abort();
    if (phase !== "idle") return;
    dictate()
      .catch((error: unknown) => setProblem(describe(error)))
      .finally(() => setPhase("idle"));
  };
  return { phase, problem, toggle };
}
