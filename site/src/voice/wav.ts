// The one form of sound that `POST /api/voice` takes: 16 kHz, mono, 16-bit.

const RATE = 16_000;
const HEADER = 44;
export const MOST_SECONDS = 60;

async function samplesOf(recording: Blob): Promise<Float32Array> {
  const bytes = await recording.arrayBuffer();
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes);
  const mixer = new OfflineAudioContext(1, Math.min(sound.length, MOST_SECONDS * RATE), RATE);
  const source = new AudioBufferSourceNode(mixer, { buffer: sound });
  source.connect(mixer.destination);
  source.start();
  return (await mixer.startRendering()).getChannelData(0);
}

/** From whatever the browser records in. */
export async function toWav(recording: Blob): Promise<Blob> {
  const samples = await samplesOf(recording);
  const wav = new DataView(new ArrayBuffer(HEADER + 2 * samples.length));
  const tags = { RIFF: 0, "WAVEfmt ": 8, data: 36 };
  for (const [tag, at] of Object.entries(tags)) {
    new Uint8Array(wav.buffer).set(new TextEncoder().encode(tag), at);
  }
  wav.setUint32(4, wav.byteLength - 8, true);
  wav.setUint32(16, 16, true); // The length of the format.
  wav.setUint16(20, 1, true); // PCM.
  wav.setUint16(22, 1, true); // Channels.
  wav.setUint32(24, RATE, true);
  wav.setUint32(28, 2 * RATE, true); // Bytes a second.
  wav.setUint16(32, 2, true); // Bytes a sample.
  wav.setUint16(34, 16, true); // Bits a sample.
  wav.setUint32(40, 2 * samples.length, true);
  for (const [at, sample] of samples.entries()) {
    wav.setInt16(HEADER + 2 * at, Math.max(-1, Math.min(1, sample)) * 0x7fff, true);
  }
  return new Blob([wav], { type: "audio/wav" });
}
