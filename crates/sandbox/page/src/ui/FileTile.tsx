import type { VNode } from "preact";
import { fileSize, words } from "../strings";
import { Icon } from "./Icon";

export function FileTile({
  name,
  size,
  href,
}: {
  name: string;
  size: number;
  href: string;
}): VNode {
  const type = /\.(\w{1,4})$/.exec(name)?.[1]?.toLowerCase() ?? "";
  return (
    <a class="file" href={href} download={name} title={words.download}>
      <span class="file-type" data-type={type} aria-hidden="true">
        {type}
      </span>
      <span>
        <b>{name}</b>
        <small>{fileSize(size)}</small>
      </span>
      <Icon name="download" />
    </a>
  );
}
