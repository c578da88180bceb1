// Writes generated/api.d.ts from docs/openapi.json. Only the type check reads it, not the build.
//
// openapi-typescript needs TypeScript 5 as a library. That is why package.json has it beside the
// TypeScript 7 that checks the site.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const STATES = `suggested assigned context_pending planning waiting_for_user generating reviewing
  delivered archiving archived paused failed ignored cancelled`;
const ROLES = "researcher planner writer reviewer publisher";
const DELIVERABLES = "document deck diagram";
const STATUSES = "current superseded disputed quoted";

/** Fields that the OpenAPI file calls plain strings, with the values that the server sends. */
const UNIONS = {
  "Audited.outcome": "sent answered unusable failed fetched proposed written stopped",
  "Audited.verdict": "allow flag block",
  "Block.kind": "heading subheading paragraph callout suggestion bullets steps table diagram",
  "Citation.status": STATUSES,
  "Contact.role": "superior vip peer",
  "Delivered.cause": "first words follow undo edits ruling reread",
  "Drafted.kind": "draft clarification reply report",
  "Fact.kind": "date amount metric decision requirement action risk process statement",
  "Fact.status": STATUSES,
  "Judged.level": "P0 P1 P2 P3",
  "Link.deliverable": DELIVERABLES,
  "LogLine.kind": `started reached considered blocked delayed planned delivered archived failed
    acted unchanged corrected recalled`,
  "LogLine.role": ROLES,
  "NoteLevel.level": "enterprise workspace department group user session",
  "Proposal.state": "waiting shown approved running done declined lapsed void failed uncertain",
  "RecordEntry.kind": "action question decision",
  "RecordEntry.state": "open done dropped",
  "Span.style": "plain value disputed struck",
  "StateCount.state": STATES,
  "TaskSummary.deliverables": DELIVERABLES,
  "TaskSummary.state": STATES,
  "TaskView.role": ROLES,
  "Version.language": "zh en",
};

/** A map with fixed keys, which the OpenAPI file leaves open. */
const SCORES = ["role", "contact", "content", "relevance", "time", "channel"];

const api = JSON.parse(readFileSync("../docs/openapi.json", "utf8"));
const { schemas } = api.components;

/** The part of a schema that lists its own fields, without those that it flattens in. */
const own = (schema) => schema?.allOf?.find((part) => part.properties) ?? schema;

function field(path) {
  const [schema, name] = path.split(".");
  const found = own(schemas[schema])?.properties?.[name];
  if (!found) throw new Error(`The OpenAPI file has no ${path}.`);
  return found;
}

for (const [path, values] of Object.entries(UNIONS)) {
  const text = field(path).items ?? field(path);
  const types = [text.type].flat();
  if (text.enum || !types.includes("string")) {
    throw new Error(`${path} is no longer a plain string. Remove it from UNIONS.`);
  }
  text.enum = [...values.split(/\s+/), ...(types.includes("null") ? [null] : [])];
}

Object.assign(field("Judged.scores"), {
  properties: Object.fromEntries(SCORES.map((name) => [name, { type: "number" }])),
  required: SCORES,
  additionalProperties: false,
});

// The file calls every nullable field optional, but a response has null there and omits nothing.
const requests = JSON.stringify(
  Object.values(api.paths).flatMap((path) => Object.values(path).map((verb) => verb.requestBody)),
);
for (const [name, schema] of Object.entries(schemas)) {
  const fields = own(schema);
  if (fields.properties && !requests.includes(`/${name}"`)) {
    fields.required = Object.keys(fields.properties);
  }
}

const types = await openapiTS(api, { rootTypes: true, rootTypesNoSchemaPrefix: true });
mkdirSync("generated", { recursive: true });
writeFileSync("generated/api.d.ts", astToString(types));
