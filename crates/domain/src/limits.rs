//! The stated limits. Past most comes a quick refusal that names it; the rest cut.

pub const CALLBACK_BYTES: usize = 512 * 1024;
pub const MESSAGES: usize = 20_000;
/// The text of a task's messages, and the sentences and figures in it.
pub const CHAT_TEXT_BYTES: usize = 8 * 1024 * 1024;
pub const CHAT_TEXT_PIECES: usize = 400_000;
pub const CHAT_FILE_BYTES: u64 = 32 * 1024 * 1024;
pub const INFLATED_BYTES: u64 = 200 * 1024 * 1024;
pub const VOICE_SECONDS: usize = 60;
/// Files and links that are only shared in the chat, and not pointed at. The newest are read.
pub const SHARED_SOURCES: usize = 5;
/// In one Feishu source: a document's blocks, a spreadsheet's cells with the blank ones, a base's records.
pub const SOURCE_BLOCKS: usize = 20_000;
pub const SOURCE_CELLS: usize = 500_000;
pub const SOURCE_RECORDS: usize = 10_000;
pub const SLIDES: usize = 60;
pub const DIAGRAM_NODES: usize = 200;
/// One draft that is handed in.
pub const DRAFT_BYTES: usize = 256 * 1024;
/// Steps of one task's research, the characters in a query, and the links read from a request.
pub const RESEARCH_STEPS: u32 = 30;
pub const QUERY_CHARS: usize = 100;
pub const LINKS: usize = 5;
pub const REQUESTS_PER_MINUTE: u32 = 60;
/// Logins that all callers together may begin. Each can end in a call to Feishu.
pub const LOGINS_PER_MINUTE: u32 = 300;
/// Characters in a fact's value.
pub const VALUE_CHARS: usize = 40;
/// Additions to one task, and the characters in each.
pub const ADDITIONS: usize = 20;
pub const ADDITION_CHARS: usize = 5000;
/// One update from a browser, and the whole live copy.
pub const EDIT_BYTES: usize = 512 * 1024;
pub const LIVE_BYTES: usize = 4 * 1024 * 1024;
/// Sources given at once, and the size of each as a file.
pub const SOURCES: usize = 20;
pub const SOURCE_BYTES: usize = 30 * 1024 * 1024;
/// One picture for a model. In base64 it stays under 10 MB.
pub const PICTURE_BYTES: usize = 7 * 1024 * 1024;
/// The pictures that a deck's writer may choose from, and that one instruction may add.
pub const DECK_PICTURES: usize = 12;
/// Of one file's scanned pages and large pictures, how many a model reads.
pub const PICTURES_IN_A_FILE: usize = 20;
/// A template's master with its layouts and pictures, which every deck carries.
pub const TEMPLATE_BYTES: usize = 15 * 1024 * 1024;
/// The least that a template must leave for content, on a page of 960 × 540 points.
pub const TEMPLATE_ROOM: [u16; 2] = [640, 260];
/// What is read of one source, and of each of its tables. A notice says when there was more.
pub const SOURCE_TEXT_BYTES: usize = 1_500_000;
/// Paragraphs and cells, which a task's sources share. A long one counts once for each `PART_BYTES`.
pub const SOURCE_PARTS: usize = 20_000;
pub const PART_BYTES: usize = 500;
/// A table of up to this many rows is listed whole. A longer one is totalled, and its start listed.
pub const TABLE_ROWS: usize = 200;
pub const TABLE_COLUMNS: usize = 40;
/// Cells in the long tables of all of a task's files.
pub const TABLE_CELLS: usize = 2_000_000;
/// What a digest quotes of one source.
pub const SOURCE_SENTENCES: usize = 2000;
/// Characters in one instruction, changes that wait for a run, and versions of one task.
pub const INSTRUCTION_CHARS: usize = 1000;
pub const WAITING_CHANGES: usize = 10;
pub const VERSIONS: usize = 100;
/// Corrections that wait for an owner. The oldest gives way.
pub const CORRECTIONS: usize = 10;
/// The longest focus session.
pub const FOCUS_MINUTES: u32 = 720;
/// Characters in a message to check or a task to clarify, in a note, and in pasted knowledge.
pub const DRAFT_CHARS: usize = 2000;
pub const NOTE_CHARS: usize = 1000;
pub const IMPORT_CHARS: usize = 20_000;
/// Notes at one level, people on one person's lists, and one person's schedules.
pub const NOTES: usize = 50;
pub const PEOPLE: usize = 50;
pub const SCHEDULES: usize = 20;
/// Documents and passages in one group's, or one person's, knowledge base.
pub const DOCUMENTS: usize = 1000;
pub const PASSAGES: usize = 20_000;
/// The turns of one request to the tools, and one person's calls to them.
pub const TOOL_STEPS: u32 = 30;
pub const TOOL_CALLS_PER_MINUTE: u32 = 60;
/// A change must fit its card whole.
pub const CHANGE_BYTES: usize = 15_000;
pub const CHANGE_LINES: usize = 40;
/// Rows in an uploaded table that a tool opens.
pub const TOOL_ROWS: usize = 50_000;
