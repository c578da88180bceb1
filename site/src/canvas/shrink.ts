// Stands in for Excalidraw's image resizer, whose WebAssembly the content security policy forbids.

/** In base64 it still fits in one update. */
export const IMAGE_BYTES = 200 * 1024;

/** Its type may differ from the file's. A browser goes by an image's bytes. */
async function toBlob(file: Blob, { max }: { max: number }): Promise<Blob> {
  const image = await createImageBitmap(file);
  const longest = Math.max(image.width, image.height);
  const type = file.type === "image/jpeg" ? file.type : "image/webp";
  let blob = file;
  for (let scale = Math.min(1, max / longest); blob.size > IMAGE_BYTES; scale *= 0.75) {
    const canvas = new OffscreenCanvas(
      Math.ceil(image.width * scale),
      Math.ceil(image.height * scale),
    );
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    blob = await canvas.convertToBlob({ type, quality: 0.8 });
  }
  return blob;
}

export default () => ({ toBlob });
