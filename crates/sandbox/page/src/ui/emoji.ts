const EMOJI: Map<string, string> = new Map([
  ["THUMBSUP", "👍"],
  ["OK", "👌"],
  ["DONE", "✅"],
  ["OnIt", "👀"],
  ["Typing", "⌨️"],
  ["bulb", "💡"],
  ["warning", "⚠️"],
  ["pushpin", "📌"],
  ["memo", "📝"],
  ["white_check_mark", "✅"],
]);

export function emoji(name: string): string | undefined {
  return EMOJI.get(name);
}
