/** Excalidraw then pastes the text as text. */
export const parseMermaidToExcalidraw = () => Promise.reject(new Error("Mermaid is not included"));
